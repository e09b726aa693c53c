"""OpenAI's evolution strategy (Salimans, Ho, Chen, Sidor and Sutskever, 2017)."""

from dataclasses import dataclass

from torch import Tensor

from evoscope.algorithms.random import Random
from evoscope.algorithms.strategy import Adam, Cloud, Strategy, annealed, centered_ranks, mirrored
from evoscope.fitness import Scored
from evoscope.settings.algorithms import OpenEsSettings


@dataclass
class Search(Cloud):
    adam: Adam


class OpenEs(Strategy[OpenEsSettings, Search]):
    def init(self, first: Scored, random: Random) -> Search:
        mean = first.best_genome()[0]
        return Search(first, mean, mean.new_zeros(0), Adam.at(mean))

    def ask(self, search: Search, random: Random) -> Tensor:
        search.noise = random.normal(self.population // 2, self.space.genes)
        return mirrored(search.mean, search.noise, self.settings.sigma * self.space.bounds)

    def tell(self, search: Search, scored: Scored) -> None:
        """Step up the gradient that the ranks of each mirrored pair point to."""
        search.samples = scored
        plus, minus = centered_ranks(scored.cost).view(2, -1)
        rate = float(self.settings.learning_rate) * annealed(
            search.adam.steps, int(self.settings.horizon)
        )
        direction = search.adam.direction((plus - minus) @ search.noise)
        search.mean.addcmul_(direction, self.space.bounds, value=rate)
