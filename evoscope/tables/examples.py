"""Tables to try Evoscope on."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from evoscope.arrays import Doubles, Integers

Rows = Sequence[Sequence[Any]]


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    target: str
    #: Gives the names of the inputs, and the rows with their class last.
    make: Callable[[], tuple[list[str], Rows]]

    def csv(self) -> bytes:
        inputs, rows = self.make()
        text = io.StringIO()
        csv.writer(text).writerows([[*inputs, self.target], *rows])
        return text.getvalue().encode()


def two_spirals(points: int, seed: int) -> tuple[Doubles, Integers]:
    """Two arms of radius t / 10 at angle t, for t from 0 to 10, with noise of deviation 0.03."""
    random = np.random.default_rng(seed)
    arm, t = np.arange(points) % 2, random.uniform(0, 10, points)
    on_arm = np.column_stack([np.cos(t), np.sin(t)]) * (t / 10 * (1 - 2 * arm))[:, None]
    return on_arm + random.normal(0, 0.03, (points, 2)), arm


def _xor(points: int) -> tuple[Doubles, Integers]:
    positions = np.random.default_rng(0).uniform(-1, 1, (points, 2))
    return positions, (positions.prod(axis=1) < 0).astype(int)


def _scikit_learn(function: str, *arguments: Any, **options: Any) -> Any:
    from sklearn import datasets

    return getattr(datasets, function)(*arguments, **options)


def _published(name: str) -> tuple[list[str], Rows]:
    bunch = _scikit_learn(f"load_{name}")
    labels = bunch.target_names[bunch.target].tolist()
    rows = [
        [*(f"{x:.10g}" for x in row), label] for row, label in zip(bunch.data, labels, strict=True)
    ]
    return list(bunch.feature_names), rows


def _plane(draw: Callable[[], tuple[Doubles, Integers]], *classes: str) -> tuple[list[str], Rows]:
    positions, labels = draw()
    rows = [
        [*point, classes[label]]
        for point, label in zip(positions.round(4).tolist(), labels, strict=True)
    ]
    return ["x", "y"], rows


_moons = partial(_scikit_learn, "make_moons", 400, noise=0.15, random_state=0)
_circles = partial(_scikit_learn, "make_circles", 400, noise=0.08, factor=0.5, random_state=0)

EXAMPLES = {
    "iris": Example(
        "Iris",
        "150 flowers of three species, by four measurements (Anderson, Fisher).",
        "species",
        partial(_published, "iris"),
    ),
    "wine": Example(
        "Wine",
        "178 wines of three cultivars, by 13 chemical measurements (Forina and others, UCI).",
        "cultivar",
        partial(_published, "wine"),
    ),
    "breast_cancer": Example(
        "Breast cancer",
        "569 biopsies, by 30 features of cell nuclei (Wolberg, Street and Mangasarian, UCI).",
        "diagnosis",
        partial(_published, "breast_cancer"),
    ),
    "digits": Example(
        "Digits",
        "1,797 handwritten digits of 8 by 8 pixels (Alpaydin and Kaynak, UCI).",
        "digit",
        partial(_published, "digits"),
    ),
    "spirals": Example(
        "Two spirals",
        "400 generated points on two arms that wind around each other. A hard one.",
        "class",
        partial(_plane, partial(two_spirals, 400, seed=0), "first", "second"),
    ),
    "moons": Example(
        "Moons",
        "400 generated points on two half circles.",
        "class",
        partial(_plane, _moons, "upper", "lower"),
    ),
    "circles": Example(
        "Circles",
        "400 generated points on one ring inside another.",
        "class",
        partial(_plane, _circles, "outer", "inner"),
    ),
    "xor": Example(
        "XOR",
        "400 generated points in four quadrants, which no straight line separates.",
        "class",
        partial(_plane, partial(_xor, 400), "same", "opposite"),
    ),
}
