"""Read a few ordinary rows in plain Python, where reading by columns would be all overhead.

Whatever is not ordinary, every error included, is left to `reading`.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from evoscope.arrays import Doubles
from evoscope.features.encoder import Encoder
from evoscope.features.feature import NumberFeature
from evoscope.tables.cells import SPACES, cell_text, fold
from evoscope.tables.numbers import plain_number
from evoscope.tables.widths import narrow

_FEW = 32
_PLAIN_NUMBERS = {float, int}
_ORDINARY = {*_PLAIN_NUMBERS, str, bool, type(None), np.float64, np.int64, np.str_}


def few_inputs(encoder: Encoder, names: list[str], data: Any) -> Doubles | None:
    """The network's inputs, or None unless the data is a few ordinary rows."""
    try:
        if not (rows := _rows(data, names)):
            return None
        numbers = np.array([_numbers(encoder, row) for row in rows], np.float64)
        slots = [[f.slot(_text(row[i])) for row in rows] for i, f in encoder.categories.items()]
    except (KeyError, ValueError, OverflowError):
        return None
    return None if np.isinf(numbers).any() else encoder.inputs(numbers.T, np.array(slots))


def _rows(data: Any, names: list[str]) -> Sequence[Sequence[Any]]:
    """Each row's values, in the order of the names."""
    data = [data] if type(data) is dict else data
    if type(data) is list and len(data) <= _FEW:
        if all(type(row) is dict for row in data):
            return [[row[name] for name in names] for row in data]
        return data if all(type(row) is list and len(row) == len(names) for row in data) else []
    if type(data) is np.ndarray and data.shape[1:] == (len(names),) and len(data) <= _FEW:
        return data.tolist() if data.dtype.kind in "fiuOU" else []
    if hasattr(data, "iloc") and data.ndim == 2 and len(data) <= _FEW:
        # An array of its own choice would turn whole numbers beside decimals into floats.
        rows, columns = data.to_numpy(object).tolist(), data.columns.to_numpy().tolist()
        if columns == names:
            return list(rows)
        return _rows([dict(zip(columns, row, strict=True)) for row in rows], names)
    return []


def _numbers(encoder: Encoder, row: Sequence[Any]) -> Sequence[float]:
    values = [row[i] for i in encoder.numbers] if encoder.categories else row
    if not encoder.has_missing_numbers and _PLAIN_NUMBERS.issuperset(map(type, values)):
        return values
    return list(map(_number, encoder.numbers.values(), values))


def _number(feature: NumberFeature, value: Any) -> float:
    if type(value) not in _PLAIN_NUMBERS:
        if fold(text := narrow(_text(value))) in feature.markers:
            return math.nan
        if feature.number_format.replacements or (value := plain_number(text)) is None:
            raise ValueError(text)
    return math.nan if float(value) in feature.missing_numbers else float(value)


def _text(value: Any) -> str:
    if type(value) not in _ORDINARY:
        raise ValueError(type(value))
    return cell_text(value).strip(SPACES)
