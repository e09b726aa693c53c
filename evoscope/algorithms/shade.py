"""Success-history based adaptive differential evolution (Tanabe and Fukunaga, 2013)."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from evoscope.algorithms.algorithm import Algorithm
from evoscope.algorithms.de import cross
from evoscope.algorithms.random import Random
from evoscope.fitness import Scored
from evoscope.settings.algorithms import ShadeSettings

_SPREAD = 0.1


@dataclass
class History:
    targets: Scored
    #: For each member, the last genome that it replaced. Differences may be taken to these too.
    archive: Tensor
    #: The remembered means of F and CR, and the next one to overwrite.
    memory_f: Tensor
    memory_cr: Tensor
    slot: int
    #: What each member's present trial was made with.
    f: Tensor
    cr: Tensor


class Shade(Algorithm[ShadeSettings, History]):
    def init(self, first: Scored, random: Random) -> History:
        memory = first.genomes.new_full((self.settings.memory,), 0.5)
        unused = first.genomes.new_zeros(len(first), 1)
        return History(
            first, first.genomes.clone(), memory, memory.clone(), 0, unused, unused.clone()
        )

    def ask(self, history: History, random: Random) -> Tensor:
        """current-to-pbest/1, with each member's own F and CR."""
        targets, members = history.targets.genomes, self.population
        slots = random.integers(self.settings.memory, members, 1)
        history.cr = (history.memory_cr[slots] + _SPREAD * random.normal(members, 1)).clamp_(0, 1)
        history.f = positive_cauchy(history.memory_f[slots], random.uniform(members, 1)).clamp_max_(
            1
        )

        most = max(2.0, self.settings.greed * members)
        among = random.uniform(members).mul_(most - 2).add_(2).round_()
        ranks = random.uniform(members).mul_(among).long()
        good = targets.index_select(0, history.targets.cost.argsort(stable=True)[ranks])
        first, second = random.others(2, members)
        second = second + members * random.integers(2, members)
        difference = targets.index_select(0, first)
        difference -= torch.cat([targets, history.archive]).index_select(0, second)
        donor = torch.addcmul(targets, history.f, good.sub_(targets).add_(difference))
        return cross(targets, donor, history.cr, random, force_gene=True)

    def tell(self, history: History, scored: Scored) -> None:
        gains = history.targets.cost - scored.cost
        winners = torch.nonzero(gains > 0).view(-1)
        if len(winners):
            history.archive[winners] = history.targets.genomes[winners]
            means = successful_means(history.f[winners, 0], history.cr[winners, 0], gains[winners])
            history.memory_f[history.slot], history.memory_cr[history.slot] = means
            history.slot = (history.slot + 1) % self.settings.memory
        history.targets.keep_better(scored)

    def members(self, history: History) -> Scored:
        return history.targets

    def stored(self, history: History) -> list[Scored]:
        return [history.targets]


def positive_cauchy(center: Tensor, uniform: Tensor) -> Tensor:
    """A Cauchy draw, given that it is above zero: the same as drawing again until it is."""
    lowest = torch.atan(-center / _SPREAD)
    return (center + _SPREAD * torch.tan(lowest + uniform * (math.pi / 2 - lowest))).abs_()


def successful_means(f: Tensor, cr: Tensor, gains: Tensor) -> tuple[Tensor, Tensor]:
    """The Lehmer mean of F and the plain mean of CR, both weighted by what each trial gained."""
    weights = gains / gains.sum()
    return (weights * f * f).sum() / (weights * f).sum().clamp_min(1e-30), (weights * cr).sum()
