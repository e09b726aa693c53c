"""Find how a text file separates and quotes its cells, and how many a row has."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from evoscope.tables.number_formats import ANY_NUMBER
from evoscope.tables.table import loose
from evoscope.tables.widths import narrow

#: On a tie the first wins: a comma or a space is the likeliest to stand inside a value.
_USUAL = "\t;|, "
#: These count only if they cut every row alike.
_RARE = ":~^"
#: Stands for the separator of a file with one column.
NONE = "\x1f"

_NUMBER = re.compile(ANY_NUMBER)
_BADLY_CUT = re.compile(r"[\t;|,]|^[0-9]+ +[-+]?[0-9]+$|[0-9](?:\.[0-9]* | {2}) *[-+]?[0-9]")

Rows = list[list[str]]


class Dialect(NamedTuple):
    #: A space stands for any run of spaces and tabs.
    separator: str
    #: Empty where nothing is quoted.
    quote: str = '"'
    escape: str | None = None

    def split(self, text: str) -> Rows:
        """The rows that are not blank."""
        lines = io.StringIO(text, newline="").readlines()
        if self.separator == " ":
            lines = [" ".join(line.split()) + "\n" for line in lines]
        reader = csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote or None,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=True,
        )
        # The module's limit on a cell holds for the whole process, so it is only ever raised.
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))
        return [row for row in reader if any(map(str.strip, row))]

    @property
    def quoted_pattern(self) -> str:
        """What may stand between a cell's quotes."""
        quote, escaped = self.quote, r"\\." if self.escape else "(?!)"
        plain = f"[^{quote}{re.escape(self.escape or '')}]*+"
        return f"{plain}(?:(?:{quote}{quote}|{escaped}){plain})*+"

    @property
    def row_pattern(self) -> bytes:
        """One row with its line end, as Arrow sees it: only a cell's start may open a quote."""
        marks, quote = " \t" if self.separator == " " else re.escape(self.separator), self.quote
        opening = f"(?:{quote}{self.quoted_pattern}{quote}|(?!{quote}))" if quote else ""
        rest = rf"(?:[^{marks}\r\n\\]++|\\.)*+" if self.escape else rf"[^{marks}\r\n]*+"
        return rf"(?s:{opening}{rest}(?:[{marks}]{opening}{rest})*+(?:\r\n|\r|\n))".encode()

    def end_of_rows(self, text: bytes) -> int:
        """Where the last whole row ends, in text that is cut short anywhere."""
        text = text.removesuffix(b"\r")  # it may be half of a line end
        if self.escape or self.quote.encode() in text:
            rows = re.match(b"(?:%s)*+" % self.row_pattern, text)
            return rows.end() if rows else 0
        return max(text.rfind(b"\n"), text.rfind(b"\r")) + 1


def guess_separator(head: str, expected: Collection[str] = ()) -> str:
    """The separator that reveals the expected names or else cuts rows evenly and cleanly."""
    names = {loose(name) for name in expected}
    cuts = {mark: Dialect(mark).split(head) for mark in _USUAL + _RARE if mark in head}
    if "\t" in cuts:
        cuts[" "] = Dialect(" ").split(head)
    cuts[NONE] = Dialect(NONE).split(head)

    def merit(separator: str) -> tuple[int, float]:
        rows = cuts[separator]
        top = rows[:100] if names else []
        found = max((len(names.intersection(map(loose, row))) for row in top), default=0)
        if separator == NONE:
            return (found, 2.0) if found == len(names) > 0 else (0, 0.4)
        if separator in _RARE:
            return found, 0.5 * _cuts_all_alike(rows)
        if _is_one_column(rows, separator):
            return found, 0.0
        # Spaces often stand inside values. Not so if tabs give as many columns, but unevenly.
        tabbed = _without_margins(cuts.get("\t", []))
        aligned = usual_width(rows) == usual_width(tabbed) and not _cuts_all_alike(tabbed)
        return found, _evenness(rows, separator) - 0.15 * (separator == " " and not aligned)

    best = max(cuts, key=merit)
    if best != NONE and cuts[best] and len(cuts[best][0]) == 1:
        # The first line is no title if another separator cuts it like all the others.
        alike = (mark for mark in "\t;|," if _cuts_all_alike(cuts.get(mark, [])))
        return next((mark for mark in alike if merit(mark)[0] == merit(best)[0]), best)
    return best


def guess_dialect(head: str, separator: str) -> Dialect:
    """Backslashes or single quotes protect separators only if that makes more rows even."""
    dialects = [Dialect(separator)]
    if '\\"' in head and separator != "\\":
        dialects.append(Dialect(separator, escape="\\"))
    if f"{separator}'" in head and f"'{separator}" in head and separator != "'":
        dialects.append(Dialect(separator, quote="'"))
    return max(dialects, key=lambda dialect: _even_rows(dialect.split(head)))


def usual_width(rows: Rows) -> int:
    """The commonest width, where lines of one cell count for little: they may be titles."""
    counts = Counter(map(len, rows))
    return max(
        counts, key=lambda width: (counts[width] / (10 if width == 1 else 1), width), default=1
    )


def _cuts_all_alike(rows: Rows) -> bool:
    return len({len(row) for row in rows}) == 1 and len(rows[0]) > 1


def _even_rows(rows: Rows) -> int:
    return list(map(len, rows)).count(usual_width(rows))


def _is_one_column(rows: Rows, separator: str) -> bool:
    """One name above values that merely hold the separator, such as 1,5 or New York."""
    if len(rows) < 2 or len(rows[0]) > 1:
        return False
    if separator == " ":
        is_table = _cuts_all_alike(rows[1:]) and len(rows[1]) > 2
        return not (is_table or any(_is_number(cell[:40]) for row in rows for cell in row))
    return separator == "," and all(
        re.fullmatch("-?[0-9]+(,[0-9]+)?", narrow(",".join(row))) for row in rows[1:]
    )


def _without_margins(rows: Rows) -> Rows:
    """Leave out titles and footnotes, which have one cell."""
    cut = [place for place, row in enumerate(rows) if len(row) > 1]
    return rows[cut[0] : cut[-1] + 1] if cut else []


def _evenness(rows: Rows, separator: str) -> float:
    usual = usual_width(rows)
    if usual < 2:
        return 0.0
    rows = _without_margins(rows)
    uneven_credit = 0.0 if separator == " " else 0.5
    even = sum(1.0 if len(row) == usual else uneven_credit * (len(row) > 1) for row in rows)
    cells = [cell.strip() for row in rows[-20:] for cell in row[:50]]
    bad = sum(bool(_BADLY_CUT.search(cell)) and not _is_decimal(cell) for cell in cells)
    return min(1.0, len(rows) / 3 + 0.5) * even / len(rows) - 0.5 * bad / len(cells)


def _is_decimal(cell: str) -> bool:
    return "," in cell and len(cell) < 40 and _is_number(cell)


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(narrow(cell)))
