"""What fitting needs to know of the numbers in a stack of columns."""

import numpy as np

from evoscope.arrays import Doubles, Integers

#: A number is kept within this many spans of the middle 90% of the training values.
_FENCE = 5
#: Fences are set as if no number were larger, so that they stay finite.
_FARTHEST = 1e150


class Ordered:
    """Each column's numbers in rising order, gaps last. Every answer has one value a column."""

    def __init__(self, numbers: Doubles) -> None:
        """It takes over a (columns, rows) array. A column of nothing but gaps counts as one 0."""
        numbers.sort()
        numbers[np.isnan(numbers[:, 0]), 0] = 0
        self._numbers, self._known = numbers, ~np.isnan(numbers)
        self._counts = self._known.sum(axis=1)

    def clip(self, low: Doubles, high: Doubles) -> None:
        self._numbers.clip(low[:, None], high[:, None], out=self._numbers)

    def ends(self, trimmed: Integers | int = 0) -> tuple[Doubles, Doubles]:
        """The least and the greatest number, but for so many at either end."""
        columns = np.arange(len(self._numbers))
        return self._numbers[columns, trimmed], self._numbers[columns, self._counts - 1 - trimmed]

    def median(self) -> Doubles:
        below, above = self.ends((self._counts - 1) // 2)
        return (below + above) / 2

    def mean(self) -> Doubles:
        return self._mean_of(self._numbers)

    def deviation(self) -> Doubles:
        least, greatest = self.ends()
        span = np.where(least < greatest, greatest - least, 1)
        shares = self._numbers - least[:, None]
        shares /= span[:, None]  # the squares of tiny numbers would be zero
        shares -= self._mean_of(shares)[:, None]
        return np.asarray(np.sqrt(self._mean_of(np.square(shares, out=shares))) * span)

    def fences(self) -> tuple[Doubles, Doubles]:
        """Bounds that spare ordinary values, but stop one slip from squeezing the rest flat."""
        numbers = self._numbers.clip(-_FARTHEST, _FARTHEST)
        low, high = np.clip(self.ends(_twentieth(self._counts, 10)), -_FARTHEST, _FARTHEST)
        is_new = self._known.copy()
        is_new[:, 1:] &= numbers[:, 1:] != numbers[:, :-1]
        between = is_new & (numbers >= low[:, None]) & (numbers <= high[:, None])
        # A sparse column, such as one that is mostly 0, is also judged by its different values.
        if (sparse := between.sum(axis=1) <= 3).any():
            different, counts = numbers[is_new & sparse[:, None]], is_new[sparse].sum(axis=1)
            low[sparse], high[sparse] = _widened(low[sparse], high[sparse], different, counts)
        return low - _FENCE * (high - low), high + _FENCE * (high - low)

    def _mean_of(self, numbers: Doubles) -> Doubles:
        return np.asarray(numbers.sum(axis=1, where=self._known) / self._counts)


def _widened(
    low: Doubles, high: Doubles, different: Doubles, counts: Integers
) -> tuple[Doubles, Doubles]:
    """`different` has each column's different values in turn, and `counts` says how many."""
    last, trimmed = counts.cumsum() - 1, _twentieth(counts, 3)
    first = last + 1 - counts
    low = np.minimum(low, different[first + trimmed])
    high = np.maximum(high, different[last - trimmed])
    is_point = low == high
    return np.where(is_point, different[first], low), np.where(is_point, different[last], high)


def _twentieth(counts: Integers, fewest: int) -> Integers:
    """Rounded up, but none of fewer than `fewest`."""
    return np.where(counts >= fewest, -(-counts // 20), 0)
