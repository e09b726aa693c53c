"""One network that learns by gradients from some of the material."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evoscope.arrays import Floats, Integers
from evoscope.fitness.backend import Task
from evoscope.gradient import Recipe, trainer_for
from evoscope.network import Shape
from evoscope.training.material import Material
from evoscope.training.stopping import Clock

#: The clock is looked at after this much work: a hundredth of a second or so.
_WORK_BETWEEN_LOOKS = 100_000_000


@dataclass(frozen=True)
class Design:
    shape: Shape
    recipe: Recipe

    @property
    def work_a_step(self) -> int:
        """Weights times rows, of which a core does about 10^10 a second.

        The kernel takes rows in tiles, so a small batch costs as much as one of 64. That figure is
        the same on every processor, so that a budget is too.
        """
        return (self.shape.genes + 100) * 64 * math.ceil(self.recipe.batch_size / 64)


class Pupil:
    """It goes through its rows again and again, in a new order. `key` sets its chance apart."""

    def __init__(
        self,
        material: Material,
        design: Design,
        rows: Integers,
        key: Sequence[int],
        start: Floats | None = None,
    ) -> None:
        self._random = np.random.default_rng([material.seed, *key])
        if start is None:
            bounds = design.shape.initial_bounds()
            start = self._random.uniform(-bounds, bounds).astype(np.float32)
        task = Task(design.shape, material.inputs, material.labels, material.class_weights)
        self.trainer = trainer_for(task, start, design.recipe, material.device)
        self._design, self._rows, self._waiting = design, rows, rows[:0]

    def learn_until(self, steps: int, clock: Clock) -> None:
        between_looks = math.ceil(_WORK_BETWEEN_LOOKS / self._design.work_a_step)
        while self.trainer.steps < steps and not clock.stopped_by():
            count = min(steps - self.trainer.steps, between_looks) * self._design.recipe.batch_size
            if count > len(self._waiting):
                rounds = np.tile(self._rows, (math.ceil(count / len(self._rows)), 1))
                self._waiting = np.append(self._waiting, self._random.permuted(rounds, axis=1))
            self.trainer.train(self._waiting[:count])
            self._waiting = self._waiting[count:]
