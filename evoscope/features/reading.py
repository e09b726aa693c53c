"""Read a source's columns as a model's features say, never by guessing their kinds afresh."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evoscope.arrays import Doubles, Integers
from evoscope.errors import quoted
from evoscope.features.encoder import Values
from evoscope.features.feature import NO_SLOT, CategoryFeature, Feature, NumberFeature
from evoscope.features.file_formats import settle_formats
from evoscope.features.files import FileRows
from evoscope.features.sources import Findings, Source, file_sources
from evoscope.tables.cells import Cells, as_mask, as_text, is_among, is_text, trim
from evoscope.tables.formats.memory import as_arrow, holds_objects, holds_plain_numbers
from evoscope.tables.grid import as_cells, holds_numbers, text_cells
from evoscope.tables.table import require_columns


def read_values(features: Sequence[Feature], source: Source, mark_was_set: bool = False) -> Values:
    """Each feature's values. A row with an unreadable number gets an error in the source.

    `mark_was_set` says that training was told its file's decimal mark.
    """
    named = [*zip(features, source.find([feature.name for feature in features]), strict=True)]
    if source.hints and not source.findings.formats:
        columns = {name: [source.columns[name]] for _, name in named}
        source.findings.formats, _ = settle_formats(named, columns, source.hints, mark_was_set)
    return [
        _read_numbers(feature, name, source)
        if isinstance(feature, NumberFeature)
        else _read_slots(feature, name, source)
        for feature, name in named
    ]


def sources_of(
    rows: FileRows, features: Sequence[Feature], keep: Sequence[str], size: int, mark_was_set: bool
) -> tuple[Iterator[Source], bool]:
    """A file in batches that each read as the whole would, and whether any row has an error."""
    names = require_columns([feature.name for feature in features], rows.columns)
    wanted = [*dict.fromkeys(names + require_columns(keep, rows.columns))]
    named = [*zip(features, names, strict=True)]
    formats, fails = settle_formats(named, rows.columns, rows.hints, mark_was_set)
    has_errors = fails or any(as_mask(each).any() for each in rows.overlong)
    return file_sources(rows, wanted, Findings(rows.notes, formats), size), has_errors


def cells_of(source: Source, name: str) -> Cells:
    column = source.columns[name]
    if source.hints:
        return column
    if pa.types.is_boolean((array := as_arrow(column)).type):
        array = pc.if_else(array, "True", "False")  # as in a single row, for where case matters
    return trim(as_cells(array))


def _read_slots(feature: CategoryFeature, name: str, source: Source) -> Integers:
    slots = feature.read(cells := cells_of(source, name))
    # A category that sets no input may be a known one that is spelt or encoded differently.
    if feature.other_slot == NO_SLOT and (slots == NO_SLOT).any():
        text = as_text(cells.filter(slots == NO_SLOT))
        unseen = text.filter(~is_among(text, feature.missing))
        source.findings.add_unseen(feature.name, len(unseen), unseen.unique()[:9].to_pylist())
    return slots


def _read_numbers(feature: NumberFeature, name: str, source: Source) -> Doubles:
    cells, number_format = source.columns[name], feature.number_format
    if settled := source.findings.formats.get(name):
        numbers, unreadable = settled.read(cells, feature.missing)
    elif (plain := _plain_numbers(cells)) is not None:
        markers = feature.missing_numbers
        return np.where(np.isin(plain, markers), np.nan, plain) if markers else plain
    else:
        real, cells = _real_and_written(cells)
        numbers, unreadable = number_format.read(real, feature.missing)
        if cells is not None:
            written, unreadable = number_format.read(cells, feature.missing)
            numbers = np.fmin(numbers, written)
    for place in np.flatnonzero(unreadable).tolist():
        problem = (
            f"{quoted(cells[place].as_py())} in column {quoted(feature.name)} is not a number."
        )
        source.errors.setdefault(place, problem)
    return numbers


def _plain_numbers(column: Any) -> Doubles | None:
    """A column of nothing but finite numbers and gaps, without a copy where it is doubles."""
    if holds_objects(column):
        is_plain = set(map(type, column)) <= {float, int, type(None), np.float64}
    else:
        is_plain = holds_plain_numbers(column)
    with suppress(OverflowError):
        if is_plain and not np.isinf(numbers := np.asarray(column, np.float64)).any():
            return numbers
    return None


def _real_and_written(column: Any) -> tuple[Cells, Cells | None]:
    """Set finite numbers apart from all else, since no decimal mark applies to them."""
    if holds_objects(column) and not set(map(type, column)) <= {str, type(None)}:
        is_real = list(map(_is_finite_number, column))
        real = pa.array(
            [float(v) if ok else None for v, ok in zip(column, is_real, strict=True)], pa.float64()
        )
        rest = (None if ok else v for v, ok in zip(column, is_real, strict=True))
        return real, None if all(is_real) else trim(text_cells(rest))
    array = as_arrow(column)
    if not is_text(cells := as_cells(array)):
        return cells, None
    if holds_numbers(array):  # decimal, infinite or long
        return _real_and_written(array.to_pylist())
    return pa.nulls(len(cells), pa.float64()), trim(cells)


def _is_finite_number(value: Any) -> bool:
    is_number = isinstance(value, Real | Decimal) and not isinstance(value, bool)
    return (
        is_number and abs(value if isinstance(value, int) else float(value)) <= sys.float_info.max
    )
