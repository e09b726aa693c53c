"""What was read from a file, as the import page and `evoscope inspect` show it."""

import numpy as np
from pydantic import BaseModel

from evoscope.settings.reading import Kind, ReadingSettings
from evoscope.tables.cells import as_text
from evoscope.tables.table import Column, Table
from evoscope.tables.target import suggest_target

_PREVIEW_ROWS = 10
_BARS = 12
_LONGEST_CELL = 200


class Bar(BaseModel):
    label: str
    count: int


class ColumnSummary(BaseModel):
    name: str
    kind: Kind
    #: How many cells are missing.
    missing: int
    #: Whether the column is an input and, if not, why.
    use: bool
    reason: str | None
    #: How many different values a number or category column has.
    distinct: int | None
    #: The commonest values or, for many different numbers, equal ranges.
    histogram: list[Bar]


class TableSummary(BaseModel):
    rows: int
    columns: list[ColumnSummary]
    #: The first rows as they were written, by column name.
    preview: list[dict[str, str]]
    suggested_target: str | None
    notes: list[str]
    reading: ReadingSettings
    sheets: list[str]


def summarize(table: Table) -> TableSummary:
    first = [as_text(column.cells[:_PREVIEW_ROWS]).to_pylist() for column in table.columns]
    return TableSummary(
        rows=table.rows,
        columns=[_summarize_column(column) for column in table.columns],
        preview=[
            {name: cell[:_LONGEST_CELL] for name, cell in zip(table.names, row, strict=True)}
            for row in zip(*first, strict=True)
        ],
        suggested_target=suggest_target(table),
        notes=table.notes,
        reading=table.reading,
        sheets=table.sheets,
    )


def _summarize_column(column: Column) -> ColumnSummary:
    distinct, bars = None, list[tuple[str, int]]()
    if column.kind == "number":
        distinct, bars = _number_bars(column)
    elif column.kind == "category":
        names, counts = column.categories.names, column.categories.counts
        commonest = np.sort(np.argsort(-counts, kind="stable")[:_BARS])
        distinct, bars = len(names), [(names[i][:_LONGEST_CELL], counts[i]) for i in commonest]
    return ColumnSummary(
        name=column.name,
        kind=column.kind,
        missing=int(column.gaps.sum()),
        use=column.left_out is None,
        reason=column.left_out,
        distinct=distinct,
        histogram=[Bar(label=label, count=int(count)) for label, count in bars],
    )


def _number_bars(column: Column) -> tuple[int, list[tuple[str, int]]]:
    values, counts = np.unique(column.numbers[~column.gaps], return_counts=True)
    if len(values) <= _BARS:
        return len(values), [
            (f"{value:.10g}", count) for value, count in zip(values, counts, strict=True)
        ]
    share = np.linspace(0, 1, _BARS + 1)
    edges = values[0] * (1 - share) + values[-1] * share  # a plain difference could overflow
    sums = np.bincount(np.searchsorted(edges[1:-1], values, "right"), counts, _BARS)
    return len(values), [
        (f"{edges[i]:.4g} to {edges[i + 1]:.4g}", int(sums[i])) for i in range(_BARS)
    ]
