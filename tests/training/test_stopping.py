from itertools import count

import pytest

from evoscope import read_table
from evoscope.pipeline import run_plan
from evoscope.planning import plan_run
from tests.samples import blobs, run, settings


def watched(algorithm="pso", **changes):
    frames = []
    plan = plan_run(read_table(blobs()), settings(algorithm, **changes))
    return run_plan(plan, on_event=frames.append).report, frames


def test_iterations_follow_a_first_population():
    report = run(stop={"max_iterations": 7}).report
    assert (report["stopped_by"], report["iterations"], report["evaluations"]) == (
        "max_iterations",
        7,
        8 * 16,
    )


@pytest.mark.parametrize(
    ("algorithm", "batch_size", "used"),
    [("pso", "all", 96), ("pso", 20, 80), ("cso", "all", 96), ("ga", 20, 96)],
)
def test_evaluations_are_never_exceeded_and_rescoring_counts(algorithm, batch_size, used):
    report = run(
        algorithm, fitness={"batch_size": batch_size}, stop={"max_evaluations": 100}
    ).report
    assert (report["stopped_by"], report["evaluations"]) == ("max_evaluations", used)


@pytest.mark.parametrize(
    ("of", "curve"), [("best", "best"), ("average", "mean"), ("worst", "worst")]
)
def test_a_run_stops_when_that_member_first_reaches_k(of, curve):
    report, frames = watched("de", stop={"max_iterations": 999, "accuracy": 0.9, "accuracy_of": of})
    assert report["stopped_by"] == "accuracy"
    assert max(frame[curve] for frame in frames[:-1]) < 0.9 <= frames[-1][curve]
    assert report["train"]["accuracy"] >= 0.9


def test_k_is_measured_on_all_training_rows_and_not_on_a_batch():
    report = run(table=blobs(spread=2), fitness={"batch_size": 3}, stop={"accuracy": 1}).report
    assert report["stopped_by"] == "max_iterations"


def test_time_stops_a_run_at_the_first_iteration_past_it():
    report, frames = watched(stop={"max_iterations": None, "max_seconds": 0.05})
    assert report["stopped_by"] == "max_seconds"
    assert [frame["seconds"] > 0.05 for frame in frames].count(True) <= 1


def test_patience_runs_out_when_validation_stalls():
    report = run(table=blobs(spread=2), stop={"max_iterations": 9_999, "patience": 30}).report
    assert report["stopped_by"] == "patience"
    assert 30 <= report["iterations"] < 9_999


def test_cancelling_keeps_the_best_so_far():
    plan, asked = plan_run(read_table(blobs()), settings(stop={"max_iterations": 999})), count()
    report = run_plan(plan, cancelled=lambda: next(asked) >= 15).report
    assert report["stopped_by"] == "cancelled"
    assert report["test"] == run(stop={"max_iterations": 15}).report["test"]
