"""One network and its optimizer's state."""

from itertools import pairwise

import numpy as np

from evoscope.arrays import Floats, Integers
from evoscope.compiled.functions import ACTIVATIONS
from evoscope.compiled.tiles import EXTRA_VECTORS
from evoscope.compiled.vectors import WIDTH, aligned_zeros
from evoscope.fitness.backend import Task
from evoscope.gradient.kernel import AVERAGE, GENOME, OPTIMIZERS, TURNED, descend
from evoscope.gradient.recipe import Recipe


class Trainer:
    """Trainers share nothing that changes, so each can run on its own thread."""

    def __init__(self, task: Task, genome: Floats, recipe: Recipe) -> None:
        self.recipe, self.steps, self._genes = recipe, 0, task.shape.genes
        sizes = task.shape.sizes
        self._network = np.array(sizes, np.int64), ACTIVATIONS.index(task.shape.activation)
        self._data = task.inputs, task.labels, task.class_weights
        longest = max(self._genes, *(inputs * (units + 1) for inputs, units in pairwise(sizes)))
        self._state = aligned_zeros(TURNED + 1, longest + -longest % WIDTH)
        self._state[[GENOME, AVERAGE], : self._genes] = genome
        outputs, errors = aligned_zeros(2, len(sizes), max(sizes[1:]) * WIDTH)
        self._room = aligned_zeros(1, (sizes[0] + EXTRA_VECTORS) * WIDTH), outputs, errors

    @property
    def genome(self) -> Floats:
        return self._state[GENOME, : self._genes].copy()

    @property
    def average(self) -> Floats:
        """The mean of recent genomes, in which the noise of single batches cancels out."""
        return self._state[AVERAGE, : self._genes].copy()

    def train(self, order: Integers) -> None:
        """Go through these rows, a batch a step. The last batch may be short."""
        if len(order) and not 0 <= order.min() <= order.max() < len(self._data[1]):
            raise IndexError("A row to train on does not exist.")
        recipe = self.recipe
        numbers = map(float, (recipe.learning_rate, recipe.weight_decay, recipe.averaging))
        self.steps = descend(
            self._state,
            self.steps,
            self._network,
            self._data,
            order.astype(np.int64),
            recipe.batch_size,
            recipe.loss == "squared_error",
            (OPTIMIZERS.index(recipe.optimizer), *numbers),  # type: ignore[arg-type]
            self._room,
        )
