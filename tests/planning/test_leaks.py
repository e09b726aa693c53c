import numpy as np
import pandas as pd
import pytest

from evoscope.planning import plan_run
from evoscope.planning.leaks import giveaway_notes, repeated_note, repeated_rows
from evoscope.tables import read_table

NOISE = np.random.default_rng(0).normal(size=(2, 300))
LABELS = np.arange(300) % 3


def planned(frame):
    return plan_run(read_table(frame), {"data": {"target": "y"}})


@pytest.mark.parametrize(
    "values",
    [np.array(["c", "a", "b"])[LABELS], (LABELS * 2) % 3, LABELS + NOISE[1] / 20],
    ids=["words", "codes", "ranges"],
)
def test_a_column_that_tells_the_class_is_named(values):
    (note,) = giveaway_notes(
        planned(pd.DataFrame({"x": NOISE[0], "tell": values, "y": LABELS})).train
    )
    assert note.startswith('Column "tell" alone gives the target away.')


def test_such_a_column_is_found_among_hundreds():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 400))).add_prefix("x")
    frame["x333"] = np.where(LABELS == 2, np.nan, LABELS + NOISE[1] / 20)
    (note,) = giveaway_notes(planned(frame.assign(y=LABELS)).train)
    assert note.startswith('Column "x333" alone')


def test_several_such_columns_share_a_note():
    (note,) = giveaway_notes(planned(pd.DataFrame({"a": LABELS, "b": -LABELS, "y": LABELS})).train)
    assert '"a" and "b"' in note


@pytest.mark.parametrize("labels", [LABELS, np.arange(300) % 30 == 0], ids=["even", "rare"])
def test_noise_and_a_merely_good_column_are_not(labels):
    frame = pd.DataFrame({"noise": NOISE[0], "good": labels + NOISE[1] / 2, "y": labels})
    assert giveaway_notes(planned(frame).train) == []


def test_repeated_rows_are_those_that_pandas_finds():
    frame = pd.DataFrame(
        {"a": NOISE[0].round(1), "b": np.where(NOISE[1] > 0, "up", "down"), "y": LABELS}
    )
    frame.loc[::7, "a"] = np.nan
    plan = planned(frame)
    train, test = (frame.iloc[rows.index, :2] for rows in (plan.train, plan.test))
    expected = len(test.merge(train.drop_duplicates()))
    assert 0 < repeated_rows(plan.train, plan.test) == expected < 60
    assert repeated_note(expected, plan.test)[0].startswith(
        f"{expected} test rows of 60 also occur"
    )
