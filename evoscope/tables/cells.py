"""The few things that are done to any cell. Exported source does exactly the same."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evoscope.arrays import Integers, Mask

#: An Arrow array of text or, where the source had real numbers, of doubles.
Cells: TypeAlias = Any

#: Trimmed from both ends of a cell: white space, and the invisible characters that exports leave.
SPACES = " \t\r\n\0\u00a0\u2009\u200b\u202f\u3000\ufeff"

#: Markers of a missing value, in lower case.
MISSING = ("", "?", "na", "n/a", "n.a.", "#n/a", "#null!", "<na>", "nan", "null", "\\n")
#: These could be categories, so they are markers only among numbers.
MISSING_AMONG_NUMBERS = (
    *MISSING,
    *("none", "nil", "missing", "unknown", ".", "..", "...", ":", "-", "--", "\u2013", "\u2014"),
)


def is_text(cells: Cells) -> bool:
    return bool(pa.types.is_string(cells.type))


def as_text(cells: Cells) -> Cells:
    """Cells as text. A whole number has no ".0", and a missing number is blank."""
    return cells if is_text(cells) else pc.cast(cells, pa.string()).fill_null("")


def cell_text(value: object) -> str:
    """One value as text. A number has one spelling, with no ".0" and no sign on zero."""
    if isinstance(value, float):
        return "" if value != value else str(value + 0.0).removesuffix(".0")
    return "" if value is None else str(value)


def trim(cells: Cells) -> Cells:
    return pc.utf8_trim(cells, SPACES) if is_text(cells) else cells


def fold(text: str) -> str:
    """Lower ASCII letters alone, on which every language agrees."""
    return text.encode().lower().decode()


def unquote(text: str) -> str:
    """Take off a pair of quotes around a value."""
    wrapped = (
        len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" and text[0] not in text[1:-1]
    )
    return text[1:-1].strip(SPACES) if wrapped else text


def as_mask(booleans: Any) -> Mask:
    return np.asarray(booleans.to_numpy(zero_copy_only=False), bool)


def is_blank(cells: Cells) -> Mask:
    return as_mask(pc.equal(cells, "") if is_text(cells) else cells.is_null())


def is_among(text: Cells, markers: Iterable[str]) -> Mask:
    """Which cells are one of the lower-case markers, in any ASCII case."""
    return as_mask(pc.is_in(pc.ascii_lower(text), options=_lookup(tuple(markers))))


@lru_cache(8)  # most columns have the same markers
def _lookup(markers: tuple[str, ...]) -> Any:
    return pc.SetLookupOptions(pa.array(markers, pa.string()))


def matches(text: Cells, pattern: str) -> Mask:
    """Which cells match a pattern from end to end."""
    return as_mask(pc.match_substring_regex(text, f"^(?:{pattern})$"))


def distinct(cells: Cells) -> tuple[list[str], Integers]:
    """The distinct cells as text, and for each cell its place among them."""
    cells = cells if is_text(cells) else pc.add(cells, 0.0)  # -0 is 0
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    return [*map(cell_text, encoded.dictionary.to_pylist())], encoded.indices.to_numpy()


def sample(cells: Cells, most: int = 1_000) -> Cells:
    """Cells from all over a column, the same ones each time."""
    return cells if len(cells) <= most else cells.take(_sampled_places(len(cells), most))


def sample_of_pieces(pieces: Callable[[], Iterable[Cells]], most: int = 1_000) -> Cells:
    """The `sample` of a column that comes in pieces, as text."""
    places, taken = _sampled_places(sum(map(len, pieces())), most), [pa.array([], pa.string())]
    for cells in pieces():
        taken.append(as_text(cells.take(places[places < len(cells)])))
        places = places[places >= len(cells)] - len(cells)
    return pa.concat_arrays(taken)


@lru_cache(8)  # all columns of a table are equally long
def _sampled_places(count: int, most: int) -> Integers:
    return np.sort(np.random.default_rng(0).choice(count, min(most, count), replace=False))
