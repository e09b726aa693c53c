"""The one table of limits. A variable such as EVOSCOPE_MAX_ROWS changes each."""

import functools
import os
from typing import Literal

import psutil
from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from evoscope.errors import EvoscopeError, LimitError

MEGABYTE = 1_000_000
Limit = Literal[
    "file_mb",
    "json_mb",
    "unpacked_mb",
    "parsing_seconds",
    "model_mb",
    "rows",
    "columns",
    "cells",
    "classes",
    "probabilities",
    "memory_mb",
]


class Limits(BaseSettings):
    """Each title is the limit's unit."""

    model_config = SettingsConfigDict(env_prefix="EVOSCOPE_MAX_", frozen=True)

    file_mb: float = Field(500, gt=0, title="MB", description="A file or an upload.")
    json_mb: float = Field(
        20,
        gt=0,
        title="MB",
        description="A request's JSON, which takes many times its size in memory.",
    )
    unpacked_mb: float = Field(
        2_000, gt=0, title="MB", description="A gzip file, workbook or Parquet file, unpacked."
    )
    parsing_seconds: float = Field(
        600, gt=0, title="seconds", description="CPU time to parse a workbook or Parquet file."
    )
    model_mb: float = Field(50, gt=0, title="MB", description="An uploaded `model.json`.")
    rows: int = Field(5_000_000, gt=0, title="rows", description="Rows of a table.")
    columns: int = Field(10_000, gt=0, title="columns", description="Columns of a table.")
    cells: int = Field(
        300_000_000, gt=0, title="cells", description="Rows times columns, empty cells included."
    )
    classes: int = Field(1_000, gt=1, title="classes", description="Classes of a target.")
    probabilities: int = Field(
        5_000_000, gt=0, title="probabilities", description="Rows times classes of a JSON answer."
    )
    memory_mb: float = Field(
        default_factory=lambda: psutil.virtual_memory().total // 2 // MEGABYTE,
        gt=0,
        title="MB",
        description="A run's estimated memory. By default, half of the machine's.",
    )

    def check(self, limit: Limit, amount: float, subject: str) -> None:
        """Refuse an amount past its limit. `subject` opens the message: "The file has"."""
        most, unit = getattr(self, limit), Limits.model_fields[limit].title
        if amount > most:
            raise LimitError(
                f"{subject} more than the limit of {most:,.10g} {unit}. "
                f"The variable EVOSCOPE_MAX_{limit.upper()} sets that limit."
            )

    def check_shape(self, rows: int, columns: int) -> None:
        self.check("rows", rows, "The table has")
        self.check("columns", columns, "The table has")
        self.check("cells", rows * columns, "The table has")


def limits() -> Limits:
    """The limits in force."""
    names = (name for name in os.environ if name.upper().startswith("EVOSCOPE_MAX_"))
    return _limits(tuple((name, os.environ[name]) for name in names))


@functools.lru_cache(1)
def _limits(variables: tuple[tuple[str, str], ...]) -> Limits:
    """Reading them takes longer than many a request."""
    try:
        return Limits()
    except ValidationError as error:
        first = error.errors()[0]
        raise EvoscopeError(
            f"EVOSCOPE_MAX_{str(first['loc'][0]).upper()}: {first['msg']}."
        ) from None
