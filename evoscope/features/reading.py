"""Read a source's columns as a model's features say, never by guessing their kinds afresh."""

import sys
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa

from evoscope.arrays import Doubles, Integers, Mask
from evoscope.errors import listed, quoted
from evoscope.features.feature import NO_SLOT, CategoryFeature, Feature, NumberFeature, Values
from evoscope.features.sources import Source
from evoscope.tables.cells import Cells, as_text, is_among, is_text, sample, trim
from evoscope.tables.formats.memory import as_arrow, holds_objects
from evoscope.tables.grid import as_cells, text_cells
from evoscope.tables.notes import ColumnNote, merged
from evoscope.tables.number_formats import DecimalHint, guess_format
from evoscope.tables.numbers import NumberFormat


def read_values(features: Sequence[Feature], source: Source) -> Values:
    """Each feature's values. A row with an unreadable number gets an error in the source."""
    values: list[Any] = []
    notes: list[ColumnNote] = []
    for feature, name in zip(features, source.find([f.name for f in features]), strict=True):
        if isinstance(feature, NumberFeature):
            values.append(_read_numbers(feature, name, source))
        else:
            values.append(feature.read(cells := cells_of(source, name)))
            notes += _unseen_notes(feature, cells, values[-1])
    source.notes += merged(notes)
    return values


def cells_of(source: Source, name: str) -> Cells:
    column = source.columns[name]
    return column if source.hints else trim(as_cells(as_arrow(column)))


def _unseen_notes(feature: CategoryFeature, cells: Cells, slots: Integers) -> list[ColumnNote]:
    """A category that sets no input may be a known one that is spelt or encoded differently."""
    if feature.other_slot != NO_SLOT or not (slots == NO_SLOT).any():
        return []
    text = as_text(cells.filter(slots == NO_SLOT))
    if not len(unseen := text.filter(~is_among(text, feature.missing))):
        return []
    examples = listed([quoted(value) for value in unseen.unique().to_pylist()], 3)
    note = "found {} with a category that no training row had"
    return [ColumnNote(feature.name, note, len(unseen), detail=examples)]


def _read_numbers(feature: NumberFeature, name: str, source: Source) -> Doubles:
    column, number_format = source.columns[name], feature.number_format
    if hint := source.hints.get(name):
        cells = column
        numbers, unreadable = number_format.read(cells, feature.missing)
        other_mark = hint.source != "guess" and hint.mark not in number_format.decimal
        if is_text(cells) and (unreadable.any() or other_mark):
            numbers, unreadable = _in_own_format(feature, cells, hint, numbers, unreadable)
    else:
        real, cells = _real_and_written(column)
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


def _real_and_written(column: Any) -> tuple[Cells, Cells | None]:
    """Set finite numbers apart from all else, since no decimal mark applies to them."""
    if holds_objects(column):
        is_real = list(map(_is_finite_number, column))
        real = pa.array(
            [float(v) if ok else None for v, ok in zip(column, is_real, strict=True)], pa.float64()
        )
        rest = (None if ok else v for v, ok in zip(column, is_real, strict=True))
        return real, None if all(is_real) else trim(text_cells(rest))
    array = as_arrow(column)
    if not is_text(cells := as_cells(array)):
        return cells, None
    if pa.types.is_floating(array.type):  # it has an infinity
        return _real_and_written(array.to_pylist())
    return pa.nulls(len(cells), pa.float64()), trim(cells)


def _is_finite_number(value: Any) -> bool:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return is_number and bool(abs(value) <= sys.float_info.max)


def _in_own_format(
    feature: NumberFeature, cells: Cells, hint: DecimalHint, numbers: Doubles, unreadable: Mask
) -> tuple[Doubles, Mask]:
    """A file saved elsewhere may have other marks than the training file. Follow them if sure."""
    filled = cells.filter(~is_among(cells, feature.missing))
    own, doubt = guess_format(
        pa.concat_arrays([sample(filled), sample(cells.filter(unreadable))]), hint
    )
    # A new unit or percent sign may mean another scale.
    harmless = [s for s in own.symbols if not any(c.isalpha() or c in "%‰" for c in s)]
    symbols = tuple(sorted({*harmless, *feature.number_format.symbols}))
    own_numbers, own_unreadable = NumberFormat(
        decimal=own.decimal, thousands=own.thousands, symbols=symbols
    ).read(cells, feature.missing)
    if doubt is None and not (own_unreadable & ~unreadable).any():
        return own_numbers, own_unreadable
    return numbers, unreadable
