"""From a table and a run's settings to a plan."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evoscope.arrays import Doubles, Integers
from evoscope.network import Shape
from evoscope.planning.choices import Size, resolve
from evoscope.planning.memory import check_memory
from evoscope.planning.prepared import Prepared, prepare
from evoscope.planning.stakes import Stakes, price_matrix, stakes_of
from evoscope.settings import Settings, parse
from evoscope.tables import Table


@dataclass(frozen=True)
class Plan(Prepared):
    #: With "auto" replaced by a value, but for what the algorithm `auto` tries out as it runs.
    settings: Settings
    #: The settings that evolution runs with: a named algorithm, and no "auto".
    evolving: Settings
    #: The network that evolves.
    shape: Shape
    stakes: Stakes
    #: An estimate of the run's memory, in bytes.
    memory: int

    def prices(self, classes: list[str]) -> Doubles | None:
        costs = self.settings.fitness.costs
        return None if costs is None else price_matrix(costs, classes)


def plan_run(
    table: Table,
    settings: Settings | dict[str, Any],
    test_table: Table | None = None,
    *,
    test_rows: Integers | None = None,
) -> Plan:
    """Split the rows, fit the features and settle every setting, or raise a `SettingsError`."""
    settings = parse(Settings, settings)
    prepared = prepare(table, settings.data, test_table, test_rows)
    counts = np.bincount(prepared.train.labels, minlength=len(prepared.classes))
    stakes = stakes_of(settings, prepared.classes, counts, len(prepared.validation))
    size = Size(prepared.inputs, counts, len(prepared.validation))
    settings, evolving, shape = resolve(settings.model_copy(update={"data": prepared.data}), size)
    memory = check_memory(shape, int(evolving.algorithm.population), prepared.rows)
    return Plan(
        **vars(prepared),
        settings=settings,
        evolving=evolving,
        shape=shape,
        stakes=stakes,
        memory=memory,
    )
