"""A model's predictions over the plane of two number columns, beside the rows that lie in it."""

from typing import Any

import numpy as np

from evoscope.arrays import Doubles
from evoscope.features import NumberFeature
from evoscope.model import Model
from evoscope.planning import Prepared, Rows

_MOST_POINTS = 2_000
_GRID = 81


def plane(model: Model, prepared: Prepared) -> dict[str, Any] | None:
    """For the two number columns that best tell the classes apart, or None if there are not two."""
    train, test = prepared.train.sample(_MOST_POINTS), prepared.test.sample(_MOST_POINTS)
    numbers = [i for i, feature in enumerate(model.features) if isinstance(feature, NumberFeature)]
    if len(numbers) < 2:
        return None
    first, second = sorted(
        sorted(numbers, key=lambda i: -_separation(_column(train, i), train))[:2]
    )
    x, y = (np.linspace(*_ends(_column(train, i)), _GRID) for i in (first, second))
    # Any other column gets its commonest category, or is missing and so takes its fill value.
    values: list[Any] = [
        np.full(
            _GRID**2, np.nan if i in numbers else np.bincount(column[train.index] + 1).argmax() - 1
        )
        for i, column in enumerate(train.values)
    ]
    values[first], values[second] = (axis.ravel() for axis in np.meshgrid(x, y))

    def points(rows: Rows) -> dict[str, Any]:
        return {
            "x": _column(rows, first).tolist(),
            "y": _column(rows, second).tolist(),
            "label": rows.labels.tolist(),
        }

    return {
        "features": [model.features[first].name, model.features[second].name],
        "others_fixed": len(model.features) > 2,
        "train": points(train),
        "test": points(test) | {"predicted": model.apply(test.values, test.index)[0].tolist()},
        "grid": {
            "x": x.tolist(),
            "y": y.tolist(),
            "predicted": model.apply(values)[0].reshape(_GRID, _GRID).tolist(),
        },
    }


def _column(rows: Rows, place: int) -> Doubles:
    feature, values = rows.features[place], rows.values[place][rows.index]
    assert isinstance(feature, NumberFeature)
    return np.where(np.isnan(values), feature.fill, values).clip(-1e150, 1e150)


def _separation(values: Doubles, rows: Rows) -> float:
    """The share of a column's variance that lies between the classes."""
    centered, counts = values - values.mean(), np.bincount(rows.labels).clip(1)
    return float(
        (np.bincount(rows.labels, centered) ** 2 / counts).sum() / (centered @ centered or 1)
    )


def _ends(values: Doubles) -> tuple[float, float]:
    """Round numbers near the ends of nearly all values."""
    low, high = np.quantile(values, [0.01, 0.99])
    if not (span := high - low) > 1e-300:
        return low - 1, high + 1
    steps = np.array([1, 2.5, 5, 10]) * 10 ** np.floor(np.log10(span / 8))
    step = steps[np.abs(np.log(steps * 8 / span)).argmin()]
    return round(low / step) * step, round(high / step) * step
