"""A race: several algorithms on the same splits, with the same number of evaluations."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from pydantic import BaseModel

from evoscope.errors import EvoscopeError
from evoscope.evaluation.ranks import rank
from evoscope.evaluation.scores import OBJECTIVE_SIGNS
from evoscope.pipeline.devices import find_device
from evoscope.pipeline.fit import fit
from evoscope.pipeline.report import scores_on
from evoscope.pipeline.run import as_table
from evoscope.planning import Plan, plan_run
from evoscope.planning.folds import folds_of
from evoscope.settings import Settings, parse
from evoscope.settings.presets import merged
from evoscope.training.problem import Problem
from evoscope.training.stopping import Clock


class Entrant(BaseModel):
    name: str
    #: One for each split, in order.
    scores: list[float]
    evaluations: list[int]
    median: float
    quartiles: tuple[float, float]
    mean_rank: float
    #: None for the best ranked itself.
    p_against_best: float | None


class Race(BaseModel):
    #: What was measured on the test rows.
    figure: str
    evaluations: int
    #: From the best mean rank to the worst.
    entrants: list[Entrant]
    #: The rank test of whether any of them differ.
    test: str
    p_value: float


def race(
    data: Any,
    settings: dict[str, Any],
    algorithms: Sequence[Any] = ("pso", "de", "ga"),
    *,
    seeds: int | None = None,
    folds: int | None = None,
    evaluations: int = 50_000,
    device: str = "cpu",
    on_run: Callable[[int, int], object] | None = None,
) -> Race:
    """Each seed gives a new split or, with `folds`, a whole cross-validation.

    By default there are ten seeds, or one with folds. An algorithm is a name or its settings.
    `on_run` hears how many runs are done, and of how many.
    """
    table, seeds = as_table(data), (1 if folds else 10) if seeds is None else seeds
    if len(algorithms) < 2 or seeds < 1 or seeds * (folds or 1) < 2:
        raise EvoscopeError(
            "A race needs at least two algorithms, and at least two seeds or folds."
        )
    entered = [_entered(settings, each, evaluations) for each in algorithms]
    if any(each.algorithm.name == "auto" or each.refine is True for each in entered):
        raise EvoscopeError(
            "A race counts evaluations, so it takes named algorithms without refine."
        )
    for each in entered:  # refuse bad settings before any run
        first = plan_run(table, each)
    if not folds and not len(first.test):
        raise EvoscopeError("A race is judged on test rows. Hold some back, or use folds.")

    objective = entered[0].fitness.objective
    figure = objective if objective in OBJECTIVE_SIGNS else "accuracy"
    results: list[tuple[float, int]] = []
    for shift in range(seeds):
        for rows in folds_of(table, _shifted(entered[0], shift).data, folds) if folds else [None]:
            for each in entered:
                plan = plan_run(table, _shifted(each, shift), test_rows=rows)
                results.append(_run(plan, figure, device))
                if on_run:
                    on_run(len(results), seeds * (folds or 1) * len(entered))
    scores, used = np.array(results).reshape(-1, len(entered), 2).T
    ranking = rank(scores * OBJECTIVE_SIGNS.get(figure, 1))
    entrants = [
        Entrant(
            name=_name(given, entered[i]),
            scores=scores[i].tolist(),
            evaluations=used[i].tolist(),
            median=np.median(scores[i]),
            quartiles=np.quantile(scores[i], [0.25, 0.75]).tolist(),
            mean_rank=ranking.mean_ranks[i],
            p_against_best=ranking.p_against_best[i],
        )
        for i, given in enumerate(algorithms)
    ]
    entrants.sort(key=lambda entrant: entrant.mean_rank)
    return Race(
        figure=figure,
        evaluations=evaluations,
        entrants=entrants,
        test=ranking.test,
        p_value=ranking.p_value,
    )


def _entered(settings: dict[str, Any], algorithm: Any, evaluations: int) -> Settings:
    """One entrant's settings. Its own lie over those that all share."""
    if "stop" in settings:
        raise EvoscopeError("A race stops only at its number of evaluations. Leave the stops out.")
    own = {"name": algorithm} if isinstance(algorithm, str) else algorithm
    stop = {"max_evaluations": evaluations}
    return parse(Settings, merged(settings, {"algorithm": own, "stop": stop}))


def _shifted(settings: Settings, shift: int) -> Settings:
    data = settings.data.model_copy(update={"split_seed": settings.data.split_seed + shift})
    return settings.model_copy(update={"data": data, "seed": settings.seed + shift})


def _run(plan: Plan, figure: str, device: str) -> tuple[float, int]:
    fitted, _ = fit(Problem(plan, find_device(device)), Clock())
    return scores_on(fitted.model, plan, plan.test)[0][figure], fitted.evaluations


def _name(given: Any, settings: Settings) -> str:
    """Such as `de`, or `de f=0.5` where settings were given."""
    changed = (
        [f"{key}={value}" for key, value in given.items() if key != "name"]
        if isinstance(given, dict)
        else []
    )
    return " ".join([settings.algorithm.name, *changed])
