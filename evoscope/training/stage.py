"""A step of a run, which leaves a network and a line in the report."""

from dataclasses import dataclass

from evoscope.arrays import Floats
from evoscope.export import Decision
from evoscope.network import Shape


@dataclass(frozen=True)
class Stage:
    title: str
    shape: Shape
    genome: Floats
    weight_decay: float
    decision: Decision | None = None
    #: Whether it has learnt from the validation rows, which can then no longer score it.
    refitted: bool = False
