"""How a column writes its numbers, and reading cells by that."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Annotated, Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel, ConfigDict, Field, model_validator

from evoscope.arrays import Doubles, Mask
from evoscope.tables.cells import Cells, is_among, is_text, matches
from evoscope.tables.widths import narrow_cells

MINUS = "\u2212"
GAPS = " \u00a0\u2009\u202f"
THOUSANDS = f",.'\u2019{GAPS}"
#: More than all currency signs together, and few enough for RE2 to compile.
_MOST_SYMBOL_CHARACTERS = 2_500


class NumberFormat(BaseModel):
    """A cell is a number if it matches `pattern`; the `replacements` then make it a plain one."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    decimal: Literal[".", ",", ".,"] = Field(
        ".", description="The decimal mark, or both where a column mixes them."
    )
    thousands: str = Field(
        "", pattern=f"^[{THOUSANDS}]{{0,8}}$", description="The characters that group thousands."
    )
    symbols: tuple[Annotated[str, Field(pattern="^[^0-9]+$")], ...] = Field(
        (),
        fail_fast=True,
        description='What may stand around a number, such as "$". A bracket makes it negative.',
    )

    @model_validator(mode="after")
    def _fits_a_pattern(self) -> Self:
        if sum(map(len, self.symbols)) > _MOST_SYMBOL_CHARACTERS:
            raise ValueError("there are too many symbols")
        return self

    @cached_property
    def pattern(self) -> str:
        """A regular expression that means the same in RE2, Python, Java and JavaScript."""
        whole = "[0-9]+"
        if self.thousands:
            mark = f"[{self.thousands}]"
            lakhs = "(?:,[0-9]{2}){0,9}" * ("," in self.thousands)
            whole = f"(?:{whole}|[1-9][0-9]{{0,2}}{lakhs}(?:{mark}[0-9]{{3}}){{1,9}})"
        point = f"[{self.decimal}]"
        number = f"(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?"
        if not self.symbols:
            return f"[-+]?{number}"
        signs = "".join(symbol for symbol in self.symbols if symbol in ("(", MINUS))
        others = [_escaped(symbol) for symbol in self.symbols if symbol not in ("(", MINUS)]
        around = f"(?:{'|'.join([*others, f'[{GAPS}]'])}){{0,9}}"
        return f"{around}[-+{signs}]?{around}{number}{around}"

    @cached_property
    def replacements(self) -> list[tuple[str, str]]:
        symbols = sorted(self.symbols, key=len, reverse=True)
        dropped = dict.fromkeys([*symbols, *(GAPS if symbols else ""), *self.thousands])
        pairs = [(old, "-" if old in ("(", MINUS) else "") for old in dropped]
        return [*pairs, (",", ".")] if "," in self.decimal else pairs

    def read(self, cells: Cells, missing: Sequence[str]) -> tuple[Doubles, Mask]:
        """Give trimmed cells' values, NaN where there is none, and which cells are unreadable."""
        if is_text(cells):
            values = self._parse(cells := narrow_cells(cells), missing)
            unreadable = ~np.isfinite(values)
            if unreadable.any():
                values = np.where(unreadable, np.nan, values)
                unreadable[unreadable] = ~is_among(cells.filter(unreadable), missing)
        else:
            values, unreadable = cells.to_numpy(zero_copy_only=False), np.zeros(len(cells), bool)
        if sentinels := numbers_among(tuple(missing)):
            values = np.where(np.isin(values, sentinels), np.nan, values)
        return values, unreadable

    def _parse(self, text: Cells, missing: Sequence[str]) -> Doubles:
        nothing = pa.scalar(None, pa.string())
        text = pc.if_else(is_among(text, missing), nothing, text)
        if not self.replacements:
            # Several times as fast as matching, and Arrow's numbers are the pattern's.
            with suppress(pa.ArrowInvalid):
                return _doubles(text)
        text = pc.if_else(matches(text.fill_null(""), self.pattern), text, nothing)
        for old, new in self.replacements:
            text = pc.replace_substring(text, old, new)
        with suppress(pa.ArrowInvalid):  # symbols that overlap may leave a letter behind
            return _doubles(text)
        return _doubles(pc.if_else(matches(text.fill_null(""), PLAIN.pattern), text, nothing))


PLAIN = NumberFormat()
_PLAIN_NUMBER = re.compile(PLAIN.pattern)


def plain_number(text: str) -> float | None:
    """The value of text such as "-1.5e3", or None if it is no plain, finite number."""
    return value if _PLAIN_NUMBER.fullmatch(text) and math.isfinite(value := float(text)) else None


@lru_cache(8)  # most columns have the same markers
def numbers_among(markers: tuple[str, ...]) -> list[float]:
    """The missing markers, such as -999, that also count when they arrive as numbers."""
    return [value for marker in markers if (value := plain_number(marker)) is not None]


def _doubles(text: Cells) -> Doubles:
    return np.asarray(pc.cast(text, pa.float64()).to_numpy(zero_copy_only=False))


def _escaped(symbol: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", symbol)
