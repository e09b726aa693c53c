"""Rows to predict are read as the training file taught, through `sources` and `reading`."""

import numpy as np
import pandas as pd
import pytest

from evoscope.errors import TableError
from evoscope.features.reading import read_values
from evoscope.features.sources import open_source
from evoscope.planning import plan_run
from evoscope.settings import ReadingSettings
from evoscope.tables import read_table
from tests.tables.files import NAMES, ROWS, delimited, xlsx

TRAINING = delimited(
    [["Leaf size", "colour", "class"]]
    + [[i % 7 + 0.5, ["green", "red", "7"][i % 3], "ab"[i % 2]] for i in range(60)]
)
SEVEN, GREEN, RED, NO_SLOT = 0, 1, 2, -1


def features_of(file, target=-1, **options):
    table = read_table(file.encode() if isinstance(file, str) else file, **options)
    return plan_run(table, {"data": {"target": table.names[target]}}).features


FEATURES = features_of(TRAINING)


def read(data, features=FEATURES):
    data = data.encode() if isinstance(data, str) else data
    source = open_source(data, [feature.name for feature in features], ReadingSettings())
    columns = [[None if v != v else v for v in c.tolist()] for c in read_values(features, source)]
    return list(zip(*columns, strict=True)), source


@pytest.mark.parametrize(
    "data",
    [
        "Leaf size,colour\n1.5,red\n",
        "id,COLOUR,leaf_size,class\n9,RED,1.5,\n",
        "New leaves\n\nLeaf size;colour\n1,5; red\n\n",
        "1.5,red",
        xlsx(notes=[NAMES, *ROWS], leaves=[["colour", "Leaf size"], ["red", 1.5]]),
        {"colour": "red", "Leaf size": 1.5, "extra": None},
        [{"Colour": " Red", "leaf size": "1.5"}],
        pd.DataFrame({"colour": ["red"], "Leaf size": [1.5]}),
        [[1.5, "red"]],
        read_table(b"colour,Leaf size\nred,1.5"),
    ],
    ids=range(10),
)
def test_one_row_is_the_same_row_in_any_form(data):
    assert read(data)[0] == [(1.5, RED)]


def test_a_missing_column_is_named():
    with pytest.raises(TableError, match='The "colour" column is missing'):
        read("Leaf size,class\n1.5,a\n")
    assert read([{"Leaf size": 1.5}])[1].errors == {0: 'There is no column "colour".'}
    with pytest.raises(TableError, match="has 3 columns, but the model takes 2"):
        read(np.ones((1, 3)))


def test_an_unreadable_row_gets_its_error_and_the_others_go_on():
    rows, source = read("Leaf size,colour\nbig,blue\n1.5,red\n2,red,extra\n3,7\n4,red\ninf,red\n")
    assert (len(rows), rows[1], rows[3]) == (6, (1.5, RED), (3, SEVEN))
    assert source.errors == {
        0: '"big" in column "Leaf size" is not a number.',
        2: "The row has more cells than the table has columns.",
        5: '"inf" in column "Leaf size" is not a number.',
    }


@pytest.mark.parametrize("value", [float("inf"), 10**400, True, [1], "1,5"])
def test_a_python_value_that_is_no_finite_number_is_an_error(value):
    assert list(read([{"Leaf size": value, "colour": "red"}])[1].errors) == [0]


def test_a_blank_line_is_no_row_but_a_row_of_gaps_is():
    rows, source = read("Leaf size,colour\n1.5,red\n\n,\n2,green\n,\n\n")
    assert rows == [(1.5, RED), (None, NO_SLOT), (2, GREEN), (None, NO_SLOT)]
    assert source.row_numbers.tolist() == [2, 4, 5, 6]
    assert source.notes == ["Skipped 1 empty row."]


def test_one_column_keeps_its_commas_and_its_gaps():
    assert read("Leaf size\n1,5\n\n2,5\n", FEATURES[:1])[0] == [(1.5,), (None,), (2.5,)]


def test_a_category_that_looks_like_a_number_is_still_a_category():
    assert read("Leaf size,colour\n1,7\n2,7.0\n")[0] == [(1, SEVEN), (2, SEVEN)]
    assert read({"Leaf size": 1, "colour": 7.0})[0] == [(1, SEVEN)]


def test_unseen_categories_are_counted():
    assert read("Leaf size,colour\n1,rot\n2,rot\n3,\n")[1].notes == [
        'Column "colour": found 2 cells with a category that no training row had: "rot".'
    ]


def test_a_short_file_keeps_the_training_files_marks_unless_it_shows_others():
    german = features_of(
        delimited([NAMES, *ROWS], ";").replace(".25", ".000,25").replace(".5", ",5")
    )
    assert read("length\tweight\n2\t1.234\n", german)[0] == [(2, 1234)]
    assert read("length\tweight\n2.5\t1.234\n", german)[0] == [(2.5, 1.234)]
    plain = features_of(delimited([NAMES, *ROWS]))
    assert read("length;weight\n2,5;1.234\n", plain)[0] == [(2.5, 1234)]


def test_a_new_unit_or_percent_sign_is_an_error_since_it_may_be_another_scale():
    assert list(read("Leaf size,colour\n5%,red\n5 mm,red\n$5,red\n")[1].errors) == [0, 1]


@pytest.mark.parametrize(
    ("text", "target", "options"),
    [
        (delimited(ROWS), -1, {}),
        (delimited(row[::-1] for row in ROWS), 0, {}),
        (delimited([["Trees"], [], NAMES, ["cm", "kg", ""], *ROWS, ["Total", 9, ""]]), -1, {}),
        (delimited([NAMES, *ROWS, ["lost", "inf", "ash"], *ROWS]), -1, {}),
        (delimited([NAMES, *ROWS]), -1, {"header": False}),
        (delimited(ROWS), -1, {"header": True}),
        (delimited([NAMES, *ROWS], "~"), -1, {"separator": "~"}),
        (delimited([NAMES, *ROWS]).replace(".5", ".500").replace(".25", ""), -1, {"decimal": ","}),
        (delimited([["a", "a", "kind"], *ROWS]), -1, {"columns": {"a": {"missing": ["1.5"]}}}),
    ],
    ids=range(9),
)
def test_the_training_file_always_scores(text, target, options):
    table, features = read_table(text.encode(), **options), features_of(text, target, **options)
    rows, source = read(text, features)
    assert not source.errors
    expected = np.column_stack([table[feature.name].numbers for feature in features])
    np.testing.assert_array_equal(np.array(rows, float), expected)
