"""From the values that features have read to a network's inputs, all columns at once."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evoscope.arrays import Doubles, Integers
from evoscope.features.feature import NO_SLOT, CategoryFeature, Feature, NumberFeature

#: For each feature, what it read from its column.
Values: TypeAlias = Sequence[NDArray[Any]]
#: Rows are taken in blocks of about this many numbers, which stay in the cache.
_BLOCK = 1 << 16
#: But a product needs many rows to be quick, so wide rows come in larger blocks.
_FEWEST_ROWS, _LARGEST_BLOCK = 512, 1 << 22


class Encoder:
    def __init__(self, features: Sequence[Feature]) -> None:
        #: The features of each kind, by their place among all.
        self.numbers = {i: f for i, f in enumerate(features) if isinstance(f, NumberFeature)}
        self.categories = {i: f for i, f in enumerate(features) if isinstance(f, CategoryFeature)}
        starts = np.cumsum([0, *(feature.width for feature in features)])
        self.width = int(starts[-1])
        #: Each feature's first input.
        self.number_inputs = starts[[*self.numbers]]
        self.category_inputs = starts[[*self.categories]]
        self._fill, self._low, self._high, self._center, self._scale, logs = (
            np.array([getattr(feature, field) for feature in self.numbers.values()]).reshape(-1, 1)
            for field in ("fill", "low", "high", "center", "scale", "signed_log")
        )
        self._logs = logs if logs.any() else None

    @cached_property
    def has_missing_numbers(self) -> bool:
        return any(feature.missing_numbers for feature in self.numbers.values())

    def blocks(self, rows: int, widest: int = 1) -> list[slice]:
        """At least one. On its way through a network, a row may grow to `widest` numbers."""
        widest = max(self.width, widest)
        size = max(_BLOCK // widest, min(_FEWEST_ROWS, _LARGEST_BLOCK // widest + 1))
        return [slice(start, start + size) for start in range(0, max(rows, 1), size)]

    def inputs_at(self, values: Values, rows: Integers | slice) -> Doubles:
        numbers = np.array([values[i][rows] for i in self.numbers], np.float64)
        return self.inputs(numbers, np.array([values[i][rows] for i in self.categories]))

    def inputs(self, numbers: Doubles, slots: Integers) -> Doubles:
        """A (rows, inputs) array from two that are (features, rows). It overwrites `numbers`."""
        if not self.categories:
            return self._scaled(numbers).T
        inputs = np.zeros((self.width + 1, slots.shape[1]))  # the last one takes NO_SLOT
        hot = np.where(slots == NO_SLOT, NO_SLOT, slots + self.category_inputs[:, None])
        inputs[hot, np.arange(slots.shape[1])] = 1
        if self.numbers:
            inputs[self.number_inputs] = self._scaled(numbers)
        return inputs[:-1].T

    def largest(self) -> Doubles:
        """How far from zero each input can be."""
        largest = np.ones(self.width)
        with np.errstate(over="ignore"):
            ends = self._scaled(np.hstack([self._low, self._high]))
        largest[self.number_inputs] = np.abs(ends).max(axis=1)
        return largest

    def _scaled(self, x: Doubles) -> Doubles:
        np.copyto(x, self._fill, where=np.isnan(x))
        np.minimum(np.maximum(x, self._low, out=x), self._high, out=x)
        if self._logs is not None:
            np.copyto(x, np.copysign(np.log1p(np.abs(x)), x), where=self._logs)
        x -= self._center
        x /= self._scale
        return x


def encode(
    features: Sequence[Feature], values: Values, rows: Integers | slice, dtype: Any
) -> NDArray[Any]:
    """The network's inputs for some rows, as a (rows, inputs) array."""
    encoder, places = Encoder(features), np.arange(len(values[0]))[rows]
    inputs = np.empty((encoder.width, len(places)), dtype).T
    for block in encoder.blocks(len(places)):
        inputs[block] = encoder.inputs_at(values, places[block])
    return inputs
