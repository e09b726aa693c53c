"""The product of a matrix and a stack of vectors, where nearly all of a network's time goes."""

from evoscope.arrays import Floats
from evoscope.compiled.cache import inlined, routine
from evoscope.compiled.vectors import WIDTH, Part, cut, fma, load, number, store


@routine
def dense(
    weights: Floats, inputs: int, units: int, source: Floats, target: Floats, part: Part
) -> None:
    """Give each unit a vector in `target`, from a vector for each input in `source`.

    `weights` has each unit's weights and then its bias. Units go several at a time, so that each
    input is loaded once for all of them while their sums stay in registers.
    """
    unit = 0
    while units - unit > 2:
        _four_units(weights, inputs, unit, min(unit + 3, units - 1), source, target, part)
        unit += 4
    if unit < units:
        _two_units(weights, inputs, unit, units - 1, source, target, part)


@inlined
def _four_units(
    weights: Floats, inputs: int, first: int, last: int, source: Floats, target: Floats, part: Part
) -> None:
    step = inputs + 1
    wa, wb, wc, wd = first * step, (first + 1) * step, (first + 2) * step, last * step
    a, b = cut(number(weights, wa + inputs), part), cut(number(weights, wb + inputs), part)
    c, d = cut(number(weights, wc + inputs), part), cut(number(weights, wd + inputs), part)
    for i in range(inputs):
        x = load(source, i * WIDTH)
        a, b = fma(x, number(weights, wa + i), a), fma(x, number(weights, wb + i), b)
        c, d = fma(x, number(weights, wc + i), c), fma(x, number(weights, wd + i), d)
    store(target, first * WIDTH, a)
    store(target, (first + 1) * WIDTH, b)
    store(target, (first + 2) * WIDTH, c)
    store(target, last * WIDTH, d)


@inlined
def _two_units(
    weights: Floats, inputs: int, first: int, last: int, source: Floats, target: Floats, part: Part
) -> None:
    wa, wb = first * (inputs + 1), last * (inputs + 1)
    a, b = cut(number(weights, wa + inputs), part), cut(number(weights, wb + inputs), part)
    for i in range(inputs):
        x = load(source, i * WIDTH)
        a, b = fma(x, number(weights, wa + i), a), fma(x, number(weights, wb + i), b)
    store(target, first * WIDTH, a)
    store(target, last * WIDTH, b)
