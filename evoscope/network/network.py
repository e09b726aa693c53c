"""A network with its weights. These classes are also that part of `model.json`."""

from functools import cached_property
from itertools import pairwise
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from evoscope.arrays import Doubles, Floats
from evoscope.network.activations import ACTIVATIONS
from evoscope.network.shape import Shape
from evoscope.settings.run import Activation

Row = Annotated[list[float], Field(min_length=1)]


class Layer(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    #: For each unit, a weight for each input.
    weights: list[Row]
    biases: Row

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        if len(self.weights) != len(self.biases) or len(set(map(len, self.weights))) != 1:
            raise ValueError("a layer's units differ in their weights or biases")
        return self


class Network(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    #: Follows every layer but the last.
    activation: Activation
    layers: list[Layer] = Field(min_length=1)

    @model_validator(mode="after")
    def _layers_fit(self) -> Self:
        if any(len(a.biases) != len(b.weights[0]) for a, b in pairwise(self.layers)):
            raise ValueError("a layer's inputs are not the units of the layer before")
        return self

    @classmethod
    def from_genome(cls, shape: Shape, genome: Floats) -> Self:
        # The shortest decimal that gives each float back is half as long as the double's.
        doubles = genome.astype(str).astype(np.float64)
        layers = [Layer(weights=w.tolist(), biases=b.tolist()) for w, b in shape.layers(doubles)]
        return cls(activation=shape.activation, layers=layers)

    @property
    def shape(self) -> Shape:
        units = [len(layer.biases) for layer in self.layers]
        return Shape((len(self.layers[0].weights[0]), *units), self.activation)

    def logits(self, inputs: Doubles) -> Doubles:
        for depth, (weights, biases) in enumerate(self._arrays):
            inputs = (ACTIVATIONS[self.activation](inputs) if depth else inputs) @ weights
            inputs += biases
        return inputs

    def __eq__(self, other: object) -> bool:
        """Pydantic's own test would stumble over the cached arrays."""
        return isinstance(other, Network) and (self.activation, self.layers) == (
            other.activation,
            other.layers,
        )

    @cached_property
    def _arrays(self) -> list[tuple[Doubles, Doubles]]:
        return [(np.array(layer.weights).T, np.array(layer.biases)) for layer in self.layers]
