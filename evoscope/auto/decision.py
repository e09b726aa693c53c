"""The stage that says how a network's outputs become predictions."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from evoscope.arrays import Floats
from evoscope.auto.lessons import Outcome
from evoscope.auto.offsets import tune_offsets
from evoscope.export import Decision
from evoscope.fitness import Goal
from evoscope.planning import Plan
from evoscope.training.problem import Problem
from evoscope.training.stage import Stage
from evoscope.training.stopping import Clock


def decision_rule(
    problem: Problem, stage: Stage, outcome: Outcome | None, clock: Clock
) -> Callable[[Stage], Stage] | None:
    """What to do to this stage's network and later ones, or None to let the likeliest class win.

    `outcome` is that of refining. Gradients know only log loss, so other objectives act here.
    """
    plan, threshold = problem.plan, problem.settings.decision.threshold
    if isinstance(threshold, float):
        return partial(_with_threshold, plan, threshold, "Set")
    if threshold is None and (outcome is None or problem.objective in ("log_loss", "accuracy")):
        return None
    if outcome:
        rows, outputs = outcome.rows, outcome.logits
    else:
        rows = problem.folds()[0].held_out
        outputs = problem.logits(stage.shape, stage.genome, rows)
    goal = Goal("macro_f1" if problem.objective == "log_loss" else problem.objective)
    offsets = tune_offsets(
        problem, goal, outputs, problem.labels[rows], clock, calibrated=outcome is not None
    )
    if (positive := plan.stakes.positive) is None:
        return partial(_with_offsets, offsets)
    # Two offsets amount to a threshold, which leaves the probabilities as they are.
    threshold = 1 / (1 + math.exp(offsets[positive] - offsets[1 - positive]))
    return partial(_with_threshold, plan, min(float(f"{threshold:.4g}"), 0.9999), "Evolved")


def _with_threshold(plan: Plan, threshold: float, verb: str, stage: Stage) -> Stage:
    decision = Decision(positive=plan.classes[plan.stakes.positive or 0], threshold=threshold)
    return replace(stage, title=f"{verb} a threshold of {threshold:g}", decision=decision)


def _with_offsets(offsets: Floats, stage: Stage) -> Stage:
    genome = stage.genome.copy()
    _, biases = stage.shape.layers(genome)[-1]
    biases += offsets
    return replace(stage, title="Evolved the output biases for the objective", genome=genome)
