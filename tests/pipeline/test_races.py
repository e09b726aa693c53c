import numpy as np
import pytest

from evoscope import race, read_table
from evoscope.errors import EvoscopeError
from evoscope.planning.folds import folds_of
from evoscope.settings.run import DataSettings
from tests.samples import blobs, run

SETTINGS = {"data": {"target": "kind"}, "network": {"hidden": [5]}}


def test_a_race_tells_a_working_algorithm_from_one_that_stands_still():
    still = {"name": "de", "f": 0}
    result = race(
        blobs(300, classes=6), SETTINGS, [still, "sep_cma", "cso"], seeds=8, evaluations=6_000
    )
    first, _, last = result.entrants
    assert (first.name, last.name, result.test) == ("sep_cma", "de f=0", "Friedman")
    assert result.p_value < 0.01
    assert last.p_against_best < 0.05
    assert first.median == np.median(first.scores)
    assert all(
        6_000 - 64 < used <= 6_000 for entrant in result.entrants for used in entrant.evaluations
    )


def test_each_score_is_that_of_an_ordinary_run_with_its_seed():
    frame, pso = blobs(spread=2), {"name": "pso", "population": 16}
    result = race(frame, SETTINGS, [pso, pso], seeds=3, evaluations=21 * 16)
    expected = [
        run(table=frame, seed=s, data={"split_seed": s}).report["test"]["accuracy"]
        for s in range(3)
    ]
    assert result.entrants[0].scores == result.entrants[1].scores == expected


def test_folds_test_each_row_once_and_keep_groups_whole():
    table = read_table(blobs().assign(ward=[f"w{i // 10}" for i in range(120)]))
    folds = folds_of(table, DataSettings(target="kind", group="ward"), 4)
    assert sorted(np.concatenate(folds)) == list(range(120))
    assert all(set(np.bincount(fold // 10)) <= {0, 10} for fold in folds)
    assert len(race(table, SETTINGS, folds=3, seeds=2, evaluations=200).entrants[0].scores) == 6


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"algorithms": ["pso"]}, "two algorithms"),
        ({"algorithms": ["pso", "auto"]}, "named"),
        ({"folds": 99}, "2 to 40 folds"),
    ],
)
def test_a_race_that_cannot_be_fair_is_refused(options, words):
    with pytest.raises(EvoscopeError, match=words):
        race(blobs(), SETTINGS, **options)


def test_shared_algorithm_settings_bind_and_stops_are_refused():
    result = race(blobs(), SETTINGS | {"algorithm": {"population": 7}}, seeds=2, evaluations=30)
    assert {used for entrant in result.entrants for used in entrant.evaluations} == {28}
    with pytest.raises(EvoscopeError, match="Leave the stops out"):
        race(blobs(), SETTINGS | {"stop": {"patience": 3}})


def test_under_costs_the_cheapest_wins():
    costly = SETTINGS | {"fitness": {"objective": "cost", "costs": {"c0": {"c1": 9}}}}
    result = race(
        blobs(300, classes=6), costly, [{"name": "de", "f": 0}, "ga"], seeds=3, evaluations=5_000
    )
    first, last = result.entrants
    assert (result.figure, first.name, first.median < last.median) == ("cost", "ga", True)
