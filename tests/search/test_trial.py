import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evoscope.search.candidate import Candidate
from evoscope.search.space import Space
from evoscope.search.trial import Trial
from evoscope.settings.search import SpaceSettings, StrategySettings


def test_the_one_fifth_rule_worked_by_hand():
    trial = Trial(1, StrategySettings(window=10, step_factor=2), np.random.default_rng(0), step=0.2)
    errors = [0.5]  # the first parent, which is no success
    errors += [0.4, 0.3] + [0.9] * 8  # 2 of 10 is a fifth: the step doubles
    errors += [0.3, 0.2] + [0.2] * 8  # only 1 of 10 is strictly better: it halves
    errors += [np.inf] * 10
    children = [Candidate(i, 1, i, None, error=error) for i, error in enumerate(errors)]
    for child in children:
        trial.tell(child)
    assert [child.step for child in children] == [0.2] * 10 + [0.4] * 10 + [0.2] * 10 + [0.1]
    assert [child.number for child in children if child.kept] == [0, 1, 2, 12]


def test_a_child_with_one_fold_must_be_clearly_better_than_a_parent_with_all():
    def one_fold(error):
        return Candidate(2, 1, 1, None, [error], error, stopped_early=True)

    parent = Candidate(1, 1, 0, None, [0.2, 0.1], 0.15)
    assert [one_fold(error).beats(parent) for error in (0.19, 0.1)] == [False, True]
    assert one_fold(0.19).beats(one_fold(0.2))


def test_an_error_from_some_folds_never_beats_a_whole_one():
    lucky, whole = (
        Candidate(1, 1, 0, None, error=0.0, stopped_early=True),
        Candidate(2, 1, 0, None, error=0.4),
    )
    assert whole.rank < lucky.rank
    assert not lucky.is_within(0.02)


@given(st.floats(0.02, 1), st.integers(0, 999))
def test_mutations_stay_within_what_the_user_allows(step, seed):
    allowed = SpaceSettings(
        layers=[2, 4],
        width=[3, 9],
        learning_rate=[0.00123, 0.0456],
        batch_size=7,
        epochs=[5, 50],
        loss="cross_entropy",
        activation=["elu", "tanh"],
    )
    space, random = Space(allowed, 2, 2, 400), np.random.default_rng(seed)
    each = space.draw(random)
    for _ in range(10):
        assert 2 <= len(each.hidden) <= 4
        assert 3 <= min(each.hidden) <= max(each.hidden) <= 9
        assert 0.00123 <= each.learning_rate <= 0.0456
        assert 5 <= each.epochs <= 50
        assert (each.batch_size, each.loss, each.activation in ("elu", "tanh")) == (
            7,
            "cross_entropy",
            True,
        )
        each = space.mutate(each, step, random)


def test_learning_rates_are_even_on_a_log_scale():
    space, random = Space(SpaceSettings(epochs=1), 2, 2, 400), np.random.default_rng(0)
    exponents = np.log10([space.draw(random).learning_rate for _ in range(900)])
    assert np.quantile(exponents, [0, 1 / 3, 2 / 3, 1]) == pytest.approx([-4, -3, -2, -1], abs=0.12)
