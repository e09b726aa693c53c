"""The test rows of each fold of a cross-validation."""

import warnings

import numpy as np

from evoscope.arrays import Integers
from evoscope.errors import EvoscopeError
from evoscope.planning.prepared import groups_of
from evoscope.settings.run import DataSettings
from evoscope.tables import Table
from evoscope.tables.target import classes_of


def folds_of(table: Table, data: DataSettings, count: int) -> list[Integers]:
    """Stratified, and with each group in one fold."""
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    if data.split_by == "order":
        raise EvoscopeError(
            "Folds would mix earlier and later rows. Split by order with seeds instead."
        )
    labels, groups = classes_of(table, table[data.target]).codes, groups_of(table, data)
    rows = np.flatnonzero(labels >= 0)
    most = np.bincount(labels[rows]).max()
    if groups is not None:
        groups = groups[rows]
        most = min(most, len(np.unique(groups)))
    if not 2 <= count <= most:
        raise EvoscopeError(f"This table can be cut into 2 to {most:,} folds; you set {count}.")
    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    with warnings.catch_warnings(action="ignore"):  # of a class too rare to be in every fold
        cuts = kind(count, shuffle=True, random_state=data.split_seed).split(
            rows, labels[rows], groups
        )
        return [rows[test] for _, test in cuts]
