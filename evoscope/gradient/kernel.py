"""Steps of gradient descent, with the optimizers' rules and constants as in torch.optim."""

import math

from evoscope.arrays import Doubles, Floats, Integers
from evoscope.compiled.cache import inlined, kernel, routine
from evoscope.compiled.tiles import fill_tiles
from evoscope.compiled.vectors import WIDTH, Vector, at_least, fma, full, load, sqrt, store
from evoscope.gradient.backprop import add_gradient

OPTIMIZERS = ("sgd", "rmsprop", "adam")
RMSPROP, ADAM = OPTIMIZERS.index("rmsprop"), OPTIMIZERS.index("adam")
#: The rows of a trainer's state, each as long as the genome.
GENOME, AVERAGE, GRADIENT, FIRST, SECOND, TURNED = range(6)


@kernel
def descend(
    state: Floats,
    steps: int,
    network: tuple[Integers, int],
    data: tuple[Floats, Integers, Doubles],
    order: Integers,
    batch_size: int,
    squared_error: bool,
    rule: tuple[int, float, float, float],
    room: tuple[Floats, Floats, Floats],
) -> int:
    """Take a step for each batch of the rows in `order`. Gives the number of steps so far."""
    (sizes, activation), (inputs, labels, weights), (tiles, outputs, errors) = network, data, room
    for start in range(0, len(order), batch_size):
        batch = order[start : start + batch_size]
        for first in range(0, len(batch), WIDTH):
            fill_tiles(inputs, labels, weights, batch[first : first + WIDTH], tiles)
            add_gradient(
                state[GENOME],
                sizes,
                activation,
                squared_error,
                tiles[0],
                outputs,
                errors,
                state[TURNED],
                state[GRADIENT],
            )
        steps += 1
        _step(state, steps, len(batch), *rule)
    return steps


@routine
def _step(
    state: Floats,
    steps: int,
    rows: int,
    optimizer: int,
    rate: float,
    decay: float,
    averaging: float,
) -> None:
    genome, average, gradients = state[GENOME], state[AVERAGE], state[GRADIENT]
    firsts, seconds = state[FIRST], state[SECOND]
    first_bias, second_bias = 1 / (1 - 0.9**steps), 1 / math.sqrt(1 - 0.999**steps)
    newest = 1 / max(1.0, averaging * steps)
    for at in range(0, len(genome), WIDTH):
        genes = load(genome, at)
        direction = _flushed(fma(load(gradients, at), 1 / rows, genes * decay))
        if optimizer == RMSPROP:
            second = _blend(seconds, at, at_least(direction * direction, 1e-30), 0.01)
            direction = direction / (sqrt(second) + 1e-8)
        elif optimizer == ADAM:
            second = _blend(seconds, at, at_least(direction * direction, 1e-30), 0.001)
            first = _blend(firsts, at, direction + 1e-30, 0.1)
            direction = first * first_bias / fma(sqrt(second), second_bias, 1e-8)
        genes = _flushed(fma(direction, -rate, genes))
        store(genome, at, genes)
        store(gradients, at, full(0))
        _blend(average, at, genes + 1e-30, newest)


@inlined
def _blend(means: Floats, at: int, value: Vector, share: float) -> Vector:
    mean = fma(value, share, load(means, at) * (1 - share))
    store(means, at, mean)
    return mean


@inlined
def _flushed(x: Vector) -> Vector:
    """Zero where tiny. Decay drives unused weights to subnormal floats, which are very slow.

    The terms of 1e-30 above keep running means from sinking that far too.
    """
    return (x + 1e-9) - 1e-9
