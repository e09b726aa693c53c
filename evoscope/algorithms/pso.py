"""Particle swarm optimisation, as in Algorithm 1 of the NeuroEvo paper (Schroeder)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from evoscope.algorithms.algorithm import Algorithm
from evoscope.algorithms.random import Random
from evoscope.fitness import Scored
from evoscope.settings.algorithms import PsoSettings


@dataclass
class Swarm:
    particles: Scored
    velocity: Tensor
    personal_best: Scored
    #: How far each particle is behind its personal best, m in Eq. 3.
    lag: Tensor
    iteration: int = 0


class ParticleSwarm(Algorithm[PsoSettings, Swarm]):
    def init(self, first: Scored, random: Random) -> Swarm:
        velocity = self.space.draw(len(first), random).mul_(0.1)
        return Swarm(first, velocity, first.copy(), torch.zeros_like(first.cost))

    def ask(self, swarm: Swarm, random: Random) -> Tensor:
        """Move every particle."""
        settings, position, velocity = self.settings, swarm.particles.genomes, swarm.velocity
        velocity.mul_(self.inertia(swarm))
        pull = swarm.personal_best.genomes - position
        velocity.addcmul_(random.like(position), pull, value=settings.phi_personal)
        torch.sub(self.leader(swarm), position, out=pull)
        velocity.addcmul_(random.like(position), pull, value=settings.phi_global)
        if settings.velocity_clamp is not None:
            top_speed = float(settings.velocity_clamp)
            velocity.clamp_(-top_speed, top_speed)
        return position.add_(velocity)

    def tell(self, swarm: Swarm, scored: Scored) -> None:
        swarm.particles = scored
        swarm.personal_best.keep_better(scored)
        if self.settings.inertia == "nonlinear":
            swarm.lag = relative_lag(swarm.personal_best.cost, scored.cost)
        swarm.iteration += 1

    def members(self, swarm: Swarm) -> Scored:
        return swarm.particles

    def stored(self, swarm: Swarm) -> list[Scored]:
        return [swarm.personal_best]

    def leader(self, swarm: Swarm) -> Tensor:
        return swarm.personal_best.best_genome()

    def inertia(self, swarm: Swarm) -> float | Tensor:
        start, end = self.settings.inertia_start, self.settings.inertia_end
        if self.settings.inertia == "linear":
            return linear_inertia(start, end, swarm.iteration, int(self.settings.horizon))
        if self.settings.inertia == "nonlinear":
            return nonlinear_inertia(start, end, swarm.lag).float()[:, None]
        return self.settings.inertia_constant


def linear_inertia(start: float, end: float, iteration: int, last: int) -> float:
    return (start - end) * max(last - iteration, 0) / last + end  # Eq. 1


def nonlinear_inertia(start: float, end: float, lag: Tensor) -> Tensor:
    return start + (end - start) * torch.tanh(lag / 2)  # Eq. 2: (e^m - 1) / (e^m + 1) = tanh(m / 2)


def relative_lag(best_cost: Tensor, cost: Tensor) -> Tensor:
    """Eq. 3, (f(p) - f(x)) / (f(p) + f(x)) with f = exp(-cost), in a form that has no 0 / 0."""
    return torch.tanh((cost - best_cost) / 2)
