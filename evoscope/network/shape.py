"""The shape of a network, and where each weight lies in a genome."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from evoscope.arrays import Floats
from evoscope.settings.run import Activation


@dataclass(frozen=True)
class Shape:
    """A genome has the layers in order; a layer, its units; a unit, its weights, then its bias."""

    #: The number of inputs, the width of each hidden layer, and the number of classes.
    sizes: tuple[int, ...]
    activation: Activation = "tanh"

    def __str__(self) -> str:
        return "-".join(map(str, self.sizes))

    @property
    def genes(self) -> int:
        return sum(units * (inputs + 1) for inputs, units in pairwise(self.sizes))

    def layers(self, genomes: Any) -> list[tuple[Any, Any]]:
        """View arrays or tensors of genes as weights (..., units, inputs) and biases."""
        layers, start = [], 0
        for inputs, units in pairwise(self.sizes):
            end = start + units * (inputs + 1)
            layer = genomes[..., start:end].reshape(*genomes.shape[:-1], units, inputs + 1)
            layers.append((layer[..., :-1], layer[..., -1]))
            start = end
        return layers

    def initial_bounds(self) -> Floats:
        """How far from zero each gene may start: Glorot's bound for its layer."""
        per_layer = [
            np.full(units * (inputs + 1), np.sqrt(6 / (inputs + units)), np.float32)
            for inputs, units in pairwise(self.sizes)
        ]
        return np.concatenate(per_layer)
