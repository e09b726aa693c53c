import gzip

import pytest

from evoscope.errors import EvoscopeError, LimitError
from evoscope.tables import read_table
from evoscope.tables.target import classes_of
from tests.tables import files
from tests.tables.files import NAMES, ROWS

TEXT = files.delimited([NAMES, *ROWS]).encode()
FILES = {
    "csv": TEXT,
    "old Mac csv": TEXT.replace(b"\n", b"\r"),
    "gzip": gzip.compress(TEXT),
    "zip": files.zipped({"trees.csv": TEXT}),
    "xlsx": files.xlsx(data=[NAMES, *ROWS]),
    "xls": files.xls(data=[NAMES, *ROWS]),
    "ods": files.ods(data=[NAMES, *ROWS]),
    "arff": files.arff(NAMES, ROWS),
    "parquet": files.parquet(NAMES, ROWS),
    "lists": ROWS,
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("limit", "size"), [("ROWS", 30), ("COLUMNS", 3), ("CELLS", 90)])
def test_a_table_at_a_limit_is_read_and_one_past_it_refused(monkeypatch, name, limit, size):
    monkeypatch.setenv(f"EVOSCOPE_MAX_{limit}", str(size))
    assert read_table(FILES[name]).rows == 30
    monkeypatch.setenv(f"EVOSCOPE_MAX_{limit}", str(size - 1))
    with pytest.raises(LimitError, match=f"{size - 1} {limit.lower()}.*EVOSCOPE_MAX_{limit}"):
        read_table(FILES[name])


@pytest.mark.parametrize(
    ("line", "count", "limit"),
    [(b"1,2\n", 6_000_000, "ROWS"), (b"1," * 20_000 + b"1\n", 500, "COLUMNS")],
    ids=["long", "wide"],
)
def test_a_large_file_is_refused_before_it_is_decoded(line, count, limit):
    with pytest.raises(LimitError, match=limit):
        read_table(line * count, encoding="no such encoding")


def test_a_file_past_the_size_limit_is_refused(monkeypatch, tmp_path):
    (tmp_path / "trees.csv").write_bytes(TEXT)
    monkeypatch.setenv("EVOSCOPE_MAX_FILE_MB", "0.0001")
    for file in (TEXT, tmp_path / "trees.csv"):
        with pytest.raises(LimitError, match="FILE_MB"):
            read_table(file)


@pytest.mark.parametrize("name", ["gzip", "zip", "xlsx", "ods", "parquet"])
def test_a_file_that_unpacks_too_far_is_refused(monkeypatch, name):
    monkeypatch.setenv("EVOSCOPE_MAX_UNPACKED_MB", "0.0001")
    with pytest.raises(LimitError, match="unpacks"):
        read_table(FILES[name])


def test_a_gzip_file_that_understates_its_size_is_refused(monkeypatch):
    monkeypatch.setenv("EVOSCOPE_MAX_UNPACKED_MB", "0.001")
    with pytest.raises(LimitError, match="unpacks"):
        read_table(FILES["gzip"] * 10)


@pytest.mark.parametrize(
    ("name", "part", "old", "new"),
    [
        ("xlsx", "xl/worksheets/sheet1.xml", b'r="C31"', b'r="CZ900000"'),
        (
            "ods",
            "content.xml",
            b"</table:table>",
            b'<table:table-row table:number-rows-repeated="900000"><table:table-cell '
            b'table:number-columns-repeated="99" office:value-type="float" office:value="1"/>'
            b"</table:table-row></table:table>",
        ),
    ],
    ids=["far cell", "repeated cell"],
)
def test_a_small_workbook_that_spans_gigabytes_is_refused(name, part, old, new):
    parts = files.unzipped(FILES[name])
    with pytest.raises(LimitError, match="unpacks"):
        read_table(files.zipped(parts | {part: parts[part].replace(old, new)}))


def test_the_empty_rows_that_end_an_ods_sheet_count_for_nothing():
    parts = files.unzipped(FILES["ods"])
    padding = (
        b'<table:table-row table:number-rows-repeated="1048000"><table:table-cell '
        b'table:number-columns-repeated="16384"/></table:table-row></table:table>'
    )
    parts["content.xml"] = parts["content.xml"].replace(b"</table:table>", padding)
    assert read_table(files.zipped(parts)).rows == 30


def test_a_target_with_too_many_classes_is_refused(monkeypatch):
    monkeypatch.setenv("EVOSCOPE_MAX_CLASSES", "2")
    with pytest.raises(LimitError, match="2 classes"):
        classes_of(table := read_table(TEXT), table["kind"])


def test_a_limit_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("EVOSCOPE_MAX_ROWS", "many")
    with pytest.raises(EvoscopeError, match="EVOSCOPE_MAX_ROWS"):
        read_table(TEXT)
