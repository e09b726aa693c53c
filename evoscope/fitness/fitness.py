"""Score populations on some rows, under an objective."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from evoscope.arrays import Doubles, Integers
from evoscope.errors import EvoscopeError
from evoscope.fitness.backend import Backend, Task
from evoscope.fitness.cpu import Fused
from evoscope.fitness.objectives import MEASURES, Totals
from evoscope.fitness.reference import Reference, logits
from evoscope.fitness.scored import Scored
from evoscope.settings.run import Objective

#: A user's own objective: from the rows' classes and one member's probabilities, to a cost.
OwnObjective = Callable[[Integers, Doubles], float]

#: Past this sum of squares, float32 could no longer tell what the model's doubles will predict.
_MOST_SQUARES = 1e12
CPU = torch.device("cpu")


@dataclass(frozen=True)
class Goal:
    """A member's cost is its objective, plus `loss_weight` times its log loss, plus the decay."""

    objective: Objective | OwnObjective = "log_loss"
    loss_weight: float = 0.0
    weight_decay: float = 0.0


class Fitness:
    def __init__(
        self,
        task: Task,
        goal: Goal | None = None,
        device: torch.device = CPU,
        backend: type[Backend] | None = None,
    ) -> None:
        self.task, self.goal, self.device = task, goal or Goal(), device
        by_class = isinstance(self.goal.objective, str) and MEASURES[self.goal.objective].by_class
        backend = backend or (Fused if device.type == "cpu" else Reference)
        self._backend = backend(task, device, by_class=by_class)
        self._totals: Totals | None = None

    def select(self, rows: Integers) -> Totals:
        """Score on these rows from now on, rather than on all."""
        self._backend.select(rows)
        counts = np.bincount(self.task.labels[rows], minlength=len(self.task.class_weights))
        weight = float((counts * self.task.class_weights).sum())
        self._rows, self._totals = (
            rows,
            Totals(len(rows), weight, torch.from_numpy(counts).to(self.device)),
        )
        return self._totals

    def __call__(self, genomes: Tensor) -> Scored:
        goal, totals = self.goal, self._totals or self.select(np.arange(len(self.task.labels)))
        tally = self._backend.tally(genomes)
        # One comparison finds a loss or a gene that is too large, infinite or NaN.
        broken = (tally.squares.add(tally.loss, alpha=1e-30) < _MOST_SQUARES).logical_not_()
        if isinstance(goal.objective, str):
            cost = MEASURES[goal.objective].cost(tally, totals)
        else:
            cost = self._own_costs(goal.objective, genomes, broken)
        if goal.loss_weight:
            cost.add_(tally.loss, alpha=goal.loss_weight / totals.weight)
        cost.add_(tally.squares, alpha=goal.weight_decay / 2).masked_fill_(broken, torch.nan)
        return Scored.ranked(genomes, cost, (tally.right / totals.rows).masked_fill_(broken, 0))

    def _own_costs(self, objective: OwnObjective, genomes: Tensor, broken: Tensor) -> Tensor:
        inputs = torch.from_numpy(self.task.inputs[self._rows].T).to(self.device)
        costs = torch.zeros(len(genomes), dtype=torch.float64)
        for member in torch.nonzero(~broken).view(-1).tolist():
            outputs = logits(self.task.shape, genomes[member, None], inputs)[0].T.double()
            cost = objective(self.task.labels[self._rows], outputs.softmax(1).cpu().numpy())
            if cost is None or np.ndim(cost):
                raise EvoscopeError("Your objective must return one number, a cost.")
            costs[member] = float(cost)
        return costs.to(self.device)
