"""What each "auto" becomes. Only the table's shape counts, so one table always gets the same."""

import numpy as np

from evoscope.errors import SettingsError
from evoscope.network import Shape
from evoscope.settings import Settings


def resolve(
    settings: Settings, inputs: int, classes: int, train: int, validation: int
) -> tuple[Settings, Shape]:
    """Give every "auto" a value."""
    network = settings.network.filled(hidden=[int(np.clip(2 * classes, 16, 64))])
    assert network.hidden != "auto"
    shape = Shape((inputs, *network.hidden, classes), network.activation)
    decay = 0.1 / train if settings.fitness.objective == "log_loss" else 0.0
    fitness = settings.fitness.filled(
        batch_size="all" if train <= 2_048 else 1_024, weight_decay=decay
    )
    stop = settings.stop.filled(max_iterations=500, patience=None)
    algorithm = settings.algorithm.resolved(shape.genes, int(stop.max_iterations or 1_000))
    if stop.patience is not None and not validation:
        problem = "Patience is judged on validation rows. Hold some back, or turn it off."
        raise SettingsError({"stop.patience": problem})
    if stop.max_evaluations is not None and stop.max_evaluations < int(algorithm.population):
        problem = (
            f"Scoring the first population takes {algorithm.population} evaluations; you allow "
            f"{stop.max_evaluations}."
        )
        raise SettingsError({"stop.max_evaluations": problem})
    changes = {"network": network, "algorithm": algorithm, "fitness": fitness, "stop": stop}
    return settings.model_copy(update=changes), shape
