from unittest.mock import patch

import numpy as np
import pytest

from evoscope import read_table, train
from evoscope.compiled import threads
from evoscope.pipeline import run_plan
from evoscope.planning import plan_run
from evoscope.tables.examples import EXAMPLES
from tests.samples import blobs, lopsided, run

AUTO = {"data": {"target": "kind"}}


def verbs(result):
    return [stage["title"].split()[0] for stage in result.report["stages"]]


def test_auto_solves_the_spirals_and_says_what_it_did():
    result = train(EXAMPLES["spirals"].csv(), {"data": {"target": "class"}})
    evolved, refined, refitted = result.report["stages"]
    assert verbs(result) == ["Evolved", "Trained", "Refitted"]
    assert (
        evolved["validation_accuracy"]
        < refined["validation_accuracy"]
        == result.report["validation"]["accuracy"]
    )
    assert refitted["validation_accuracy"] is None
    assert result.report["test"]["accuracy"] > 0.9
    assert result.report["settings"]["network"]["hidden"] == list(
        result.model.network.shape.sizes[1:-1]
    )


def test_a_seed_reproduces_auto_on_any_number_of_threads(monkeypatch):
    first = train(blobs(), AUTO).model
    monkeypatch.setattr(threads, "THREADS", 1)
    assert train(blobs(), AUTO).model == first != train(blobs(), AUTO | {"seed": 1}).model


def test_the_test_rows_have_no_say():
    frame = blobs(spread=1.5)
    test = plan_run(read_table(frame), AUTO).test.index
    changed = frame.copy()
    changed.loc[test, ["x", "y"]] *= -3
    ours, theirs = train(frame, AUTO).model, train(changed, AUTO).model
    assert (ours.network, ours.features) == (theirs.network, theirs.features)


@pytest.mark.parametrize("most", [9, 30, 500])
def test_max_weights_bounds_the_model(most):
    result = train(blobs(), AUTO | {"network": {"max_weights": most}})
    assert result.model.network.shape.genes <= most
    assert result.report["test"]["accuracy"] > 0.9


def test_the_users_layers_and_decay_bind_auto():
    result = run(
        "auto", network={"hidden": [3, 4], "activation": "elu"}, fitness={"weight_decay": 0.02}
    )
    assert (result.model.network.shape.sizes, result.model.network.activation) == (
        (2, 3, 4, 3),
        "elu",
    )
    assert result.report["stages"][1]["title"].endswith("weight decay 0.02")


def test_a_named_algorithm_stays_pure_unless_refine_is_set():
    pure, refined = (
        run("de", refine=refine, stop={"max_iterations": 3}) for refine in ("auto", True)
    )
    assert (verbs(pure), verbs(refined), verbs(run("auto", refine=False))) == (
        ["Evolved"],
        ["Evolved", "Trained"],
        ["Evolved"],
    )
    assert refined.report["validation"]["log_loss"] < pure.report["validation"]["log_loss"] / 2


def test_cancelling_while_refining_keeps_the_best_so_far():
    events = []
    plan = plan_run(read_table(blobs()), AUTO)
    result = run_plan(
        plan,
        on_event=events.append,
        cancelled=lambda: bool(events) and events[-1]["type"] == "stage",
    )
    assert (result.report["stopped_by"], verbs(result)) == ("cancelled", ["Evolved"])
    assert result.report["test"]["accuracy"] > 0.9


@pytest.mark.parametrize("algorithm", ["auto", "sep_cma"])
@pytest.mark.parametrize("classes", [2, 3])
def test_an_objective_raises_its_figure_on_test_rows(algorithm, classes):
    frame = lopsided(6_000)
    if classes == 3:
        frame.loc[(frame.kind == "well") & (frame.y < -1), "kind"] = "young"

    def figures(**fitness):
        test = run(
            algorithm,
            frame,
            data={"test_fraction": 0.6},
            fitness=fitness,
            stop={"max_iterations": 150},
        ).report["test"]
        confusion = np.array(test["confusion"])
        return test | {"cost": -(confusion.sum() - confusion.trace() + 19 * confusion[0, 1])}

    plain = figures()
    for objective in ("balanced_accuracy", "macro_f1"):
        assert figures(objective=objective)[objective] > plain[objective] + 0.01
    assert figures(objective="cost", costs={"ill": {"well": 20}})["cost"] > 0.8 * plain["cost"]
    assert (
        figures(class_weights="balanced")["balanced_accuracy"] > plain["balanced_accuracy"] + 0.05
    )
    if classes == 2:
        assert figures(objective="mcc")["mcc"] > plain["mcc"] + 0.02


@pytest.mark.parametrize(("positive", "column"), [(None, 0), ("well", 1)])
def test_a_threshold_decides_for_the_positive_class_and_leaves_the_probabilities(positive, column):
    frame = lopsided()
    model = run(table=frame, decision={"positive": positive, "threshold": 0.2}).model
    probabilities = model.predict_proba(frame)
    assert (probabilities == run(table=frame).model.predict_proba(frame)).all()
    assert (
        (model.predict(frame) == model.classes[column]) == (probabilities[:, column] >= 0.2)
    ).all()


def test_a_threshold_chosen_on_validation_rows_finds_the_rare_class():
    def trained(threshold):
        return run(
            "sep_cma",
            lopsided(8_000),
            decision={"threshold": threshold},
            stop={"max_iterations": 150},
        )

    plain, chosen = trained(None), trained("validation")
    assert 0.05 < chosen.model.decision.threshold < 0.4
    assert chosen.report["test"]["macro_f1"] > plain.report["test"]["macro_f1"]


@pytest.mark.parametrize(
    "fitness", [{"class_weights": "balanced"}, {"objective": "balanced_accuracy"}]
)
def test_a_class_that_only_validation_rows_have_does_not_take_over(fitness):
    frame = blobs(1_000, classes=2, spread=2)
    frame.loc[[700, 720, 740, 760, 780], "kind"] = "new"
    result = run("auto", frame, data={"split_by": "order"}, fitness=fitness)
    assert result.report["test"]["accuracy"] > 0.75


@pytest.mark.parametrize("stop", [{"accuracy": 0.5}, {"max_iterations": None, "max_seconds": 0.2}])
def test_gradients_get_their_turn_whatever_ends_the_evolution(stop):
    events = []
    plan = plan_run(read_table(blobs()), AUTO | {"stop": stop})
    clock = iter(np.arange(10**6) * 1e-3)  # each look at the clock takes a millisecond
    with patch("evoscope.training.stopping.Clock.seconds", property(lambda _: next(clock))):
        run_plan(plan, on_event=events.append)
    assert {"type": "stage", "title": "Refining by gradients"} in events


def test_a_run_with_costs_reports_them():
    report = run(
        table=lopsided(), fitness={"objective": "cost", "costs": {"ill": {"well": 20}}}
    ).report
    (_, missed), (false_alarms, _) = report["test"]["confusion"]
    assert report["test"]["cost"] == pytest.approx((20 * missed + false_alarms) / 600)
    assert f"cost, it gets {report['test']['cost']:.3f}" in report["verdict"]
