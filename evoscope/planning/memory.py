"""How much memory a run takes, and the refusal of one that would not fit."""

from evoscope.errors import LimitError, SettingsError
from evoscope.limits import MEGABYTE, limits
from evoscope.network import Shape
from evoscope.settings import Settings

#: Tensors as large as the population: an algorithm's state, random numbers and temporaries.
_POPULATION_COPIES = 10
#: A weight of the finished model, as text and as a Python float.
_BYTES_A_WEIGHT = 250
#: A thread's two buffers, which hold each unit's output for a tile of rows.
_BYTES_A_UNIT = 2_048


def check_memory(settings: Settings, shape: Shape, rows: int) -> int:
    """The run's estimated memory in bytes, beyond the program's own and the table's."""
    members = int(settings.algorithm.population)
    population = _POPULATION_COPIES * 4 * members * shape.genes
    network = _BYTES_A_WEIGHT * shape.genes + _BYTES_A_UNIT * max(shape.sizes)
    data = rows * (2 * 4 * shape.sizes[0] + 2 * 8 * shape.sizes[-1])
    total = population + network + data
    if data > population + network:
        field, cause = "data.ignore", f"{rows:,} rows of {shape.sizes[0]:,} inputs"
        advice = "Ignore some columns"
    else:
        field = "algorithm.population" if members > 1_000 else "network.hidden"
        cause = f"{members:,} networks of {shape.genes:,} weights"
        advice = "Use a smaller population or narrower layers"
    try:
        limits().check(
            "memory_mb",
            total / MEGABYTE,
            f"{cause} need about {total / MEGABYTE:,.0f} MB of memory,",
        )
    except LimitError as error:
        raise SettingsError({field: f"{error} {advice}."}) from None
    return total
