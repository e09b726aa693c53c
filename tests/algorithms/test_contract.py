"""What holds for every algorithm."""

import pytest
import torch

from evoscope.algorithms import Optimizer
from evoscope.errors import EvoscopeError
from evoscope.settings.registry import algorithms

pytestmark = pytest.mark.parametrize("name", algorithms())


def sphere(points):
    return (points - 0.3).square().sum(1)


def minimised(name, iterations, function=sphere, genes=6, seed=0, **settings):
    optimizer = Optimizer({"name": name} | settings, [1] * genes, seed=seed)
    for _ in range(iterations):
        optimizer.tell(function(optimizer.ask()))
    return optimizer


def test_it_finds_the_bottom_of_a_bowl(name):
    assert minimised(name, 300).best.tolist() == pytest.approx([0.3] * 6, abs=0.1)


def test_a_seed_fixes_the_result_whatever_torchs_own_seed(name):
    first = minimised(name, 10).best
    torch.manual_seed(7)
    assert minimised(name, 10).best.equal(first)
    assert not minimised(name, 10, seed=1).best.equal(first)


def test_members_have_their_own_costs(name):
    optimizer = minimised(name, 10)
    assert len(optimizer.ask()) == optimizer.algorithm.asked
    optimizer.tell(sphere(optimizer.ask()))
    for members in [optimizer.members, *optimizer.algorithm.stored(optimizer.state)]:
        assert members.cost.equal(sphere(members.genomes).double())


@pytest.mark.parametrize("broken", [torch.nan, torch.inf, -torch.inf])
def test_a_cost_that_is_not_finite_never_wins(name, broken):
    def holed(points):
        return sphere(points).where(points[:, 0] > -0.5, broken)

    assert minimised(name, 200, holed).best.tolist() == pytest.approx([0.3] * 6, abs=0.15)


def test_the_least_population_and_genome_work_on_a_flat_function(name):
    optimizer = minimised(name, 30, lambda points: torch.zeros(len(points)), genes=1, population=4)
    assert optimizer.members.genomes.isfinite().all()


def test_telling_out_of_turn_is_refused(name):
    optimizer = minimised(name, 1)
    with pytest.raises(EvoscopeError, match="Call ask"):
        optimizer.tell([1.0])
    optimizer.ask()
    with pytest.raises(EvoscopeError, match="costs"):
        optimizer.tell([1.0])
