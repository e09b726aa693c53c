"""Train one network by gradients: a small one in compiled code, others in PyTorch."""

import torch

from evoscope.arrays import Floats
from evoscope.fitness.backend import Task
from evoscope.gradient.autograd import TorchTrainer
from evoscope.gradient.recipe import Recipe
from evoscope.gradient.trainer import Trainer

__all__ = ["Recipe", "TorchTrainer", "Trainer", "trainer_for"]

#: Below this many weights, PyTorch's overhead for each step outweighs its better matrix products.
_LARGE = 100_000


def trainer_for(
    task: Task, genome: Floats, recipe: Recipe, device: torch.device
) -> Trainer | TorchTrainer:
    if task.shape.genes < _LARGE:
        return Trainer(task, genome, recipe)
    return TorchTrainer(task, genome, recipe, device)
