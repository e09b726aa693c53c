"""Fitness on the CPU: lays rows out for the fused kernel, and shares members among threads."""

import numpy as np
import torch
from torch import Tensor

from evoscope.arrays import Integers
from evoscope.compiled.functions import ACTIVATIONS
from evoscope.compiled.threads import THREADS, share
from evoscope.compiled.tiles import EXTRA_VECTORS, fill_tiles
from evoscope.compiled.vectors import WIDTH, aligned_zeros
from evoscope.fitness.backend import Backend, Tally, Task
from evoscope.fitness.cpu_kernel import tally_members

#: Multiplications that make it worth waking a thread: about 80 microseconds of work.
_WORK_FOR_A_THREAD = 100_000 * WIDTH
_NO_COUNTS = np.zeros((0, 2, 0), np.int64)


class Fused(Backend):
    def __init__(self, task: Task, device: torch.device, *, by_class: bool) -> None:
        super().__init__(task, device, by_class=by_class)
        sizes = task.shape.sizes
        self._prices = (
            np.zeros((0, 0)) if task.prices is None else np.require(task.prices, float, ["C", "W"])
        )
        self._sizes = np.array(sizes, np.int64)
        self._activation = ACTIVATIONS.index(task.shape.activation)
        self._buffers = list(aligned_zeros(THREADS, 2, max(sizes[1:]) * WIDTH))
        self._tiles = aligned_zeros(0, (sizes[0] + EXTRA_VECTORS) * WIDTH)
        self._work_a_tile = WIDTH * (self.genes + 16 * sum(sizes[1:]))

    def select(self, rows: Integers) -> None:
        task = self.task
        if not 0 <= rows.min() <= rows.max() < len(task.labels):
            raise IndexError("A selected row does not exist.")
        if len(self._tiles) != (tiles := -(-len(rows) // WIDTH)):
            self._tiles = aligned_zeros(tiles, self._tiles.shape[1])
        fill_tiles(task.inputs, task.labels, task.class_weights, rows.astype(np.int64), self._tiles)

    def _tally(self, genomes: Tensor) -> Tally:
        population = genomes.contiguous().numpy()
        members = len(population)
        counter, sums = np.zeros(1, np.int64), np.empty((4, members))
        counts = np.zeros((members, 2, self._sizes[-1]), np.int64) if self.by_class else _NO_COUNTS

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
                counts,
            )

        amount = members * len(self._tiles) * self._work_a_tile
        share(work, min(THREADS, members, amount // _WORK_FOR_A_THREAD))
        loss, right, squares, price = torch.from_numpy(sums).unbind()
        return Tally(loss, right, squares, price, torch.from_numpy(counts))
