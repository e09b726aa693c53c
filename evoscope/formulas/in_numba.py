"""A formula on the CPU: a compiled loop, in which threads take blocks of members."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from evoscope.compiled import crew, draws
from evoscope.compiled.cache import inlined, kernel
from evoscope.compiled.machine import in_tasks
from evoscope.compiled.vectors import WIDTH
from evoscope.formulas.operands import Definition

#: A block has about this many genes, so that its dice stay in the first-level cache.
_BLOCK = 2_048
_GENES_A_MICROSECOND = 2_000


def fuse(definition: Definition) -> Callable[..., None]:
    names: dict[str, Any] = globals() | {"formula": inlined(definition.seeing(where=_where))}
    source = _template().render(vars(definition), definition=definition)
    exec(compile(source, __file__, "exec"), names)
    code = definition.function.__code__
    names["loop"] = kernel(names["loop"], depends_on=repr((source, code.co_code, code.co_consts)))
    apply: Callable[..., None] = names["apply"]
    return apply


@functools.cache
def _template() -> jinja2.Template:
    text = Path(__file__).with_name("loop.py.jinja").read_text(encoding="utf-8")
    rules = jinja2.Environment(line_statement_prefix="%", undefined=jinja2.StrictUndefined)
    return rules.from_string(text)


@functools.lru_cache(256)
def _blocks(members: int, genes: int) -> tuple[int, int, int, int]:
    """The members in a block, the number of blocks, of threads, and of a block's random numbers."""
    block = min(members, max(1, _BLOCK // genes))
    threads = crew.threads_for(members * genes / _GENES_A_MICROSECOND)
    return block, -(-members // block), threads, block * genes + -block * genes % (2 * WIDTH)


@inlined
def _where(condition: bool, a: float, b: float) -> float:
    return a if condition else b


@inlined
def _row(array: Any, member: int) -> int:
    return member if len(array) > 1 else 0


@inlined
def _fits(array: Any, members: int) -> bool:
    return len(array) in (1, members)


@inlined
def _within(indices: Any, rows: int) -> bool:
    is_within = True
    for index in indices:
        is_within &= 0 <= index < rows
    return is_within


@inlined
def _roll(key: int, numbers: Any, is_normal: bool) -> None:
    draws.roll(key, numbers)
    if is_normal:
        draws.make_normal(numbers)


_float32, _empty, _in_tasks = np.float32, np.empty, in_tasks
