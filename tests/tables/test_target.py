import pytest

from evoscope.errors import TableError
from evoscope.tables import read_table
from evoscope.tables.examples import EXAMPLES
from evoscope.tables.target import classes_of, suggest_target, target_notes
from tests.tables.files import delimited, one_column


def target(values, **overrides):
    table = read_table(one_column("y", values), columns={"y": overrides})
    classes = classes_of(table, table["y"])
    return classes.names, target_notes(table, table["y"], classes)


@pytest.mark.parametrize(
    ("values", "classes"),
    [
        (["10", "2", "2", "2.0", "-1"], ["-1", "2", "10"]),
        (["None", "Mild"], ["Mild", "None"]),
        (["NA", "Asia", "Europe"], ["Asia", "Europe", "NA"]),
        (["None", "1", "2"], ["1", "2", "None"]),
        (["+", "-"], ["+", "-"]),
        (["0.5", "1.5"], ["0.5", "1.5"]),
        (list(range(100)), [str(i) for i in range(100)]),
    ],
)
def test_classes(values, classes):
    assert target(values * 20)[0] == classes


def test_a_common_na_is_a_class_with_a_note_unless_the_user_says_otherwise():
    values = ["NA", "yes", "no"] * 20
    assert 'a class, not a missing value: "NA"' in target(values)[1][0]
    assert target(values, missing=["NA"])[0] == ["no", "yes"]


def test_na_is_no_class_in_a_file_that_writes_it_for_missing_numbers():
    rows = [[["NA", 1.5, 2.5, 3.5][i % 4], ["NA", "yes", "no"][i % 3]] for i in range(60)]
    table = read_table(delimited([["x", "y"], *rows]).encode())
    assert classes_of(table, table["y"]).names == ["no", "yes"]


def test_rows_with_no_class_are_counted():
    classes, notes = target(["NA", "", *["yes", "no"] * 20])
    assert classes == ["no", "yes"]
    assert notes[0].startswith('Left out 2 rows with no "y" (rows 2 and 3). If "NA" is a class')


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([i * 1.37 for i in range(900)], r"measurements \(900 different numbers\)"),
        ([i * i % 997 for i in range(300)], "measurements"),
        ([f"name {i}" for i in range(50)], "cannot be the target"),
        (["same"] * 9, 'only one class, "same"'),
        ([""] * 9, "no values"),
    ],
)
def test_what_a_classifier_cannot_learn_is_explained(values, cause):
    with pytest.raises(TableError, match=cause):
        target(values)


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_each_example_suggests_its_target(example):
    assert suggest_target(read_table(example.csv())) == example.target


def test_a_telling_name_outweighs_the_last_place():
    rows = [[i % 2, i + 0.5, "SCQ"[i % 3]] for i in range(30)]
    table = read_table(delimited([["Survived", "Fare", "Port"], *rows]).encode())
    assert suggest_target(table) == "Survived"
