"""Columns in stacks, so that one call to NumPy serves many short ones."""

#: A stack has about this many numbers, which stay in the cache. A longer column stands alone.
_STACK = 1 << 15


def stacks(columns: int, rows: int) -> list[slice]:
    size = max(1, _STACK // rows)
    return [slice(start, start + size) for start in range(0, columns, size)]
