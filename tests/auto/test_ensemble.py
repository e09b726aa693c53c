import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from evoscope.auto.ensemble import merge
from evoscope.network import Network, Shape


@given(st.lists(st.integers(1, 6), min_size=2, max_size=5), st.integers(1, 4))
def test_the_merged_networks_logits_are_the_mean_of_its_members(sizes, members):
    shape, random = Shape(tuple(sizes), "logistic"), np.random.default_rng(0)
    genomes = list(random.normal(size=(members, shape.genes)).astype(np.float32))
    inputs = random.normal(size=(7, sizes[0]))
    expected = np.mean(
        [Network.from_genome(shape, genome).logits(inputs) for genome in genomes], axis=0
    )
    np.testing.assert_allclose(
        Network.from_genome(*merge(shape, genomes)).logits(inputs), expected, atol=1e-5
    )
