"""Requests that are well formed, but do not fit what is stored."""

from collections.abc import Collection

from evoscope.errors import EvoscopeError, did_you_mean, quoted


class NotFoundError(EvoscopeError):
    """It does not exist or it is someone else's, which look the same from outside."""

    def __init__(self, noun: str, name: str, known: Collection[str] = ()) -> None:
        hint = f" {did_you_mean(name, known)}" if known else ""
        super().__init__(f"There is no {noun} {quoted(name)}.{hint}")


class ConflictError(EvoscopeError):
    """It exists, but its state forbids what was asked."""
