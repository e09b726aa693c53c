"""The network that a run will hand over."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import torch
from torch import Tensor

from evoscope.fitness import Fitness, Scored


@dataclass(frozen=True)
class Champion:
    genome: Tensor
    #: On the rows that choose the model.
    cost: float
    accuracy: float
    #: When that cost last fell.
    improved_at: int


def crowned(holder: Champion | None, rivals: Scored, iterations: Sequence[int]) -> Champion:
    """The best of all. On a tie the later wins, since it has learnt for longer.

    The rivals are in the order of the iterations they come from. Any beyond those are left out.
    """
    costs = rivals.cost.tolist()[: len(iterations)]
    least = min(costs)
    if holder and holder.cost < least:
        return holder
    first, last = costs.index(least), len(costs) - 1 - costs[::-1].index(least)
    improved_at = holder.improved_at if holder and holder.cost == least else iterations[first]
    return Champion(rivals.genomes[last].clone(), least, float(rivals.accuracy[last]), improved_at)


@dataclass(frozen=True)
class Jury:
    """Scores a heat's guesses, each as it would in any other heat.

    Frames and snapshots end heats by the clock, which must not change even a score's last bit.
    """

    fitness: Fitness
    #: The iterations from one guess to the next, and the most guesses that a heat has.
    every: int
    seats: int

    def __call__(self, guesses: dict[int, Tensor]) -> Scored:
        genomes = torch.cat(list(guesses.values()))
        if self.fitness.scores_each_alone:
            return self.fitness(genomes)
        # So that the rounding is always the same, a guess's iteration gives it a fixed seat.
        first = min(guesses) // self.every
        seats = torch.arange(first, first + len(genomes), device=genomes.device) % self.seats
        empty = genomes.new_full((self.seats, genomes.shape[1]), torch.nan)
        return self.fitness(empty.index_copy_(0, seats, genomes))[seats]


@dataclass
class Heat:
    """Guesses that challenge a champion. They are judged together, once no more will come."""

    jury: Jury
    holder: Champion | None
    #: By iteration.
    guesses: dict[int, Tensor] = field(default_factory=dict)

    def champion_at(self, iteration: int) -> Champion | None:
        """Ask only once the heat is closed: a later guess would not be judged."""
        entered = [each for each in self.guesses if each <= iteration]
        return crowned(self.holder, self._rivals, entered) if entered else self.holder

    @cached_property
    def _rivals(self) -> Scored:
        return self.jury(self.guesses)
