"""Work out how a column writes its numbers."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc

from evoscope.arrays import Mask
from evoscope.errors import listed, quoted
from evoscope.tables.cells import Cells, is_text, matches, sample
from evoscope.tables.numbers import GAPS, MINUS, THOUSANDS, NumberFormat
from evoscope.tables.widths import narrow_cells

Mark = Literal[".", ","]
_OTHER: dict[Mark, Mark] = {".": ",", ",": "."}

_CURRENCY_WORDS = r"[A-Z]{1,2}\$|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|Rs\.?|kr\.?|zł"
_SYMBOL = f"{_CURRENCY_WORDS}|[$€£¥￥¢₹₽₩₺₪₫฿円元%‰°'\"(){MINUS}]"
_BEFORE = f"(?:{_SYMBOL}|[-+{GAPS}])*"
_DIGITS = f"[.,]?[0-9](?:[0-9{THOUSANDS}]*[0-9])?[.]?(?:[eE][-+]?[0-9]+)?"
_PARTS = f"^(?P<before>{_BEFORE})(?P<digits>{_DIGITS})(?P<after>[^0-9]{{0,12}})$"
_ONLY_SIGNS = re.compile(f"(?:{_SYMBOL}|[{GAPS}])*")
_UNIT = re.compile(r"(?![eE]$)[°µ]?[^\W\d_][^.,+-]*")

#: How many cells of each column are asked for the file's decimal mark.
HINT_CELLS = 200
#: A number in any format that is read, short of a unit.
ANY_NUMBER = f"{_BEFORE}{_DIGITS}(?:{_SYMBOL}|[{GAPS}])*"


@dataclass(frozen=True)
class DecimalHint:
    """The mark to take where a column leaves it open, as "1,234" does."""

    mark: Mark = "."
    #: An option, a column of real numbers that were written as text, the file's cells, or nothing.
    source: Literal["user", "real", "file", "guess"] = "guess"


def decimal_hint(columns: Iterable[Cells], default: Mark) -> DecimalHint:
    """Take the decimal mark from those cells of a file that can be read in only one way."""
    texts = [cells for cells in columns if is_text(cells)]
    samples = [sample(cells, HINT_CELLS) for cells in texts[:: len(texts) // 200 + 1]]
    parts = _parts(pa.concat_arrays([pa.array([], pa.string()), *samples]))
    only = _only_readable_with(parts.field("digits"))
    points, commas = only["."].sum(), only[","].sum()
    if points == commas:
        return DecimalHint(default)
    return DecimalHint("." if points > commas else ",", "file")


def share_with_digits(text: Cells) -> float:
    """How many of the cells could be a number in some format."""
    return float(matches(text, _PARTS).mean())


def guess_format(text: Cells, hint: DecimalHint) -> tuple[NumberFormat, str | None]:
    """The format that reads most of these cells, and a cell that it had to guess on, if any."""
    parts = _parts(text)
    digits, around = parts.field("digits"), _around(parts)
    only = _only_readable_with(digits)
    either = digits.filter(matches(digits, "[1-9][0-9]{0,2}[.,][0-9]{3}"))
    points, commas = only["."].sum(), only[","].sum()
    mark: Mark = "." if points > commas else ","
    if hint.source == "user" or points == commas:
        mark = hint.mark
    if hint.source == "guess" and matches(digits, "[0-9]+[.][0-9]{3}").all():
        mark = "."  # were these thousands, some number would likely be below a thousand
    readable = digits.filter(~only[_OTHER[mark]])
    thousands = "".join(c for c in THOUSANDS.replace(mark, "") if _contain(readable, c))
    mixed = points and commas and hint.source != "user" and _OTHER[mark] not in thousands
    symbols = _signs(around)
    if len(digits.unique()) > 1:  # one value, such as "5more", shows no unit
        symbols |= _unit(around, len(text))
    number_format = NumberFormat(
        decimal=".," if mixed else mark, thousands=thousands, symbols=tuple(sorted(symbols))
    )
    guessed = len(either) and hint.source == "guess" and points == commas
    return number_format, either[0].as_py() if guessed else None


def described(number_format: NumberFormat) -> str:
    """Say `a decimal comma and the sign "€"`."""
    marks = {".": [], ",": ["a decimal comma"], ".,": ["a decimal point or comma"]}
    traits = marks[number_format.decimal]
    traits += [f"{quoted(mark)} between thousands" for mark in number_format.thousands]
    for symbol in number_format.symbols:
        if symbol != ")":
            traits.append("brackets for a minus" if symbol == "(" else f"the sign {quoted(symbol)}")
    return listed(traits)


def _parts(text: Cells) -> Cells:
    """The `digits` of cells that have one number, and what stands `before` and `after` them."""
    return pc.extract_regex(narrow_cells(text), _PARTS).drop_null()


def _around(parts: Cells) -> Counter[tuple[str, str]]:
    sides = pa.table({side: parts.field(side) for side in ("before", "after")})
    counts = sides.group_by(["before", "after"]).aggregate([([], "count_all")]).to_pylist()
    return Counter({(row["before"], row["after"]): row["count_all"] for row in counts})


def _only_readable_with(digits: Cells) -> dict[Mark, Mask]:
    readable = {
        mark: matches(
            digits, NumberFormat(decimal=mark, thousands=THOUSANDS.replace(mark, "")).pattern
        )
        for mark in _OTHER
    }
    return {mark: readable[mark] & ~readable[other] for mark, other in _OTHER.items()}


def _contain(text: Cells, character: str) -> bool:
    return bool(pc.any(pc.match_substring(text, character)).as_py())


def _signs(around: Counter[tuple[str, str]]) -> set[str]:
    """Currency and like signs."""
    marked = (before + after for before, after in around if _ONLY_SIGNS.fullmatch(after))
    return {sign for text in marked for sign in re.findall(_SYMBOL, text)}


def _unit(around: Counter[tuple[str, str]], cells: int) -> set[str]:
    """The unit of nearly all cells. Two, such as g and kg, would put unlike numbers on a scale."""
    units: Counter[str] = Counter()
    for (_, after), count in around.items():
        if not _ONLY_SIGNS.fullmatch(after):
            units[after.strip(GAPS)] += count
    return {unit for unit, count in units.items() if count > 0.9 * cells and _UNIT.fullmatch(unit)}
