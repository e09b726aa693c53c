"""Somebody's own algorithm."""

from dataclasses import dataclass

from evoscope.algorithms import Algorithm, Scored


@dataclass
class Hill:
    members: Scored


class Climber(Algorithm):
    def init(self, first, random):
        return Hill(first)

    def ask(self, hill, random):
        return self.leader(hill) + 0.05 * random.normal(self.population, self.space.genes)

    def tell(self, hill, scored):
        hill.members.keep_better(scored)

    def members(self, hill):
        return hill.members

    def stored(self, hill):
        return [hill.members]
