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
        started, design = time.perf_counter(), self.design(candidate)
        for place, fold in enumerate(self.folds):
            pupil = Pupil(self.material, design, fold.train, (candidate.number, place))
            steps = candidate.blueprint.steps(len(fold.train))
            candidate.errors.append(math.inf)
            # A network can sit on a plateau for long, so halfway it only has to be near the parent.
            for until, slack in [(steps // 2, 3.0)] * (place == 0) + [(steps, 1.3)]:
                pupil.learn_until(until, self.clock)
                candidate.errors[place] = self.error(design, pupil, fold)
                if is_hopeless := self._is_hopeless(candidate, parent, slack):
                    break
            candidate.work += pupil.trainer.steps * design.work_a_step
            if place == 0:
                candidate.genome = pupil.trainer.average
            is_whole = place == len(self.folds) - 1 and pupil.trainer.steps == steps
            if not is_whole and (is_hopeless or self.clock.stopped_by()):
                candidate.stopped_early = True
                break
        candidate.error, candidate.seconds = (
            self._mean(candidate.errors),
            time.perf_counter() - started,
        )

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
