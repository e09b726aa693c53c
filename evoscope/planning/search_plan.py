"""From a table and a search's settings to a plan."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evoscope.network import Shape
from evoscope.planning.memory import check_search_memory
from evoscope.planning.prepared import Prepared, prepare
from evoscope.settings import parse
from evoscope.settings.search import MOST_EPOCHS, SearchSettings
from evoscope.tables import Table


@dataclass(frozen=True)
class SearchPlan(Prepared):
    #: With every "auto" replaced by a value.
    settings: SearchSettings
    #: An estimate of the search's memory, in bytes.
    memory: int


def plan_search(
    table: Table, settings: SearchSettings | dict[str, Any], test_table: Table | None = None
) -> SearchPlan:
    """Split the rows, fit the features and settle every setting, or raise a `SettingsError`."""
    settings = parse(SearchSettings, settings)
    prepared = prepare(table, settings.data, test_table)
    shares = np.bincount(prepared.train.labels) / len(prepared.train)
    guessing = (1 - shares @ shares) / 2  # the error of always answering with the classes' shares
    stop = settings.stop.filled(
        error=float(f"{min(0.02, guessing / 8):.2g}"),
        max_work=None if settings.stop.max_seconds else 60.0,
    )
    space = settings.space.filled(
        epochs=[1, int(np.clip(2_000_000 // len(prepared.train), 2, MOST_EPOCHS))]
    )
    settings = settings.model_copy(update={"data": prepared.data, "space": space, "stop": stop})
    largest = Shape((prepared.inputs, *[space.width[1]] * space.layers[1], len(prepared.classes)))
    memory = check_search_memory(largest, settings.strategy.side_by_side, prepared.rows)
    return SearchPlan(**vars(prepared), settings=settings, memory=memory)
