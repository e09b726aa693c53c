"""When a run ends."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from torch import Tensor

from evoscope.settings.run import StopSettings
from evoscope.training.champion import Champion, crowned
from evoscope.training.evolution import Evolution

_OF_MEMBERS: dict[str, Callable[[Tensor], Tensor]] = {
    "best": torch.max,
    "worst": torch.min,
    "average": torch.mean,
}
_ROUNDING = 1e-12


@dataclass
class Clock:
    """What stops a run from outside: time and the user."""

    max_seconds: float | None = None
    cancelled: Callable[[], bool] | None = None
    started: float = field(default_factory=time.perf_counter)

    @classmethod
    def after(
        cls, spent: float, max_seconds: float | None, cancelled: Callable[[], bool] | None = None
    ) -> "Clock":
        """A clock on which some seconds have already gone."""
        return cls(max_seconds, cancelled, time.perf_counter() - spent)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    def stopped_by(self) -> str | None:
        if self.cancelled and self.cancelled():
            return "cancelled"
        return "max_seconds" if self.max_seconds and self.seconds >= self.max_seconds else None


def limit_reached(evolution: Evolution, stop: StopSettings) -> str | None:
    """The name of the limit on work that the run has come to, if any."""
    iterations = evolution.iteration - evolution.earlier_iterations
    evaluations = evolution.evaluations - evolution.earlier_evaluations
    if stop.max_iterations and iterations >= int(stop.max_iterations):
        return "max_iterations"
    if stop.max_evaluations and evaluations + evolution.next_evaluations() > stop.max_evaluations:
        return "max_evaluations"
    if stop.patience and iterations >= int(stop.patience):
        since = evolution.iteration - int(stop.patience)

        def is_stale(champion: Champion | None) -> bool:
            return champion is not None and champion.improved_at <= since

        # Asking for the champion judges the guesses that wait, so that comes second.
        if is_stale(evolution.heat.holder) and is_stale(evolution.champion):
            return "patience"
    return None


def accurate_champion(evolution: Evolution, stop: StopSettings) -> Champion | None:
    """Once the population reaches accuracy K: the best judged of the members that reach it."""
    if stop.accuracy is None:
        return None
    measure, goal = _OF_MEMBERS[stop.accuracy_of], stop.accuracy - _ROUNDING
    if measure(evolution.optimizer.members.accuracy) < goal:
        return None
    members = evolution.on_all_rows()  # a batch can only hint that K is reached
    if measure(members.accuracy) < goal:
        return None
    accurate = members.genomes[members.accuracy >= goal]
    return crowned(None, evolution.judge(accurate), [evolution.iteration] * len(accurate))
