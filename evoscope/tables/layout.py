"""Find the table in a grid: its header, and which rows and columns belong to it."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from evoscope.arrays import Integers, Mask
from evoscope.errors import TableError, counted, in_rows, listed, quoted
from evoscope.settings import ReadingSettings
from evoscope.tables.cells import as_mask, is_blank, unquote
from evoscope.tables.formats.memory import numbered
from evoscope.tables.grid import Grid
from evoscope.tables.header import Habits
from evoscope.tables.table import loose

#: How far from either end of a file a title or a note is looked for.
_MARGIN = 100
_RULE = re.compile(r":?[-=+]{3,}:?|")
_TOTAL = re.compile(r"(grand )?totals?:?|sum|summe|gesamt|average|mean|合計", re.IGNORECASE)
_PROSE = re.compile(r"^[#*`(\x1a]|:|\S+ \S+ \S+|^end\b", re.IGNORECASE)


@dataclass
class Layout:
    #: The name of each of the grid's columns, "" where it has none.
    given_names: list[str]
    #: The grid's rows that are data, empty ones among them included.
    rows: Integers
    #: Which of those are empty, and which have more cells than the table has columns.
    empty: Mask
    overlong: Mask
    header: bool = True
    skip_rows: int = 0
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.names = distinct_names(self.given_names, self.notes)


def find_layout(grid: Grid, settings: ReadingSettings, expected: Collection[str] = ()) -> Layout:
    """`expected` has the names that a header would hold, if any are known."""
    if grid.names is not None:
        none = np.zeros(grid.rows, bool)
        return Layout(grid.names, np.arange(grid.rows), none, none)
    return _Finder(grid, settings, {loose(name) for name in expected}).layout()


class _Finder:
    def __init__(self, grid: Grid, settings: ReadingSettings, expected: set[str]) -> None:
        self.grid, self.settings, self.expected = grid, settings, expected
        self.notes: list[str] = []
        self.filled = np.zeros(grid.rows, np.int32)
        for cells in grid.columns:
            self.filled += ~is_blank(cells)
        self.widths = np.full(grid.rows, len(grid.columns)) if grid.widths is None else grid.widths

        used = np.flatnonzero(self.filled)
        if not len(used):
            raise TableError("The file is empty.")
        if settings.skip_rows != "auto":
            used = used[used >= settings.skip_rows]
            if not len(used):
                raise TableError(
                    f"Nothing is left after skipping {counted(settings.skip_rows, 'row')}."
                )
        self.used = used
        # Very wide tables have evidence enough in few rows.
        margin = int(np.clip(50_000 // len(grid.columns), 12, _MARGIN))
        spread = used[np.linspace(0, len(used) - 1, margin).astype(int)]
        seen = np.unique(np.concatenate([used[:margin], spread, used[-margin:]]))
        self.text = dict(zip(seen.tolist(), grid.text_rows(seen), strict=True))
        self.top, self.bottom = used[:margin].tolist(), used[-margin:].tolist()
        self.habits = Habits(list(self.text.values()))
        self.usual = float(np.quantile(self.filled[used], 0.75, method="higher"))

    def layout(self) -> Layout:
        header = self._header()
        start = self._first_data_row() if header is None else header
        above = self.used[self.used < start]
        self._note(above, "above the table")
        body = np.arange(start if header is None else self._below(header), self.used[-1] + 1)
        body = body[body < self._end(start)]
        names = [""] * len(self.grid.columns)
        if header is not None:
            body = self._without_repeats(header, body)
            names = self._names(header, body)
        else:
            self.notes.append(
                "There is no header, so the columns are column_1, column_2 and so on."
            )
        if (with_cells := np.flatnonzero(self.filled[body])).size:
            body = body[: with_cells[-1] + 1]

        width = len(names)
        short = body[
            (self.widths[body] < np.median(self.widths[self.used])) & (self.filled[body] > 0)
        ]
        if len(short):
            self.notes.append(
                f"{counted(len(short), 'row')} had too few cells; the last ones count as missing "
                f"({in_rows((short + 1).tolist())})."
            )
        empty, overlong = self.filled[body] == 0, self.widths[body] > width
        return Layout(names, body, empty, overlong, header is not None, start, self.notes)

    def _is_full(self, row: int) -> bool:
        unnamed_index = not self.text[row][0] and self.filled[row] >= self.usual - 1
        return bool(self.filled[row] > self.usual / 2 or unnamed_index)

    def _header(self) -> int | None:
        if self.settings.header is False:
            return None
        if self.expected:
            found = {
                row: len(self.expected.intersection(map(loose, self.text[row]))) for row in self.top
            }
            if any(found.values()):
                return max(found, key=found.__getitem__)
        if self.settings.skip_rows != "auto":
            candidates = self.top[:1]
        else:
            candidates = [row for row in self.top if self._is_full(row)] or self.top
            # Details of an export, then an empty row, then the real header.
            for row in candidates[1:20]:
                if not self.filled[row - 1] and self.habits.is_surely_names(self.text[row]):
                    if self.text[row] != self.text[candidates[0]]:
                        candidates = candidates[candidates.index(row) :]
                    break
        first, *rest = candidates
        if self.settings.header is not True and not self.habits.could_be_names(self.text[first]):
            return None
        # Among rows of groups, names and units, the names are the most varied.
        stacked = [first]
        for row in rest[:20]:
            if not self.habits.is_surely_names(self.text[row]):
                break
            stacked.append(row)
        return max(stacked, key=lambda row: len(set(self.text[row]) - {""}))

    def _first_data_row(self) -> int:
        if self.settings.skip_rows == "auto":
            for row in self.top:
                if self._is_full(row) or sum(self.habits.votes(self.text[row])) < 0:
                    return int(row)
        return int(self.top[0])

    def _below(self, header: int) -> int:
        """Where the data starts: after the header, and any row of units or dashes under it."""
        start = header + 1
        for row in [row for row in self.top if row > header][:2]:
            cells = self.text[row]
            is_units = row != self.used[-1] and self.habits.is_surely_names(cells)
            if not (is_units or all(map(_RULE.fullmatch, cells))):
                break
            self._note(np.array([row]), "between the header and the data")
            start = row + 1
        return start

    def _end(self, start: int) -> int:
        """Where the notes and totals under the table begin."""
        end = self.grid.rows
        for row in reversed([row for row in self.bottom if row > start]):
            cells = self.text[row]
            first = next(i for i, cell in enumerate(cells) if cell)
            unlike_data = self.habits.votes(cells)[first] >= 0
            if unlike_data and _TOTAL.fullmatch(cells[first]) and row > start + 2:
                end = row
            elif not unlike_data or self._is_full(row):
                break
            elif _PROSE.search(cells[first]) or self.widths[row] == 1 or not self.filled[row - 1]:
                end = row
        self._note(self.used[self.used >= end], "below the table")
        return end

    def _without_repeats(self, header: int, body: Integers) -> Integers:
        """Files that were joined end to end repeat their header."""
        same = np.ones(self.grid.rows, bool)
        for cells, name in zip(self.grid.columns, self.text[header], strict=True):
            same &= as_mask(pc.equal(cells, name))
            if same.sum() == 1:
                return body
        if same.sum() > len(body) / 3 or self.habits.votes(self.text[header]).count(-1):
            return body  # too many to be headers: these are values that equal the names
        self._note(body[same[body]], "repeating the header")
        return np.asarray(body[~same[body]])

    def _names(self, header: int, body: Integers) -> list[str]:
        names, first, last = self.text[header], self.grid.columns[0], self.grid.columns[-1]
        # R writes row names, but no name above them.
        if self.widths[header] == len(names) - 1 and not is_blank(last)[body].all():
            if pc.count_distinct(first.take(body)).as_py() == len(body):
                return ["", *names[:-1]]
        return names

    def _note(self, rows: Integers, where: str) -> None:
        if len(rows):
            first = next(filter(None, self.grid.text_rows(rows[:1])[0]))
            self.notes.append(
                f"Skipped {counted(len(rows), 'row')} {where} ({in_rows((rows + 1).tolist())}): {quoted(first)}."
            )


def distinct_names(given: list[str], notes: list[str]) -> list[str]:
    tidy = [" ".join(unicodedata.normalize("NFC", unquote(name)).split()) for name in given]
    reserved, names, renamed = set(tidy), dict[str, None](), []
    for position, wanted in enumerate(tidy):
        name, copy = wanted or numbered(position), 1
        while name in names or (name != wanted and name in reserved):
            copy += 1
            name = f"{wanted or numbered(position)}_{copy}"
        names[name] = None
        if wanted and name != wanted:
            renamed.append(quoted(name))
    if renamed:
        notes.append(
            f"Renamed {counted(len(renamed), 'column')} that repeated a name: {listed(renamed)}."
        )
    return list(names)
