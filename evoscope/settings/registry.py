"""The algorithms that can be named: Evoscope's own, and those of installed plug-ins."""

import functools
import operator
import warnings
from importlib.metadata import entry_points
from typing import Annotated, Any

from pydantic import Field, GetPydanticSchema, PlainValidator, SerializeAsAny, TypeAdapter

from evoscope.settings import algorithms as own
from evoscope.settings.algorithms import AlgorithmSettings

DEFAULT_ALGORITHM = "auto"
_OWN: list[type[AlgorithmSettings]] = [
    own.AutoSettings,
    own.PsoSettings,
    own.DeSettings,
    own.GaSettings,
    own.ShadeSettings,
    own.CsoSettings,
    own.OpenEsSettings,
    own.PgpeSettings,
    own.SepCmaSettings,
]


@functools.cache
def algorithms() -> dict[str, type[AlgorithmSettings]]:
    """Each algorithm's settings, by name. Plug-ins load late, since they import Evoscope."""
    found = {section.model_fields["name"].default: section for section in _OWN}
    for entry in entry_points(group="evoscope.algorithms"):
        try:
            section = entry.load()
            found.setdefault(section.model_fields["name"].default, section)
        except Exception as error:  # somebody else's package must not take the rest down
            warnings.warn(f"The plug-in {entry.value} cannot be loaded: {error!r}", stacklevel=2)
    return found


@functools.cache
def _by_name() -> TypeAdapter[AlgorithmSettings]:
    any_of = functools.reduce(operator.or_, algorithms().values())
    tagged: Any = Annotated[any_of, Field(discriminator="name")]
    return TypeAdapter(tagged)


def as_algorithm(given: Any) -> AlgorithmSettings:
    """From a name, a dictionary with a name, or anybody's own settings object."""
    if isinstance(given, AlgorithmSettings):
        return given
    return _by_name().validate_python({"name": given} if isinstance(given, str) else given)


AnyAlgorithm = Annotated[
    AlgorithmSettings,
    PlainValidator(as_algorithm),
    SerializeAsAny(),
    GetPydanticSchema(get_pydantic_json_schema=lambda _, handler: handler(_by_name().core_schema)),
]
