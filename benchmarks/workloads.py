"""The networks, rows and populations that speed is measured on, and the stopwatch."""

import io
import statistics
import time
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv


class Workload(NamedTuple):
    rows: int
    sizes: tuple[int, ...]
    members: int

    def __str__(self):
        return f"{self.rows:,} | {'-'.join(map(str, self.sizes))} | {self.members:,}"

    @property
    def genes(self):
        return sum(units * (inputs + 1) for inputs, units in pairwise(self.sizes))

    def table(self):
        """Inputs, and classes that depend on them, so that a population goes on improving."""
        random = np.random.default_rng(0)
        inputs = random.normal(size=(self.rows, self.sizes[0])).astype(np.float32)
        order = np.argsort(inputs @ random.normal(size=self.sizes[0]))
        return inputs, np.argsort(order) * self.sizes[-1] // self.rows

    def csv(self):
        """The table as a file, whose target is `y`."""
        inputs, labels = self.table()
        columns = {f"x{i}": column.round(4) for i, column in enumerate(inputs.T)}
        table = pa.table(columns | {"y": np.char.add("c", labels.astype(str))})
        pyarrow.csv.write_csv(table, file := io.BytesIO())
        return file.getvalue()

    def settings(self, algorithm, iterations, **stop):
        return {
            "data": {"target": "y"},
            "network": {"hidden": self.sizes[1:-1], "activation": "tanh"},
            "algorithm": {"name": algorithm, "population": self.members},
            "fitness": {"batch_size": "all"},
            "stop": {"max_iterations": iterations, "patience": None} | stop,
        }

    def layers(self, genomes):
        """Views of arrays or tensors of genes, as weights (..., units, inputs) and biases."""
        start, lead = 0, genomes.shape[:-1]
        for inputs, units in pairwise(self.sizes):
            middle, end = start + units * inputs, start + units * (inputs + 1)
            yield genomes[..., start:middle].reshape(*lead, units, inputs), genomes[..., middle:end]
            start = end


MAIN = [
    Workload(150, (4, 8, 3), 64),
    Workload(569, (30, 16, 2), 128),
    Workload(400, (2, 16, 16, 2), 256),
    Workload(1_797, (64, 32, 10), 256),
    Workload(20_000, (16, 64, 32, 26), 128),
]
#: Odd widths, deep and narrow, many features, many classes, few rows, many rows, many members.
OTHERS = [
    Workload(3_001, (117, 7, 5, 13), 77),
    Workload(1_000, (10, 6, 6, 6, 6, 6, 6, 6, 6, 3), 100),
    Workload(500, (1_000, 32, 2), 64),
    Workload(2_000, (20, 48, 100), 64),
    Workload(1_000, (50, 256, 256, 5), 32),
    Workload(40, (200, 50, 2), 200),
    Workload(1_000_000, (5, 9, 2), 16),
    Workload(100, (6, 5, 3), 10_000),
]


def seconds_of(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def stopwatch(repeat, lasting=0.7):
    """`repeat(n)` does a thing n times. This gives a function that times such a call, over n."""
    count = 1
    while (seconds := seconds_of(repeat, count)) < lasting:
        count = int(count * min(20, 1.2 * lasting / seconds)) + 1
    return lambda: seconds_of(repeat, count) / count


def seconds_each(repeat, lasting=0.7):
    time_one = stopwatch(repeat, lasting)
    return statistics.median(time_one() for _ in range(3))
