"""From a table to rows that are ready to learn from, for any kind of run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from evoscope.arrays import Doubles, Integers
from evoscope.errors import EvoscopeError, SettingsError, counted, listed, quoted
from evoscope.features import CategoryFeature, Feature
from evoscope.features.fitting import fit_features
from evoscope.features.splits import Split, split_rows
from evoscope.planning.leaks import giveaway_notes
from evoscope.planning.rows import Rows
from evoscope.planning.separate_test import read_test_rows
from evoscope.settings.run import DataSettings
from evoscope.tables import Column, Table
from evoscope.tables.target import classes_of, target_notes


@dataclass(frozen=True)
class Prepared:
    data: DataSettings
    classes: list[str]
    features: list[Feature]
    #: The options that the table's file was read with.
    reading: dict[str, Any]
    train: Rows
    validation: Rows
    test: Rows
    #: Each of the table's rows' group, if the split is by group.
    groups: Integers | None
    #: Classes that only a separate test file has. Their labels follow those of `classes`.
    unknown_classes: list[str]
    notes: list[str]

    def prices(self, classes: list[str]) -> Doubles | None:
        """The user's price of each prediction for each true class, if the run has any."""
        return None

    @property
    def inputs(self) -> int:
        return sum(feature.width for feature in self.features)

    @property
    def rows(self) -> int:
        return len(self.train) + len(self.validation) + len(self.test)


def prepare(
    table: Table,
    data: DataSettings,
    test_table: Table | None = None,
    test_rows: Integers | None = None,
) -> Prepared:
    """A `test_table`, or chosen `test_rows` of this table, take the place of `test_fraction`."""
    with _blame("data.target"):
        target = table[data.target]
        classes = classes_of(table, target)
    changes: dict[str, Any] = {"target": target.name}
    if test_table or test_rows is not None:
        changes["test_fraction"] = 0.0
    data = data.model_copy(update=changes)
    notes = [*table.notes, *target_notes(table, target, classes)]

    columns = _input_columns(table, data)
    groups = groups_of(table, data)
    split = _split(classes.codes, groups, data, test_rows)
    split = _handle_gaps(split, columns, data, notes)
    _check_classes(split, classes.codes, classes.names, data, notes)
    features = fit_features(columns, split.train, data, notes)
    values = [
        feature.read(column.cells) if isinstance(feature, CategoryFeature) else column.numbers
        for feature, column in zip(features, columns, strict=True)
    ]
    train, validation, test = (Rows(features, values, rows, classes.codes[rows]) for rows in split)
    notes += giveaway_notes(train)
    unknown_classes: list[str] = []
    if test_table:
        with _blame("test_table", "In the test file: "):
            test, unknown_classes = read_test_rows(test_table, features, target, classes, notes)

    return Prepared(
        data,
        classes.names,
        features,
        table.overrides,
        train,
        validation,
        test,
        groups,
        unknown_classes,
        notes,
    )


@contextmanager
def _blame(field: str, prefix: str = "") -> Iterator[None]:
    """Put an error beside the setting that caused it."""
    try:
        yield
    except EvoscopeError as error:
        raise SettingsError({field: f"{prefix}{error}"}) from None


def _input_columns(table: Table, data: DataSettings) -> list[Column]:
    with _blame("data.ignore"):
        others = {data.target} | {table[name].name for name in data.ignore}
    if data.group is not None:
        with _blame("data.group"):
            others.add(table[data.group].name)
    if columns := [c for c in table.columns if c.name not in others and not c.left_out]:
        return columns
    reasons = [
        f"{quoted(c.name)} ({c.left_out or 'you set it aside'})"
        for c in table.columns
        if c.name != data.target
    ]
    why = (
        f"Left out: {listed(reasons, 3)}."
        if reasons
        else "The table has only that one: is the separator right?"
    )
    raise SettingsError(
        {"data.ignore": f"No column is left to predict {quoted(data.target)} from. {why}"}
    )


def _split(
    labels: Integers, groups: Integers | None, data: DataSettings, test_rows: Integers | None
) -> Split:
    if test_rows is None:
        return split_rows(labels, data, groups)
    others = labels.copy()
    others[test_rows] = -1
    return split_rows(others, data, groups)._replace(test=test_rows)


def groups_of(table: Table, data: DataSettings) -> Integers | None:
    if data.group is None:
        return None
    groups = table[data.group].categories
    if len(groups.names) < 3 or table[data.group].name == data.target:
        problem = (
            f"{quoted(data.group)} cannot be the group column: it must differ from the target "
            "and have at least 3 groups."
        )
        raise SettingsError({"data.group": problem})
    return np.where(groups.codes < 0, len(groups.names) + np.arange(table.rows), groups.codes)


def _handle_gaps(
    split: Split, columns: list[Column], data: DataSettings, notes: list[str]
) -> Split:
    if data.on_missing == "drop":
        has_gap = reduce(np.logical_or, (column.gaps for column in columns))
        if dropped := int(has_gap[split.train].sum()):
            notes.append(f"Dropped {counted(dropped, 'training row')} with a missing value.")
            return split._replace(train=split.train[~has_gap[split.train]])
    if filled := sum(int(np.count_nonzero(c.gaps)) for c in columns if c.kind == "number"):
        way = "mean" if data.on_missing == "mean" else "median"
        notes.append(f"Filled {counted(filled, 'missing number')} with the training rows' {way}.")
    return split


def _check_classes(
    split: Split, labels: Integers, names: list[str], data: DataSettings, notes: list[str]
) -> None:
    counts = np.bincount(labels[split.train], minlength=len(names))
    if np.count_nonzero(counts) < 2:
        if data.on_missing == "drop":
            cause = "Dropping rows with gaps leaves fewer than two classes to train on."
            raise SettingsError({"data.on_missing": f"{cause} Fill the gaps instead."})
        cause = f"Splitting by {data.split_by} leaves only one class to train on."
        raise SettingsError({"data.split_by": f"{cause} Split by class instead."})
    if absent := [quoted(names[i]) for i in np.flatnonzero(counts == 0)]:
        notes.append(
            f"No training row is {listed(absent, joiner='or')}, so expect it to be missed."
        )
    if rare := [quoted(names[i]) for i in np.flatnonzero((counts > 0) & (counts < 3))]:
        notes.append(
            f"Fewer than three training rows each are too few to learn {listed(rare)} well."
        )
