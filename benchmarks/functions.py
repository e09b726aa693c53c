"""The newer algorithms beside a peer's, on standard test functions. It needs the extra `peers`.

    python benchmarks/functions.py

Each figure is the median over five seeds of the least value found, in 30 dimensions, by 64 members
in 32,000 evaluations. Every minimum is 0, at a point moved off the origin. Both sides get the same
step sizes, and strategies the same start.
"""

import evosax.algorithms
import evox
import jax
import numpy as np
import optax
import torch
from landscapes import FUNCTIONS, GENES, SETTINGS, SHIFT

from evoscope.algorithms import Optimizer

MEMBERS, EVALUATIONS, BOUND = 64, 32_000, 5.0


class Counted:
    """A function that keeps count, and its least value."""

    def __init__(self, function):
        self.function, self.calls, self.least = function, 0, np.inf

    def __call__(self, points):
        values = self.function(np.asarray(points, float) - SHIFT)
        self.calls, self.least = self.calls + len(values), min(self.least, values.min())
        return values


def optimizer(name, seed):
    return Optimizer(
        {"name": name, "population": MEMBERS} | SETTINGS[name], [BOUND] * GENES, seed=seed
    )


def run_ours(name, function, seed):
    ours = optimizer(name, seed)
    while function.calls < EVALUATIONS:
        ours.tell(function(ours.ask()))


def run_evox(name, function, seed):
    class Problem(evox.core.Problem):
        def evaluate(self, points):
            return torch.tensor(function(points), dtype=torch.float32)

    torch.manual_seed(seed)
    kind, bounds = getattr(evox.algorithms, name.upper()), torch.full((GENES,), BOUND)
    workflow = evox.workflows.StdWorkflow(kind(MEMBERS, -bounds, bounds), Problem())
    workflow.init_step()
    while function.calls < EVALUATIONS:
        workflow.step()


def run_evosax(name, function, seed):
    ours = optimizer(name, seed)
    ours.tell(function(ours.ask()))
    start, adam = ours.best.numpy(), optax.adam(0.01 * BOUND)
    if name == "openes":
        peer = evosax.algorithms.Open_ES(MEMBERS, start, optimizer=adam, std_schedule=lambda _: 1.0)
    elif name == "pgpe":
        peer = evosax.algorithms.PGPE(MEMBERS, start, optimizer=adam)
    else:
        peer = evosax.algorithms.Sep_CMA_ES(MEMBERS, start)
    keys, parameters = iter(jax.random.split(jax.random.key(seed), 2_000)), peer.default_params
    state = peer.init(next(keys), start, parameters)
    while function.calls < EVALUATIONS:
        points, state = peer.ask(next(keys), state, parameters)
        state, _ = peer.tell(next(keys), points, function(points), state, parameters)


def median(run, name, function):
    counted = [Counted(function) for _ in range(5)]
    for seed, each in enumerate(counted):
        run(name, each, seed)
    return np.median([each.least for each in counted])


if __name__ == "__main__":
    torch.set_num_threads(1)
    print("| ours / peer's |", " | ".join(FUNCTIONS), "|\n| --- |", "---: | " * len(FUNCTIONS))
    for name in SETTINGS:
        peer = run_evox if name in ("shade", "cso") else run_evosax
        cells = [
            f"{median(run_ours, name, f):.2g} / {median(peer, name, f):.2g}"
            for f in FUNCTIONS.values()
        ]
        print(f"| `{name}` / {peer.__name__[4:]} |", " | ".join(cells), "|", flush=True)
