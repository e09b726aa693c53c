"""Compile the kernels, or load them from the cache, before a run's clock starts."""

import functools
import logging
from typing import Any

import numpy as np
from numba.core import event

from evoscope.algorithms import Optimizer, Random
from evoscope.compiled.dots import dots
from evoscope.fitness import Fitness
from evoscope.fitness.backend import Task
from evoscope.gradient import Recipe, Trainer
from evoscope.network import Shape

_TASK = Task(Shape((1, 2)), np.zeros((2, 1), np.float32), np.arange(2), np.ones(2))


def warm_up(*, gradients: bool = True) -> None:
    with event.install_listener("numba:compile", _Notice()):
        _evolve()
        if gradients:
            _descend()


@functools.cache
def _evolve() -> None:
    fitness = Fitness(_TASK)
    for name in ("pso", "de", "ga", "cso", "openes", "sep_cma"):  # the others use the same kernels
        optimizer = Optimizer({"name": name, "population": 4}, _TASK.shape.initial_bounds())
        for _ in range(2):
            optimizer.tell(fitness(optimizer.ask()))
    dots(_TASK.inputs, _TASK.inputs)
    Random(0).normal(1)
    Random(0).chosen(0.5, 2)


@functools.cache
def _descend() -> None:
    Trainer(_TASK, _TASK.shape.initial_bounds(), Recipe()).train(np.arange(2))


class _Notice(event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        _explain_the_wait()

    def on_end(self, _: Any) -> None:
        pass


@functools.cache
def _explain_the_wait() -> None:
    logging.getLogger("evoscope").warning(
        "Compiling for this processor. That takes some seconds, and is needed only once."
    )
