"""Decide what a column holds, and whether it is an input."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evoscope.arrays import Doubles, Integers, Mask
from evoscope.errors import TableError, counted, in_rows, listed, quoted
from evoscope.settings.reading import ColumnSettings, Kind
from evoscope.tables.categories import na_is_a_code
from evoscope.tables.cells import (
    MISSING,
    MISSING_AMONG_NUMBERS,
    SPACES,
    Cells,
    as_text,
    fold,
    is_among,
    is_text,
    matches,
    sample,
)
from evoscope.tables.dates import COMPACT_DATE, DATE
from evoscope.tables.identifiers import is_named_id, why_identifier
from evoscope.tables.number_formats import DecimalHint, guess_format, share_with_digits
from evoscope.tables.numbers import PLAIN, NumberFormat
from evoscope.tables.table import Column

_MOST_CATEGORIES = 100_000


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
    notes: list[str] = field(default_factory=list)

    def column(self) -> Column:
        kind, use = self.settings.kind, self.settings.use
        if kind == "auto":
            column = self._guess()
            if use is True and column.kind not in ("number", "category"):
                self.notes.clear()
                column = self._as_number() or self._as_category()
        elif kind == "number":
            column = self._as_number(insist=True) or self._other("empty", "it is empty")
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
            first, named = self.first, self.named
            if reason := why_identifier(self.name, column.numbers, first=first, named=named):
                return self._other("identifier", reason)
            filled = self._filled_sample()
            if len(filled) >= 5 and matches(filled, COMPACT_DATE).all():
                return self._other("date", "it holds dates")
            if not (is_text(self.cells) and _are_padded_codes(filled)):
                return column
            self.notes.clear()
        filled = self._filled_sample()
        if not len(filled):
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

    def _other(self, kind: Kind, reason: str) -> Column:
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
        markers = self._markers(MISSING_AMONG_NUMBERS, always=("", "nan"))
        number_format, doubt = PLAIN, None
        if is_text(self.cells):
            filled = self._filled_sample(markers)
            if not len(filled) or (not insist and share_with_digits(filled) < 0.25):
                return None
            if self.hint.mark == "," or not matches(filled, PLAIN.pattern).all():
                number_format, doubt = guess_format(filled, self.hint)
        numbers, strays = number_format.read(self.cells, markers)
        if strays.any() and len(self.cells) > 1_000:  # the sample may have missed a rarer form
            both = pa.concat_arrays([filled, sample(self.cells.filter(strays))])
            if (better := guess_format(both, self.hint))[0] != number_format:
                number_format, doubt = better
                numbers, strays = number_format.read(self.cells, markers)

        words = pc.unique(pc.ascii_lower(as_text(self.cells.filter(strays))))
        if not insist and not _mostly_numbers(numbers, strays, len(words)):
            return None
        self._note_numbers(number_format, doubt, strays)
        # A stray word becomes a marker of its own, so that the model can score this very file.
        markers = tuple(dict.fromkeys([*markers, *_with_infinities(words.to_pylist())]))
        column = Column(self.name, "number", self.cells, markers, number_format)
        column.numbers = numbers
        return column

    def _markers(self, usual: tuple[str, ...], always: tuple[str, ...] = ("",)) -> tuple[str, ...]:
        if self.settings.missing == "auto":
            return usual
        given = [fold(marker.strip(SPACES)) for marker in self.settings.missing]
        return tuple(dict.fromkeys([*always, *given]))

    def _filled_sample(self, markers: tuple[str, ...] = MISSING) -> Cells:
        for size in (1_000, len(self.cells)):  # look at all cells only if the column is sparse
            text = as_text(sample(self.cells, size))
            filled = text.filter(~is_among(text, markers))
            if len(filled) >= 100:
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

    def _note_numbers(self, number_format: NumberFormat, doubt: str | None, strays: Mask) -> None:
        start = f"Column {quoted(self.name)}:"
        if number_format != PLAIN:
            marks = {".": [], ",": ["a decimal comma"], ".,": ["a decimal point or comma"]}
            traits = [
                *marks[number_format.decimal],
                *(f"{quoted(mark)} between thousands" for mark in number_format.thousands),
                *(f"the sign {quoted(symbol)}" for symbol in number_format.symbols),
            ]
            changed = np.zeros(len(self.cells), bool)
            for old, _ in number_format.replacements:
                changed |= np.asarray(pc.match_substring(self.cells, old))
            if count := int((changed & ~strays).sum()):
                self.notes.append(f"{start} read {counted(count, 'number')} with {listed(traits)}.")
        if doubt:
            value = number_format.read(pa.array([doubt]), ())[0][0]
            if number_format != PLAIN:
                self.notes.append(
                    f"{start} {quoted(doubt)} can be read in two ways, and was taken as {value:g}. "
                    "If that is wrong, set the decimal mark."
                )
        if strays.any():
            words = listed(
                [quoted(word) for word in pc.unique(self.cells.filter(strays))[:3].to_pylist()]
            )
            self.notes.append(
                f"{start} counted {counted(int(strays.sum()), 'cell')} with no number as missing, "
                f"such as {words} ({in_rows(self.row_numbers[strays].tolist())})."
            )


def _mostly_numbers(numbers: Doubles, strays: Mask, different_strays: int) -> bool:
    """Rare words among numbers are slips. A common one, as in 2, 3, 4 and "5more", is a category."""
    good, bad = np.count_nonzero(~np.isnan(numbers)), np.count_nonzero(strays)
    if bad <= 0.02 * good or (bad == 1 and good >= 3):
        return bool(good)
    values = numbers[~np.isnan(numbers)]
    measured = len(np.unique(values)) > 12 or (values % 1).any()
    return bool(measured and (bad <= 0.2 * good or (different_strays <= 3 and bad <= 3 * good)))


def _are_padded_codes(filled: Cells) -> bool:
    """Postal codes and account numbers keep their leading zeros."""
    return bool(matches(filled, "[0-9]{4,}").all() and matches(filled, "0[0-9]+").any())


def _with_infinities(words: list[str]) -> list[str]:
    """Languages spell an infinite number differently, so one spelling brings the others."""
    infinities = ["inf", "-inf", "infinity", "-infinity"]
    return [*words, *infinities] if set(words) & set(infinities) else words


def _is_constant(column: Column) -> bool:
    if column.kind == "number":
        return bool(np.nanmin(column.numbers) == np.nanmax(column.numbers))
    return bool((column.categories.codes == column.categories.codes[0]).all())
