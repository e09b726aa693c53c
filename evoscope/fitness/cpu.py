"""Fitness on the CPU: lays rows out for the fused kernel, and shares members among threads."""

import numpy as np
import torch
from torch import Tensor

from evoscope.compiled.crew import share, threads_for
from evoscope.compiled.functions import ACTIVATIONS
from evoscope.compiled.launches import launch
from evoscope.compiled.threads import THREADS
from evoscope.compiled.tiles import EXTRA_VECTORS, fill_tiles
from evoscope.compiled.vectors import WIDTH, aligned_zeros
from evoscope.fitness.backend import Backend, Tally, Task
from evoscope.fitness.cpu_kernel import BUFFERS, LARGEST_GROUP, tally_members

_VECTOR_PRODUCTS_A_MICROSECOND = 1_500
_NO_COUNTS = torch.zeros((0, 2, 0), dtype=torch.int64)


class Fused(Backend):
    scores_each_alone = True

    def __init__(self, task: Task, device: torch.device, *, by_class: bool) -> None:
        super().__init__(task, device, by_class=by_class)
        sizes = task.shape.sizes
        self._prices = (
            np.zeros((0, 0)) if task.prices is None else np.require(task.prices, float, ["C", "W"])
        )
        self._network = np.array(sizes, np.int64), ACTIVATIONS.index(task.shape.activation)
        self._buffers = aligned_zeros(THREADS, BUFFERS, max(LARGEST_GROUP, *sizes[1:]) * WIDTH)
        self._tiles = aligned_zeros(0, (sizes[0] + EXTRA_VECTORS) * WIDTH)
        self._microseconds = (self.genes + 16 * sum(sizes[1:])) / _VECTOR_PRODUCTS_A_MICROSECOND

    def select(self, rows: Tensor) -> None:
        task = self.task
        if len(self._tiles) != (tiles := -(-len(rows) // WIDTH)):
            self._tiles = aligned_zeros(tiles, self._tiles.shape[1])
        columns = task.inputs, task.labels, task.class_weights
        launch(fill_tiles, *columns, rows.long().numpy(), self._tiles)

    def _tally(self, genomes: Tensor) -> Tally:
        population, counts = genomes.numpy(), _NO_COUNTS
        members = len(population)
        sums = np.empty((4, members))
        if self.by_class:
            counts = counts.new_zeros((members, 2, self.task.shape.sizes[-1]))
        threads = threads_for(members * len(self._tiles) * self._microseconds)
        group = max(1, min(LARGEST_GROUP, members // (8 * threads)))
        share(
            tally_members,
            -(-members // group),
            threads,
            group,
            population,
            *self._network,
            self._tiles,
            self._prices,
            self._buffers,
            sums,
            counts.numpy(),
        )
        loss, right, squares, price = torch.from_numpy(sums).unbind()
        return Tally(loss, right, squares, price, counts)
