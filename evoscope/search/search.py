"""Trials side by side, in rounds, so that a seed reproduces them on any number of cores."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from evoscope.compiled.threads import side_by_side
from evoscope.errors import EvoscopeError, counted
from evoscope.planning import SearchPlan
from evoscope.search.candidate import Blueprint, Candidate
from evoscope.search.judging import Judge
from evoscope.search.space import Space
from evoscope.search.trial import Trial
from evoscope.training.frames import Listener
from evoscope.training.material import Fold, Material
from evoscope.training.pupil import Pupil
from evoscope.training.stage import Stage
from evoscope.training.stopping import Clock

#: Folds are added until about this many rows are held out, so that luck does not accept a design.
_HELD_OUT = 1_000
#: The winner is refitted this many times, since one start can stall where the folds' did not.
_REFITS = 2


class Search:
    def __init__(
        self, plan: SearchPlan, material: Material, clock: Clock, listener: Listener | None = None
    ) -> None:
        self._settings, self._material, self._clock = plan.settings, material, clock
        self._listener = listener or (lambda _: None)
        self._space = Space(
            plan.settings.space, plan.inputs, len(plan.classes), len(material.labels)
        )
        # Searching ends sooner than the run, to leave time for the refit.
        self._judge = Judge(
            material,
            material.folds(_HELD_OUT),
            Clock(clock.max_seconds, clock.cancelled, clock.started),
        )
        self._acceptable = float(plan.settings.stop.error)
        self._seen: set[Blueprint] = set()
        self.candidates: list[Candidate] = []

    @property
    def best(self) -> Candidate:
        return min(self.candidates, key=lambda candidate: candidate.rank)

    @property
    def accepted(self) -> list[Candidate]:
        """One for each trial that has reached the acceptable error, since that ends a trial."""
        return [candidate for candidate in self.candidates if candidate.is_within(self._acceptable)]

    def run(self) -> str:
        """Search, and say what stopped it."""
        waiting, active = self._trials(), list[Trial]()
        while True:
            active += itertools.islice(waiting, self._settings.strategy.side_by_side - len(active))
            if not active:
                return "trials"
            active = self._round(active)
            if stopped_by := self._stopped_by():
                return stopped_by

    def stages(self) -> list[Stage]:
        """The best candidate's network, then its refit if there is time for one."""
        best, material = self.best, self._material
        if best.genome is None or not np.isfinite(best.genome).all():
            raise EvoscopeError(
                "Every design diverged. Allow a lower learning rate, or scale the numbers."
            )
        design, folds = self._judge.design(best), counted(len(self._judge.folds), "fold")
        title = (
            f"Chose {design.shape} from {counted(len(self.candidates), 'candidate')}, "
            f"with an error of {best.error:.4f} on {folds}"
        )
        found = Stage(title, design.shape, best.genome, weight_decay=0)
        self._listener({"type": "stage", "title": "Refitting the best design"})
        everything = np.arange(len(material.labels))
        all_rows = Fold(everything, everything[:: len(everything) // 5_000 + 1])

        def refit(start: int) -> tuple[float, Pupil]:
            pupil = Pupil(material, design, everything, (0, start))
            pupil.learn_until(best.blueprint.steps(len(everything)), self._clock)
            return self._judge.error(design, pupil, all_rows), pupil

        error, pupil = min(side_by_side(refit, range(_REFITS)), key=lambda pair: pair[0])
        # On rows that it has learnt, a sound refit does no worse than the folds did on others.
        if (
            pupil.trainer.steps < best.blueprint.steps(len(everything))
            or error > 1.5 * best.error + 0.01
        ):
            return [found]
        title = "Refitted it on all rows but the test rows"
        return [found, Stage(title, design.shape, pupil.trainer.average, 0, refitted=True)]

    def as_json(self) -> dict[str, object]:
        return {
            "best": self.best.as_json(self._acceptable),
            "accepted": [each.as_json(self._acceptable) for each in self.accepted],
            "candidates": [each.as_json(self._acceptable) for each in self.candidates],
            "folds": len(self._judge.folds),
        }

    def _trials(self) -> Iterator[Trial]:
        strategy = self._settings.strategy
        for number in range(1, strategy.trials + 1):
            yield Trial(
                number,
                strategy,
                np.random.default_rng([self._settings.seed, number]),
                strategy.step,
            )

    def _round(self, trials: list[Trial]) -> list[Trial]:
        """Give each trial a candidate, and return those that go on."""
        pairs = []
        for trial in trials:
            if blueprint := trial.propose(self._space, self._seen):
                self._seen.add(blueprint)
                pairs.append(
                    (trial, Candidate(len(self._seen), trial.number, trial.generation, blueprint))
                )
        side_by_side(lambda pair: self._judge(pair[1], pair[0].parent), pairs)
        for trial, candidate in pairs:
            trial.tell(candidate)
            self.candidates.append(candidate)
            self._listener({"type": "candidate"} | candidate.as_json(self._acceptable))
        best = self.best
        for candidate in self.candidates:
            candidate.genome = candidate.genome if candidate is best else None
        if self._clock.max_seconds:
            for_the_refit = 1.5 * _REFITS * best.seconds / len(best.errors)
            self._judge.clock.max_seconds = max(
                self._clock.max_seconds - for_the_refit, self._clock.max_seconds / 2
            )
        generations = self._settings.strategy.generations
        return [
            t for t, c in pairs if t.generation <= generations and not c.is_within(self._acceptable)
        ]

    def _stopped_by(self) -> str | None:
        stop = self._settings.stop
        if self._clock.stopped_by() == "cancelled":
            return "cancelled"
        if len(self.accepted) >= stop.designs:
            return "error"
        if sum(candidate.work for candidate in self.candidates) >= 1e10 * float(
            stop.max_work or math.inf
        ):
            return "max_work"
        return self._judge.clock.stopped_by()
