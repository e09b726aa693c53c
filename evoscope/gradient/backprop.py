"""The gradient of a network's loss on one tile of rows."""

import numpy as np

from evoscope.arrays import Floats, Integers
from evoscope.compiled.cache import routine
from evoscope.compiled.dense import dense
from evoscope.compiled.functions import activate, exp, slope
from evoscope.compiled.vectors import WHOLE, WIDTH, at_least, fma, full, load, store, total


@routine
def add_gradient(
    genome: Floats,
    sizes: Integers,
    activation: int,
    squared_error: bool,
    tile: Floats,
    outputs: Floats,
    errors: Floats,
    turned: Floats,
    gradient: Floats,
) -> None:
    """`outputs` and `errors` have a row for each layer. `turned` is room for a layer's weights."""
    last, start = len(sizes) - 1, 0
    for layer in range(1, last + 1):
        source = outputs[layer - 1] if layer > 1 else tile
        dense(genome[start:], sizes[layer - 1], sizes[layer], source, outputs[layer], WHOLE)
        if layer < last:
            activate(outputs[layer], sizes[layer], activation, WHOLE)
        start += sizes[layer] * (sizes[layer - 1] + 1)
    _output_errors(
        outputs[last], sizes[last], tile[sizes[0] * WIDTH :], squared_error, errors[last]
    )

    for layer in range(last, 0, -1):
        inputs, units = sizes[layer - 1], sizes[layer]
        start -= units * (inputs + 1)
        source = outputs[layer - 1] if layer > 1 else tile
        _add_layer_gradient(source, inputs, errors[layer], units, gradient[start:])
        if layer > 1:
            below = errors[layer - 1]
            _transpose(genome[start:], inputs, units, turned)
            dense(turned, units, inputs, errors[layer], below, WHOLE)
            for at in range(0, inputs * WIDTH, WIDTH):
                store(below, at, load(below, at) * slope(load(source, at), activation))


@routine
def _output_errors(
    logits: Floats, classes: int, answers: Floats, squared_error: bool, errors: Floats
) -> None:
    """The loss's derivative by each logit. `answers` has the labels, then the rows' weights."""
    labels, weights = load(answers, 0), load(answers, WIDTH)
    top, powers, overlap = load(logits, 0), full(0), full(0)
    for c in range(1, classes):
        top = at_least(top, load(logits, c * WIDTH))
    for c in range(classes):
        store(errors, c * WIDTH, exp(load(logits, c * WIDTH) - top))
        powers = powers + load(errors, c * WIDTH)
    for c in range(classes):
        p = load(errors, c * WIDTH) / powers
        store(errors, c * WIDTH, p)
        overlap = fma(p, p - (labels == c), overlap)
    for c in range(classes):
        p = load(errors, c * WIDTH)
        error = p - (labels == c)
        if squared_error:  # of the probabilities, so softmax's own derivative comes in
            error = p * (error - overlap) * (2 / classes)
        store(errors, c * WIDTH, error * weights)


@routine
def _add_layer_gradient(
    source: Floats, inputs: int, errors: Floats, units: int, gradient: Floats
) -> None:
    for unit in range(units):
        error, own = load(errors, unit * WIDTH), gradient[unit * (inputs + 1) :]
        for i in range(inputs):
            own[i] += total(error * load(source, i * WIDTH))
        own[inputs] += total(error)


@routine
def _transpose(weights: Floats, inputs: int, units: int, turned: Floats) -> None:
    """The layer that leads back from the units to the inputs, with no biases."""
    for i in range(inputs):
        row = turned[i * (units + 1) :]
        for unit in range(units):
            row[unit] = weights[np.uint64(unit * (inputs + 1) + i)]
        row[units] = 0
