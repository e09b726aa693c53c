"""The activations, in NumPy."""

from collections.abc import Callable

import numpy as np

from evoscope.arrays import Doubles
from evoscope.settings.run import Activation

ACTIVATIONS: dict[Activation, Callable[[Doubles], Doubles]] = {
    "tanh": np.tanh,
    "logistic": lambda x: 0.5 + 0.5 * np.tanh(0.5 * x),  # 1 / (1 + e^-x), which cannot overflow
    "linear": lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "elu": lambda x: np.where(x > 0, x, np.expm1(np.minimum(x, 0))),
}


def softmax(logits: Doubles) -> Doubles:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
