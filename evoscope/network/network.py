"""A network with its weights. These classes are also that part of `model.json`."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Self

import numpy as np
import pyarrow as pa
from pydantic import BaseModel, ConfigDict, Field, model_validator

from evoscope.arrays import Doubles, Floats, Integers
from evoscope.network.activations import ACTIVATIONS
from evoscope.network.shape import Shape
from evoscope.settings.run import Activation

Row = Annotated[list[float], Field(min_length=1, fail_fast=True)]


class Layer(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    weights: list[Row] = Field(
        min_length=1, fail_fast=True, description="For each unit, a weight for each input."
    )
    biases: Row

    @model_validator(mode="after")
    def _is_rectangular(self) -> Self:
        if len(self.weights) != len(self.biases) or len(set(map(len, self.weights))) != 1:
            raise ValueError("a layer's units differ in their weights or biases")
        return self

    @property
    def by_input(self) -> list[Sequence[float]]:
        """The biases, then for each input its weight in each unit."""
        return [self.biases, *zip(*self.weights, strict=True)]


class Network(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    activation: Activation = Field(
        description="Follows each layer but the last, which has softmax."
    )
    layers: list[Layer] = Field(min_length=1, fail_fast=True)

    @model_validator(mode="after")
    def _layers_fit(self) -> Self:
        if any(len(a.biases) != len(b.weights[0]) for a, b in pairwise(self.layers)):
            raise ValueError("a layer's inputs are not the units of the layer before")
        return self

    @classmethod
    def from_genome(cls, shape: Shape, genome: Floats) -> Self:
        # The shortest decimal that gives each float back is half as long as the double's.
        doubles = pa.array(genome).cast(pa.string()).cast(pa.float64()).to_numpy()
        layers = [Layer(weights=w.tolist(), biases=b.tolist()) for w, b in shape.layers(doubles)]
        return cls(activation=shape.activation, layers=layers)

    @property
    def shape(self) -> Shape:
        units = [len(layer.biases) for layer in self.layers]
        return Shape((len(self.layers[0].weights[0]), *units), self.activation)

    def logits(self, inputs: Doubles) -> Doubles:
        for depth, (weights, biases) in enumerate(self.arrays):
            inputs = (ACTIVATIONS[self.activation](inputs, inputs) if depth else inputs) @ weights
            inputs += biases
        return inputs if self.twins is None else inputs[:, self.twins]

    def largest_sums(self, largest: Doubles) -> list[float]:
        """For each layer, a size that no sum passes while no input passes its own `largest`."""
        sizes = []
        with np.errstate(over="ignore", invalid="ignore"):
            for weights, biases in self.arrays:
                # An input counts as 1 at least, so that this bounds the weights as well.
                largest = np.maximum(largest, 1) @ np.abs(weights) + np.abs(biases)
                sizes.append(float(np.nan_to_num(largest, nan=np.inf, posinf=np.inf).max()))
                largest = ACTIVATIONS[self.activation](largest)
        return sizes

    def __eq__(self, other: object) -> bool:
        """Pydantic's own test would stumble over the cached arrays."""
        return isinstance(other, Network) and (self.activation, self.layers) == (
            other.activation,
            other.layers,
        )

    @cached_property
    def twins(self) -> Integers | None:
        """For each class, the first with the very same weights, if any two have them.

        BLAS may round such classes' sums differently, though they must tie.
        """
        first: dict[tuple[float, ...], int] = {}
        units = zip(self.layers[-1].biases, self.layers[-1].weights, strict=True)
        twins = [first.setdefault((bias, *unit), i) for i, (bias, unit) in enumerate(units)]
        return np.array(twins) if len(first) < len(twins) else None

    @cached_property
    def arrays(self) -> list[tuple[Doubles, Doubles]]:
        """Each layer's weights as (inputs, units), and its biases."""
        return [(np.array(layer.weights).T, np.array(layer.biases)) for layer in self.layers]
