"""A frame's figures: measured where the population is, and described for many frames at once."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor

from evoscope.algorithms import Optimizer
from evoscope.arrays import Doubles, Floats
from evoscope.fitness.scored import WORST
from evoscope.training.projection import Projection

#: Tensors that later iterations leave alone.
Measures = dict[str, Tensor]
Figures = dict[str, Any]

MOST_MEMBERS = 1_000
#: Diversity is estimated from the first members: about so many genes' worth, which costs little
#: beside an iteration.
_GENES_MEASURED, _FEWEST_MEASURED = 50_000, 8


def measure(optimizer: Optimizer, projection: Projection, parents: Tensor | None) -> Measures:
    """All that takes the genomes themselves. It does not wait for the device."""
    members = optimizer.members
    genomes = members.genomes[:MOST_MEMBERS]
    measured = genomes[: max(_FEWEST_MEASURED, _GENES_MEASURED // genomes.shape[1])]
    measures = {
        "points": projection(genomes),
        "accuracy": members.accuracy.clone(),
        "cost": members.cost.clone(),
        "distances": torch.linalg.vector_norm(measured - measured.mean(0), dim=1),
    }
    if parents is not None:
        measures["parents"] = parents[:MOST_MEMBERS]
    if (center := optimizer.algorithm.center(optimizer.state)) is not None:
        measures["mean_point"] = projection(center)
    return measures


def describe(frames: Sequence[Measures]) -> Iterator[Figures]:
    """Each frame's figures, as short numbers for JSON."""
    for shapes, alike in groupby(frames, lambda it: {name: it[name].shape for name in it}):
        some = list(alike)
        stacks = {name: torch.stack([each[name] for each in some]) for name in shapes}
        columns = _columns({name: fetched(it).astype(np.float64) for name, it in stacks.items()})
        for row in zip(*columns.values(), strict=True):
            yield dict(zip(columns, row, strict=True))


def fetched(tensor: Tensor) -> Floats:
    """A finite copy on the host."""
    return tensor.float().nan_to_num().clamp_(-WORST, WORST).cpu().numpy()


def _columns(stacks: dict[str, Doubles]) -> dict[str, list[Any]]:
    """A list for each figure, with a value for each frame."""
    points, accuracy, cost = stacks["points"], stacks["accuracy"], stacks["cost"]
    members, measured = accuracy.shape[1], stacks["distances"].shape[1]
    variance = np.square(stacks["distances"]).mean(1)
    in_plane = points[:, :, :measured].var(2).sum(1)
    # A few members lie nearer to their own mean than to that of all.
    diversity = np.sqrt(variance * (1 - 1 / members) / (1 - 1 / measured))
    columns = {
        "best": _short(accuracy.max(1)),
        "mean": _short(accuracy.mean(1)),
        "worst": _short(accuracy.min(1)),
        "loss": _short(cost.min(1)),
        "diversity": [float(f"{each:.4g}") for each in diversity],
        "explained": [
            round(min(1.0, part / whole), 4) if whole else None
            for part, whole in zip(in_plane.tolist(), variance.tolist(), strict=True)
        ],
        "x": _short(points[:, 0]),
        "y": _short(points[:, 1]),
        "accuracy": _short(accuracy[:, :MOST_MEMBERS]),
        "fitness": _short(np.exp(np.minimum(-cost[:, :MOST_MEMBERS], 700))),
    }
    if (center := stacks.get("mean_point")) is not None:
        columns["mean_point"] = _short(center[:, :, 0])
    if (parents := stacks.get("parents")) is not None:
        columns["parents"] = np.where(parents < MOST_MEMBERS, parents, -1).astype(int).tolist()
    return columns


def _short(numbers: Doubles) -> list[Any]:
    rounded: list[Any] = numbers.round(4).tolist()
    return rounded
