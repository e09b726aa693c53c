"""Which designs are tried, on which folds, and for how long. The budget is counted in work."""

from dataclasses import dataclass

import numpy as np

from evoscope.gradient import Recipe
from evoscope.network import Shape
from evoscope.planning.choices import narrowed, weight_decay
from evoscope.training.material import Fold
from evoscope.training.problem import Problem
from evoscope.training.pupil import Design

_WORK_A_ROW, _LEAST_WORK, _MOST_WORK = 2.5e7, 1e10, 3e11
#: Folds are added until about this many rows are held out, so that luck does not pick the design.
_HELD_OUT = 1_500
#: Weight decay, times the number of rows.
_DECAYS = [0.1, 1.5, 8.0]


@dataclass(frozen=True)
class Syllabus:
    #: The evolved network's shape comes first.
    designs: list[Design]
    #: The first holds out the validation rows, if there are any.
    folds: list[Fold]
    #: The most work that one network gets.
    work: float

    def most_steps(self, design: Design) -> int:
        return int(np.clip(self.work / design.work_a_step, 100, 30_000))


def syllabus(problem: Problem, *, search: bool) -> Syllabus:
    """Without `search`, there is just the evolved design, and one fold."""
    settings, rows, shapes = problem.plan.settings, len(problem.labels), [problem.plan.shape]
    if settings.network.hidden == "auto" and len(shapes[0].sizes) > 2:
        inputs, width, classes = shapes[0].sizes
        deep = Shape((inputs, width, width, classes), shapes[0].activation)
        deep = narrowed(deep, int(settings.network.max_weights))
        shapes += [deep] * (len(deep.sizes) > 2)
    decay = settings.fitness.weight_decay
    decays = [weight_decay(each, rows) for each in _DECAYS] if decay == "auto" else [decay]
    batch_size = 64 if rows < 4_000 else 128
    designs = [
        Design(shape, Recipe(learning_rate=0.005, batch_size=batch_size, weight_decay=decay))
        for shape in shapes
        for decay in decays
    ]
    folds = problem.folds(_HELD_OUT if search else 0)
    work = np.clip(_WORK_A_ROW * rows, _LEAST_WORK, _MOST_WORK)
    return Syllabus(designs, folds, work / (6 * len(folds) + 3))
