"""Fitness on the CPU: lays rows out for the fused kernel, and shares members among threads."""

import numpy as np
import torch
from torch import Tensor

from evoscope.arrays import Integers
from evoscope.compiled.functions import ACTIVATIONS
from evoscope.compiled.threads import THREADS, share
from evoscope.compiled.vectors import WIDTH, aligned_zeros
from evoscope.fitness.backend import Backend, Tally, Task
from evoscope.fitness.cpu_kernel import EXTRA_VECTORS, fill_tiles, tally_members

#: Multiplications that make it worth waking a thread: about 60 microseconds of work.
_WORK_FOR_A_THREAD = 400_000 * WIDTH // 4


class Fused(Backend):
    def __init__(self, task: Task, device: torch.device) -> None:
        super().__init__(task, device)
        # One layout and type for each argument, so that each kernel is compiled once.
        self._inputs = np.require(task.inputs, np.float32, "CW")
        self._labels = task.labels.astype(np.int64)
        self._weights = task.class_weights.astype(np.float64)
        self._prices = (
            np.zeros((0, 0)) if task.prices is None else np.array(task.prices, float, order="C")
        )
        self._sizes = np.array(task.shape.sizes, np.int64)
        self._activation = ACTIVATIONS.index(task.shape.activation)
        self._buffers = list(aligned_zeros(THREADS, 2, max(task.shape.sizes[1:]) * WIDTH))
        self._tiles = aligned_zeros(0, (task.shape.sizes[0] + EXTRA_VECTORS) * WIDTH)
        self._no_counts = np.zeros((0, 2, 0), np.int64)
        self._work_a_row = self.genes + 16 * sum(task.shape.sizes[1:])

    def select(self, rows: Integers) -> None:
        if len(rows) and not 0 <= rows.min() <= rows.max() < len(self._labels):
            raise IndexError("A selected row does not exist.")
        if len(self._tiles) != (tiles := -(-len(rows) // WIDTH)):
            self._tiles = aligned_zeros(tiles, self._tiles.shape[1])
        fill_tiles(self._inputs, self._labels, self._weights, rows.astype(np.int64), self._tiles)

    def _tally(self, genomes: Tensor) -> Tally:
        population = genomes.contiguous().numpy()
        members = len(population)
        counter, sums, by_class = np.zeros(1, np.int64), np.empty((4, members)), self._no_counts
        if self.task.by_class:
            by_class = np.zeros((members, 2, self._sizes[-1]), np.int64)

        def work(thread: int) -> None:
            tally_members(
                population,
                self._sizes,
                self._activation,
                self._tiles,
                self._prices,
                self._buffers[thread],
                counter,
                sums,
                by_class,
            )

        amount = members * len(self._tiles) * WIDTH * self._work_a_row
        share(work, min(THREADS, members, amount // _WORK_FOR_A_THREAD))
        loss, right, squares, price = torch.from_numpy(sums).unbind()
        return Tally(
            loss, right, squares, price, torch.from_numpy(by_class) if self.task.by_class else None
        )
