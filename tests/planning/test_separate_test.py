import numpy as np
import pytest

from evoscope.errors import SettingsError
from evoscope.planning import plan_run
from evoscope.tables import read_table
from tests.tables.files import NAMES, ROWS, delimited


def planned(test, training=ROWS):
    table = read_table(delimited([NAMES, *training]).encode())
    settings = {"data": {"target": "kind", "transform": "none"}}
    return plan_run(table, settings, read_table(test.encode()))


def test_the_test_file_is_read_by_name_in_its_own_form_and_no_other_row_is_held_for_testing():
    plan = planned("Kind;weight;LENGTH\nCEDAR;20,5;1\nash.;21;2\n")
    assert len(plan.train) + len(plan.validation) == 30
    assert plan.test.labels.tolist() == [2, 0]
    np.testing.assert_array_equal(plan.test.inputs(), [[1, 20.5], [2, 21]])


def test_a_class_that_training_never_saw_is_kept_and_counted():
    plan = planned("length,weight,kind\n1,2,oak\n1,2,birch\n2,3,oak\n")
    assert (plan.unknown_classes, plan.test.labels.tolist()) == (["oak"], [3, 1, 3])
    assert 'No training row is of the class "oak", so 2 test rows must be wrong.' in plan.notes


def test_rows_that_are_skipped_unlabelled_or_unreadable_are_counted():
    plan = planned("length,weight,kind\n1,2,ash\n1,2,\nlong,3,ash\n1,2,ash,more\n2,2,ash\n")
    notes = "\n".join(plan.notes)
    assert len(plan.test) == 3
    assert "In the test file: Left out 1 row with too many cells (row 5)" in notes
    assert 'Left out 1 test row with no "kind"' in notes
    assert 'Row 4: "long" in column "length" is not a number.' in notes


def test_a_class_spelt_na_is_a_class_there_too():
    training = [[*row[:2], "NA" if row[2] == "ash" else row[2]] for row in ROWS]
    assert planned("length,weight,kind\n1,2,NA\n1,2,birch\n", training).test.labels.tolist() == [
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("length,kind\n1,ash\n", '"weight" column is missing'),
        ("length,weight\n1,2\n", 'no column "kind"'),
        ("length,weight,kind\n1,2,0\n", "No row has one of the classes"),
    ],
)
def test_a_test_file_that_does_not_fit_is_refused(test, cause):
    with pytest.raises(SettingsError, match=f"In the test file: .*{cause}"):
        planned(test)
