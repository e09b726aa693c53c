"""One (1+1)-ES: a parent, and a step size under the 1/5 success rule."""

from dataclasses import dataclass, field

import numpy as np

from evoscope.search.candidate import Blueprint, Candidate
from evoscope.search.space import Space
from evoscope.settings.search import StrategySettings

_LEAST_STEP, _MOST_STEP = 0.02, 1.0
_TRIES = 200


def adapted(step: float, successes: int, window: int, factor: float) -> float:
    """The 1/5 rule, as the poster has it: a fifth of successes or more widens the step."""
    step = step * factor if 5 * successes >= window else step / factor
    return min(max(step, _LEAST_STEP), _MOST_STEP)


@dataclass
class Trial:
    number: int
    strategy: StrategySettings
    random: np.random.Generator
    step: float
    parent: Candidate | None = None
    #: The next candidate's.
    generation: int = 0
    _successes: list[bool] = field(default_factory=list)

    def propose(self, space: Space, seen: set[Blueprint]) -> Blueprint | None:
        """A blueprint that nobody has trained, or None if the space seems to have no more."""
        for tried in range(_TRIES):
            if self.parent is None:
                blueprint = space.draw(self.random)
            else:  # reach further if all that is near has been seen
                step = min(self.step * 1.05**tried, _MOST_STEP)
                blueprint = space.mutate(self.parent.blueprint, step, self.random)
            if blueprint not in seen:
                return blueprint
        return None

    def tell(self, child: Candidate) -> None:
        child.kept = self.parent is None or child.beats(self.parent)
        if self.parent is not None:
            self._successes.append(child.kept)
        if len(self._successes) == self.strategy.window:
            self.step = adapted(
                self.step, sum(self._successes), self.strategy.window, self.strategy.step_factor
            )
            self._successes.clear()
        if child.kept:
            self.parent = child
        child.step, self.generation = self.step, self.generation + 1
