"""Tell column names from data."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from evoscope.tables.cells import MISSING_AMONG_NUMBERS, fold
from evoscope.tables.dates import DATE
from evoscope.tables.number_formats import ANY_NUMBER
from evoscope.tables.numbers import plain_number

_FIGURE = re.compile(f"{ANY_NUMBER}(?: [a-z]{{1,6}})?|{DATE}")


def _is_figure(cell: str) -> bool:
    return len(cell) < 50 and bool(_FIGURE.fullmatch(cell))


def _is_filled(cell: str) -> bool:
    return fold(cell) not in MISSING_AMONG_NUMBERS


@dataclass
class _Habit:
    """What the cells of one column usually look like."""

    counts: Counter[str]
    figures: bool
    repeats: bool
    low: float
    high: float

    @classmethod
    def of(cls, cells: tuple[str, ...]) -> "_Habit":
        filled = [cell for cell in cells if _is_filled(cell)]
        lower = filled[len(filled) // 2 :][-20:]  # clear of titles and names
        numbers = [value for cell in lower if (value := plain_number(cell)) is not None]
        low, high = (min(numbers), max(numbers)) if len(numbers) > 4 else (-1e300, 1e300)
        counts = Counter(map(str.casefold, filled))
        return cls(
            counts,
            figures=sum(map(_is_figure, lower)) > len(lower) / 2,
            repeats=len(counts) - 1 <= len(filled) / 2,
            low=low - 10 * (high - low + 1),
            high=high + 10 * (high - low + 1),
        )

    def vote(self, cell: str) -> int:
        """Above zero if the cell looks like the column's name, below if like one of its values."""
        if not _is_filled(cell):
            return 0
        if not self.figures:
            return -2 if self.counts[cell.casefold()] > 2 else int(self.repeats)
        if not _is_figure(cell):
            return 2
        value = plain_number(cell)
        return -1 if value is None or self.low <= value <= self.high else 0


class Habits:
    """Judges a row by a sample of the grid's rows, which includes it."""

    def __init__(self, rows: list[list[str]]) -> None:
        self._columns = [_Habit.of(cells) for cells in zip(*rows, strict=True)]
        self._rising_is_usual = sum(bool(_steps(row)) for row in rows[-10:]) > 2

    def votes(self, row: list[str]) -> list[int]:
        return [habit.vote(cell) for habit, cell in zip(self._columns, row, strict=True)]

    def could_be_names(self, row: list[str]) -> bool:
        votes = self.votes(row)
        if -2 not in votes and not self._rising_is_usual and (steps := _steps(row)):
            # Names such as 0, 1, 2, 3, or years, or wavelengths.
            if max(votes) > 0 or -1 not in votes or (len(steps) >= 3 and set(steps) == {1}):
                return True
        return sum(votes) > 0 or not any(votes)

    def is_surely_names(self, row: list[str]) -> bool:
        """Words stand above figures, and no cell looks like a value."""
        votes = self.votes(row)
        return max(votes) == 2 and min(votes) >= 0 and sum(v > 0 for v in votes) > 1


def _steps(row: list[str]) -> list[float]:
    """The steps between a row's numbers, if there are several and each is above the last."""
    numbers = [value for cell in row if (value := plain_number(cell)) is not None]
    steps = [after - before for before, after in pairwise(numbers)]
    return steps if len(steps) >= 2 and min(steps) > 0 else []
