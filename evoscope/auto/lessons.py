"""Train networks by gradients, and find how long to by the rows that they do not see."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from evoscope.arrays import Doubles, Floats, Integers
from evoscope.fitness.backend import Task
from evoscope.fitness.reference import logits
from evoscope.gradient import Recipe, Trainer
from evoscope.network import Shape
from evoscope.training.problem import Problem
from evoscope.training.stopping import Clock

#: The clock is looked at after this many multiplications: a hundredth of a second or so.
_WORK_BETWEEN_LOOKS = 100_000_000
#: Training ends when this many looks at the held-out rows, each 1.4 times as late, found no gain.
_PATIENCE = 4
#: More held-out rows than this would only take longer to tell the same.
MOST_HELD_OUT = 20_000


@dataclass(frozen=True)
class Design:
    shape: Shape
    recipe: Recipe


@dataclass(frozen=True)
class Fold:
    """Rows of a `Problem`, by their places."""

    train: Integers
    held_out: Integers


class Pupil:
    """One network, which goes through its rows again and again in a new order."""

    def __init__(
        self,
        problem: Problem,
        design: Design,
        rows: Integers,
        key: Sequence[int],
        start: Floats | None,
    ) -> None:
        self._random = np.random.default_rng([problem.settings.seed, *key])
        if start is None:
            bounds = design.shape.initial_bounds()
            start = self._random.uniform(-bounds, bounds).astype(np.float32)
        task = Task(design.shape, problem.inputs, problem.labels, problem.plan.stakes.class_weights)
        self.trainer = Trainer(task, start, design.recipe)
        self._rows, self._waiting = rows, rows[:0]
        self._steps_between_looks = math.ceil(
            _WORK_BETWEEN_LOOKS / (design.shape.genes * design.recipe.batch_size)
        )

    def learn_until(self, steps: int, clock: Clock) -> None:
        while self.trainer.steps < steps and not clock.stopped_by():
            count = (
                min(steps - self.trainer.steps, self._steps_between_looks)
                * self.trainer.recipe.batch_size
            )
            if count > len(self._waiting):
                rounds = np.tile(self._rows, (math.ceil(count / len(self._rows)), 1))
                self._waiting = np.append(self._waiting, self._random.permuted(rounds, axis=1))
            self.trainer.train(self._waiting[:count])
            self._waiting = self._waiting[count:]


@dataclass(frozen=True)
class Outcome:
    """A design at the number of steps where it did best."""

    design: Design
    steps: int
    #: The Brier score on held-out rows. It follows accuracy more closely than log loss does.
    error: float
    #: The first fold's network.
    genome: Floats
    #: All folds' held-out rows, and the logits that they got.
    rows: Integers
    logits: Floats


def try_design(
    problem: Problem,
    design: Design,
    folds: list[Fold],
    most_steps: int,
    start: Floats | None,
    clock: Clock,
) -> Outcome:
    """Only the first fold may begin at `start`, which has learnt from the others' held-out rows."""
    pupils = [
        Pupil(problem, design, fold.train, (0, i), None if i else start)
        for i, fold in enumerate(folds)
    ]
    rows = np.concatenate([fold.held_out for fold in folds])
    labels = problem.labels[rows]
    outcomes: list[Outcome] = []
    for steps in _looks(most_steps):
        for pupil in pupils:
            pupil.learn_until(steps, clock)
        genomes = [pupil.trainer.average for pupil in pupils]
        outputs = np.concatenate(
            [
                logits_on(problem, design.shape, g, f.held_out)
                for g, f in zip(genomes, folds, strict=True)
            ]
        )
        error = _brier(outputs, labels, problem.plan.stakes.class_weights[labels])
        if not outcomes or error < outcomes[0].error:
            outcomes.clear()
        outcomes.append(Outcome(design, steps, error, genomes[0], rows, outputs))
        if len(outcomes) > _PATIENCE or clock.stopped_by():
            break
    return outcomes[0]


def logits_on(problem: Problem, shape: Shape, genome: Floats, rows: Integers) -> Floats:
    inputs = torch.from_numpy(problem.inputs[rows].T)
    return logits(shape, torch.from_numpy(genome)[None], inputs)[0].T.numpy()


def _looks(most_steps: int) -> Iterator[int]:
    count = max(0, int(2 * math.log2(most_steps / 24)))
    return (round(most_steps / 2 ** (back / 2)) for back in range(count, -1, -1))


def _brier(outputs: Floats, labels: Integers, weights: Doubles) -> float:
    errors = torch.from_numpy(outputs).softmax(1).numpy()
    errors[np.arange(len(labels)), labels] -= 1
    error = float(np.average(np.square(errors).sum(1), weights=weights))
    return error if math.isfinite(error) else math.inf
