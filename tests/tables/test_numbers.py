import pytest

from evoscope.tables import read_table
from evoscope.tables.storage import table_from_bytes, table_to_bytes
from tests.tables.files import delimited, full_width, values_of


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
@pytest.mark.parametrize("typed", [str, full_width])
def test_numbers_are_read_as_people_write_them(cells, numbers, typed):
    assert values_of(read(map(typed, cells))["x"]) == numbers


@pytest.mark.parametrize("every", [1, 7], ids=["all rows", "some rows"])
@pytest.mark.parametrize(
    "header", [[["size", "price", "day", "class"]], []], ids=["header", "none"]
)
def test_a_file_in_full_width_is_read_as_its_ascii_twin_is(header, every):
    rows = [
        [f"{i % 9 - 4}.5", f"1,{i:03}.5", f"2024/1/{i % 28 + 1}", f"{i % 2}"] for i in range(60)
    ]
    rows[7][0], rows[14][0] = "N/A", "-"
    typed = [row if i % every else [*map(full_width, row)] for i, row in enumerate(rows)]
    clean, wide = (read_table(delimited(header + each).encode()) for each in (rows, typed))
    assert [column.kind for column in wide.columns] == ["number", "number", "date", "number"]
    assert (wide.names, wide.notes) == (clean.names, clean.notes)
    for i in 0, 1, 3:
        assert values_of(wide.columns[i]) == values_of(clean.columns[i])


def test_a_raised_digit_is_not_taken_for_an_ordinary_one():
    assert values_of(read(["10²", "1.5", "2", "3"])["x"]) == [None, 1.5, 2, 3]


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
