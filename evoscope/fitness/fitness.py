"""Score populations on some rows, under an objective."""

import numpy as np
import torch
from torch import Tensor

from evoscope.arrays import Integers
from evoscope.fitness.backend import Backend, Task
from evoscope.fitness.cpu import Fused
from evoscope.fitness.objectives import OBJECTIVES, Totals
from evoscope.fitness.reference import Reference
from evoscope.fitness.scored import Scored
from evoscope.settings.run import Objective

#: Past this sum of squares, float32 could no longer tell what the model's doubles will predict.
_MOST_SQUARES = 1e12
CPU = torch.device("cpu")


class Fitness:
    def __init__(
        self,
        task: Task,
        objective: Objective = "log_loss",
        weight_decay: float = 0.0,
        device: torch.device = CPU,
        backend: type[Backend] | None = None,
    ) -> None:
        self.task, self.device = task, device
        self._objective, self._weight_decay = OBJECTIVES[objective], weight_decay
        self._backend = (backend or (Fused if device.type == "cpu" else Reference))(task, device)
        self._totals: Totals | None = None

    def select(self, rows: Integers) -> Totals:
        """Score on these rows from now on, rather than on all."""
        self._backend.select(rows)
        counts = np.bincount(self.task.labels[rows], minlength=len(self.task.class_weights))
        weight = float((counts * self.task.class_weights).sum())
        self._totals = Totals(len(rows), weight, torch.from_numpy(counts).to(self.device))
        return self._totals

    def __call__(self, genomes: Tensor) -> Scored:
        totals = self._totals or self.select(np.arange(len(self.task.labels)))
        tally = self._backend.tally(genomes)
        cost = self._objective(tally, totals).add_(tally.squares, alpha=self._weight_decay / 2)
        # One comparison finds a loss or a gene that is too large, infinite or NaN.
        broken = (tally.squares.add(tally.loss, alpha=1e-30) < _MOST_SQUARES).logical_not_()
        accuracy = (tally.right / totals.rows).masked_fill_(broken, 0)
        return Scored.ranked(genomes, cost.masked_fill_(broken, torch.nan), accuracy)
