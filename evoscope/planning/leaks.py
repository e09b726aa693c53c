"""Ways in which a table can flatter a model."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from evoscope.arrays import Doubles, Integers
from evoscope.errors import counted, listed, quoted
from evoscope.features.stacks import stacks
from evoscope.planning.rows import Rows

_ODD = np.uint64(0x9E3779B97F4A7C15)


def giveaway_notes(train: Rows) -> list[str]:
    """Warn of each column that alone tells the class of nearly every training row."""
    rows = train.sample(5_000)
    guessing = len(rows) - np.bincount(rows.labels).max()
    if len(rows) < 20 or guessing < 5:
        return []
    shuffled = np.random.default_rng(0).permutation(len(rows))  # so that ties are in no order
    index, labels = rows.index[shuffled], rows.labels[shuffled]
    surprises = [
        _surprises(np.array([values[index] for values in rows.values[stack]], np.float64), labels)
        for stack in stacks(len(rows.values), len(rows))
    ]
    tells = np.concatenate(surprises) <= 0.02 * guessing
    telling = [quoted(feature.name) for feature in compress(rows.features, tells)]
    if not telling:
        return []
    subject = "Column" if len(telling) == 1 else "Each of the columns"
    return [
        f"{subject} {listed(telling)} alone gives the target away. If it is not known at the time "
        "of a prediction, ignore it: the scores would be too good to be true."
    ]


def _surprises(values: Doubles, labels: Integers) -> Integers:
    """With rows sorted by each column, how much more often the class changes than it has to."""
    values[np.isnan(values)] = np.inf
    ordered = labels.take(values.argsort())
    values.sort()
    changes, steps = ordered[:, 1:] != ordered[:, :-1], values[:, 1:] != values[:, :-1]
    # Few values may stand for classes in any order. Many must fall into one range a class.
    free = steps.sum(axis=1)
    free[free > len(labels) / 10] = np.count_nonzero(np.bincount(labels)) - 1
    return np.asarray(changes.sum(axis=1) - np.minimum((changes & steps).sum(axis=1), free))


def repeated_rows(train: Rows, test: Rows) -> int:
    """How many test rows have the same value in every input column as some training row."""
    if not len(test):
        return 0
    known = np.sort(_fingerprints(train))
    wanted = np.sort(_fingerprints(test))
    return int((known[np.searchsorted(known, wanted) % len(known)] == wanted).sum())


def repeated_note(count: int, test: Rows) -> list[str]:
    if not count:
        return []
    occur = "occurs" if count == 1 else "occur"
    return [
        f"{counted(count, 'test row')} of {len(test):,} also {occur} among the training rows, "
        "with the same inputs. If they are copies, the test score is too kind."
    ]


def _fingerprints(rows: Rows) -> NDArray[np.uint64]:
    prints = np.zeros(len(rows), np.uint64)
    for values in rows.values:
        prints ^= (values[rows.index] + 0.0).view(np.uint64)
        prints ^= prints >> np.uint64(32)
        prints *= _ODD
    return prints
