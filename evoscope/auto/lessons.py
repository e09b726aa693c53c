"""Train a design on folds, and find how long to by the rows that they hold out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evoscope.arrays import Floats, Integers
from evoscope.training.material import Fold, Material
from evoscope.training.pupil import Design, Pupil
from evoscope.training.stopping import Clock

#: Training ends when this many looks at the held-out rows, each 1.4 times as late, found no gain.
_PATIENCE = 4


@dataclass(frozen=True)
class Outcome:
    """A design at the number of steps where it did best."""

    design: Design
    steps: int
    #: The Brier score on held-out rows. It follows accuracy more closely than log loss does.
    error: float
    #: The first fold's network.
    genome: Floats
    #: All folds' held-out rows, and the logits that they got.
    rows: Integers
    logits: Floats


def try_design(
    material: Material,
    design: Design,
    folds: list[Fold],
    most_steps: int,
    start: Floats | None,
    clock: Clock,
) -> Outcome:
    """Only the first fold may begin at `start`, which has learnt from the others' held-out rows."""
    pupils = [
        Pupil(material, design, fold.train, (0, i), None if i else start)
        for i, fold in enumerate(folds)
    ]
    rows = np.concatenate([fold.held_out for fold in folds])
    since_best: list[Outcome] = []
    for steps in _looks(most_steps):
        parts = []
        for pupil, fold in zip(pupils, folds, strict=True):
            pupil.learn_until(steps, clock)
            parts.append(material.logits(design.shape, pupil.trainer.average, fold.held_out))
        logits = np.concatenate(parts)
        outcome = Outcome(
            design, steps, material.brier(logits, rows), pupils[0].trainer.average, rows, logits
        )
        if since_best and outcome.error < since_best[0].error:
            since_best.clear()
        since_best.append(outcome)
        if len(since_best) > _PATIENCE or clock.stopped_by():
            break
    return since_best[0]


def _looks(most_steps: int) -> Iterator[int]:
    count = max(0, int(2 * math.log2(most_steps / 24)))
    return (round(most_steps / 2 ** (back / 2)) for back in range(count, -1, -1))
