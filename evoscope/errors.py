"""Errors that a user can mend, and the wording that messages and notes share."""

import difflib
import json
from collections.abc import Iterable, Mapping, Sequence


class EvoscopeError(ValueError):
    """Bad input. The message names the thing, the cause and the way out."""


class TableError(EvoscopeError):
    """A file or a cell cannot be read."""


class ModelError(EvoscopeError):
    """A model file is damaged, or comes from a newer release."""


class LimitError(EvoscopeError):
    """The input is past one of the limits in `evoscope.limits`."""


class SettingsError(EvoscopeError):
    """Settings are wrong. `problems` has a message for each, by a path such as `data.target`."""

    def __init__(self, problems: Mapping[str, str]) -> None:
        super().__init__(problems)
        self.problems = dict(problems)

    def __str__(self) -> str:
        return "\n".join(self.problems.values())


def quoted(value: object, longest: int = 60) -> str:
    """Show a user's value on one line, with no control character left in it."""
    if isinstance(value, str) and len(value) > longest:
        value = value[:longest] + "…"
    shown = json.dumps(value, ensure_ascii=False, default=str)[: 3 * longest]
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in shown)


def counted(count: int, noun: str, plural: str = "") -> str:
    """Say `1 row` or `1,200 rows`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[object], most: int = 5, joiner: str = "and") -> str:
    """Say `a, b and c`, or `a, b and 7 more`."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def in_rows(numbers: Sequence[object]) -> str:
    """Say `row 4` or `rows 4, 9 and 12`."""
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers)}"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Offer the nearest known name, or else say which there are."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    if nearest := difflib.get_close_matches(name.lower(), by_lower_case, n=1):
        return f"Did you mean {quoted(by_lower_case[nearest[0]])}?"
    return f"Choose from {listed([quoted(each) for each in by_lower_case.values()], 10, 'or')}."
