"""Each genome's dot products with a few others, on the cores whose cache holds it."""

from typing import Any

import numpy as np

from evoscope.arrays import Floats
from evoscope.compiled.cache import inlined, kernel
from evoscope.compiled.crew import Shift, share, threads_for, work_through
from evoscope.compiled.machine import in_tasks
from evoscope.compiled.vectors import WIDTH, fma, full, load, total

_GENES_A_TASK, _GENES_A_MICROSECOND = 8_000, 5_000


def dots(few: Floats, genomes: Floats) -> Floats:
    """`few @ genomes.T`."""
    few, genomes = np.ascontiguousarray(few), np.ascontiguousarray(genomes)
    members, genes = genomes.shape
    if few.shape[1] != genes:
        raise ValueError(f"Rows of {few.shape[1]} and of {genes} numbers have no dot product.")
    products, block = np.empty((len(few), members), np.float32), max(1, _GENES_A_TASK // genes)
    threads = threads_for(genomes.size / _GENES_A_MICROSECOND)
    share(_fill, -(-members // block), threads, block, few, genomes, products)
    return products


@inlined
def dot(a: Floats, b: Floats) -> float:
    whole, sums = len(a) - len(a) % WIDTH, full(0)
    for start in range(0, whole, WIDTH):
        sums = fma(load(a, start), load(b, start), sums)
    product: float = total(sums)
    rest_of_a, rest_of_b = a[whole:], b[whole:]
    for place in range(len(rest_of_a)):
        product += rest_of_a[place] * rest_of_b[place]
    return product


@kernel
def _fill(shift: Shift, arguments: tuple[Any, ...]) -> None:
    work_through(shift, _fill_block(arguments))


@in_tasks
def _fill_block(
    task: int, thread: int, block: int, few: Floats, genomes: Floats, products: Floats
) -> None:
    for member in range(task * block, min((task + 1) * block, len(genomes))):
        for row in range(len(few)):
            products[row, member] = dot(few[row], genomes[member])
