"""Whatever the bytes, the answer is a table or an EvoscopeError."""

import gzip
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoscope.errors import EvoscopeError, TableError
from evoscope.features.reading import read_values
from evoscope.features.sources import open_source
from evoscope.planning import plan_run
from evoscope.settings import ReadingSettings
from evoscope.tables import read_table
from evoscope.tables.summary import summarize
from tests.tables import files
from tests.tables.files import NAMES, ROWS

TEXT = files.delimited([NAMES, *ROWS[::3]])
FILES = {
    "csv": TEXT.encode(),
    "utf-16": TEXT.encode("utf-16"),
    "gzip": gzip.compress(TEXT.encode(), mtime=0),
    "zip": files.zipped({"trees.csv": TEXT}),
    "xlsx": files.zipped(files.unzipped(files.xlsx(data=[NAMES, *ROWS[::3]]))),
    "xls": files.xls(data=[NAMES, *ROWS[::3]]),
    "ods": files.ods(data=[NAMES, *ROWS[::3]]),
    "arff": files.arff(NAMES, ROWS[::3]),
    "parquet": files.parquet(NAMES, ROWS[::3]),
}
PIECES = [
    *"\n\n\r,,;\t|\"' #-.%$(\\?01a",
    "1,5",
    "2.5",
    "1e999",
    "1e308",
    "NA",
    "Total",
    "é",
    "kind",
]
FEATURES = plan_run(read_table(TEXT.encode()), {"data": {"target": "kind"}}).features


def use(data):
    with suppress(EvoscopeError):
        table = read_table(data)
        summarize(table)
        plan_run(table, {"data": {"target": table.names[-1]}}).train.inputs()
    with suppress(EvoscopeError):
        read_values(FEATURES, open_source(data, NAMES[:2], ReadingSettings()))


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 3, 10])):
        data[chance.randrange(len(data))] = chance.choice(
            [0, 255, chance.randrange(256), *b'9,"\n']
        )
    return bytes(data)


@pytest.mark.parametrize("name", FILES)
def test_a_file_with_changed_or_missing_bytes_never_crashes(name):
    chance = random.Random(0)
    for _ in range(40):
        use(mutated(FILES[name], chance))
        use(FILES[name][: chance.randrange(len(FILES[name]))])


@pytest.mark.parametrize(
    ("name", "part"), [("xlsx", "xl/worksheets/sheet1.xml"), ("ods", "content.xml")]
)
def test_a_workbook_with_a_damaged_sheet_never_crashes(name, part):
    chance, parts = random.Random(0), files.unzipped(FILES[name])
    for _ in range(60):
        use(files.zipped(parts | {part: mutated(parts[part], chance)}))


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_any_jumble_of_separators_and_values_never_crashes(pieces):
    use("".join(pieces).encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"length,weight\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        (b"<!DOCTYPE html><html>", "HTML"),
        (b'[{"a": 1}]', "JSON"),
        (FILES["gzip"][:-12], "damaged"),
        (FILES["xlsx"][:-100], "damaged"),
        (FILES["parquet"][:-100], "damaged"),
        ("no/such/file.csv", "No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_with_the_cause(data, cause):
    with pytest.raises(TableError, match=cause):
        read_table(data)
