"""Recognise numbers that name a row rather than measure it."""

import re
from collections.abc import Iterable

import numpy as np

from evoscope.arrays import Doubles

_ID_WORDS = {"id", "uuid", "guid", "identifier", "pk", "rowid", "userid"}
#: These name an identifier only where nearly every value is different.
_WEAK_ID_WORDS = {
    *("#", "no", "nr", "num", "number", "key", "code", "ref", "index", "idx", "row", "rownames"),
    *("serial", "record", "case", "sample", "subject", "patient", "account", "phone", "unnamed"),
}


def is_named_id(name: str) -> bool:
    words = _words(name)
    return bool(words) and bool(_ID_WORDS & {words[0], words[-1]})


def why_identifier(name: str, numbers: Doubles, *, first: bool, named: bool) -> str | None:
    """Say why a column of numbers identifies rows, or give None if it does not."""
    values = numbers[~np.isnan(numbers)]
    if len(values) < 5 or (values[:100] % 1).any() or (values % 1).any():
        return None
    ordered = np.sort(values)
    gaps = np.diff(ordered)
    different = np.count_nonzero(gaps) + 1
    if is_named_id(name) and different > min(20, len(values) / 2):
        return "its name says that it is an identifier"
    if different < 0.9 * len(values):
        return "it numbers the rows within groups" if _counts_in_runs(values) else None

    steps = np.diff(values)
    in_order = max((steps > 0).mean(), (steps < 0).mean()) >= 0.95
    if (gaps == 1).all() or (len(values) >= 20 and (gaps == 1).mean() >= 0.7):
        return "it numbers the rows"
    if len(values) >= 20 and in_order and different >= 0.98 * len(values):
        if first or np.median(gaps) <= 3:
            return "it counts through the rows"
    words = _words(name)
    if (
        named
        and words
        and (words[-1] in _WEAK_ID_WORDS or words[0] == "unnamed")
        and len(values) >= 20
    ):
        if different == len(values) or ordered[0] >= 1_000:
            return "its name and its values say that it is an identifier"
    if ordered[0] >= 1e8 and len(str(int(ordered[0]))) == len(str(int(ordered[-1]))):
        if len(values) >= 20 and different == len(values):
            return "each row has its own long number"
    return None


def is_unnamed_key(numbers: Doubles, others: Iterable[Doubles]) -> bool:
    """Whether a first column with no name has a whole number for each row, unrelated to the rest.

    A measurement such as an area can look the same, but it goes up and down with other columns.
    """
    if len(numbers) < 20 or not (numbers % 1 == 0).all() or numbers.min() < 0:
        return False
    if len(np.unique(numbers)) < 0.9 * len(numbers):
        return False
    step = len(numbers) // 1_000 + 1
    ranks = _ranks(numbers[::step])
    return all(abs(np.corrcoef(ranks, _ranks(other[::step]))[0, 1]) < 0.7 for other in others)


def _counts_in_runs(values: Doubles) -> bool:
    """1, 2, 3, ... in a few long runs, as where several numbered tables were joined."""
    restarts = np.count_nonzero(np.diff(values) != 1)
    return bool(restarts <= min(10, len(values) / 40))


def _ranks(values: Doubles) -> Doubles:
    ties = np.random.default_rng(0).random(len(values))
    return np.argsort(np.lexsort((ties, values))).astype(float)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#", name)]
