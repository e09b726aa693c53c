"""The product of a matrix and a stack of vectors, where nearly all of a network's time goes."""

from evoscope.arrays import Floats
from evoscope.compiled.cache import inlined, routine
from evoscope.compiled.vectors import WIDTH, Part, cut, fma, load, store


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
    wa, wb = weights[first * step :], weights[(first + 1) * step :]
    wc, wd = weights[(first + 2) * step :], weights[last * step :]
    a, b = cut(wa[inputs], part), cut(wb[inputs], part)
    c, d = cut(wc[inputs], part), cut(wd[inputs], part)
    for i in range(inputs):
        x = load(source, i * WIDTH)
        a, b, c, d = fma(x, wa[i], a), fma(x, wb[i], b), fma(x, wc[i], c), fma(x, wd[i], d)
    store(target, first * WIDTH, a)
    store(target, (first + 1) * WIDTH, b)
    store(target, (first + 2) * WIDTH, c)
    store(target, last * WIDTH, d)


@inlined
def _two_units(
    weights: Floats, inputs: int, first: int, last: int, source: Floats, target: Floats, part: Part
) -> None:
    wa, wb = weights[first * (inputs + 1) :], weights[last * (inputs + 1) :]
    a, b = cut(wa[inputs], part), cut(wb[inputs], part)
    for i in range(inputs):
        x = load(source, i * WIDTH)
        a, b = fma(x, wa[i], a), fma(x, wb[i], b)
    store(target, first * WIDTH, a)
    store(target, last * WIDTH, b)
