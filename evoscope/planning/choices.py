"""What each "auto" becomes. Only the table's shape counts, so one table always gets the same."""

from typing import Any, TypeVar

import numpy as np

from evoscope.errors import SettingsError
from evoscope.network import Shape
from evoscope.settings import Settings
from evoscope.settings.section import Section

S = TypeVar("S", bound=Section)


def resolve(
    settings: Settings, inputs: int, classes: int, train: int, validation: int
) -> tuple[Settings, Shape]:
    """Give every "auto" a value. A value that the user set is never changed."""
    network = _fill(settings.network, hidden=[int(np.clip(2 * classes, 16, 64))])
    assert network.hidden != "auto"
    shape = Shape((inputs, *network.hidden, classes), network.activation)
    algorithm = _fill(settings.algorithm, **settings.algorithm.automatic(shape.genes))
    fitness = _fill(
        settings.fitness, batch_size="all" if train <= 2_048 else 1_024, weight_decay=0.1 / train
    )
    stop = _fill(settings.stop, max_iterations=500, patience=None)
    if stop.patience is not None and not validation:
        problem = "Patience is judged on validation rows, and there are none. Hold some back, or turn it off."
        raise SettingsError({"stop.patience": problem})
    if stop.max_evaluations is not None and stop.max_evaluations < int(algorithm.population):
        problem = (
            f"Scoring the first population takes {algorithm.population} evaluations; you allow "
            f"{stop.max_evaluations}."
        )
        raise SettingsError({"stop.max_evaluations": problem})
    changes = {"network": network, "algorithm": algorithm, "fitness": fitness, "stop": stop}
    return settings.model_copy(update=changes), shape


def _fill(section: S, **values: Any) -> S:
    return section.model_copy(
        update={k: v for k, v in values.items() if getattr(section, k) == "auto"}
    )
