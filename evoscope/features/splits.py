"""Divide rows into training, validation and test rows."""

from typing import NamedTuple

import numpy as np

from evoscope.arrays import Doubles, Integers
from evoscope.settings.run import DataSettings


class Split(NamedTuple):
    train: Integers
    validation: Integers
    test: Integers


def split_rows(labels: Integers, settings: DataSettings, groups: Integers | None = None) -> Split:
    """Split the rows that have a label. Rows of one group, from 0 up, stay together."""
    rows = np.flatnonzero(labels >= 0)
    if groups is None:
        unit_of, sizes, unit_labels = np.arange(len(rows)), np.ones(len(rows), int), labels[rows]
    else:
        _, first, unit_of, sizes = np.unique(
            groups[rows], return_index=True, return_inverse=True, return_counts=True
        )
        unit_labels = labels[rows][first]

    # Units (rows or groups) queue up to be held back: test rows first, then validation rows.
    if settings.split_by == "order":
        places = np.append(np.inf, -np.arange(1.0, len(rows)))
    else:
        places = _stratified_places(unit_labels, sizes, settings.split_seed)
    queue = np.argsort(places, kind="stable")
    queue = queue[np.isfinite(places[queue])]
    parts = np.zeros(len(sizes), np.int8)
    for part, fraction in ((2, settings.test_fraction), (1, settings.validation_fraction)):
        middles = np.cumsum(sizes[queue]) - sizes[queue] / 2
        taken = max(np.searchsorted(middles, fraction * len(rows), "right"), fraction > 0)
        parts[queue[:taken]], queue = part, queue[taken:]
    return Split(*(rows[parts[unit_of] == part] for part in range(3)))


def _stratified_places(labels: Integers, sizes: Integers, seed: int) -> Doubles:
    """Spread each class's shuffled units evenly from 0 to 1, so any stretch has all in proportion.

    The last unit of a class gets no place: every class keeps one to train on.
    """
    random = np.random.default_rng(seed)
    places = np.empty(len(labels))
    for units in np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1]):
        if len(units := random.permutation(units)):
            ends = np.cumsum(sizes[units])
            places[units] = (ends - sizes[units] / 2) / ends[-1] + random.random() * 1e-12
            places[units[-1]] = np.inf
    return places
