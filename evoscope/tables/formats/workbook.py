"""xlsx, xls and ods."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from evoscope.errors import TableError, counted, did_you_mean, listed, quoted
from evoscope.tables.formats.apart import parser
from evoscope.tables.formats.archives import refusing_damage
from evoscope.tables.formats.extents import Span, check_extent, check_sheets, ods_spans
from evoscope.tables.grid import Grid, text_cells
from evoscope.tables.number_formats import ANY_NUMBER
from evoscope.tables.table import loose
from evoscope.tables.widths import narrow

_DAMAGED = (
    "The file is not a workbook that can be read: it may be damaged, locked by a password, far too "
    "large, or another kind of document."
)
_WITH_A_MARK = re.compile(f"(?=.*[.,]){ANY_NUMBER}")
_LIKE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")


class Sheet(NamedTuple):
    name: str
    #: Of the area that has values.
    height: int
    width: int
    #: Its last row and column, from 0.
    end: list[int] | None
    #: Its first rows.
    top: list[list[Any]]


def read_workbook(data: bytes, wanted: str | None, expected: Collection[str]) -> Grid:
    with refusing_damage(_DAMAGED):
        if data.startswith(b"PK"):
            check_sheets(data)
        with parser("read_workbook.py") as calamine:
            calamine.say(len(data), data)
            is_visible = calamine.hear()
            names, visible = [*is_visible], [*filter(is_visible.get, is_visible)]
            calamine.say([_sheet_name(wanted, names)] if wanted is not None else visible or names)
            sheet = _first_table([Sheet(*each) for each in calamine.hear()], expected)
            last_row, last_column = sheet.end or (0, 0)
            check_extent(last_row + 1, last_column + 1)

            calamine.say(sheet.name)
            if (ranges := calamine.hear()) is None:
                spans = [*ods_spans(data, names.index(sheet.name))]
            else:
                spans = [(column, first, last) for (first, column), (last, _) in ranges]
            grid = _grid(iter(calamine.hear, None), spans)
    grid.sheets, grid.reading["sheet"] = names, sheet.name
    if wanted is None and len(names) > 1:
        others = listed([quoted(name) for name in names if name != sheet.name])
        grid.notes.append(f"Read the sheet {quoted(sheet.name)}, and not {others}.")
    return grid


def _sheet_name(wanted: str, names: list[str]) -> str:
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    if name := (by_number | {name: name for name in names}).get(wanted):
        return name
    raise TableError(f"There is no sheet {quoted(wanted)}. {did_you_mean(wanted, names)}")


def _first_table(sheets: list[Sheet], expected: Collection[str]) -> Sheet:
    """The first sheet that is not dwarfed by another, as a cover page or a list of notes is."""
    if not sheets:
        raise TableError("The workbook has no sheet of cells.")
    if expected:
        found = [_names_found(sheet, expected) for sheet in sheets]
        sheets = [sheet for sheet, count in zip(sheets, found, strict=True) if count == max(found)]
    sizes = [sheet.height * max(sheet.width - 1, 0.01) for sheet in sheets]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if size >= max(sizes) / 5)


def _names_found(sheet: Sheet, expected: Collection[str]) -> int:
    top = text_cells(value for row in sheet.top for value in row).to_pylist()
    return len(set(map(loose, top)).intersection(map(loose, expected)))


def _grid(columns: Iterable[list[Any]], spans: list[Span]) -> Grid:
    grid, filled = Grid([]), 0
    merged = {column: [*each] for column, each in groupby(sorted(spans), itemgetter(0))}
    for i, values in enumerate(columns):
        filled += _fill_down(values, merged.get(i, []))
        kinds = Counter(map(type, values))
        reals = kinds[float] + kinds[int]
        is_mixed = reals and any(
            type(v) is str and _WITH_A_MARK.match(narrow(v)) for v in set(values)
        )
        if reals > ((len(values) - values.count("")) / 2 if is_mixed else 0):
            grid.real_numbers.add(i)
        grid.columns.append(text_cells(map(_unmistakable, values) if is_mixed else values))
    if filled:
        grid.notes.append(f"Filled {counted(filled, 'cell')} from merged cells above.")
    return grid


def _fill_down(values: list[Any], spans: list[Span]) -> int:
    """A cell that is merged over several rows holds for each. Give the number of cells filled."""
    filled = done = 0
    for _, first, last in spans:
        if done <= first < len(values) and values[first] != "":
            done = min(max(first, last) + 1, len(values))
            values[first:done] = [values[first]] * (done - first)
            filled += done - first - 1
    return filled


def _unmistakable(value: object) -> object:
    """Among text such as "2,5", the real number 1.125 would pass for 1125, but "1.1250" cannot."""
    return f"{value}0" if type(value) is float and _LIKE_THOUSANDS.fullmatch(str(value)) else value
