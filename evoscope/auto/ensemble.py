"""Several networks of one shape as one wider network, whose logits are the mean of theirs."""

import numpy as np

from evoscope.arrays import Floats
from evoscope.network import Shape


def widened(shape: Shape, members: int) -> Shape:
    inputs, *hidden, classes = shape.sizes
    return Shape((inputs, *(members * width for width in hidden), classes), shape.activation)


def merge(shape: Shape, genomes: list[Floats]) -> tuple[Shape, Floats]:
    """Members share inputs and outputs. From one's hidden units to another's, weights are 0."""
    wide = widened(shape, len(genomes))
    merged = np.zeros(wide.genes, np.float32)
    last = len(shape.sizes) - 2
    for member, genome in enumerate(genomes):
        for depth, (own, whole) in enumerate(
            zip(shape.layers(genome), wide.layers(merged), strict=True)
        ):
            units, inputs = own[0].shape
            rows = slice(None) if depth == last else slice(member * units, (member + 1) * units)
            columns = slice(None) if depth == 0 else slice(member * inputs, (member + 1) * inputs)
            share = 1 / len(genomes) if depth == last else 1
            whole[0][rows, columns] += own[0] * share
            whole[1][rows] += own[1] * share
    return wide, merged
