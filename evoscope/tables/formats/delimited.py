"""CSV, TSV and other text with a separator."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from evoscope.errors import TableError
from evoscope.limits import MEGABYTE, limits
from evoscope.settings.reading import SEPARATORS, ReadingSettings
from evoscope.tables.cells import Cells, as_mask
from evoscope.tables.formats.separators import guess_separator, split_rows, table_width
from evoscope.tables.grid import Grid

_SEP_LINE = re.compile(rb'"?sep=([^\r\n"\x00\x80-\xff])"?\1*(?=[\r\n])', re.IGNORECASE)
_BLOCK = 8 * MEGABYTE


def read_delimited(data: bytes, settings: ReadingSettings, expected: Collection[str]) -> Grid:
    separator = SEPARATORS.get(settings.separator, settings.separator)
    if declared := _SEP_LINE.match(data):
        data = data[declared.end() :]  # the emptied line stays, so that rows keep their numbers
        separator = declared[1].decode() if separator == "auto" else separator
    head = _head(data)
    if separator == "auto":
        separator = guess_separator(head, expected)
    if separator == " ":
        data = re.sub(rb"(?:(?<=[\r\n])|^) | (?=[\r\n]|$)", b"", re.sub(rb"[ \t]+", b" ", data))
        head = _head(data)
    width = table_width(head, separator)
    lines = data.count(b"\n") or data.count(b"\r")
    limits().check_shape(lines - 1, width)

    grid = _parse(data if data.endswith((b"\n", b"\r")) else data + b"\n", separator, width)
    if grid.rows <= lines + 1 and b'"' in data:
        _refuse_open_quotes(grid, separator)
    grid.reading["separator"] = separator
    return grid


def _head(data: bytes) -> str:
    """The first whole lines: enough to see past a long preamble, and a few even if they are long."""
    lines = data[:MEGABYTE].splitlines(keepends=True)
    lines = lines[: min(300, max(1, len(lines) - (len(data) > MEGABYTE)))]
    return b"".join(lines).decode(errors="ignore")


def _parse(data: bytes, separator: str, width: int) -> Grid:
    """Arrow reads the rows of the right width, and hands us the others to put back in place."""
    uneven: dict[int, list[str]] = {}

    def set_aside(row: Any) -> str:
        uneven[row.number - 1] = next(iter(split_rows(row.text, separator)), [row.text])
        return "skip"

    names = [str(i) for i in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        raise TableError(
            f"A row is longer than {_BLOCK // MEGABYTE} MB. Is there a quote that is never closed?"
        ) from None
    columns, rows = table.columns, table.num_rows + len(uneven)
    del table  # so that each column's blocks are freed as soon as they are joined

    widths = np.full(rows, width, np.int32)
    is_uneven = np.zeros(rows, bool)
    for row, cells in uneven.items():
        is_uneven[row] = True
        widths[row] = len(cells) if any(map(str.strip, cells[width:])) else min(len(cells), width)
    order = np.argsort(np.argsort(is_uneven, kind="stable")) if uneven else None
    for i, even in enumerate(columns):
        others = pa.array(
            [cells[i] if i < len(cells) else "" for cells in uneven.values()], pa.string()
        )
        joined = pa.concat_arrays([*even.chunks, others])
        columns[i] = joined if order is None else joined.take(order)
    return Grid(columns, widths=widths)


def _refuse_open_quotes(grid: Grid, separator: str) -> None:
    """A quote that is never closed swallows the rows after it into one cell."""
    for cells in grid.columns:
        for row in np.flatnonzero(_has_line_break(cells))[-100:]:
            swallowed = cells[row].as_py().splitlines()[1:]
            whole = sum(line.count(separator) >= len(grid.columns) - 1 > 0 for line in swallowed)
            to_the_end = row == grid.rows - 1 and cells[row].as_py().endswith(("\n", "\r"))
            if (whole >= 3 and whole >= len(swallowed) - 1) or (to_the_end and whole):
                raise TableError(
                    f'Row {row + 1:,} opens a quote (") that it never closes, so the rows after it '
                    "would become one cell. Close or remove that quote."
                )


def _has_line_break(cells: Cells) -> Any:
    text = cells.buffers()[2]
    if text is None or not re.search(b"[\r\n]", memoryview(text)):
        return []
    return as_mask(pc.match_substring_regex(cells, "[\r\n]"))
