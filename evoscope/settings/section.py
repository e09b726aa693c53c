"""What all groups of settings have in common."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

Auto = Literal["auto"]


class Section(BaseModel):
    """A group of settings. Unknown keys are refused, so that a typo never passes for a default."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def filled(self, **values: object) -> Self:
        """A copy in which these values stand for "auto". What the user set is never changed."""
        return self.model_copy(
            update={k: v for k, v in values.items() if getattr(self, k, None) == "auto"}
        )


def setting(default: Any, title: str, help: str, *, basic: bool = False, **bounds: Any) -> Any:
    """Declare a setting. A form shows the `basic` ones first, and the rest on demand."""
    return Field(
        default, title=title, description=help, json_schema_extra={"basic": basic}, **bounds
    )
