import pytest

from evoscope.errors import TableError
from evoscope.tables import read_table
from tests.tables.files import NAMES, ROWS, delimited, rows_of, xlsx, zipped


@pytest.mark.parametrize(
    "file", [delimited([NAMES, *ROWS]), xlsx(data=[NAMES, *ROWS])], ids=["csv", "xlsx"]
)
def test_a_zip_archive_of_one_table_is_that_table(file):
    assert rows_of(read_table(zipped({"trees": file, "__MACOSX/._trees": b"\0"}))) == ROWS


def test_a_zip_archive_of_several_files_is_refused_with_their_names():
    with pytest.raises(TableError, match=r'"train\.csv" and "test\.csv"'):
        read_table(zipped({"train.csv": "a", "test.csv": "b"}))
