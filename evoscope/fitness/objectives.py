"""From tallies to costs.

A figure that should be high becomes its negative logarithm. So under every objective a lower cost
is better, and exp(-cost) is the positive fitness that the papers' equations need.
"""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from evoscope.fitness.backend import Tally
from evoscope.settings.run import Objective


@dataclass(frozen=True)
class Totals:
    """What the selected rows add up to."""

    rows: int
    weight: float
    by_class: Tensor


def _cost_of(figure: Tensor) -> Tensor:
    return figure.clamp_min(1e-12).log_().neg_()


def log_loss(tally: Tally, totals: Totals) -> Tensor:
    return tally.loss / totals.weight


def accuracy(tally: Tally, totals: Totals) -> Tensor:
    return _cost_of(tally.right / totals.rows)


OBJECTIVES: dict[Objective, Callable[[Tally, Totals], Tensor]] = {
    "log_loss": log_loss,
    "accuracy": accuracy,
}
