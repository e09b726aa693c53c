"""A design, and how it did."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any

from evoscope.arrays import Floats
from evoscope.gradient import Recipe
from evoscope.network import Shape
from evoscope.settings.run import Activation
from evoscope.settings.search import Loss, OptimizerName
from evoscope.training.pupil import Design


@dataclass(frozen=True)
class Blueprint:
    """All that the search varies."""

    hidden: tuple[int, ...]
    activation: Activation
    learning_rate: float
    batch_size: int
    loss: Loss
    optimizer: OptimizerName
    epochs: int

    def design(self, inputs: int, classes: int) -> Design:
        recipe = Recipe(self.optimizer, self.learning_rate, self.loss, self.batch_size)
        return Design(Shape((inputs, *self.hidden, classes), self.activation), recipe)

    def steps(self, rows: int) -> int:
        return self.epochs * math.ceil(rows / self.batch_size)


def clearly_above(error: float, other: float) -> bool:
    """Whether one error on a fold is above another by more than that fold's luck."""
    return error > 1.3 * other + 0.02


@dataclass
class Candidate:
    number: int
    trial: int
    #: 0 is a trial's first parent.
    generation: int
    blueprint: Blueprint
    #: The error on each fold that was trained. Their mean is infinite if training diverged.
    errors: list[float] = field(default_factory=list)
    error: float = math.inf
    stopped_early: bool = False
    #: The first fold's network.
    genome: Floats | None = None
    work: float = 0
    seconds: float = 0
    #: Whether it became its trial's parent, and the trial's step size after it.
    kept: bool = False
    step: float = 0

    @property
    def rank(self) -> tuple[bool, float]:
        """Lower is better. An error from only some of the folds never beats a whole one."""
        return self.stopped_early or not math.isfinite(self.error), self.error

    def beats(self, parent: "Candidate") -> bool:
        """Candidates are compared on the folds that both were trained on."""
        if not (self.stopped_early or parent.stopped_early):
            return self.error < parent.error
        if parent.stopped_early:
            return self.errors[0] < parent.errors[0]
        return clearly_above(parent.errors[0], self.errors[0])

    def is_within(self, error: float) -> bool:
        return self.rank <= (False, error)

    def as_json(self, acceptable: float) -> dict[str, Any]:
        return {
            "number": self.number,
            "trial": self.trial,
            "generation": self.generation,
            "design": asdict(self.blueprint) | {"hidden": list(self.blueprint.hidden)},
            "error": self.error if math.isfinite(self.error) else None,
            "stopped_early": self.stopped_early,
            "kept": self.kept,
            "acceptable": self.is_within(acceptable),
            "step": self.step,
            "seconds": round(self.seconds, 3),
        }
