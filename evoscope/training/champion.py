"""The network that a run will hand over."""

from dataclasses import dataclass

from torch import Tensor

from evoscope.fitness import Scored


@dataclass(frozen=True)
class Champion:
    genome: Tensor
    #: On the rows that choose the model.
    cost: float
    accuracy: float
    #: When that cost last fell.
    improved_at: int

    @classmethod
    def among(cls, scored: Scored, iteration: int) -> "Champion":
        best = int(scored.cost.argmin())
        return cls(
            scored.genomes[best].clone(),
            float(scored.cost[best]),
            float(scored.accuracy[best]),
            iteration,
        )

    def against(self, rival: "Champion") -> "Champion":
        """The better of two. On a tie the later wins, since it has learnt for longer."""
        if rival.cost == self.cost:
            return Champion(rival.genome, rival.cost, rival.accuracy, self.improved_at)
        return rival if rival.cost < self.cost else self
