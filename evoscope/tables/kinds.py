"""Decide what a column holds, and whether it is an input."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evoscope.arrays import Doubles, Integers, Mask
from evoscope.errors import TableError, in_rows, listed, quoted
from evoscope.settings.reading import ColumnSettings, Kind
from evoscope.tables.categories import na_is_a_code
from evoscope.tables.cells import (
    MISSING,
    MISSING_AMONG_NUMBERS,
    SPACES,
    Cells,
    as_mask,
    as_text,
    fold,
    is_among,
    is_text,
    matches,
    sample,
)
from evoscope.tables.dates import COMPACT_DATE, DATE, FIRST_COMPACT_DATE
from evoscope.tables.identifiers import is_named_id, why_identifier
from evoscope.tables.notes import ColumnNote
from evoscope.tables.number_formats import DecimalHint, described, guess_format, share_with_digits
from evoscope.tables.numbers import PLAIN, NumberFormat, plain_number
from evoscope.tables.table import Column
from evoscope.tables.widths import narrow, narrow_cells

_MOST_CATEGORIES = 100_000
_INFINITIES = ["inf", "-inf", "infinity", "-infinity"]
#: What a calculation leaves where it fails, such as #DIV/0!. That is never a category.
_FAILED_SUM = "#[A-Z/0]+[!?]|#+|Err:[0-9]+|(?i:[-+]?inf(?:inity)?)"


@dataclass
class Typist:
    """Makes one `Column` from its cells, and notes what that took."""

    name: str
    cells: Cells
    row_numbers: Integers
    settings: ColumnSettings
    hint: DecimalHint
    first: bool = False
    named: bool = True
    declared_category: bool = False
    notes: list[ColumnNote] = field(default_factory=list)

    def column(self) -> Column:
        kind, use = self.settings.kind, self.settings.use
        if kind == "auto":
            column = self._guess()
            if use is True and column.kind not in ("number", "category"):
                column = self._as_number() or self._as_category()
        elif kind == "number":
            column = self._as_number(insist=True) or self._other("empty", "it holds no number")
        elif kind == "category":
            column = self._as_category()
        elif use is True:
            raise TableError(
                f"Column {quoted(self.name)} cannot be both an input and of the kind {kind}. "
                "Make it a number or a category."
            )
        else:
            column = self._other(kind, f"you set its kind to {kind}")

        if use is False:
            column.left_out = "you turned it off"
        elif use == "auto" and column.left_out is None and _is_constant(column):
            column.left_out = "every row has the same value"
        if column.kind == "category":
            self.notes += column.categories.notes(self.name)
        return column

    def _guess(self) -> Column:
        if self.declared_category and not self._mostly_different():
            return self._as_category()
        if column := self._as_number():
            if (column.numbers[:100] % 1 > 0).any():
                return column
            first, named = self.first, self.named
            if reason := why_identifier(self.name, column.numbers, first=first, named=named):
                return self._other("identifier", reason)
            if self._are_compact_dates(column.numbers):
                return self._other("date", "it holds dates")
            if not (self._are_codes() or _is_tick_box(column)):
                return column
            self.notes.clear()
        if not len(filled := self._filled_sample()):
            return self._other("empty", "it is empty")
        if matches(filled, DATE).mean() >= 0.8:
            return self._other("date", "it holds dates or times")
        if self._mostly_different():
            if pc.mean(pc.count_substring(filled, " ")).as_py() >= 0.8:
                return self._other("text", "it holds free text")
            return self._other("identifier", "most rows have a value of their own")
        column = self._as_category()
        if is_named_id(self.name) and len(column.categories.names) > 50:
            return self._other("identifier", "its name says that it is an identifier")
        return column

    def _are_compact_dates(self, numbers: Doubles) -> bool:
        if np.fmax.reduce(numbers) < FIRST_COMPACT_DATE:
            return False
        filled = self._filled_sample()
        return bool(len(filled) >= 5 and matches(filled, COMPACT_DATE).all())

    def _are_codes(self) -> bool:
        """Postal codes and account numbers keep their leading zeros, which only text can have."""
        if is_named_id(self.name) and len(self._filled_sample()) >= 20:
            return True
        if not is_text(self.cells):
            return False
        filled = self._filled_sample()
        return bool(matches(filled, "[0-9]{4,}").all() and matches(filled, "0[0-9]+").any())

    def _other(self, kind: Kind, reason: str) -> Column:
        self.notes.clear()  # they tell of a reading that was not kept
        return Column(self.name, kind, self.cells, self._markers(MISSING), left_out=reason)

    def _as_category(self) -> Column:
        markers = self._markers(MISSING)
        if self.settings.missing == "auto" and na_is_a_code(
            pc.unique(as_text(self.cells))[:500].to_pylist()
        ):
            markers = tuple(marker for marker in markers if marker != "na")
        return Column(self.name, "category", self.cells, markers)

    def _as_number(self, *, insist: bool = False) -> Column | None:
        """The column as numbers, unless it is better read as something else."""
        markers = self._markers(MISSING_AMONG_NUMBERS, always=("", "nan"), spell=narrow)
        number_format, doubt = PLAIN, None
        if is_text(self.cells):
            filled = self._filled_sample(markers)
            plain = matches(filled, PLAIN.pattern).all()
            if not len(filled) or not (plain or insist or share_with_digits(filled) >= 0.25):
                return None
            if self.hint.mark == "," or not plain:
                number_format, doubt = guess_format(filled, self.hint)
        cells = narrow_cells(self.cells)
        numbers, strays = number_format.read(cells, markers)
        if strays.any() and len(cells) > 1_000:  # the sample may have missed a rarer form
            both = pa.concat_arrays([filled, sample(cells.filter(strays))])
            if (better := guess_format(both, self.hint))[0] != number_format:
                number_format, doubt = better
                numbers, strays = number_format.read(cells, markers)

        if strays.any():
            words = cells.filter(strays)
            if not (insist or _mostly_numbers(numbers, words)):
                return None
            self._note_strays(strays)
            markers = tuple(dict.fromkeys([*markers, *_stray_markers(words)]))
        if not (read := ~np.isnan(numbers)).any():
            return None
        self._note_format(cells, number_format, doubt, read)
        column = Column(self.name, "number", cells, markers, number_format)
        column.numbers = numbers
        return column

    def _markers(
        self,
        usual: tuple[str, ...],
        always: tuple[str, ...] = ("",),
        spell: Callable[[str], str] = str,
    ) -> tuple[str, ...]:
        if self.settings.missing == "auto":
            return usual
        given = [fold(spell(marker.strip(SPACES))) for marker in self.settings.missing]
        return tuple(dict.fromkeys([*always, *given]))

    def _filled_sample(self, markers: tuple[str, ...] = MISSING) -> Cells:
        for size in (1_000, len(self.cells)):  # look at all cells only if the column is sparse
            text = as_text(narrow_cells(sample(self.cells, size)))
            filled = text.filter(~is_among(text, markers))
            if len(filled) >= 100 or len(text) == len(self.cells):
                break
        return sample(filled)

    def _mostly_different(self) -> bool:
        filled = self._filled_sample()
        if len(self.cells) > 1_000 and pc.count_distinct(filled).as_py() < len(filled) / 3:
            return False
        text = as_text(self.cells)
        text = text.filter(~is_among(text, MISSING))
        different = pc.count_distinct(text).as_py()
        return bool(
            different == len(text) >= 6 or different > max(20, min(len(text) / 2, _MOST_CATEGORIES))
        )

    def _note_format(
        self, cells: Cells, number_format: NumberFormat, doubt: str | None, read: Mask
    ) -> None:
        if number_format != PLAIN:
            changed = np.zeros(len(cells), bool)
            for old, _ in number_format.replacements:
                changed |= as_mask(pc.match_substring(cells, old))
            if count := int((changed & read).sum()):
                text = f"read {{}} with {described(number_format)}"
                self.notes.append(ColumnNote(self.name, text, count, "number"))
        if doubt and (number_format != PLAIN or self.hint.mark == ","):
            value = number_format.read(pa.array([doubt]), ())[0][0]
            text = "had to guess the decimal mark, which you can set"
            detail = f"took {quoted(doubt)} for {value:g}"
            self.notes.append(ColumnNote(self.name, text, detail=detail))
        if "%" in number_format.symbols:
            if not matches(sample(cells.filter(read)), ".*%.*|0").all():
                text = "only some numbers have a percent sign; 5% counts as 5, not as 0.05"
                self.notes.append(ColumnNote(self.name, text))

    def _note_strays(self, strays: Mask) -> None:
        words = [quoted(word) for word in pc.unique(self.cells.filter(strays))[:4].to_pylist()]
        examples = ", ".join(words[:3]) + ", …" if len(words) > 3 else listed(words)
        detail = f"{examples} in {in_rows(self.row_numbers[strays].tolist())}"
        text = "counted {} with no number as missing"
        self.notes.append(ColumnNote(self.name, text, int(strays.sum()), detail=detail))


def _mostly_numbers(numbers: Doubles, strays: Cells) -> bool:
    """Rare words among numbers are slips. A common one, like "5more" after 2, 3 and 4, is not."""
    values, words = numbers[~np.isnan(numbers)], strays.filter(~matches(strays, _FAILED_SUM))
    good, bad = len(values), len(words)
    different = pc.count_distinct(pc.ascii_lower(words)).as_py()
    if bad <= 0.02 * good or (bad == 1 and good >= 3) or bad == different <= 0.1 * good:
        return bool(good)
    measured = len(np.unique(values)) > 12 or (values % 1).any()
    return bool(measured and (bad <= 0.2 * good or (different <= 3 and bad <= 3 * good)))


def _stray_markers(strays: Cells) -> list[str]:
    """A stray word becomes a marker of its own, so that the model can score this very file."""
    words = pc.unique(pc.ascii_lower(strays)).to_pylist()
    if set(words) & set(_INFINITIES):  # languages spell these differently
        words += _INFINITIES
    # A marker that is a number blanks that value too: a stray "2.5" must not take "2,5" with it.
    return [word for word in words if plain_number(word) is None]


def _is_tick_box(column: Column) -> bool:
    """One number or a blank. Filling the blanks would make it a constant."""
    return len(column.cells) >= 20 and column.gaps.mean() >= 0.2 and _is_constant(column)


def _is_constant(column: Column) -> bool:
    if column.kind == "number":
        return bool(np.fmin.reduce(column.numbers) == np.fmax.reduce(column.numbers))
    return bool((column.categories.codes == column.categories.codes[0]).all())
