"""The settings of a run that goes on from another."""

from typing import Any

from evoscope.errors import EvoscopeError
from evoscope.settings import Settings, parse


def continued(earlier: Any, stop: object) -> Settings:
    """All stays as it was resolved, a schedule's horizon included. Only the stops are new."""
    settings = parse(Settings, earlier)
    if settings.algorithm.name == "auto":
        raise EvoscopeError(
            "Only a run of a named algorithm, such as pso, can be continued; this used auto."
        )
    return parse(Settings, earlier | {"stop": stop})
