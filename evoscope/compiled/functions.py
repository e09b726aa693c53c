"""exp, log and the activations on vectors. Each is within 2e-6 of the true one, and keeps a NaN."""

import math

from evoscope.arrays import Floats
from evoscope.compiled.cache import inlined, routine
from evoscope.compiled.vectors import (
    WIDTH,
    Part,
    Vector,
    as_exponent,
    at_least,
    at_most,
    bits_of,
    cut,
    fma,
    full,
    load,
    store,
    where,
)

#: Kernels take an activation by its place here, since Numba cannot cache one given as a function.
#: The places are compiled in, so they stand in a file that the cache's digest covers.
ACTIVATIONS = ("tanh", "logistic", "linear", "relu", "elu")
TANH, LOGISTIC, RELU, ELU = map(ACTIVATIONS.index, ("tanh", "logistic", "relu", "elu"))

_LOG_2 = math.log(2)
_MANTISSA = 2.0**23
#: A float has no room for a fraction beside this, so adding it rounds x to a whole number. The
#: sum's lowest bits are then the exponent of 2^x.
_ROUNDER = 1.5 * _MANTISSA + 127


@inlined
def exp(x: Vector) -> Vector:
    """e^x for x <= 0, as a whole power of two times a minimax polynomial of the rest."""
    x = at_least(x, -60.0)
    rounded = fma(x, 1 / _LOG_2, _ROUNDER)
    f = fma(x, 1 / _LOG_2, _ROUNDER - rounded)
    rest = fma(fma(f, 1.32647965e-3, 9.67153806e-3), f, 5.55073382e-2)
    rest = fma(fma(fma(rest, f, 0.240222417), f, 0.693146977), f, 1.0)
    return rest * as_exponent(rounded)


@inlined
def log(x: Vector) -> Vector:
    """The logarithm of x > 0: its power of two, and the series of atanh for the rest."""
    rounded = fma(bits_of(x), -1 / _MANTISSA, _ROUNDER + 127)  # about -log2(x)
    whole, rest = _ROUNDER - rounded, x * as_exponent(rounded)
    z = (rest - 1.0) / (rest + 1.0)
    s = z * z
    return fma(z, fma(fma(fma(s, 2 / 7, 2 / 5), s, 2 / 3), s, 2.0), whole * _LOG_2)


@inlined
def tanh(x: Vector) -> Vector:
    """A minimax ratio of polynomials on -7 to 7, in the form with the fewest multiplications."""
    x = at_most(at_least(x, -7.0), 7.0)
    s = x * x
    above = fma(fma(s, 11.8516352, 768.079148), s, 6_755.07399)
    below = fma(fma(s + 146.944029, s, 3_171.99048), s, 6_947.84679)
    return x * (above / below + 0.0277456889)


@routine
def activate(values: Floats, vectors: int, activation: int, part: Part) -> None:
    """Apply an activation to an array's first vectors, in place."""
    places = range(0, vectors * WIDTH, WIDTH)
    if activation == TANH:
        for at in places:
            store(values, at, tanh(cut(load(values, at), part)))
    elif activation == LOGISTIC:
        for at in places:
            store(values, at, fma(tanh(cut(load(values, at), part) * 0.5), 0.5, 0.5))
    elif activation == RELU:
        for at in places:
            store(values, at, at_least(cut(load(values, at), part), 0.0))
    elif activation == ELU:
        for at in places:
            x = cut(load(values, at), part)
            store(values, at, where(x > 0.0, x, exp(at_most(x, 0.0)) - 1.0))


@inlined
def slope(output: Vector, activation: int) -> Vector:
    """An activation's derivative, from its output."""
    if activation == TANH:
        return 1.0 - output * output
    if activation == LOGISTIC:
        return output * (1.0 - output)
    if activation == RELU:
        return output > 0.0
    if activation == ELU:
        return at_most(output + 1.0, 1.0)
    return full(1)
