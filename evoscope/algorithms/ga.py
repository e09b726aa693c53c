"""A genetic algorithm, as in Algorithm 3 of the NeuroEvo paper (Schroeder)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from evoscope.algorithms.algorithm import Algorithm
from evoscope.algorithms.random import Random
from evoscope.fitness import Scored
from evoscope.settings.algorithms import GaSettings

NEWCOMER = -1


@dataclass
class Brood:
    members: Scored
    #: Whose place each member took at selection.
    parents: Tensor


class GeneticAlgorithm(Algorithm[GaSettings, Brood]):
    def init(self, first: Scored, random: Random) -> Brood:
        return Brood(first, torch.arange(len(first), device=random.device))

    def ask(self, brood: Brood, random: Random) -> Tensor:
        """Select, cross and mutate. The elite then take their old places back, unchanged."""
        genomes, cost = brood.members.genomes, brood.members.cost
        brood.parents = self.select(cost, random)
        children = genomes.index_select(0, brood.parents.clamp_min(0))
        if self.settings.replacement == "random":
            newcomers = torch.nonzero(brood.parents == NEWCOMER).view(-1)
            children[newcomers] = self.space.draw(len(newcomers), random)

        mates = children.index_select(0, random.others(1, self.population)[0])
        children.lerp_(mates, self.crossing_genes(random))
        self.mutate(children, genomes, random)

        elite = cost.topk(self.settings.elitism, largest=False).indices
        children.index_copy_(0, elite, genomes.index_select(0, elite))
        brood.parents.index_copy_(0, elite, elite)
        return children

    def tell(self, brood: Brood, scored: Scored) -> None:
        brood.members = scored

    def members(self, brood: Brood) -> Scored:
        return brood.members

    def parents(self, brood: Brood) -> Tensor:
        return brood.parents

    def select(self, cost: Tensor, random: Random) -> Tensor:
        """Who takes each member's place: itself, a winner or a newcomer."""
        settings, own = self.settings, torch.arange(self.population, device=cost.device)
        if settings.selection == "tournament":
            rivals = random.integers(self.population, self.population, settings.tournament_size)
            rivals[:, 0] = own  # on a tie, the first wins
            winners = rivals.gather(1, cost[rivals].argmin(1, keepdim=True)).view(-1)
            return (
                winners if settings.replacement == "winner" else own.where(winners == own, NEWCOMER)
            )
        if settings.replacement == "winner":
            edges = fitness_shares(cost).cumsum(0)[:-1]
            return torch.searchsorted(edges, random.like(cost).double(), right=True)
        return own.where(random.like(cost) >= replacement_chances(cost), NEWCOMER)

    def crossing_genes(self, random: Random) -> Tensor:
        """1 for each gene that a child takes from its mate."""
        settings, members, genes = self.settings, self.population, self.space.genes
        if settings.crossover == "per_gene":
            return random.mask(settings.cr, members, genes)
        places = torch.arange(genes, device=random.device)
        first = random.integers(max(genes - 1, 1), members, 1)
        crossing = places > first
        if settings.crossover == "two_point":
            second = (first + 1 + random.integers(max(genes - 2, 1), members, 1)) % max(
                genes - 1, 1
            )
            crossing ^= places > second
        return crossing * random.mask(settings.cr, members, 1)

    def mutate(self, children: Tensor, population: Tensor, random: Random) -> None:
        settings, genes, flat = self.settings, self.space.genes, children.view(-1)
        rate = float(settings.mutation_rate)
        if settings.mutation == "gaussian":
            noise = random.normal(*children.shape)
            if rate < 1:
                noise *= random.mask(rate, *children.shape)
            children.addcmul_(noise, self.space.bounds, value=float(settings.mutation_size))
        elif settings.mutation == "substitution":
            places, (low, high) = random.chosen(rate, len(flat)), population.aminmax()
            flat.index_copy_(0, places, torch.lerp(low, high, random.like(places)))
        else:
            places = random.chosen(rate, len(flat))
            partners = places - places % genes + random.integers(genes, len(places))
            interchange(flat, places, partners, places // genes)


def fitness_shares(cost: Tensor) -> Tensor:
    return torch.softmax(-cost, 0)  # Eq. 11: f / sum(f), with f = exp(-cost)


def replacement_chances(cost: Tensor) -> Tensor:
    return torch.softmax(cost, 0)  # (1 / f) / sum(1 / f), as the paper's text describes Eq. 11


def interchange(genes: Tensor, places: Tensor, partners: Tensor, members: Tensor) -> None:
    """Swap genes in place. One member's swaps may overlap, so each round makes one a member."""
    turns = torch.arange(len(members), device=genes.device) - torch.searchsorted(members, members)
    for swaps in turns.argsort(stable=True).split(turns.bincount().tolist() or 1):
        a, b = places[swaps], partners[swaps]
        genes[a], genes[b] = genes[b], genes[a]
