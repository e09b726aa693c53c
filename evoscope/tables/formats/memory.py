"""Data that is already in Python: data frames, arrays, and rows as dictionaries."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from evoscope.errors import TableError
from evoscope.tables.grid import Grid, text_cells, typed_grid


def memory_grid(data: Any) -> Grid:
    names, columns = named_columns(data)
    return typed_grid(names or map(numbered, range(len(columns))), [as_arrow(c) for c in columns])


def column_names(data: Any) -> list[str] | None:
    """The names of a data frame's or an Arrow table's columns."""
    if _is_pandas(data):
        return [str(name) for name in data.columns.tolist()]
    return pa.table(data).column_names if _is_arrow(data) else None


def named_columns(data: Any) -> tuple[list[str] | None, list[Any]]:
    """The data's column names, if it has any, and each column's values."""
    if _is_pandas(data):  # not by way of Arrow, since its columns may mix types
        return column_names(data), [_unwrapped(column) for _, column in data.items()]
    if _is_arrow(data):
        table = pa.table(data)
        return table.column_names, table.columns
    if is_records(data):
        names = {name: None for row in data for name in row}
        return [str(name) for name in names], [[row.get(name) for row in data] for name in names]
    array = np.asarray(data, object if isinstance(data, Sequence) else None)
    if array.ndim != 2:
        raise TableError(
            "Give a data frame, a list of rows as dictionaries, or an array of rows and columns."
        )
    return None, list(array.T)


def _is_pandas(data: Any) -> bool:
    return hasattr(data, "iloc") and hasattr(data, "columns")


def _is_arrow(data: Any) -> bool:
    return hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema")


def _unwrapped(series: Any) -> Any:
    """Arrow takes longer to look into a Series than to convert a short array."""
    return series.values if holds_plain_numbers(series) else series


def is_records(data: Any) -> bool:
    return isinstance(data, Sequence) and all(issubclass(k, Mapping) for k in set(map(type, data)))


def numbered(position: int) -> str:
    """The name of a column that has none."""
    return f"column_{position + 1}"


def holds_objects(values: Any) -> bool:
    """Whether a column is made of Python objects, which may each be of another type."""
    return isinstance(values, list) or getattr(values, "dtype", None) == np.dtype(object)


def holds_plain_numbers(values: Any) -> bool:
    """Whether a column is made of NumPy's floats or integers."""
    return isinstance(kind := getattr(values, "dtype", None), np.dtype) and kind.kind in "fiu"


def _are_alike(values: Any) -> bool:
    kinds = set(map(type, values)) - {type(None)}
    return kinds <= {float} or kinds == {str}


def as_arrow(values: Any) -> Any:
    if isinstance(values, pa.ChunkedArray):
        return values
    if holds_objects(values) and not _are_alike(values):
        return text_cells(values)
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, UnicodeEncodeError):
        return text_cells(values)
