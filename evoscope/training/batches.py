"""The rows that judge each iteration."""

import numpy as np

from evoscope.algorithms import Random
from evoscope.arrays import Integers


class Batches:
    """Stratified samples, drawn in a time that does not grow with the table.

    The rows are sorted by class and cut into equal stretches. A batch has one row from each.
    """

    def __init__(self, labels: Integers, size: int, seed: int) -> None:
        self.size, self._seed = size, seed
        shuffled = np.random.default_rng(seed).permutation(len(labels))
        self._order = shuffled[np.argsort(labels[shuffled], kind="stable")]
        self._starts = np.arange(size) * len(labels)

    def rows(self, iteration: int) -> Integers:
        offsets = Random(self._seed, iteration, stream=1).integers(len(self._order), self.size)
        return np.asarray(self._order[(self._starts + offsets.numpy()) // self.size])
