"""Rows to predict, from wherever they come, as columns by name."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evoscope.arrays import Integers
from evoscope.errors import TableError, counted, listed, quoted
from evoscope.settings import ReadingSettings
from evoscope.tables import Table
from evoscope.tables.formats.memory import is_records, named_columns
from evoscope.tables.grid import Grid
from evoscope.tables.number_formats import DecimalHint
from evoscope.tables.reader import contents, decimal_hints, is_file, open_table, take_rows
from evoscope.tables.table import match_names


@dataclass
class Source:
    #: Trimmed cells from a file, or else values as Python holds them.
    columns: dict[str, Any]
    row_numbers: Integers
    #: Only a file's columns have these: it may write numbers otherwise than the training file did.
    hints: dict[str, DecimalHint] = field(default_factory=dict)
    #: Why a row cannot be predicted, by its place from 0.
    errors: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    encoding: str | None = None

    def find(self, wanted: Sequence[str]) -> list[str]:
        """This source's names for the wanted columns. It is an error if one is missing."""
        found = match_names(wanted, self.columns)
        if absent := [quoted(name) for name in wanted if name not in found]:
            present = listed([quoted(name) for name in self.columns], 10) or "none"
            are = "column is" if len(absent) == 1 else "columns are"
            raise TableError(
                f"The {listed(absent, 10)} {are} missing. The data's columns are {present}."
            )
        return [found[name] for name in wanted]


def open_source(
    data: Any,
    features: Sequence[str],
    settings: ReadingSettings,
    as_trained: ReadingSettings | None = None,
) -> Source:
    """`features` has the names that a model needs, which also name an array's columns.

    A file is read by `settings` or, where that fails, with the options that training needed.
    """
    if isinstance(data, Source):
        return data
    if isinstance(data, Table):
        cells = {column.name: column.cells for column in data.columns}
        grid = Grid(list(cells.values()), reading={"separator": data.reading.separator})
        hints = dict(zip(cells, decimal_hints(grid, data.reading), strict=True))
        return Source(cells, data.row_numbers, hints)
    if is_file(data) and as_trained:
        return _open_either_way(contents(data), features, settings, as_trained)
    if is_file(data):
        return _open_file(data, features, settings)
    if isinstance(data, Mapping):
        data = [data]
    if is_records(data):
        return _open_records(data, features)
    names, columns = named_columns(data)
    if names is None and len(columns) != len(features):
        raise TableError(
            f"The array has {counted(len(columns), 'column')}, but the model takes "
            f"{len(features)}: {listed([quoted(name) for name in features], 10)}."
        )
    rows = len(columns[0]) if columns else 0
    return Source(dict(zip(names or features, columns, strict=True)), np.arange(1, rows + 1))


def _open_either_way(
    file: bytes, features: Sequence[str], settings: ReadingSettings, as_trained: ReadingSettings
) -> Source:
    with suppress(TableError):
        source = _open_file(file, features, settings)
        source.find(features)
        # Any bytes pass for Windows-1252, so that guess gives way to a known encoding.
        if source.encoding != "cp1252" or as_trained.encoding == "auto":
            return source
    with suppress(TableError):
        source = _open_file(file, features, as_trained)
        source.find(features)
        return source
    return _open_file(file, features, settings)


def _open_file(file: Any, features: Sequence[str], settings: ReadingSettings) -> Source:
    grid, layout = open_table(file, settings, expected=features)
    names, notes = layout.names, grid.notes + layout.notes
    if not layout.header and len(names) == len(features) > len(match_names(features, names)):
        names = list(features)
        notes.append(f"Took the columns, in order, for {listed([quoted(n) for n in names])}.")

    # An empty row is no row, unless it may be one whose every input is missing.
    kept = layout.empty_rows if len(names) == 1 else np.arange(0)
    kept = np.union1d(kept, [row for row in grid.bare_rows if row > layout.skip_rows]).astype(int)
    rows = np.union1d(layout.rows, kept) if len(kept) else layout.rows
    if skipped := len(np.setdiff1d(layout.empty_rows, kept)):
        notes.append(f"Skipped {counted(skipped, 'empty row')}.")
    grid.columns = [take_rows(cells, rows) for cells in grid.columns]
    overlong = np.searchsorted(rows, layout.rows[layout.overlong]).tolist()
    return Source(
        dict(zip(names, grid.columns, strict=True)),
        rows + 1,
        dict(zip(names, decimal_hints(grid, settings), strict=True)),
        dict.fromkeys(overlong, "The row has more cells than the table has columns."),
        notes,
        grid.reading.get("encoding"),
    )


def _open_records(records: Sequence[Mapping[Any, Any]], features: Sequence[str]) -> Source:
    """Each row must have every feature: a key that is absent is a mistake, not a missing value."""
    source = Source({name: [] for name in features}, np.arange(1, len(records) + 1))
    for place, record in enumerate(records):
        if not all(name in record for name in features):
            record = {str(key): value for key, value in record.items()}
            found = match_names(features, record)
            if absent := [quoted(name) for name in features if name not in found]:
                source.errors[place] = f"There is no column {listed(absent, 10, 'or')}."
            record = {name: record.get(found.get(name)) for name in features}
        for name, column in source.columns.items():
            column.append(record[name])
    return source
