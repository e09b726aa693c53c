"""Train a candidate fold by fold, and give up on it once it is hopeless."""

import math
import time
from dataclasses import dataclass

import numpy as np

from evoscope.search.candidate import Candidate
from evoscope.training.material import Fold, Material
from evoscope.training.pupil import Design, Pupil
from evoscope.training.stopping import Clock


@dataclass(frozen=True)
class Judge:
    material: Material
    folds: list[Fold]
    clock: Clock

    def design(self, candidate: Candidate) -> Design:
        return candidate.blueprint.design(
            self.material.inputs.shape[1], len(self.material.class_weights)
        )

    def __call__(self, candidate: Candidate, parent: Candidate | None) -> None:
        """Fill in how the candidate did."""
        started = time.perf_counter()
        for place in range(len(self.folds)):
            is_trained = self._train_fold(candidate, parent, place)
            if is_trained and place == len(self.folds) - 1:
                break
            if not is_trained or self._is_hopeless(candidate, parent, slack=1.3):
                candidate.stopped_early = True
                break
        candidate.error = self._mean(candidate.errors)
        candidate.seconds = time.perf_counter() - started

    def _train_fold(self, candidate: Candidate, parent: Candidate | None, place: int) -> bool:
        """Add the fold's error to the candidate's, and say if all its epochs were trained."""
        design, fold = self.design(candidate), self.folds[place]
        pupil = Pupil(self.material, design, fold.train, (candidate.number, place))
        steps = candidate.blueprint.steps(len(fold.train))
        for until in (steps // 2, steps) if place == 0 else (steps,):
            pupil.learn_until(until, self.clock)
            candidate.errors[place:] = [self.error(design, pupil, fold)]
            # A network can sit on a plateau for long, so halfway it need only be near its parent.
            if self._is_hopeless(candidate, parent, slack=3):
                break
        candidate.work += pupil.trainer.steps * design.work_a_step
        if place == 0:
            candidate.genome = pupil.trainer.average
        return pupil.trainer.steps == steps

    def error(self, design: Design, pupil: Pupil, fold: Fold) -> float:
        """Half the Brier score: with two classes, the mean squared error of a probability.

        A mean over the classes would instead make any guess look good where they are many.
        """
        logits = self.material.logits(design.shape, pupil.trainer.average, fold.held_out)
        return self.material.brier(logits, fold.held_out) / 2

    def _is_hopeless(self, candidate: Candidate, parent: Candidate | None, slack: float) -> bool:
        error = self._mean(candidate.errors)
        if not math.isfinite(error):
            return True
        if parent is None or parent.rank[0]:
            return False
        return error > slack * self._mean(parent.errors[: len(candidate.errors)]) + 0.02

    def _mean(self, errors: list[float]) -> float:
        return float(
            np.average(errors, weights=[len(fold.held_out) for fold in self.folds[: len(errors)]])
        )
