"""Rows laid out for kernels: a tile has one row in each lane of its vectors."""

from evoscope.arrays import Doubles, Floats, Integers
from evoscope.compiled.cache import kernel
from evoscope.compiled.vectors import WIDTH

#: A tile has a vector for each input, then one of labels and one of the rows' weights.
EXTRA_VECTORS = 2


@kernel
def fill_tiles(
    inputs: Floats, labels: Integers, weights: Doubles, rows: Integers, tiles: Floats
) -> None:
    """The last tile is padded with copies of the last row, which have no label and no weight."""
    count = inputs.shape[1]
    for place in range(len(tiles) * WIDTH):
        tile, lane = tiles[place // WIDTH], place % WIDTH
        row, real = rows[min(place, len(rows) - 1)], place < len(rows)
        for i in range(count):
            tile[i * WIDTH + lane] = inputs[row, i]
        tile[count * WIDTH + lane] = labels[row] if real else -1
        tile[(count + 1) * WIDTH + lane] = weights[labels[row]] if real else 0
