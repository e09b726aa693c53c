"""Pictures of the population, for a viewer."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from evoscope.training.evolution import Evolution

Event = dict[str, Any]
Listener = Callable[[Event], None]

MOST_MEMBERS = 1_000
#: After this many iterations the stride grows, so that each tenfold adds about 460 frames.
EVERY_ITERATION_UNTIL = 1_000


class Projection:
    """The plane of a population's first two principal components."""

    def __init__(self, genomes: Tensor) -> None:
        self._mean = genomes.mean(0)
        centered = genomes - self._mean
        # Members are usually far fewer than genes, so their Gram matrix is the cheap way in.
        _, vectors = torch.linalg.eigh((centered @ centered.T).double())
        self._axes = torch.nn.functional.normalize(vectors[:, [-1, -2]].T.float() @ centered)
        self._origin = self._axes @ self._mean[:, None]

    def __call__(self, genomes: Tensor) -> Tensor:
        """(2, members)."""
        return self._axes @ genomes.T - self._origin


class Recorder:
    """Sends a listener the frames of one evolution."""

    def __init__(self, listener: Listener, *, validated: bool) -> None:
        self._listener, self._validated = listener, validated
        self._projection: Projection | None = None
        self._ancestors: Tensor | None = None
        self._due = 0

    def see(self, evolution: Evolution, seconds: float, *, last: bool) -> None:
        optimizer = evolution.optimizer
        parents = optimizer.algorithm.parents(optimizer.state)
        if parents is not None and self._ancestors is not None:  # trace back past skipped frames
            parents = self._ancestors[parents].where(parents >= 0, -1)
        self._ancestors = parents
        if last or evolution.iteration >= self._due:
            self._listener(self._frame(evolution, seconds))
            self._ancestors = None
            stride = (
                1 if evolution.iteration < EVERY_ITERATION_UNTIL else evolution.iteration // 200
            )
            self._due = evolution.iteration + stride

    def _frame(self, evolution: Evolution, seconds: float) -> Event:
        optimizer, members = evolution.optimizer, evolution.optimizer.members
        genomes, accuracy = members.genomes[:MOST_MEMBERS], members.accuracy
        self._projection = self._projection or Projection(genomes)
        x, y = _rounded(self._projection(genomes))
        best, mean, worst = _rounded(torch.stack([accuracy.max(), accuracy.mean(), accuracy.min()]))
        champion = evolution.champion if self._validated else None
        frame = {
            "type": "frame",
            "iteration": evolution.iteration,
            "evaluations": evolution.evaluations,
            "seconds": round(seconds, 3),
            "best": best,
            "mean": mean,
            "worst": worst,
            "validation_accuracy": round(champion.accuracy, 4) if champion else None,
            "x": x,
            "y": y,
            "accuracy": _rounded(accuracy[:MOST_MEMBERS]),
            "fitness": _rounded(members.cost[:MOST_MEMBERS].neg().exp()),
        }
        if (ancestors := self._ancestors) is not None:
            frame["parents"] = ancestors.where(ancestors < MOST_MEMBERS, -1)[:MOST_MEMBERS].tolist()
        if (center := optimizer.algorithm.center(optimizer.state)) is not None:
            frame["mean_point"] = _rounded(self._projection(center).view(-1))
        return frame


def _rounded(numbers: Tensor) -> Any:
    """Short, finite numbers for JSON."""
    return numbers.nan_to_num().double().round_(decimals=4).tolist()
