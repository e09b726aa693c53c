"""What a fitness back end does."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from evoscope.arrays import Doubles, Floats, Integers
from evoscope.network import Shape


@dataclass(frozen=True)
class Task:
    """Rows to classify, and what is to be gathered on them."""

    shape: Shape
    inputs: Floats
    labels: Integers
    #: What a row of each class counts for in the loss.
    class_weights: Doubles
    #: Whether to count hits and predictions for each class.
    by_class: bool = False
    #: The price of each prediction (column) for each true class (row). It needs `by_class`.
    prices: Doubles | None = None

    def __post_init__(self) -> None:
        # Kernels check no bounds, so this does.
        inputs, classes = self.shape.sizes[0], self.shape.sizes[-1]
        if (
            self.inputs.shape != (len(self.labels), inputs)
            or not 0 <= self.labels.min() <= self.labels.max() < classes
            or self.class_weights.shape != (classes,)
            or (self.prices is not None and np.shape(self.prices) != (classes, classes))
        ):
            raise ValueError(
                f"The rows, labels or weights do not fit a network of {self.shape.sizes}."
            )


class Tally(NamedTuple):
    """For each member, sums over the rows, in float64. On a tie the first class is predicted."""

    #: The log loss, with rows weighted by class.
    loss: Tensor
    right: Tensor
    #: The sum of the genome's squares, which is not finite if a gene is not.
    squares: Tensor
    price: Tensor
    #: (members, 2, classes), in int64: the right predictions of each class, and all of them.
    by_class: Tensor | None


class Backend(ABC):
    def __init__(self, task: Task, device: torch.device) -> None:
        self.task, self.device = task, device
        self.genes = task.shape.genes

    @abstractmethod
    def select(self, rows: Integers) -> None:
        """Choose the rows that later tallies are made on."""

    @abstractmethod
    def _tally(self, genomes: Tensor) -> Tally: ...

    def tally(self, genomes: Tensor) -> Tally:
        if genomes.dtype != torch.float32 or genomes.shape[1:] != (self.genes,):
            raise ValueError(
                f"A population must be float32 with {self.genes} genes a row; this is "
                f"{genomes.dtype} of shape {tuple(genomes.shape)}."
            )
        return self._tally(genomes)
