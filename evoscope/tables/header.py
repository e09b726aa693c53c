"""Tell column names, units and notes from data."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from evoscope.tables.cells import MISSING_AMONG_NUMBERS, fold
from evoscope.tables.dates import DATE
from evoscope.tables.number_formats import ANY_NUMBER
from evoscope.tables.numbers import plain_number
from evoscope.tables.widths import narrow

_FIGURE = re.compile(f"{ANY_NUMBER}(?: [a-z]{{1,6}})?|{DATE}")
_MISSING = frozenset(MISSING_AMONG_NUMBERS)
_SURE_NAMES = ("class", "label", "target", "id")
_UNIT = re.compile(
    r"[(\[{<].*[)\]}>]|\S*[/%°µ²³^$€£]\S*|[kcmndh]?(?:[gmlsavwjn]|pa|hz|mol|cal)[23]?|"
    r"(?:year|yr|month|day|hour|hr|min|sec|deg|inch|lb|unit|count|pixel)s?|ft|in|px|ppm|mmhg|usd|"
    r"eur|(?:int|float)[0-9]*|integer|double|real|numeric|number|continuous|\S+ \S+ \S+.*",
    re.IGNORECASE,
)


class Vote(IntEnum):
    """What one cell says of its row. Above zero it looks like a name, below like a value."""

    KNOWN_VALUE = -2
    LIKE_FIGURES = -1
    NOTHING = 0
    NEW_VALUE = 1
    WORD_AMONG_FIGURES = 2


def is_figure(cell: str) -> bool:
    return len(cell) < 50 and bool(_FIGURE.fullmatch(narrow(cell)))


def _is_filled(cell: str) -> bool:
    return fold(cell) not in _MISSING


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
        middle = filled[len(filled) // 2 :][:20]  # clear of names above and notes below
        numbers = [value for cell in middle if (value := plain_number(cell)) is not None]
        low, high = (min(numbers), max(numbers)) if len(numbers) > 4 else (-1e300, 1e300)
        counts = Counter(filled)
        return cls(
            counts,
            figures=len(numbers) > len(middle) / 2 or sum(map(is_figure, middle)) > len(middle) / 2,
            repeats=len(counts) - 1 <= len(filled) / 2,
            low=low - 10 * (high - low + 1),
            high=high + 10 * (high - low + 1),
        )

    def vote(self, cell: str) -> Vote:
        if not _is_filled(cell):
            return Vote.NOTHING
        if not self.figures:
            if self.counts[cell] > 1:
                return Vote.KNOWN_VALUE
            return Vote.NEW_VALUE if self.repeats else Vote.NOTHING
        if not is_figure(cell):
            return Vote.WORD_AMONG_FIGURES
        value = plain_number(cell)
        like = value is None or self.low <= value <= self.high
        return Vote.LIKE_FIGURES if like else Vote.NOTHING


class Habits:
    """Judges a row by a sample of the grid's full rows."""

    def __init__(self, rows: list[list[str]]) -> None:
        rows = list(map(_narrowed, rows))
        different = list(dict.fromkeys(map(tuple, rows)))
        # Copies of a row count once, since it may be a header, unless the table is mostly copies.
        evidence = different if len(different) > len(rows) / 2 else list(map(tuple, rows))
        self._columns = [_Habit.of(cells) for cells in zip(*evidence, strict=True)]
        self._rising_is_usual = sum(bool(_steps(row)) for row in rows[-10:]) > 2
        self._has_fractions = any("." in cell for row in rows[-10:] for cell in row[:2])

    def votes(self, row: list[str]) -> list[Vote]:
        return [habit.vote(narrow(cell)) for habit, cell in zip(self._columns, row, strict=True)]

    def could_be_names(self, row: list[str]) -> bool:
        votes = self.votes(row := _narrowed(row))
        if Vote.KNOWN_VALUE not in votes and self._is_numbered(row, votes):
            return True
        if any(v > 0 and fold(cell) in _SURE_NAMES for cell, v in zip(row, votes, strict=True)):
            return True
        if sum(votes) == 0 and Vote.LIKE_FIGURES not in votes:
            return Vote.WORD_AMONG_FIGURES in votes or not any(votes)
        return sum(votes) > 0

    def is_surely_names(self, row: list[str]) -> bool:
        """Words stand above figures, and no cell looks like a value."""
        votes = self.votes(row)
        return self._has_only_words(votes) and sum(vote > 0 for vote in votes) > 1

    def is_all_new(self, row: list[str]) -> bool:
        """No cell is like the others in its column. That is all that names above words can show."""
        return min(self.votes(row)) > 0

    def is_units(self, row: list[str]) -> bool:
        """Whether a row under the header describes the columns, rather than holds stray words."""
        votes = self.votes(row)
        words = {c for c, vote in zip(row, votes, strict=True) if vote == Vote.WORD_AMONG_FIGURES}
        described = len(words) >= 3 or any(_UNIT.fullmatch(word[:200]) for word in words)
        return self._has_only_words(votes) and described

    def _has_only_words(self, votes: list[Vote]) -> bool:
        return Vote.WORD_AMONG_FIGURES in votes and min(votes) >= 0

    def _is_numbered(self, row: list[str], votes: list[Vote]) -> bool:
        """Names such as 0, 1, 2, 3, or years, or wavelengths."""
        positions = [cell == str(i) or not is_figure(cell) for i, cell in enumerate(row)]
        if row[:2] == ["0", "1"] and self._has_fractions and all(positions[:-1]):
            return positions[-1] or len(row) > 3  # pandas calls a joined target 0 again
        if self._rising_is_usual or not (steps := _steps(row)):
            return False
        new = any(habit.counts[cell] < 2 for habit, cell in zip(self._columns, row, strict=True))
        counts_up = len(steps) >= 3 and set(steps) == {1} and new
        return max(votes) > 0 or Vote.LIKE_FIGURES not in votes or counts_up


def _narrowed(row: list[str]) -> list[str]:
    return row if "".join(row).isascii() else list(map(narrow, row))


def _steps(row: list[str]) -> list[float]:
    """The steps between a row's numbers, if there are several and each is above the last."""
    numbers = [value for cell in row if (value := plain_number(cell)) is not None]
    steps = [after - before for before, after in pairwise(numbers)]
    return steps if len(steps) >= 2 and min(steps) > 0 else []
