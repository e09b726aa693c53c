"""The settings of a run that goes on from another."""

from typing import Any

from evoscope.errors import EvoscopeError
from evoscope.settings import Settings, parse


def continued(earlier: Any, stop: object) -> Settings:
    """All stays as it was resolved, a schedule's horizon included. Only the stops are new."""
    if "space" in earlier or parse(Settings, earlier).algorithm.name == "auto":
        raise EvoscopeError("Only a run of a named algorithm, such as pso, can be continued.")
    return parse(Settings, earlier | {"stop": stop})
