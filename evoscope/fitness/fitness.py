"""Score populations on some rows, under an objective."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from evoscope.arrays import Doubles, Integers
from evoscope.errors import EvoscopeError
from evoscope.fitness.backend import Backend, Tally, Task
from evoscope.fitness.cpu import Fused
from evoscope.fitness.objectives import MEASURES, Totals
from evoscope.fitness.reference import Reference, logits
from evoscope.fitness.scored import WORST, Scored
from evoscope.fitness.sharded import Sharded
from evoscope.formulas import Each, Number, formula, where
from evoscope.formulas.formula import has_triton
from evoscope.formulas.random import CPU
from evoscope.network import Shape
from evoscope.settings.run import Objective

#: A user's own objective: from the rows' classes and one member's probabilities, to a cost.
OwnObjective = Callable[[Integers, Doubles], float]


@dataclass(frozen=True)
class Goal:
    """A member's cost is its objective, plus `loss_weight` times its log loss, plus the decay."""

    objective: Objective | OwnObjective = "log_loss"
    loss_weight: float = 0.0
    weight_decay: float = 0.0


class Fitness:
    """Genomes come from the first of the devices, and their scores go there."""

    def __init__(
        self,
        task: Task,
        goal: Goal | None = None,
        devices: Sequence[torch.device] = (CPU,),
        backend: type[Backend] | None = None,
    ) -> None:
        self.task, self.goal, self.device = task, goal or Goal(), devices[0]
        objective = self.goal.objective
        self._measure = MEASURES.get(objective) if isinstance(objective, str) else None
        self._loss_weight = self.goal.loss_weight + (objective == "log_loss")
        self._zero = torch.zeros(1, dtype=torch.float64, device=self.device)
        by_class = bool(self._measure and self._measure.by_class)
        # One kind for all devices, so that a member's score does not depend on where it goes.
        kinds = {backend or backend_for(task.shape, each, by_class=by_class) for each in devices}
        kind = kinds.pop() if len(kinds) == 1 else Reference
        backends = [kind(task, device, by_class=by_class) for device in devices]
        self._backend = Sharded(backends) if len(backends) > 1 else backends[0]
        self.scores_each_alone = self._backend.scores_each_alone
        self._labels = torch.as_tensor(task.labels, device=self.device)
        self._row_weights = torch.as_tensor(task.class_weights[task.labels], device=self.device)
        self._totals: Totals | None = None

    def select(self, rows: Tensor | None = None) -> Totals:
        """Score on these rows from now on, or on all."""
        self._rows = torch.arange(len(self._labels), device=self.device) if rows is None else rows
        weight = self._row_weights.index_select(0, self._rows).sum(0, keepdim=True)
        by_class = self._labels.new_zeros(len(self.task.class_weights))
        if self._backend.by_class:
            labels = self._labels.index_select(0, self._rows)
            by_class.scatter_add_(0, labels, torch.ones_like(labels))
        self._backend.select(self._rows)
        self._totals = Totals(len(self._rows), weight, by_class)
        return self._totals

    def __call__(self, genomes: Tensor) -> Scored:
        goal, totals = self.goal, self._totals or self.select()
        tally = self._backend.tally(genomes)
        if callable(goal.objective):
            figure = self._own_costs(goal.objective, genomes, tally)
        else:
            figure = self._measure.cost(tally, totals) if self._measure else self._zero
        cost, accuracy = tally.loss, tally.right
        terms = tally.squares, figure, totals.weight, totals.rows
        _settle(cost, accuracy, *terms, self._loss_weight, goal.weight_decay, WORST)
        return Scored(genomes, cost, accuracy)

    def _own_costs(self, objective: OwnObjective, genomes: Tensor, tally: Tally) -> Tensor:
        rows = self._rows.cpu().numpy()
        inputs = torch.from_numpy(self.task.inputs[rows].T).to(self.device)
        costs = torch.zeros(len(genomes), dtype=torch.float64)
        for member in torch.nonzero((tally.loss + tally.squares).isfinite()).view(-1).tolist():
            outputs = logits(self.task.shape, genomes[member, None], inputs)[0].T.double()
            cost = objective(self.task.labels[rows], outputs.softmax(1).cpu().numpy())
            if cost is None or np.ndim(cost):
                raise EvoscopeError("Your objective must return one number, a cost.")
            costs[member] = float(cost)
        return costs.to(self.device)


def backend_for(shape: Shape, device: torch.device, *, by_class: bool) -> type[Backend]:
    if device.type == "cpu":
        return Fused
    if has_triton(device):
        from evoscope.fitness import gpu

        if gpu.suits(shape, device, by_class=by_class):
            return gpu.FusedOnGpu
    return Reference


@formula
def _settle(
    loss: Each,
    right: Each,
    squares: Each,
    figure: Each,
    weight: Each,
    rows: Number,
    loss_weight: Number,
    weight_decay: Number,
    worst: Number,
) -> tuple[Each, Each]:
    """The cost and the accuracy. This is the one place where a broken member becomes the worst."""
    cost = figure + loss_weight * loss / weight + weight_decay / 2 * squares
    # One comparison finds anything infinite or NaN, and genes so large that float32 could no longer
    # tell what the model's doubles will predict.
    is_sound = squares + 1e-30 * loss + (cost - cost) < 1e12
    return where(is_sound, cost, worst), where(is_sound, right / rows, 0.0)
