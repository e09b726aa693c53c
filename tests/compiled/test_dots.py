import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoscope.compiled.dots import dots


@given(members=st.integers(1, 300), genes=st.integers(1, 700), order=st.sampled_from("CF"))
def test_dots_are_numpys_product(members, genes, order):
    numbers = np.random.default_rng(genes).normal(size=(members + 2, genes))
    few, genomes = np.split(numbers.astype(np.float32, order=order), [2])
    np.testing.assert_allclose(dots(few, genomes), numbers[:2] @ numbers[2:].T, atol=1e-4)


def test_rows_of_two_lengths_are_refused():
    with pytest.raises(ValueError, match="Rows of 3 and of 4 numbers"):
        dots(np.ones((2, 3), np.float32), np.ones((2, 4), np.float32))
