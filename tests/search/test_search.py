import json

import numpy as np
import pytest

from evoscope import read_table, search_design
from evoscope.compiled import threads
from evoscope.errors import EvoscopeError, SettingsError
from evoscope.pipeline import run_search
from evoscope.planning import plan_search
from evoscope.settings.presets import merged
from evoscope.tables.examples import EXAMPLES
from tests.samples import blobs, lopsided, mixed

HARD = blobs(spread=1.5)
SMALL = {
    "data": {"target": "kind"},
    "space": {"layers": [1, 2], "width": [1, 8], "epochs": [1, 30], "batch_size": [8, 64]},
    "strategy": {"trials": 3, "generations": 5},
}


def search(table=HARD, **changes):
    return search_design(table, merged(SMALL, changes))


def test_the_defaults_solve_the_spirals_and_draw_the_posters_grid():
    result = search_design(EXAMPLES["spirals"].csv(), {"data": {"target": "class"}})
    report, grid = (
        json.loads(json.dumps(result.report, allow_nan=False)),
        result.report["plane"]["grid"],
    )
    assert (report["stopped_by"], report["test"]["accuracy"] > 0.93) == ("error", True)
    assert report["search"]["best"]["error"] <= 0.02
    assert report["search"]["best"]["design"]["hidden"] == report["network"]["sizes"][1:-1]
    assert (grid["x"][0], grid["x"][-1], grid["y"][0], grid["y"][-1]) == (-1, 1, -0.75, 0.75)
    row = result.model.predict([{"x": x, "y": grid["y"][30]} for x in grid["x"]])
    assert row.tolist() == [report["classes"][i] for i in grid["predicted"][30]]


def test_where_no_design_is_acceptable_all_trials_run_and_the_best_is_refitted():
    report = search().report
    candidates = report["search"]["candidates"]
    assert (report["stopped_by"], report["search"]["accepted"]) == ("trials", [])
    assert sorted((c["trial"], c["generation"]) for c in candidates) == [
        (t, g) for t in (1, 2, 3) for g in range(6)
    ]
    assert report["search"]["best"]["error"] == min(
        c["error"] for c in candidates if not c["stopped_early"]
    )
    assert any(c["stopped_early"] for c in candidates)
    assert report["stages"][-1]["title"].startswith("Refitted")


def test_the_error_is_the_mean_squared_error_on_the_validation_rows_whatever_the_loss():
    frame, changes = (
        blobs(classes=2, spread=2),
        {"data": {"split_by": "order"}, "space": {"loss": "cross_entropy"}},
    )
    cancelled = []
    plan = plan_search(read_table(frame), merged(SMALL, changes))
    result = run_search(plan, on_event=cancelled.append, cancelled=lambda: len(cancelled) > 6)
    rows = frame.iloc[plan.validation.index]
    expected = np.mean((result.model.predict_proba(rows)[:, 1] - (rows.kind == "c1")) ** 2)
    assert (result.report["stopped_by"], result.report["search"]["folds"]) == ("cancelled", 1)
    assert result.report["search"]["best"]["error"] == pytest.approx(expected, abs=1e-6)


def test_it_can_go_on_to_collect_several_accepted_designs():
    found = search(
        blobs(), strategy={"trials": 9, "side_by_side": 1, "generations": 20}, stop={"designs": 3}
    ).report["search"]
    assert len({each["trial"] for each in found["accepted"]}) == len(found["accepted"]) == 3


def test_no_design_is_trained_twice_and_a_small_space_runs_out():
    fixed = {
        "layers": 1,
        "width": [2, 4],
        "learning_rate": 0.01,
        "batch_size": 16,
        "epochs": 3,
        "activation": "relu",
        "loss": "squared_error",
        "optimizer": ["sgd", "adam"],
    }
    designs = [c["design"] for c in search(space=fixed).report["search"]["candidates"]]
    assert sorted((d["hidden"][0], d["optimizer"]) for d in designs) == [
        (w, o) for w in (2, 3, 4) for o in ("adam", "sgd")
    ]


def test_a_seed_reproduces_it_on_any_number_of_threads(monkeypatch):
    first = search(mixed()).model
    monkeypatch.setattr(threads, "THREADS", 1)
    assert search(mixed()).model == first != search(mixed(), seed=1).model


def test_a_design_that_diverges_scores_worst_and_the_search_goes_on():
    wild = {
        "space": {
            "activation": "relu",
            "loss": "cross_entropy",
            "layers": 3,
            "width": [8, 16],
            "learning_rate": [1, 10],
        },
        "data": {"transform": "none"},
    }
    huge = HARD.assign(x=HARD.x * 1e15)
    found = search(huge, **wild).report["search"]
    assert None in [each["error"] for each in found["candidates"]]
    assert found["best"]["error"] is not None
    with pytest.raises(EvoscopeError, match="Every design diverged"):
        search(huge.assign(x=HARD.x * 1e30), **merged(wild, {"space": {"optimizer": "sgd"}}))


@pytest.mark.parametrize(
    "limit", [{"max_work": 0.01}, {"max_seconds": 0.05}, {"max_seconds": 1e-9}]
)
def test_work_or_time_ends_it_with_a_model(limit):
    result = search(strategy={"trials": 10_000}, stop=limit)
    assert [result.report["stopped_by"]] == list(limit)
    assert len(result.model.predict(HARD)) == 120


def test_guessing_the_common_class_is_never_acceptable_by_default():
    plan = plan_search(read_table(lopsided(rare=0.02)), SMALL)
    assert plan.settings.stop.error < 0.02 * 0.98 / 5
    assert plan_search(read_table(blobs()), SMALL).settings.stop.error == 0.02


@pytest.mark.parametrize(
    "space",
    [{"layers": [3, 2]}, {"layers": 8}, {"loss": []}, {"optimizer": "lbfgs"}, {"width": [1, 2, 3]}],
)
def test_a_bad_space_is_refused_by_field(space):
    with pytest.raises(SettingsError) as caught:
        search(space=space)
    assert list(caught.value.problems) == [f"space.{name}" for name in space]
