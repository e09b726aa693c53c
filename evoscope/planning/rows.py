"""Labelled rows: the training, validation or test rows of a plan."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evoscope.arrays import Floats, Integers
from evoscope.features import Feature, Values, encode


@dataclass(frozen=True)
class Rows:
    features: Sequence[Feature]
    #: The values of the whole table, which all its parts share.
    values: Values
    #: Which of the table's rows these are, and the class of each.
    index: Integers
    labels: Integers

    def __len__(self) -> int:
        return len(self.index)

    def inputs(self) -> Floats:
        """The (rows, inputs) array that networks evolve on."""
        return encode(self.features, self.values, self.index, np.float32)

    def take(self, places: Integers | slice) -> "Rows":
        return Rows(self.features, self.values, self.index[places], self.labels[places])

    def sample(self, most: int) -> "Rows":
        """At most so many of the rows, the same ones each time."""
        if len(self) <= most:
            return self
        return self.take(np.sort(np.random.default_rng(0).choice(len(self), most, replace=False)))
