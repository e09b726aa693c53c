"""Threads for kernels.

Numba's own threads and PyTorch's both spin while they wait, which makes two runs on one machine
tens of times slower than one. So kernels are serial and run on a pool that sleeps, and PyTorch is
held to one thread. That also makes its sums, and so a seed's result, the same on any number of
cores.
"""

import functools
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from numba import config, types
from numba.extending import intrinsic

T = TypeVar("T")
R = TypeVar("R")

#: The cores that this process may use. The variable NUMBA_NUM_THREADS lowers it.
THREADS: int = config.NUMBA_NUM_THREADS


@contextmanager
def one_torch_thread() -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def share(work: Callable[[int], None], threads: int) -> None:
    """Call `work(0)` here and `work(1)` and so on in the pool, until this thread's call returns.

    The calls must draw their tasks from one counter with `next_task`. A thread that the system
    is slow to start then holds nobody up.
    """
    others = [_pool(os.getpid()).submit(work, thread) for thread in range(1, threads)]
    try:
        work(0)
    finally:
        for other in others:
            if not other.cancel():
                other.result()


def side_by_side(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`work` for each item, on all cores. It should spend its time in kernels."""
    with ThreadPoolExecutor(THREADS, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        return list(pool.map(work, items))


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """A pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(max(1, THREADS - 1), "evoscope")


@intrinsic  # type: ignore[untyped-decorator]
def next_task(_: Any, counter: Any) -> Any:
    """Give the first number of an int64 array, and add one to it, as one step."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", address, context.get_constant(types.int64, 1), "monotonic")

    return types.int64(counter), generate
