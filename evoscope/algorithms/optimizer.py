"""An algorithm with its state and its seed: ask, score, tell."""

import pkgutil
from typing import Any

import torch
from torch import Tensor

from evoscope.algorithms.algorithm import Algorithm, Space
from evoscope.algorithms.random import Random
from evoscope.errors import EvoscopeError
from evoscope.fitness import Scored
from evoscope.fitness.fitness import CPU
from evoscope.settings.algorithms import AlgorithmSettings, AutoSettings
from evoscope.settings.registry import as_algorithm

#: The horizon of a schedule, unless the settings give one.
_USUAL_ITERATIONS = 1_000


class Optimizer:
    """Minimises a function of `len(bounds)` numbers, starting within -bounds to bounds.

    `algorithm` is a name, or settings such as `{"name": "de", "population": 40}`.
    """

    def __init__(
        self,
        algorithm: str | dict[str, Any] | AlgorithmSettings,
        bounds: Any,
        *,
        seed: int = 0,
        device: torch.device = CPU,
    ) -> None:
        space = Space(torch.as_tensor(bounds, dtype=torch.float32, device=device))
        settings = as_algorithm(algorithm)
        if isinstance(settings, AutoSettings):
            settings = settings.strategy(space.genes)
        kind = settings.implementation
        build = pkgutil.resolve_name(kind) if isinstance(kind, str) else kind
        self.algorithm: Algorithm[Any, Any] = build(
            settings.resolved(space.genes, _USUAL_ITERATIONS), space
        )
        self.seed, self.device = seed, device
        #: How many iterations are done. The first population is iteration 0.
        self.iteration = -1
        self.state: Any = None
        self._asked: Tensor | None = None

    def ask(self) -> Tensor:
        """The genomes to score, a row each. They are the algorithm's own: copy what you keep."""
        if self._asked is None:
            self._random = Random(self.seed, self.iteration + 1, self.device)
            if self.state is None:
                self._asked = self.algorithm.first(self._random)
            else:
                self._asked = self.algorithm.ask(self.state, self._random)
        return self._asked

    def tell(self, costs: Any) -> None:
        """Give a cost for each genome that was asked for. Lower is better."""
        if self._asked is None:
            raise EvoscopeError("Call ask before each tell.")
        if not isinstance(costs, Scored):
            cost = torch.as_tensor(costs, dtype=torch.float64, device=self.device).detach()
            if cost.shape != self._asked.shape[:1]:
                raise EvoscopeError(
                    f"Give {len(self._asked)} costs, not the shape {tuple(cost.shape)}."
                )
            costs = Scored.ranked(self._asked, cost, torch.zeros_like(cost))
        if self.state is None:
            self.state = self.algorithm.init(costs, self._random)
        else:
            self.algorithm.tell(self.state, costs)
        self.iteration += 1
        self._asked = None

    @property
    def members(self) -> Scored:
        return self.algorithm.members(self.state)

    @property
    def best(self) -> Tensor:
        """The algorithm's best guess so far."""
        return self.algorithm.leader(self.state)[0]
