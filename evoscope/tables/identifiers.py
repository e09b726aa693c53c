"""Recognise numbers that name a row rather than measure it."""

import re

import numpy as np

from evoscope.arrays import Doubles
from evoscope.tables.table import Column

_ID = re.compile(
    "id|[ug]uid|identifier|pk|(?:row|user|cust|customer|client|member|patient|passenger|person|"
    "student|emp|employee|subject|sample|record|case|order|item|product|account|loan|obj)id"
)
#: These name an identifier only where the values agree.
_WEAK_ID_WORDS = {
    *("#", "n", "no", "nr", "num", "number", "key", "code", "ref", "index", "idx", "row", "obs"),
    *("rownames", "serial", "seq", "record", "case", "sample", "subject", "patient", "participant"),
    *("respondent", "account", "phone", "unnamed"),
}
#: These name a measurement, which may be whole, sorted and different in every row all the same.
_MEASURE = re.compile(
    "(?:age|year|month|week|day|hour|minute|duration|tenure|income|salary|wage|price|cost|amount|"
    "revenue|sale|budget|balance|value|total|count|quantity|score|point|population|area|size|"
    "length|width|height|weight|depth|distance|mileage|volume|speed|temperature|pressure|dose)s?"
)


def is_named_id(name: str) -> bool:
    words = _words(name)
    return any(map(_ID.fullmatch, words)) and not _MEASURE.fullmatch(words[-1])


def why_identifier(name: str, numbers: Doubles, *, first: bool, named: bool) -> str | None:
    """Say why a column of numbers identifies rows, or give None if it does not."""
    values = numbers[~np.isnan(numbers)]
    if len(values) < 5 or (values != np.floor(values)).any():
        return None
    ordered, steps = np.sort(values), np.diff(values)
    gaps = np.diff(ordered)
    different = np.count_nonzero(gaps) + 1
    words = _words(name) if named else []
    suspect = bool(words) and (words[-1] in _WEAK_ID_WORDS or words[0] in ("unnamed", "index"))
    if is_named_id(name) and different > min(20, len(values) / 2):
        return "its name says that it is an identifier"
    if not suspect and any(map(_MEASURE.fullmatch, words)):
        counts_rows = len(values) >= 50 and values[0] in (0, 1) and (steps == 1).all()
        return "it numbers the rows" if counts_rows else None

    if different < 0.9 * len(values):
        if _counts_in_runs(values):
            return "it numbers the rows within groups"
        in_blocks = different > 20 and np.count_nonzero(steps) == different - 1
        counts_up = values[0] in (0, 1) and steps.max() == 1 and different >= len(values) / 10
        return "it numbers groups of rows" if in_blocks and (suspect or counts_up) else None
    if (gaps == 1).all() or (len(values) >= 20 and (gaps == 1).mean() >= 0.7):
        return "it numbers the rows"
    if len(values) < 20:
        return None
    in_order = max((steps > 0).mean(), (steps < 0).mean()) >= 0.95
    if in_order and different >= 0.98 * len(values):
        if first or not named or np.median(gaps) <= 3:
            return "it counts through the rows"
    if suspect and (different == len(values) or ordered[0] >= 1_000):
        return "its name and its values say that it is an identifier"
    same_length = ordered[0] >= 1e8 and len(f"{ordered[0]:.0f}") == len(f"{ordered[-1]:.0f}")
    return "each row has its own long number" if same_length and gaps.all() else None


def mark_unnamed_key(columns: list[Column]) -> None:
    """Leave out a first column that has a long whole number for each row, unrelated to the rest.

    A measurement such as an area can look the same, but it goes up and down with other columns.
    """
    first, *others = columns
    if first.kind != "number" or len(numbers := first.numbers) < 20:
        return
    if not (numbers % 1 == 0).all() or numbers.min() < 0 or np.median(numbers) < 100_000:
        return
    step = len(numbers) // 1_000 + 1
    ranks = _ranks(numbers[::step])
    if len(np.unique(numbers)) >= 0.9 * len(numbers) and all(
        abs(np.corrcoef(ranks, _ranks(other.numbers[::step]))[0, 1]) < 0.7
        for other in others
        if other.kind == "number"
    ):
        first.kind, first.left_out = "identifier", "it comes first and has a number for each row"


def _counts_in_runs(values: Doubles) -> bool:
    """1, 2, 3, ... in a few long runs, as where several numbered tables were joined."""
    restarts = np.count_nonzero(np.diff(values) != 1)
    return bool(restarts <= min(10, len(values) / 40))


def _ranks(values: Doubles) -> Doubles:
    ties = np.random.default_rng(0).random(len(values))
    return np.argsort(np.lexsort((ties, values))).astype(float)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#", name)]
