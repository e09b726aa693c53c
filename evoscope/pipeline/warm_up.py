"""Compile the kernels, or load them from the cache, before a run's clock starts."""

import functools

import numpy as np

from evoscope.algorithms import Random
from evoscope.fitness import Fitness
from evoscope.fitness.backend import Task
from evoscope.gradient import Recipe, Trainer
from evoscope.network import Shape


@functools.cache
def warm_up(*, gradients: bool = True) -> None:
    shape, random = Shape((1, 2)), Random(0)
    task = Task(shape, np.zeros((2, 1), np.float32), np.arange(2), np.ones(2))
    Fitness(task)(random.normal(2, shape.genes))
    random.integers(2, 1)
    random.others(1, 2)
    random.chosen(0.5, 2)
    if gradients:
        Trainer(task, shape.initial_bounds(), Recipe()).train(np.arange(2))
