"""Drawing and mutating blueprints."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from evoscope.search.candidate import Blueprint
from evoscope.settings.search import SpaceSettings


@dataclass(frozen=True)
class _Mutation:
    """Moves a value within its range. With no old value, it draws one evenly."""

    step: float
    random: Generator

    def number(self, ends: Sequence[float], old: float | None, *, log: bool = False) -> float:
        scale = math.log if log else float
        low, high = map(scale, ends)
        place = self.random.random()
        if old is not None and high > low:
            place = (scale(old) - low) / (high - low) + self.step * self.random.normal()
            place = abs((place + 1) % 2 - 1)  # mirrored at the ends
        value = low + place * (high - low)
        return float(np.clip(float(f"{math.exp(value):.2g}") if log else value, ends[0], ends[1]))

    def choice(self, among: Sequence[Any], old: Any) -> Any:
        stays = old is not None and self.random.random() >= self.step
        return old if stays else among[int(self.random.integers(len(among)))]


@dataclass(frozen=True)
class Space:
    settings: SpaceSettings
    inputs: int
    classes: int
    rows: int

    def draw(self, random: Generator) -> Blueprint:
        return self._changed({}, _Mutation(1, random))

    def mutate(self, parent: Blueprint, step: float, random: Generator) -> Blueprint:
        """A number moves by about `step` of its range; a choice is redrawn with that chance."""
        return self._changed(asdict(parent), _Mutation(step, random))

    def _changed(self, old: dict[str, Any], change: _Mutation) -> Blueprint:
        space, widths = self.settings, old.get("hidden", [None])
        assert space.epochs != "auto"
        layers = round(change.number(space.layers, len(widths) if old else None))
        # A width belongs to a layer that exists. A new layer starts from the last one's.
        widths = [*widths, *widths[-1:] * layers][:layers]
        blueprint = Blueprint(
            hidden=tuple(round(change.number(space.width, width)) for width in widths),
            activation=change.choice(space.activation, old.get("activation")),
            learning_rate=change.number(space.learning_rate, old.get("learning_rate"), log=True),
            batch_size=round(change.number(space.batch_size, old.get("batch_size"), log=True)),
            loss=change.choice(space.loss, old.get("loss")),
            optimizer=change.choice(space.optimizer, old.get("optimizer")),
            epochs=round(change.number(space.epochs, old.get("epochs"))),
        )
        return self.affordable(blueprint)

    def affordable(self, blueprint: Blueprint) -> Blueprint:
        """With fewer epochs, where a wide network and tiny batches would take all of the time."""
        most_work = np.clip(1e6 * self.rows, 2e9, 2e10)
        steps = most_work / blueprint.design(self.inputs, self.classes).work_a_step
        epochs = min(blueprint.epochs, int(steps / math.ceil(self.rows / blueprint.batch_size)))
        return replace(blueprint, epochs=max(int(self.settings.epochs[0]), epochs))
