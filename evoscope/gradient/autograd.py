"""The trainer in PyTorch: for large networks on any device, and the compiled one's oracle."""

import torch
from torch import Tensor
from torch.nn import functional

from evoscope.arrays import Floats, Integers
from evoscope.fitness.backend import Task
from evoscope.fitness.reference import ACTIVATIONS
from evoscope.gradient.recipe import Recipe

_OPTIMIZERS = {"sgd": torch.optim.SGD, "rmsprop": torch.optim.RMSprop, "adam": torch.optim.Adam}


class TorchTrainer:
    """It has `Trainer`'s methods."""

    def __init__(self, task: Task, genome: Floats, recipe: Recipe, device: torch.device) -> None:
        self.recipe, self.steps, self._task, self._device = recipe, 0, task, device
        self._genome = torch.tensor(genome, device=device)
        self._average = self._genome.clone()
        # Views of the genome, so that each layer gets a gradient of its own size.
        self._layers = [
            (weights.requires_grad_(), biases.requires_grad_())
            for weights, biases in task.shape.layers(self._genome)
        ]
        parameters = [tensor for layer in self._layers for tensor in layer]
        self._optimizer = _OPTIMIZERS[recipe.optimizer](
            parameters, recipe.learning_rate, weight_decay=recipe.weight_decay
        )

    @property
    def genome(self) -> Floats:
        return self._genome.cpu().numpy().copy()

    @property
    def average(self) -> Floats:
        return self._average.cpu().numpy().copy()

    def train(self, order: Integers) -> None:
        for start in range(0, len(order), self.recipe.batch_size):
            self._optimizer.zero_grad()
            self._loss(order[start : start + self.recipe.batch_size]).backward()
            self._optimizer.step()
            self.steps += 1
            self._average.lerp_(self._genome, 1 / max(1, self.recipe.averaging * self.steps))

    def _loss(self, rows: Integers) -> Tensor:
        task = self._task
        arrays = task.inputs[rows], task.labels[rows], task.class_weights[task.labels[rows]]
        values, labels, weights = (torch.from_numpy(array).to(self._device) for array in arrays)
        for depth, layer in enumerate(self._layers):
            values = functional.linear(
                ACTIVATIONS[task.shape.activation](values) if depth else values, *layer
            )
        if self.recipe.loss == "cross_entropy":
            losses = functional.cross_entropy(values, labels, reduction="none")
        else:
            losses = (
                (values.softmax(1) - functional.one_hot(labels, values.shape[1])).square().mean(1)
            )
        return (losses * weights).mean()
