"""xlsx, xls and ods."""

import io
import re
import zipfile
import zlib
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from evoscope.errors import TableError, did_you_mean, listed, quoted
from evoscope.limits import MEGABYTE, limits
from evoscope.tables.formats.archives import check_unpacked
from evoscope.tables.grid import Grid, text_cells

_CELL_WITH_VALUE = re.compile(rb'c r="([A-Z]{1,3})([0-9]+)"[^>]*+(?<!/)>')


def read_workbook(data: bytes, wanted: str | None) -> Grid:
    try:
        if data.startswith(b"PK"):
            _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        if wanted is None:
            visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            sheet = _first_table(book, visible or names)
        else:
            sheet = book.get_sheet_by_name(_sheet_name(wanted, names))
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise TableError(
            "The file is not a workbook that can be read: it may be damaged, locked by a password, "
            "or a zip archive of other files."
        ) from None
    grid = _grid(sheet)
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


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet that is not dwarfed by another, as a cover page or a list of notes is."""
    sheets = [book.get_sheet_by_name(name) for name in names]
    if not sheets:
        raise TableError("The workbook has no sheet of cells.")
    sizes = [sheet.height * max(sheet.width - 1, 0.01) for sheet in sheets]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if size >= max(sizes) / 5)


def _grid(sheet: CalamineSheet) -> Grid:
    last_row, last_column = sheet.end or (0, 0)
    limits().check_shape(last_row, last_column + 1)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    grid = Grid([])
    for i, values in enumerate(zip(*rows, strict=True)):
        kinds = [type(value) for value in values if value != ""]
        if kinds.count(float) + kinds.count(int) > len(kinds) / 2:
            grid.real_numbers.add(i)
        grid.columns.append(text_cells(getattr(value, "value", value) for value in values))
    return grid


def _check_size(data: bytes) -> None:
    """Calamine would allocate every cell up to the furthest one, and end the process if it cannot."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked(sum(part.file_size for part in archive.infolist()))
        for part in archive.infolist():
            if "worksheets/" in part.filename:
                with archive.open(part) as sheet:
                    _check_reach(sheet)


def _check_reach(sheet: IO[bytes]) -> None:
    rows = columns = 0
    tail = b""
    while block := sheet.read(4 * MEGABYTE):
        if cells := _CELL_WITH_VALUE.findall(tail + block):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
            limits().check_shape(rows - 1, columns)
        tail = block[-200:]


def _column_number(letters: bytes) -> int:
    return sum(
        (letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))
    )
