"""One run of one algorithm, an iteration at a time."""

import math
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from evoscope.algorithms import Optimizer
from evoscope.fitness import Fitness, Scored
from evoscope.training.batches import Batches
from evoscope.training.champion import Champion


@dataclass
class Evolution:
    optimizer: Optimizer
    #: Scores the population on the training rows, or on each iteration's batch of them.
    fitness: Fitness
    #: Scores the algorithm's best guesses on the rows that choose the model.
    judge: Fitness
    batches: Batches | None = None
    evaluations: int = 0
    champion: Champion | None = None
    #: The iterations and evaluations of the run that this one goes on from. Stops count from there.
    earlier: tuple[int, int] = (0, 0)

    def __post_init__(self) -> None:
        # Judging takes at most a tenth of the time, however many rows there are to judge on.
        rows = self.batches.size if self.batches else len(self.fitness.task.labels)
        share = len(self.judge.task.labels) / (rows * self.optimizer.algorithm.population)
        self._judge_every = math.ceil(10 * share)

    @property
    def iteration(self) -> int:
        return self.optimizer.iteration

    def step(self) -> None:
        optimizer = self.optimizer
        if self.batches:
            self.fitness.select(self.batches.rows(self.iteration + 1))
            for members in self._stale():
                fresh = self._score(members.genomes)
                members.cost, members.accuracy = fresh.cost, fresh.accuracy
        optimizer.tell(self._score(optimizer.ask()))
        if self.iteration % self._judge_every == 0:
            self.champion = self.best()

    def best(self) -> Champion:
        """The champion, or the algorithm's present guess if that is no worse."""
        guess = self.optimizer.algorithm.leader(self.optimizer.state)
        rival = Champion.among(self.judge(guess), self.iteration)
        return self.champion.against(rival) if self.champion else rival

    def next_evaluations(self) -> int:
        """How many networks the next iteration will score."""
        return self.optimizer.algorithm.asked + sum(map(len, self._stale()))

    def on_all_rows(self) -> Scored:
        """The population, scored on all training rows."""
        members = self.optimizer.members
        if self.batches is None:
            return members
        self.fitness.select(np.arange(len(self.fitness.task.labels)))
        return self.fitness(members.genomes)

    def _score(self, genomes: Tensor) -> Scored:
        self.evaluations += genomes.shape[0]
        return self.fitness(genomes)

    def _stale(self) -> list[Scored]:
        """Members with scores from the last batch, which must never meet scores from this one."""
        if self.batches is None or self.optimizer.state is None:
            return []
        return self.optimizer.algorithm.stored(self.optimizer.state)
