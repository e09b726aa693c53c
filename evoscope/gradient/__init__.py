"""Train one network by gradients: a small one on the CPU in compiled code, others in PyTorch."""

import torch

from evoscope.arrays import Floats
from evoscope.fitness.backend import Task
from evoscope.gradient.autograd import TorchTrainer
from evoscope.gradient.recipe import Recipe
from evoscope.gradient.trainer import Trainer

__all__ = ["Recipe", "TorchTrainer", "Trainer", "trainer_for"]

#: About where PyTorch catches up on one AVX-512 core, with batches of 256.
_LARGE = 4_000_000


def trainer_for(
    task: Task, genome: Floats, recipe: Recipe, device: torch.device
) -> Trainer | TorchTrainer:
    if device.type == "cpu" and task.shape.genes < _LARGE:
        return Trainer(task, genome, recipe)
    return TorchTrainer(task, genome, recipe, device)
