import pytest

from evoscope.tables import read_table
from evoscope.tables.storage import table_from_bytes, table_to_bytes
from tests.tables.files import delimited, values_of


def read(cells, separator="\t", **options):
    rows = [["x", "class"], *([cell, "ab"[i % 2]] for i, cell in enumerate(cells))]
    return read_table(delimited(rows, separator).encode(), **options)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ([".28", "-1e3", "+5", "7."], [0.28, -1000, 5, 7]),
        (["1,5", ",25", "-,5"], [1.5, 0.25, -0.5]),
        (["1,234.5", "12,34,567", "3"], [1234.5, 1234567, 3]),
        (["1.234,5", "1.234", "3"], [1234.5, 1234, 3]),
        (["1 234,5", "2\u00a0000", "3"], [1234.5, 2000, 3]),
        (["1'234.5", "2", "3"], [1234.5, 2, 3]),
        (["$1,200.50", "($3.00)", "-$4"], [1200.5, -3, -4]),
        (["1,5 €", "2 €", "\u22123 €"], [1.5, 2, -3]),
        (["5%", "12.5 %", "0%"], [5, 12.5, 0]),
        (["5 kg", "12.5 kg", "7kg"], [5, 12.5, 7]),
        (["1,5", "2.25", "3"], [1.5, 2.25, 3]),
        (["1", "?", "NA", "-", "..", "#NULL!", "2.5"], [1, None, None, None, None, None, 2.5]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, numbers):
    assert values_of(read(cells)["x"]) == numbers


@pytest.mark.parametrize(
    ("cells", "separator", "first"),
    [
        (["1,234", "2,500"], ",", 1234),
        (["1,234", "2,500"], ";", 1.234),
        (["1.234", "2.500"], ";", 1.234),
        (["1.234", "950"], ";", 1234),
    ],
)
def test_a_mark_that_could_be_either_is_guessed_with_a_note(cells, separator, first):
    table = read(cells, separator)
    assert table["x"].numbers[0] == first
    assert f'took "{cells[0]}" for {first}' in table.notes[-1]


def test_another_column_or_the_user_settles_the_mark():
    assert read_table(b"x\ty\n1,234\t2,5\n2,000\t3,5\n")["x"].numbers[0] == 1.234
    assert read(["1,234", "2,500"], decimal=",")["x"].numbers[0] == 1.234
    assert read(["1.234", "2.500"], decimal=",")["x"].numbers[0] == 1234


def test_a_rare_form_in_a_long_column_is_found():
    cells = [f"{i % 900}.5" for i in range(20_000)]
    cells[12_345] = "1,000.5"
    assert read(cells)["x"].numbers[12_345] == 1000.5


def test_percent_signs_on_only_some_numbers_are_pointed_out():
    assert "5% counts as 5" in read(["5%", "0.07", "12%"]).notes[-1]


def test_a_stray_number_does_not_take_its_equal_with_it():
    table = read(["1.234,5", "2,5", "3,5", "4,5", "2.5"])
    assert values_of(table_from_bytes(table_to_bytes(table))["x"]) == [1234.5, 2.5, 3.5, 4.5, None]


def test_the_user_may_name_a_number_that_means_missing():
    table = read(["1.5", "-999", "-999.0"], columns={"x": {"missing": ["-999"]}})
    assert values_of(table["x"]) == [1.5, None, None]
