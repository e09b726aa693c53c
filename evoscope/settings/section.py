"""What all groups of settings have in common."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Auto = Literal["auto"]


class Section(BaseModel):
    """A group of settings. Unknown keys are refused, so that a typo never passes for a default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def setting(default: Any, title: str, help: str, *, basic: bool = False, **bounds: Any) -> Any:
    """Declare a setting. A form shows the `basic` ones first, and the rest on demand."""
    return Field(
        default, title=title, description=help, json_schema_extra={"basic": basic}, **bounds
    )
