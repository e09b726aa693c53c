"""The fused CPU kernel.

Rows go through a network a tile at a time, with one row in each lane of a vector. A tile's
activations stay in the first-level cache from the inputs to the loss, so no tensor of members by
rows ever exists.
"""

from typing import Any

import numpy as np

from evoscope.arrays import Doubles, Floats, Integers
from evoscope.compiled.cache import inlined, kernel, routine
from evoscope.compiled.crew import Shift, work_through
from evoscope.compiled.dense import dense
from evoscope.compiled.dots import dot
from evoscope.compiled.functions import activate, exp, log
from evoscope.compiled.machine import in_tasks
from evoscope.compiled.vectors import (
    SHORT,
    SHORT_WIDTH,
    WHOLE,
    WIDTH,
    Part,
    Vector,
    at_least,
    at_most,
    cut,
    fma,
    full,
    load,
    store,
    total,
    where,
)

#: A task is a group of at most so many members, which all see a tile while it is in the cache.
LARGEST_GROUP = 8
#: A thread's buffers: two for the layers, and three with a vector for each member of its group.
BUFFERS = 5
#: Sums stay in float32 lanes for this many tiles, and are then added up in doubles.
_STRETCH = 16
_LOSS, _RIGHT, _SQUARES, _PRICE = range(4)


@kernel
def tally_members(shift: Shift, arguments: tuple[Any, ...]) -> None:
    work_through(shift, _tally_group(arguments))


@in_tasks
def _tally_group(
    task: int,
    thread: int,
    group: int,
    genomes: Floats,
    sizes: Integers,
    activation: int,
    tiles: Floats,
    prices: Doubles,
    buffers: Floats,
    sums: Doubles,
    counts: Integers,
) -> None:
    own, first = buffers[thread], task * group
    losses, hits, some = own[2], own[3], genomes[first : first + group]
    for member in range(first, first + len(some)):
        sums[_LOSS, member] = sums[_RIGHT, member] = sums[_PRICE, member] = 0
        sums[_SQUARES, member] = dot(genomes[member], genomes[member])
    for index in range(len(tiles)):
        tile, price = tiles[index], sums[_PRICE, first:]
        given = some, sizes, activation, tile, own, prices, price, counts[first:]
        if tile[sizes[0] * WIDTH + SHORT_WIDTH] < 0:  # no row has a label from there on
            _add_tile(*given, SHORT)
        else:
            _add_tile(*given, WHOLE)
        if (index + 1) % _STRETCH == 0 or index + 1 == len(tiles):
            for place in range(len(some)):
                sums[_LOSS, first + place] += _emptied(losses, place * WIDTH)
                sums[_RIGHT, first + place] += _emptied(hits, place * WIDTH)


@inlined
def _add_tile(
    genomes: Floats,
    sizes: Integers,
    activation: int,
    tile: Floats,
    buffers: Floats,
    prices: Doubles,
    price: Doubles,
    counts: Integers,
    part: Part,
) -> None:
    logits, spare, losses, hits, powers = buffers[0], buffers[1], buffers[2], buffers[3], buffers[4]
    answers = tile[sizes[0] * WIDTH :]  # the labels, then the rows' weights
    for member in range(len(genomes)):
        _forward(genomes[member], sizes, activation, tile, logits, spare, part)
        at, labels = member * WIDTH, cut(load(answers, 0), part)
        gap, power, chosen = _judge(logits, sizes[-1], labels, part)
        store(losses, at, fma(gap, load(answers, WIDTH), load(losses, at)))
        store(hits, at, load(hits, at) + (chosen == labels))
        store(powers, at, power)
        if len(counts):
            store(logits, 0, chosen)
            price[member] += _count(answers, logits, prices, counts[member])
    # A logarithm is one long chain of steps. In a loop of their own, several overlap.
    for at in range(0, len(genomes) * WIDTH, WIDTH):
        power = cut(load(powers, at), part)
        store(losses, at, fma(log(power), load(answers, WIDTH), load(losses, at)))


@inlined
def _emptied(sums: Floats, at: int) -> float:
    vector = load(sums, at)
    store(sums, at, full(0))
    return float(total(vector))


@inlined
def _forward(
    genome: Floats,
    sizes: Integers,
    activation: int,
    tile: Floats,
    logits: Floats,
    spare: Floats,
    part: Part,
) -> None:
    """Layers write to the two buffers in turn, in the order that leaves the last in `logits`."""
    a, b = (spare, logits) if len(sizes) % 2 else (logits, spare)
    source, start = tile, 0
    for layer in range(1, len(sizes)):
        inputs, units = sizes[layer - 1], sizes[layer]
        dense(genome[start:], inputs, units, source, a, part)
        if layer < len(sizes) - 1:
            activate(a, units, activation, part)
        start += units * (inputs + 1)
        source, a, b = a, b, a


@inlined
def _judge(
    logits: Floats, classes: int, labels: Vector, part: Part
) -> tuple[Vector, Vector, Vector]:
    """Each row's gap, powers and class. Its loss is the gap plus the logarithm of the powers.

    Of equal logits the first wins, since evolution would abuse a draw. The winner's power is 1, so
    only the losers are kept, in the place of the logits.
    """
    top = own = cut(load(logits, 0), part)
    chosen, powers = cut(0, part), cut(1, part)
    for c in range(1, classes):
        logit = load(logits, c * WIDTH)
        chosen = where(logit > top, c, chosen)
        own = where(labels == c, logit, own)
        store(logits, c * WIDTH, at_most(logit, top))
        top = at_least(top, logit)
    for c in range(1, classes):
        powers = powers + exp(load(logits, c * WIDTH) - top)
    return top - own, powers, chosen


@routine
def _count(labels: Floats, chosen: Floats, prices: Doubles, counts: Integers) -> float:
    price = 0.0
    for lane in range(WIDTH):
        if labels[lane] >= 0:
            label, predicted = np.uint32(labels[lane]), np.uint32(chosen[lane])
            counts[0, predicted] += label == predicted
            counts[1, predicted] += 1
            if len(prices):
                price += prices[label, predicted]
    return price
