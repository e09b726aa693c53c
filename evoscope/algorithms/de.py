"""Differential evolution, as in Algorithm 2 of the NeuroEvo paper (Schroeder)."""

from dataclasses import dataclass

from torch import Tensor

from evoscope.algorithms.algorithm import Algorithm
from evoscope.algorithms.random import Random
from evoscope.fitness import Scored
from evoscope.settings.algorithms import DRAWS, DeSettings, Variant


@dataclass
class Population:
    targets: Scored


class DifferentialEvolution(Algorithm[DeSettings, Population]):
    def init(self, first: Scored, random: Random) -> Population:
        return Population(first)

    def ask(self, population: Population, random: Random) -> Tensor:
        """A trial for each member."""
        settings, targets = self.settings, population.targets.genomes
        others = random.others(DRAWS[settings.variant], self.population)
        donor = donors(settings.variant, targets, self.leader(population), others, settings.f)
        return cross(targets, donor, settings.cr, random, force_gene=settings.force_gene)

    def tell(self, population: Population, scored: Scored) -> None:
        population.targets.keep_better(scored)  # Eq. 5

    def members(self, population: Population) -> Scored:
        return population.targets

    def stored(self, population: Population) -> list[Scored]:
        return [population.targets]


def donors(variant: Variant, current: Tensor, best: Tensor, others: Tensor, f: float) -> Tensor:
    """Eq. 6 to 10. `others` has the indices r1, r2 and so on, a row each."""
    drawn = (current.index_select(0, indices) for indices in others)
    match variant:
        case "rand/1" | "rand/2":
            donor = next(drawn)  # Eq. 6 and 7
        case "best/1" | "best/2":
            donor = best.repeat(len(current), 1)  # Eq. 8 and 9
        case "current-to-best/1":
            donor = current.lerp(best, f)
        case "current-to-best/paper":
            donor = current.add(best - next(drawn), alpha=f)  # Eq. 10
    for member in drawn:  # the rest come in pairs
        donor.add_(member.sub_(next(drawn)), alpha=f)
    return donor


def cross(
    targets: Tensor, donor: Tensor, cr: float | Tensor, random: Random, *, force_gene: bool
) -> Tensor:
    """Eq. 4: each gene comes from the donor with chance CR. The donor becomes the trial."""
    members, genes = targets.shape
    stays = random.mask(1 - cr, members, genes)
    if force_gene:
        stays.scatter_(1, random.integers(genes, members, 1), 0)
    return donor.lerp_(targets, stays)
