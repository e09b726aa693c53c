"""Notes about columns. Many columns with the same note share one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from evoscope.errors import counted, listed, quoted

#: Up to this many columns each keep a note of their own, if it has examples or rows to show.
_MOST_APART = 3


class ColumnNote(NamedTuple):
    column: str
    #: What was done. `{}` stands for the count and the noun, such as "3 cells".
    text: str
    amount: int = 0
    noun: str = "cell"
    #: What is particular to this column.
    detail: str = ""


def merged(notes: Iterable[ColumnNote]) -> list[str]:
    alike = defaultdict(list)
    for note in notes:
        alike[note.text].append(note)
    sentences = []
    for group in alike.values():
        apart = group[0].detail and len(group) <= _MOST_APART
        sentences += [_sentence([note]) for note in group] if apart else [_sentence(group)]
    return sentences


def left_out_notes(reasons: Mapping[str, str]) -> list[str]:
    """`reasons` says why each column is no input."""
    by_reason = defaultdict(list)
    for column, reason in reasons.items():
        by_reason[reason].append(quoted(column))
    return [
        f"Left out {listed(names)}{', each because' if len(names) > 1 else ':'} {reason}."
        for reason, names in by_reason.items()
    ]


def _sentence(group: list[ColumnNote]) -> str:
    first = group[0]
    text = first.text.replace("{}", counted(sum(note.amount for note in group), first.noun), 1)
    if len(group) == 1:
        return f"Column {quoted(first.column)}: {text}{first.detail and ': ' + first.detail}."
    example = f" In {quoted(first.column)}: {first.detail}." if first.detail else ""
    return f"Columns {listed([quoted(note.column) for note in group])}: {text}.{example}"
