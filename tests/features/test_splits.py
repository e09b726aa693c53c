import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoscope.features.splits import split_rows
from evoscope.settings.run import DataSettings


def split(labels, groups=None, **settings):
    return split_rows(np.array(labels), DataSettings(target="y", **settings), groups)


@given(st.lists(st.integers(-1, 5), min_size=1).filter(lambda labels: max(labels) >= 0))
def test_each_labelled_row_is_in_one_part_and_each_class_is_trained_on(labels):
    parts = split(labels)
    assert sorted(np.concatenate(parts)) == [i for i, label in enumerate(labels) if label >= 0]
    assert {labels[i] for i in parts.train} == set(labels) - {-1}


def test_two_percent_of_positives_are_two_percent_of_each_part():
    labels = np.array([1] * 20 + [0] * 980)
    assert [(len(rows), labels[rows].sum()) for rows in split(labels)] == [
        (650, 13),
        (150, 3),
        (200, 4),
    ]


def test_the_seed_alone_decides():
    first, again, other = (split([0, 1] * 50, split_seed=seed).test.tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_a_share_of_zero_holds_nothing_back():
    assert list(map(len, split([0, 1] * 5, test_fraction=0, validation_fraction=0))) == [10, 0, 0]


def test_by_order_the_last_rows_are_the_test_rows():
    parts = split([0, 1] * 10, split_by="order")
    assert [rows.tolist() for rows in parts] == [list(range(13)), [13, 14, 15], [16, 17, 18, 19]]


@pytest.mark.parametrize("seed", range(5))
def test_a_group_is_never_divided(seed):
    groups = np.random.default_rng(seed).integers(0, 50, 1_000)
    parts = split(groups % 2, groups, group="patient", split_seed=seed)
    assert sum(len(set(groups[rows])) for rows in parts) == 50
    assert len(parts.test) == pytest.approx(200, abs=20)
