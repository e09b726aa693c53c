from typing import get_args

import numpy as np
import pytest
import torch
from numba import njit

from evoscope.compiled import functions
from evoscope.compiled.vectors import WHOLE, WIDTH, load, store
from evoscope.fitness import reference
from evoscope.network import activations
from evoscope.settings.run import Activation

POINTS = np.concatenate([np.linspace(-30, 30, 100 * WIDTH - 3), [-1e30, 1e30, np.nan]])


@pytest.mark.parametrize("name", get_args(Activation))
def test_an_activation_is_the_same_in_every_back_end(name):
    with np.errstate(over="ignore", invalid="ignore"):
        expected = {
            "tanh": 1 - 2 / (np.exp(2 * POINTS) + 1),
            "logistic": 1 / (1 + np.exp(-POINTS)),
            "linear": POINTS,
            "relu": POINTS * (POINTS > 0),
            "elu": np.where(POINTS > 0, POINTS, np.exp(POINTS) - 1),
        }[name]
    compiled = POINTS.astype(np.float32)
    activate(compiled, functions.ACTIVATIONS.index(name))
    np.testing.assert_allclose(compiled, expected, atol=2e-6, rtol=1e-7)
    np.testing.assert_allclose(activations.ACTIVATIONS[name](POINTS), expected, atol=1e-15)
    np.testing.assert_allclose(
        reference.ACTIVATIONS[name](torch.tensor(POINTS)), expected, atol=1e-15
    )


@njit
def activate(values, activation):
    functions.activate(values, len(values) // WIDTH, activation, WHOLE)


@pytest.mark.parametrize(
    ("ours", "true", "points"),
    [
        (functions.exp, np.exp, -np.abs(POINTS)),
        (functions.log, np.log, np.append(np.geomspace(1e-7, 1e3, 100 * WIDTH - 1), np.nan)),
    ],
)
def test_exp_and_log_are_within_their_stated_error(ours, true, points):
    @njit
    def apply(values):
        for at in range(0, len(values), WIDTH):
            store(values, at, ours(load(values, at)))

    values = points.astype(np.float32)
    apply(values)
    np.testing.assert_allclose(values, true(points), atol=2e-6, rtol=0)
