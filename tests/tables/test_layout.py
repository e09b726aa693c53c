import itertools

import pandas as pd
import pytest

from evoscope.tables import read_table
from tests.tables.files import NAMES, ROWS, delimited, rows_of

HEADER, BODY = delimited([NAMES]), delimited(ROWS)


def read(text, **options):
    return read_table(text.encode(), **options)


@pytest.mark.parametrize(
    ("above", "count"),
    [
        ("Trees\n", 1),
        ("Trees,,\n,,\n", 1),
        ("Table 1, trees, by kind, age and region, 2020\n", 1),
        ("Exported by,ann,\nDate,2024-01-31,\n\n", 2),
        ("Size,,Botany\n", 1),
        ("# one\n# two, three\n", 2),
    ],
)
def test_rows_above_the_header_are_skipped_and_counted(above, count):
    table = read(above + HEADER + BODY)
    assert (table.names, rows_of(table)) == (NAMES, ROWS)
    assert table.notes[0].startswith(f"Skipped {count} row")
    assert table.row_numbers[0] == above.count("\n") + 2


@pytest.mark.parametrize(
    "between", ["cm,kg,\n", "(m),,\n", "-,-,-\n", "How long is it?,Mass,What\n"]
)
def test_units_and_rules_under_the_header_are_skipped(between):
    table = read(HEADER + between + BODY)
    assert (table.names, rows_of(table)) == (NAMES, ROWS)
    assert "1 row between the header and the data (row 2)" in table.notes[0]


@pytest.mark.parametrize(
    ("below", "count"),
    [
        ("(30 rows)\n", 1),
        ("Total,740.5,\n", 1),
        ("Mean,25.1,\nSD,3.2,\n", 2),
        (",,\nSource:,the office,\nNote:,rounded,\n", 2),
        ("\nNotes: a, b, c, and d\n1. Provisional\n", 2),
        ("\nkind,count,share\nash,10,0.33\nbirch,10,0.33\n", 3),
        ("\n" + "A note of some length.\n" * 25, 25),
        ("\x1a", 1),
    ],
)
def test_notes_totals_and_other_tables_below_are_skipped_and_counted(below, count):
    table = read(HEADER + BODY + below)
    assert rows_of(table) == ROWS
    assert table.notes[0].startswith(f"Skipped {count} row")


@pytest.mark.parametrize(
    "row", ["unknown,unknown,oak", ",,ash", "?,?,ash", "2.5,,", "average,21,ash"]
)
def test_a_poor_row_at_either_end_is_still_data(row):
    assert read(f"{HEADER}{row}\n{BODY}{row}\n").rows == 32


def test_a_last_row_with_a_long_name_and_gaps_is_still_data():
    rows = [[f"Mr A. Person {i}", 1.5, 2.5, i % 4, "ab"[i % 2]] for i in range(20)]
    text = delimited([["name", "a", "b", "c", "class"], *rows, ["Mr John Doe", "", "", "", "a"]])
    assert read(text).rows == 21


@pytest.mark.parametrize(
    ("middle", "note"),
    [
        (HEADER, "Skipped 2 rows repeating the header (rows 32 and 63)"),
        ("# next batch\n", "Skipped 2 rows of comments (rows 32 and 63)"),
        (",,\n", "Skipped 2 empty rows"),
    ],
)
def test_what_joins_files_is_skipped_and_counted(middle, note):
    table = read(HEADER + middle.join([BODY] * 3))
    assert rows_of(table) == ROWS * 3
    assert table.notes[0].startswith(note)


@pytest.mark.parametrize("count", [5, 36])
def test_a_table_of_words_is_read_with_and_without_a_header(count):
    levels = [["low", "high", "med"], ["2", "4", "more"], ["y", "n"], ["bad", "good"]]
    rows = list(itertools.product(*levels))[:count]
    assert read(delimited([["price", "seats", "safe", "class"], *rows])).names[0] == "price"
    assert read(delimited(rows)).rows == count


@pytest.mark.parametrize(
    "names", [["0", "1", "2"], ["0", "1", "target"], ["2019", "2020", "kind"], ["x", "y", "ash"]]
)
def test_names_that_look_like_values_are_names(names):
    assert read(delimited([names, *ROWS])).names == names


@pytest.mark.parametrize("above", ["Author,ann,\nDate,today,\n\n", "Survey\n"])
@pytest.mark.parametrize("names", [["left", "right", "class"], ["A", "B", "C"]])
def test_the_header_of_a_table_of_words_is_found_under_a_title(above, names):
    assert read(above + delimited([names, *itertools.product("abc", repeat=3)])).names == names


def test_a_first_row_of_ratings_that_happen_to_count_up_is_data():
    assert read(delimited([[1, 2, 3, 4], *itertools.product([1, 2, 3, 4], repeat=4)])).rows == 257


def test_one_row_is_data_unless_it_is_all_words():
    assert rows_of(read("5.1,3.5,setosa")) == [[5.1, 3.5, "setosa"]]
    assert rows_of(read("a,b\n1,x")) == [[1, "x"]]


@pytest.mark.parametrize(
    "options", [{}, {"index_label": False}, {"index_label": False, "sep": " "}]
)
def test_row_names_as_r_and_pandas_write_them_are_an_identifier(options):
    table = read(pd.DataFrame(ROWS, columns=NAMES).to_csv(**options))
    assert table.names == ["column_1", *NAMES]
    assert table["column_1"].kind == "identifier"


def test_repeated_and_empty_names_are_made_distinct():
    table = read("a,a,,a_2\n1,2,3,4\n5,6,7,8\n")
    assert table.names == ["a", "a_3", "column_3", "a_2"]
    assert 'Renamed 1 column that repeated a name: "a_3".' in table.notes


def test_the_user_overrides_each_guess():
    assert read(HEADER + BODY, header=False).rows == 31
    assert read(BODY, header=True).names == ["1.5", "20.25", "ash"]
    assert rows_of(read("a;b\n" * 400 + HEADER + BODY, skip_rows=400)) == ROWS
    assert read("a,b;c\n1,2;3\n", separator="comma").names == ["a", "b;c"]
