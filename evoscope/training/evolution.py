"""One run of one algorithm, an iteration at a time."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from evoscope.algorithms import Optimizer
from evoscope.fitness import Fitness, Scored
from evoscope.training.batches import Batches
from evoscope.training.champion import Champion, Heat, Jury, crowned
from evoscope.training.graph import Graph
from evoscope.training.tape import Tape

#: Guesses are judged together, which is also when the host waits for a GPU. That is after so many
#: iterations, or after so many multiplications of the population's: a GPU's hundredth of a second.
_LONGEST_HEAT, _WORK_BETWEEN_JUDGINGS = 64, 10**11
#: With more multiplications than this in an iteration, launching it takes the lesser part.
_MOST_WORK_TO_REPLAY = 2 * 10**10
#: On the CPU, copying more genes than this back into the state takes longer than a replay saves.
_MOST_GENES_TO_TAPE = 200_000
#: These are not replayed, so that kernels are compiled and the state has its final shapes.
_FIRST_STEPS = 3


@dataclass
class Evolution:
    optimizer: Optimizer
    #: Scores the population on the training rows, or on each iteration's batch of them.
    fitness: Fitness
    #: Scores the algorithm's best guesses on the rows that choose the model.
    judge: Fitness
    batches: Batches | None = None
    #: Whether the fitness is all on one device, with no Python between its kernels.
    replayable: bool = False
    evaluations: int = 0
    #: Those of the run that this one goes on from. Stops count from there.
    earlier_iterations: int = 0
    earlier_evaluations: int = 0

    def __post_init__(self) -> None:
        algorithm = self.optimizer.algorithm
        genes = algorithm.population * algorithm.space.genes
        rows = self.batches.size if self.batches else len(self.fitness.task.labels)
        # Judging takes at most a tenth of the time, however many rows there are to judge on.
        every = math.ceil(10 * len(self.judge.task.labels) / (rows * algorithm.population))
        # Moving a gene takes about as long as a hundred multiplications by it.
        work = (rows + 100) * genes
        self._heat_length = min(_LONGEST_HEAT, math.ceil(_WORK_BETWEEN_JUDGINGS / work))
        self.jury = Jury(self.judge, every, seats=math.ceil(self._heat_length / every))
        self.replayable &= algorithm.replayable and work <= _MOST_WORK_TO_REPLAY
        self.replayable &= self.optimizer.device.type != "cpu" or genes <= _MOST_GENES_TO_TAPE
        self._steps = 0
        self._replay: Callable[[], Tensor] | None = None
        #: The guesses that wait to be judged, and the champion among the earlier ones.
        self.heat = Heat(self.jury, None)

    @property
    def iteration(self) -> int:
        return self.optimizer.iteration

    @property
    def champion(self) -> Champion | None:
        self.close_heat()
        return self.heat.holder

    def step(self) -> None:
        optimizer, batches = self.optimizer, self.batches
        self.evaluations += self.next_evaluations()
        optimizer.begin()
        if batches:
            batches.random.begin(optimizer.iteration + 1)
        if self._replay:
            guess = self._replay()
        elif self.replayable and self._steps == _FIRST_STEPS:
            guess = self._record()
        else:
            self._work()
            guess = self._guess()
        self._steps += 1
        optimizer.iteration += 1
        if optimizer.iteration % self.jury.every == 0:
            self.heat.guesses[optimizer.iteration] = guess.clone()
        if self._steps % self._heat_length == 0 or not self.heat.holder:
            self.close_heat()

    def close_heat(self) -> None:
        if self.heat.guesses:
            self.heat = Heat(self.jury, self.heat.champion_at(self.iteration))

    def best(self) -> Champion:
        """The champion, or the algorithm's present guess if that is no worse."""
        return crowned(self.champion, self.judge(self._guess()), [self.iteration])

    def next_evaluations(self) -> int:
        """How many networks the next iteration will score."""
        if self.optimizer.state is None:
            return self.optimizer.algorithm.population
        return self.optimizer.algorithm.asked + sum(map(len, self._stale()))

    def on_all_rows(self) -> Scored:
        """The population, scored on all training rows."""
        members = self.optimizer.members
        if self.batches is None:
            return members
        self.fitness.select()
        return self.fitness(members.genomes)

    def _work(self) -> None:
        """All that the device does in an iteration."""
        if self.batches:
            self.fitness.select(self.batches.draw())
            for members in self._stale():
                fresh = self.fitness(members.genomes)
                members.cost, members.accuracy = fresh.cost, fresh.accuracy
        self.optimizer.advance(self.fitness)

    def _guess(self) -> Tensor:
        return self.optimizer.algorithm.leader(self.optimizer.state)

    def _record(self) -> Tensor:
        """Do an iteration's work, in a way that later ones can replay."""
        optimizer, batches = self.optimizer, self.batches
        if optimizer.device.type == "cpu":
            self._replay = Tape(self._work, self._guess, optimizer.state)
            return self._replay.result
        dice = [optimizer.random, *([batches.random] if batches else [])]
        self._replay = Graph(self._work, self._guess, optimizer.state, dice)
        return self._replay()

    def _stale(self) -> list[Scored]:
        """Members with scores from the last batch, which must never meet scores from this one."""
        if self.batches is None or self.optimizer.state is None:
            return []
        return self.optimizer.algorithm.stored(self.optimizer.state)
