"""The order of the stages that follow evolution."""

from collections.abc import Callable
from dataclasses import replace

from evoscope.auto.decision import decision_rule
from evoscope.auto.refinement import refine, refit
from evoscope.training.problem import Problem
from evoscope.training.stage import Stage
from evoscope.training.stopping import Clock


def stages_after(
    evolved: Stage,
    problem: Problem,
    clock: Clock,
    announce: Callable[[str], object],
    *,
    gradients: bool,
) -> list[Stage]:
    """All stages, the evolved one first. The last is the model, even if the clock cut in."""
    stages, outcome = [evolved], None
    is_auto = problem.plan.settings.algorithm.name == "auto"
    if gradients:
        announce("Refining by gradients")
        if found := refine(problem, evolved, clock, search=is_auto):
            refined, outcome = found
            stages.append(refined)
    if decide := decision_rule(problem, stages[-1], outcome, clock):
        stages.append(decide(stages[-1]))
    if is_auto and outcome and not clock.stopped_by():
        announce("Refitting")
        if refitted := refit(problem, evolved, outcome, clock):
            stages.append(replace(decide(refitted), title=refitted.title) if decide else refitted)
    return stages
