import numpy as np
import pytest

from evoscope.network import Network, Shape


def test_equations_12_and_13_on_a_genome_of_weights_then_bias():
    genome = np.array([1, 2, 0.5, -1, 3, 2, 0, -4, 1], np.float32)
    network = Network.from_genome(Shape((2, 1, 1, 2), "tanh"), genome)
    # tanh(1 * 0.1 + 2 * 0.2 + 0.5) = 0.761594, and tanh(-1 * 0.761594 + 3) = 0.977516
    assert network.logits(np.array([[0.1, 0.2]]))[0] == pytest.approx(
        [1.955032, -2.910064], abs=1e-5
    )


def test_short_decimals_give_every_float_back():
    genome = np.random.default_rng(0).normal(size=1_000).astype(np.float32)
    (layer,) = Network.from_genome(Shape((9, 100)), genome).layers
    assert (
        np.column_stack([layer.weights, layer.biases]).astype(np.float32).ravel() == genome
    ).all()
    assert max(len(f"{weight}") for weight in layer.biases) <= 14


def test_initial_weights_are_scaled_to_their_layer():
    assert Shape((2, 4, 20)).initial_bounds().tolist() == [1] * 12 + [0.5] * 100
