import pytest

from evoscope import read_table
from evoscope.errors import SettingsError
from evoscope.planning import plan_run
from evoscope.settings.registry import algorithms
from tests.samples import blobs, lopsided, mixed


def plan(table=None, data=None, **settings):
    table = read_table(blobs() if table is None else table)
    return plan_run(table, {"data": {"target": "kind"} | (data or {})} | settings)


@pytest.mark.parametrize(
    ("settings", "field", "words"),
    [
        ({"data": {"target": "kinds"}}, "data.target", 'Did you mean "kind"?'),
        ({"data": {"target": "x"}}, "data.target", "measurements"),
        ({"table": blobs(classes=1)}, "data.target", "only one class"),
        ({"data": {"ignore": ["z"]}}, "data.ignore", 'no column "z"'),
        ({"data": {"ignore": ["x", "y"]}}, "data.ignore", "No column is left"),
        ({"network": {"hidden": [10**6] * 2}}, "network.hidden", "MB of memory"),
        ({"network": {"hidden": [9], "max_weights": 50}}, "network.max_weights", "has 57 weights"),
        ({"network": {"max_weights": 8}}, "network.max_weights", "2-3 network has 9 weights"),
        ({"stop": {"max_evaluations": 5}}, "stop.max_evaluations", "first population"),
        (
            {"data": {"validation_fraction": 0}, "stop": {"patience": 5}},
            "stop.patience",
            "validation",
        ),
        ({"fitness": {"class_weights": {"c11": 2}}}, "fitness.class_weights", 'Did you mean "c1"?'),
        ({"decision": {"threshold": 0.3}}, "decision.threshold", "two classes"),
        ({"table": lopsided(), "decision": {"positive": "sick"}}, "decision.positive", "no class"),
    ],
)
def test_a_run_that_cannot_work_is_refused_beside_its_field(settings, field, words):
    with pytest.raises(SettingsError) as caught:
        plan(**settings)
    assert words in caught.value.problems[field]


@pytest.mark.parametrize("name", algorithms())
def test_planning_again_from_a_plans_settings_changes_nothing(name):
    first = plan(algorithm=name)
    second = plan_run(read_table(blobs()), first.settings.model_dump(mode="json"))
    assert (second.settings, second.evolving) == (first.settings, first.evolving)
    assert '"auto"' not in first.evolving.model_dump_json()


def test_what_the_user_sets_binds():
    given = {
        "algorithm": {"name": "de", "population": 9},
        "network": {"hidden": []},
        "stop": {"max_iterations": 7},
    }
    settings = plan(**given).settings
    assert (settings.algorithm.population, settings.network.hidden) == (9, [])
    assert (settings.stop.max_iterations, settings.stop.patience) == (7, None)


def test_a_limit_on_evaluations_is_not_undercut_by_automatic_stops():
    stop = plan(algorithm="ga", stop={"max_evaluations": 10**8}).settings.stop
    assert (stop.max_iterations, stop.patience) == (None, None)


def test_dropping_touches_only_training_rows():
    frame = mixed()
    filled, dropped = plan(frame), plan(frame, {"on_missing": "drop"})
    complete = frame.iloc[filled.train.index].dropna()
    assert dropped.train.index.tolist() == complete.index.tolist()
    assert dropped.test.index.tolist() == filled.test.index.tolist()
    assert (
        f"Dropped {len(filled.train) - len(complete)} training rows with a missing value."
        in dropped.notes
    )


def test_rows_with_no_target_are_left_out_and_counted():
    frame = blobs()
    frame.loc[:4, "kind"] = None
    made = plan(frame)
    assert len(made.train) + len(made.validation) + len(made.test) == 115
    assert made.notes == ['Left out 5 rows with no "kind" (rows 1, 2, 3, 4 and 5).']


def test_class_weights_keep_their_ratio_and_average_one():
    made = plan(lopsided(), fitness={"class_weights": {"ill": 20}})
    weights = made.stakes.class_weights
    assert (weights[0] / weights[1], weights[made.train.labels].mean()) == pytest.approx((20, 1))
