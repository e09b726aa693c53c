"""How a network is trained."""

from dataclasses import dataclass

from evoscope.settings.search import Loss, OptimizerName


@dataclass(frozen=True)
class Recipe:
    optimizer: OptimizerName = "adam"
    learning_rate: float = 0.001
    #: The squared error is that of the probabilities, as a mean over the classes.
    loss: Loss = "cross_entropy"
    batch_size: int = 64
    weight_decay: float = 0.0
    #: A trainer's `average` looks back over about this share of the steps taken.
    averaging: float = 0.2
