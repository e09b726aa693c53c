"""What a fitness back end does."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from evoscope.arrays import Doubles, Floats, Integers
from evoscope.network import Shape


@dataclass
class Task:
    """Rows to classify, and what mistakes on them weigh."""

    shape: Shape
    inputs: Floats
    labels: Integers
    #: What a row of each class counts for in the loss.
    class_weights: Doubles
    #: The price of each prediction (column) for each true class (row), if there are prices.
    prices: Doubles | None = None

    def __post_init__(self) -> None:
        # Kernels are compiled for one type and layout of each array, and check no bounds.
        self.inputs = np.require(self.inputs, np.float32, ["C", "W"])
        self.labels = np.require(self.labels, np.int64, ["C", "W"])
        self.class_weights = np.require(self.class_weights, np.float64, ["C", "W"])
        inputs, classes = self.shape.sizes[0], self.shape.sizes[-1]
        if (
            self.inputs.shape != (len(self.labels), inputs)
            or not 0 <= self.labels.min() <= self.labels.max() < classes
            or self.class_weights.shape != (classes,)
            or (self.prices is not None and self.prices.shape != (classes, classes))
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
    #: These two are gathered only `by_class`. The counts are (members, 2, classes), in int64: the
    #: right predictions of each class, and all its predictions.
    price: Tensor
    counts: Tensor


class Backend(ABC):
    #: A member's tally is the same in any part of a population that is cut at multiples of this.
    block = 1
    #: Whether it is also the same in a population of any other size, and at any place there.
    scores_each_alone = False

    def __init__(self, task: Task, device: torch.device, *, by_class: bool) -> None:
        self.task, self.device, self.by_class = task, device, by_class
        self.genes = task.shape.genes

    @abstractmethod
    def select(self, rows: Tensor) -> None:
        """Choose the rows that later tallies are made on. The caller has checked the indices."""

    @abstractmethod
    def _tally(self, genomes: Tensor) -> Tally: ...

    def tally(self, genomes: Tensor) -> Tally:
        if genomes.dtype != torch.float32 or genomes.shape[1:] != (self.genes,):
            raise ValueError(
                f"A population must be float32 with {self.genes} genes a row; this is "
                f"{genomes.dtype} of shape {tuple(genomes.shape)}."
            )
        return self._tally(genomes.contiguous())
