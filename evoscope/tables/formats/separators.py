"""Find what separates the cells of a text file, and how many a row has."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection

from evoscope.tables.number_formats import ANY_NUMBER
from evoscope.tables.table import loose

#: On a tie the first wins: a comma or a space is the likeliest to stand inside a value.
CANDIDATES = "\t;|, "
#: Stands for the separator of a file with one column.
NONE = "\x1f"

_NUMBER = re.compile(ANY_NUMBER)
_BADLY_CUT = re.compile(r"[\t;|,]|^[0-9]+ +[-+]?[0-9]+$")


def split_rows(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text, newline="")
    cleaned = (f"{line.strip()}\n" for line in lines) if separator == " " else lines
    rows = []
    try:
        for row in csv.reader(cleaned, delimiter=separator, skipinitialspace=True):
            rows.append(row)  # noqa: PERF402, RUF100
    except csv.Error:  # a cell too long for the csv module
        pass
    return rows


def guess_separator(head: str, expected: Collection[str]) -> str:
    """The separator that reveals the expected names or else cuts rows evenly and cleanly."""
    names = {loose(name) for name in expected}

    def merit(separator: str) -> tuple[int, float]:
        rows = [row for row in split_rows(head, separator) if any(map(str.strip, row))]
        found = max((len(names.intersection(map(loose, row))) for row in rows[:100]), default=0)
        if separator == NONE:
            return (found, 2.0) if found == len(names) > 0 else (0, 0.3)
        return found, _evenness(rows, separator)

    return max(CANDIDATES + NONE, key=merit)


def table_width(head: str, separator: str) -> int:
    """As wide as most rows, or as the header where rows leave out their last, empty cells."""
    widths = [len(row) for row in split_rows(head, separator) if any(map(str.strip, row))]
    usual = _usual(widths) or 1
    return next((width for width in widths if width >= usual), 1)


def _usual(widths: list[int]) -> int:
    """The commonest width, where lines of one cell count for little: they may be titles."""
    counts = Counter(widths)
    return max(
        counts, key=lambda width: (counts[width] / (10 if width == 1 else 1), width), default=0
    )


def _evenness(rows: list[list[str]], separator: str) -> float:
    usual = _usual([len(row) for row in rows])
    if usual < 2:
        return 0.0
    while len(rows[0]) == 1:
        rows = rows[1:]
    even = sum(1.0 if len(row) == usual else 0.5 * (len(row) > 1) for row in rows) / len(rows)
    cells = [cell.strip() for row in rows[-20:] for cell in row[:50]]
    bad = sum(bool(_BADLY_CUT.search(cell)) and not _is_decimal(cell) for cell in cells)
    return even - 0.5 * bad / len(cells) - 0.15 * (separator == " ")


def _is_decimal(cell: str) -> bool:
    return "," in cell and len(cell) < 40 and bool(_NUMBER.fullmatch(cell))
