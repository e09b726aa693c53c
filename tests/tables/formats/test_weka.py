import pytest

from evoscope.errors import TableError
from evoscope.tables import read_table
from tests.tables.files import rows_of

HEAD = b"@relation two words\n@attribute\tn\tinteger [0, 9]\n@attribute 'a b' {1, 2}\n"


def test_declarations_are_taken_as_loosely_as_people_write_them():
    table = read_table(HEAD + b"@inputs n\n@data\n1.5, 2,\n% a comment\n?,\t1\n3,7\n")
    assert table.names == ["n", "a b"]
    assert rows_of(table) == [[1.5, "2"], [None, "1"], [3, "7"]]


def test_a_sparse_row_leaves_out_zeros_and_first_categories():
    assert rows_of(read_table(HEAD + b"@data\n{0 4}\n{1 2}\n")) == [[4, "1"], [0, "2"]]


def test_a_date_attribute_is_a_date():
    data = HEAD + b"@attribute day date 'yyyy-MM-dd'\n@data\n1,1,2024-01-31\n2,2,2024-02-01\n"
    assert read_table(data)["day"].kind == "date"


def test_a_row_that_does_not_fit_is_refused_by_its_line():
    with pytest.raises(TableError, match="Line 8 "):
        read_table(b"% one\n\n" + HEAD + b"@data\n1,2\n1,2,3\n")
