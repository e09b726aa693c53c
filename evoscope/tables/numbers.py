"""How a column writes its numbers, and reading cells by that."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel, ConfigDict, Field

from evoscope.arrays import Doubles, Mask
from evoscope.tables.cells import Cells, is_among, is_text, matches

MINUS = "\u2212"
GAPS = " \u00a0\u2009\u202f"
THOUSANDS = f",.'\u2019{GAPS}"


class NumberFormat(BaseModel):
    """A cell is a number if it matches `pattern`; the `replacements` then make it a plain one."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    #: The decimal mark, or both where a column mixes them.
    decimal: Literal[".", ",", ".,"] = "."
    #: The characters that group thousands.
    thousands: str = Field("", pattern=f"^[{THOUSANDS}]*$")
    #: What may stand before or after a number, such as "$" or "%". Brackets make it negative.
    symbols: tuple[Annotated[str, Field(pattern="^[^0-9]+$")], ...] = ()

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
            values = self._parse(cells, missing)
            unreadable = ~np.isfinite(values)
            if unreadable.any():
                values = np.where(unreadable, np.nan, values)
                unreadable[unreadable] = ~is_among(cells.filter(unreadable), missing)
        else:
            values, unreadable = cells.to_numpy(zero_copy_only=False), np.zeros(len(cells), bool)
        if sentinels := numbers_among(missing):
            values = np.where(np.isin(values, sentinels), np.nan, values)
        return values, unreadable

    def _parse(self, text: Cells, missing: Sequence[str]) -> Doubles:
        nothing = pa.scalar(None, pa.string())
        text = pc.if_else(is_among(text, missing), nothing, text)
        if not self.replacements:
            try:  # several times as fast as matching, and Arrow's numbers are the pattern's
                return _doubles(text)
            except pa.ArrowInvalid:
                pass
        text = pc.if_else(matches(text.fill_null(""), self.pattern), text, nothing)
        for old, new in self.replacements:
            text = pc.replace_substring(text, old, new)
        return _doubles(text)


PLAIN = NumberFormat()
_PLAIN_NUMBER = re.compile(PLAIN.pattern)


def plain_number(text: str) -> float | None:
    """The value of text such as "-1.5e3", or None if it is no plain, finite number."""
    return value if _PLAIN_NUMBER.fullmatch(text) and np.isfinite(value := float(text)) else None


def numbers_among(markers: Sequence[str]) -> list[float]:
    """The missing markers, such as -999, that also count when they arrive as numbers."""
    return [value for marker in markers if (value := plain_number(marker)) is not None]


def _doubles(text: Cells) -> Doubles:
    return np.asarray(pc.cast(text, pa.float64()).to_numpy(zero_copy_only=False))


def _escaped(symbol: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", symbol)
