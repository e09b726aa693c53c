import pytest
import torch

from evoscope.algorithms import Random
from evoscope.algorithms.de import cross, donors
from evoscope.settings.algorithms import DRAWS
from tests.algorithms.by_hand import Loaded, assert_near, scored, started


@pytest.mark.parametrize(
    ("variant", "donor"),
    [
        ("rand/1", 2 + 0.5 * (4 - 8)),  # Eq. 6
        ("rand/2", 2 + 0.5 * (4 - 8) + 0.5 * (16 - 32)),  # Eq. 7
        ("best/1", 100 + 0.5 * (2 - 4)),  # Eq. 8
        ("best/2", 100 + 0.5 * (2 - 4) + 0.5 * (8 - 16)),  # Eq. 9
        ("current-to-best/paper", 1 + 0.5 * (100 - 2) + 0.5 * (4 - 8)),  # Eq. 10
        ("current-to-best/1", 1 + 0.5 * (100 - 1) + 0.5 * (2 - 4)),
    ],
)
def test_each_donor_equation(variant, donor):
    current = torch.tensor([[1.0], [2], [4], [8], [16], [32]])
    others = (torch.arange(6) + torch.arange(1, DRAWS[variant] + 1)[:, None]) % 6
    assert donors(variant, current, torch.tensor([[100.0]]), others, f=0.5)[0] == donor
    assert current.view(-1).tolist() == [1, 2, 4, 8, 16, 32]


def test_equation_4_takes_a_donors_gene_with_chance_cr():
    dice = Loaded(uniform=[[[0.1, 0.69, 0.71, 0.9]]])  # a gene stays below 1 - CR
    trial = cross(
        torch.tensor([[1.0, 2, 3, 4]]), torch.tensor([[5.0, 6, 7, 8]]), 0.3, dice, force_gene=False
    )
    assert trial.tolist() == [[1, 2, 7, 8]]


@pytest.mark.parametrize(("force_gene", "taken"), [(True, 1), (False, 0)])
def test_one_gene_is_forced_unless_that_is_turned_off(force_gene, taken):
    trial = cross(torch.zeros(50, 9), torch.ones(50, 9), 1e-12, Random(0), force_gene=force_gene)
    assert trial.sum(1).tolist() == [taken] * 50


def test_equation_5_replaces_only_with_a_strictly_better_trial():
    de, population = started("de", [[1.0], [2.0], [3.0]], [5, 5, 5])
    de.tell(population, scored([[10.0], [20.0], [30.0]], [4, 5, 6]))
    assert_near(de.members(population).genomes, [[10], [2], [3]])
    assert de.members(population).cost.tolist() == [4, 5, 5]
