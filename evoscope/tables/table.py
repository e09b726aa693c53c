"""A table: its cells, and how each column is to be read."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from evoscope.arrays import Doubles, Integers, Mask
from evoscope.errors import TableError, did_you_mean, listed, quoted
from evoscope.settings.reading import Kind, ReadingSettings
from evoscope.tables.categories import Categories, categorize
from evoscope.tables.cells import MISSING, Cells, as_text, is_among
from evoscope.tables.numbers import PLAIN, NumberFormat


@dataclass
class Column:
    name: str
    kind: Kind
    cells: Cells
    #: The lower-case markers of a missing value.
    missing: tuple[str, ...] = MISSING
    number_format: NumberFormat = PLAIN
    #: Why the column is no input, or None if it is one.
    left_out: str | None = None

    @cached_property
    def numbers(self) -> Doubles:
        """The cells as numbers, NaN where missing."""
        return self.number_format.read(self.cells, self.missing)[0]

    @cached_property
    def categories(self) -> Categories:
        return categorize(self.cells, self.missing)

    @property
    def gaps(self) -> Mask:
        """Which cells are missing."""
        if self.kind == "number":
            return np.isnan(self.numbers)
        if self.kind == "category":
            return self.categories.codes < 0
        return is_among(as_text(self.cells), self.missing)


@dataclass
class Table:
    columns: list[Column]
    #: Each row's number in the file, from 1, as a spreadsheet would show it.
    row_numbers: Integers
    #: All that was dropped, changed or guessed while reading.
    notes: list[str] = field(default_factory=list)
    #: How the file was read. Given to `read_table`, it reads a like file in the same way.
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    #: The names of a workbook's sheets.
    sheets: list[str] = field(default_factory=list)
    #: Those of the file's reading options that the user set.
    overrides: dict[str, Any] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return len(self.row_numbers)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.names.index(require_name(name, self.names))]

    def __repr__(self) -> str:
        return f"<Table of {self.rows:,} rows and {len(self.columns):,} columns>"


def loose(name: str) -> str:
    """What is left of a column's name whatever its case, spaces, hyphens and underscores."""
    return "".join(name.casefold().replace("_", " ").replace("-", " ").split())


def match_names(wanted: Iterable[str], present: Iterable[str]) -> dict[str, str]:
    """Pair names as written or else loosely, but only where that leaves no doubt."""
    wanted, present = list(wanted), list(present)
    exact = set(wanted) & set(present)
    spare: dict[str, list[str]] = {}
    for name in present:
        if name not in exact:
            spare.setdefault(loose(name), []).append(name)
    pairs = {name: name for name in exact}
    for name in wanted:
        if name not in exact and len(spare.get(loose(name), [])) == 1:
            pairs[name] = spare.pop(loose(name))[0]
    return pairs


def require_columns(wanted: Sequence[str], present: Collection[str]) -> list[str]:
    """The data's own names for the wanted columns. It is an error if one is missing."""
    found = match_names(wanted, present)
    if absent := [quoted(name) for name in wanted if name not in found]:
        columns = listed([quoted(name) for name in present], 10) or "none"
        are = "column is" if len(absent) == 1 else "columns are"
        raise TableError(
            f"The {listed(absent, 10)} {are} missing. The data's columns are {columns}."
        )
    return [found[name] for name in wanted]


def require_name(name: str, present: list[str]) -> str:
    """The name of the column that a user means."""
    if name in present:
        return name
    if found := match_names([name], present):
        return found[name]
    raise TableError(f"There is no column {quoted(name)}. {did_you_mean(name, present)}")
