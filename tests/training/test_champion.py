import pytest
import torch

from evoscope import read_table
from evoscope.compiled.threads import one_torch_thread
from evoscope.fitness import fitness
from evoscope.fitness.reference import Reference
from evoscope.planning import plan_run
from evoscope.training.problem import Problem
from tests.samples import blobs, settings


class Swayed(Reference):
    """Like a GPU's matrix product, it rounds by how many members there are, and which is where."""

    def _tally(self, genomes):
        tally = super()._tally(genomes)
        tally.loss.add_((torch.arange(len(genomes)) + len(genomes)) % 7, alpha=1e-6)
        return tally


def champions(heat_length, **changes):
    """The champion at every 30th iteration, if heats are closed after so many."""
    plan = plan_run(read_table(blobs()), settings("de", **changes))
    evolution, found = Problem(plan, [torch.device("cpu")]).evolution(), []
    with one_torch_thread():
        for iteration in range(151):
            evolution.step()
            if iteration % heat_length == 0:
                evolution.close_heat()
            if iteration % 30 == 0:
                best = evolution.champion
                found.append((best.cost, best.improved_at, best.genome.tolist()))
    return found


@pytest.mark.parametrize("batch_size", ["all", 8])  # few rows make it judge only now and then
@pytest.mark.parametrize("backend", [fitness.Fused, Swayed])
def test_when_heats_end_does_not_change_the_champion(monkeypatch, backend, batch_size):
    monkeypatch.setattr(fitness, "backend_for", lambda *_, **__: backend)
    often, seldom = (champions(n, fitness={"batch_size": batch_size}) for n in (1, 17))
    assert often == seldom
    assert often[-1][0] < often[0][0]
