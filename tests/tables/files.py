"""Write small tables in each format, with libraries other than those that read them."""

import csv
import io
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import xlwt
from odf import opendocument, table, text

NAMES = ["length", "weight", "kind"]
#: Thirty rows, sorted by class.
ROWS = [[1.5 + i % 7, 20.25 + i % 11, ("ash", "birch", "cedar")[i // 10]] for i in range(30)]


def full_width(text):
    """As a Japanese keyboard types it: each character from its own entry in Unicode."""
    names = {c: f"FULLWIDTH {unicodedata.name(c)}" for c in text if "!" <= c <= "~"}
    return "".join(unicodedata.lookup(names[c]) if c in names else c for c in text)


def delimited(rows, separator=",", line_end="\n", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=line_end, **options).writerows(rows)
    return out.getvalue()


def one_column(name, values):
    """A file with this column between a measurement and a class, by which it is sorted."""
    rows = [[i % 7 + 0.5, v, "ab"[2 * i // len(values)]] for i, v in enumerate(values)]
    return delimited([["other", name, "class"], *rows]).encode()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return _saved(book.save)


def xls(**sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                sheet.write(r, c, value)
    return _saved(book.save)


def ods(**sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for value in row or [None]:
                line.addElement(_ods_cell(value))
    return _saved(book.write)


def parquet(names, rows):
    columns = pa.table([list(column) for column in zip(*rows, strict=True)], names)
    return _saved(lambda out: pyarrow.parquet.write_table(columns, out))


def arff(names, rows):
    def cell(value):
        if isinstance(value, str):
            return "'" + value.replace("'", "\\'").replace("\n", "\\n") + "'"
        return "?" if value is None else repr(value)

    lines = ["% made for a test", "@RELATION test"]
    for name, column in zip(names, zip(*rows, strict=True), strict=True):
        words = sorted({cell(value) for value in column if isinstance(value, str)})
        lines.append(f"@ATTRIBUTE '{name}' {'{' + ','.join(words) + '}' if words else 'NUMERIC'}")
    return "\n".join([*lines, "@DATA", *(",".join(map(cell, row)) for row in rows)]).encode()


def zipped(parts):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def values_of(column):
    """What was read from a column, with None where it is missing."""
    if column.kind == "number":
        return [None if np.isnan(number) else number for number in column.numbers.tolist()]
    assert column.kind == "category", column.left_out
    return [[*column.categories.names, None][code] for code in column.categories.codes]


def rows_of(read):
    return [list(row) for row in zip(*map(values_of, read.columns), strict=True)]


def _ods_cell(value):
    if not isinstance(value, str):
        return table.TableCell(**{} if value is None else {"valuetype": "float", "value": value})
    cell = table.TableCell(valuetype="string")
    for line in value.split("\n"):
        cell.addElement(text.P(text=line))
    return cell


def _saved(save):
    save(out := io.BytesIO())
    return out.getvalue()
