"""How one column becomes inputs. These classes are also that part of `model.json`.

A feature first reads cells into values (a number, or a category's slot), then writes values as
inputs. The export templates follow both steps to the letter.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, model_validator

from evoscope.arrays import Doubles, Integers
from evoscope.tables.cells import Cells, distinct, fold
from evoscope.tables.numbers import NumberFormat, plain_number

#: For each feature, what it read from its column.
Values: TypeAlias = Sequence[NDArray[Any]]
#: The slot of a category that sets no input.
NO_SLOT = -1


class _Feature(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: str
    #: A trimmed cell is missing if, with ASCII letters lowered, it is one of these.
    missing: tuple[str, ...]


class NumberFeature(_Feature):
    """One input: the number, or `fill`, kept within `low` and `high`, then transformed."""

    kind: Literal["number"] = "number"
    number_format: NumberFormat
    fill: float
    low: float
    high: float
    signed_log: bool
    center: float
    scale: float = Field(gt=0)

    @property
    def width(self) -> int:
        return 1

    def write(self, values: Doubles, inputs: NDArray[Any]) -> None:
        x = np.where(np.isnan(values), self.fill, values).clip(self.low, self.high)
        if self.signed_log:
            x = np.copysign(np.log1p(np.abs(x)), x)
        inputs[0] = (x - self.center) / self.scale


class CategoryFeature(_Feature):
    """`width` inputs, of which the one in a value's slot is 1 and the others are 0."""

    kind: Literal["category"] = "category"
    width: int = Field(ge=0)
    #: The slot of each known spelling, with ASCII letters lowered unless case matters.
    slots: dict[str, int]
    case_matters: bool
    missing_slot: int
    #: Where rare and unseen categories go.
    other_slot: int

    @model_validator(mode="after")
    def _slots_exist(self) -> Self:
        used = [*self.slots.values(), self.missing_slot, self.other_slot]
        if not all(NO_SLOT <= slot < self.width for slot in used):
            raise ValueError("a slot lies outside the feature's width")
        return self

    @cached_property
    def number_slots(self) -> dict[float, int]:
        """The slots of spellings that are numbers, so that 1, 1.0 and "1" all find theirs."""
        pairs = ((plain_number(spelling), slot) for spelling, slot in reversed(self.slots.items()))
        return {number + 0.0: slot for number, slot in pairs if number is not None}

    def slot(self, text: str) -> int:
        if fold(text) in self.missing:
            return self.missing_slot
        slot = self.slots.get(text if self.case_matters else fold(text))
        if slot is None and self.number_slots and (number := plain_number(text)) is not None:
            slot = self.number_slots.get(number)
        return self.other_slot if slot is None else slot

    def read(self, cells: Cells) -> Integers:
        values, places = distinct(cells)
        return np.asarray(np.array([self.slot(value) for value in values], np.int32)[places])

    def write(self, values: Integers, inputs: NDArray[Any]) -> None:
        """The inputs must be zeros so far."""
        rows = np.flatnonzero(values != NO_SLOT)
        inputs[values[rows], rows] = 1


Feature = Annotated[NumberFeature | CategoryFeature, Field(discriminator="kind")]


def encode(
    features: Sequence[Feature], values: Values, rows: Integers | slice, dtype: Any
) -> NDArray[Any]:
    """The network's inputs for some rows, as a (rows, inputs) array."""
    inputs = np.zeros((sum(feature.width for feature in features), len(values[0][rows])), dtype)
    start = 0
    for feature, column in zip(features, values, strict=True):
        feature.write(column[rows], inputs[start : start + feature.width])
        start += feature.width
    return inputs.T
