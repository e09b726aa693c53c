"""Fit a feature to a column. Only the training rows are looked at."""

import unicodedata
from collections.abc import Sequence
from itertools import chain

import numpy as np

from evoscope.arrays import Doubles, Integers
from evoscope.errors import counted
from evoscope.features.feature import NO_SLOT, CategoryFeature, Feature, NumberFeature
from evoscope.features.ordered import Ordered
from evoscope.features.stacks import stacks
from evoscope.settings.run import DataSettings, Transform
from evoscope.tables import Column
from evoscope.tables.cells import fold
from evoscope.tables.notes import ColumnNote, merged
from evoscope.tables.widths import narrow

MOST_CATEGORIES = 256
#: These transforms need no fences. Beyond 1e30, sums would overflow the 32-bit floats in which
#: networks evolve.
_FIXED_BOUNDS = {"none": 1e30, "signed_log": 1e300}


def fit_features(
    columns: Sequence[Column], train: Integers, settings: DataSettings, notes: list[str]
) -> list[Feature]:
    found: list[ColumnNote] = []
    measured = [column for column in columns if column.kind == "number"]
    numbers = chain.from_iterable(
        _fit_numbers(measured[stack], train, settings, found)
        for stack in stacks(len(measured), len(columns[0].cells))
    )
    features = [
        next(numbers) if column.kind == "number" else _fit_category(column, train, found)
        for column in columns
    ]
    notes += merged(found)
    return features


def _fit_numbers(
    columns: Sequence[Column], train: Integers, settings: DataSettings, notes: list[ColumnNote]
) -> list[NumberFeature]:
    numbers = np.array([column.numbers for column in columns])
    known = Ordered(numbers.take(train, axis=1))
    if bound := _FIXED_BOUNDS.get(settings.transform):
        low, high = np.full(len(columns), -bound), np.full(len(columns), bound)
    else:
        low, high = known.fences()
    outliers = ((numbers < low[:, None]) | (numbers > high[:, None])).sum(axis=1)
    for i in np.flatnonzero(outliers).tolist():
        text, bounds = "moved {} to the nearer bound", f"{low[i]:.6g} or {high[i]:.6g}"
        notes.append(ColumnNote(columns[i].name, text, int(outliers[i]), "extreme value", bounds))
    known.clip(low, high)
    fill = known.mean() if settings.on_missing == "mean" else known.median()
    fitted = np.transpose([fill, low, high, *_center_and_scale(known, settings.transform)]).tolist()
    return [
        NumberFeature(
            name=column.name,
            missing=column.missing,
            number_format=column.number_format,
            fill=fill,
            low=low,
            high=high,
            signed_log=settings.transform == "signed_log",
            center=center,
            scale=scale or 1.0,
        )
        for column, (fill, low, high, center, scale) in zip(columns, fitted, strict=True)
    ]


def _center_and_scale(known: Ordered, transform: Transform) -> tuple[Doubles, Doubles]:
    if transform == "standardize":
        return known.mean(), known.deviation()
    least, greatest = known.ends()
    if transform == "min_max":
        return least, greatest - least
    return np.zeros_like(least), np.ones_like(least)


def _fit_category(column: Column, train: Integers, notes: list[ColumnNote]) -> CategoryFeature:
    categories = column.categories
    tally = np.bincount(categories.codes[train] + 1, minlength=len(categories.names) + 1)
    gaps, counts = tally[0], tally[1:]
    commonest = np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]
    enough = 1 if len(train) < 50 else np.clip(len(train) // 100, 2, 10)
    kept = np.sort(commonest[counts[commonest] >= enough]).tolist()
    pooled = int(np.count_nonzero(counts)) - len(kept)
    if pooled > 1:
        rows = int(counts.sum() - counts[kept].sum())
        text, detail = "pooled {} as one", f"they are in {counted(rows, 'training row')}"
        notes.append(ColumnNote(column.name, text, pooled, "rare value", detail))

    slots: dict[str, int] = {}
    for slot, code in enumerate(kept):
        name = categories.names[code]
        spellings = [
            name,
            unicodedata.normalize("NFD", name),
            *categories.spellings[code],
            narrow(name),
        ]
        if not categories.case_matters:  # exports fold only ASCII, so other letters are spelt out
            spellings = [
                fold(each) for each in (*spellings, name.lower(), name.upper(), name.title())
            ]
        slots |= {spelling: slot for spelling in spellings if spelling not in slots}
    if slots.keys() <= {"true", "false"}:  # booleans often arrive as 1 and 0
        slots |= {str(int(word == "true")): slot for word, slot in slots.items()}
    return CategoryFeature(
        name=column.name,
        missing=column.missing,
        width=len(kept) + bool(pooled) + bool(gaps),
        categories=[categories.names[code] for code in kept],
        slots=slots,
        case_matters=categories.case_matters,
        other_slot=len(kept) if pooled else NO_SLOT,
        missing_slot=len(kept) + bool(pooled) if gaps else NO_SLOT,
    )
