"""Whole runs on a real GPU."""

import pytest
import torch

from evoscope import EvoClassifier, continue_run, read_table, search_design, train
from evoscope.pipeline import run_plan
from evoscope.planning import plan_run
from evoscope.training import evolution
from evoscope.training.problem import Problem
from tests.algorithms.climber import Climber
from tests.devices import GPU, needs_gpu
from tests.samples import blobs, settings
from tests.training.test_keeper import SEARCH, assert_resumes
from tests.training.test_tape import NOT_REPLAYED, REPLAYED, each_batch

pytestmark = needs_gpu


def on_gpu(algorithm, **changes):
    return train(blobs(400), settings(algorithm, **changes), device="cuda")


@pytest.mark.parametrize("algorithm", ["auto", *REPLAYED, *NOT_REPLAYED], ids=str)
def test_every_algorithm_learns(algorithm):
    assert on_gpu(algorithm, stop={"max_iterations": 150}).report["test"]["accuracy"] > 0.9


@each_batch
@pytest.mark.parametrize("algorithm", REPLAYED, ids=str)
def test_a_graph_changes_no_bit(algorithm, batch_size, monkeypatch):
    recorded, record = [], evolution.Graph
    monkeypatch.setattr(evolution, "Graph", lambda *given: recorded.append(1) or record(*given))
    fitness = {"batch_size": batch_size, "objective": "log_loss" if batch_size == "all" else "mcc"}
    replayed = on_gpu(algorithm, fitness=fitness)
    monkeypatch.setattr(evolution, "_MOST_WORK_TO_REPLAY", 0)
    launched = on_gpu(algorithm, fitness=fitness)
    assert len(recorded) == 1
    assert replayed.model.to_json() == launched.model.to_json()
    assert replayed.checkpoint == launched.checkpoint


@each_batch
@pytest.mark.parametrize("hidden", [[5], [200]], ids=["kernel", "pytorch"])
@pytest.mark.parametrize("algorithm", REPLAYED + NOT_REPLAYED, ids=str)
def test_an_iteration_never_waits_for_the_gpu(algorithm, hidden, batch_size):
    given = settings(algorithm, fitness={"batch_size": batch_size}, network={"hidden": hidden})
    running = Problem(plan_run(read_table(blobs(400)), given), [GPU]).evolution()
    running.replayable = False
    running.step()
    torch.cuda.set_sync_debug_mode("error")
    try:
        for _ in range(5):
            running.step()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert running.iteration == 5


@pytest.mark.parametrize("algorithm", ["pso", "ga", "openes"])
def test_a_run_is_continued_and_resumed_bit_for_bit(algorithm):
    continued = continue_run(on_gpu(algorithm), blobs(400), {"max_iterations": 20}, device="cuda")
    whole = on_gpu(algorithm, stop={"max_iterations": 40})
    assert continued.model.to_json() == whole.model.to_json()
    assert_resumes(run_plan, plan_run(read_table(blobs()), settings(algorithm)), device="cuda")


@each_batch
def test_a_graph_is_sound_when_the_gpu_lags_behind_the_host(batch_size, monkeypatch):
    def lagging(self):
        if not torch.cuda.is_current_stream_capturing():
            torch.cuda._sleep(20_000_000)
        return work(self)

    work, given = evolution.Evolution._work, {"fitness": {"batch_size": batch_size}}
    prompt = [on_gpu(name, **given).checkpoint for name in ("pso", "de")]
    monkeypatch.setattr(evolution.Evolution, "_work", lagging)
    assert [on_gpu(name, **given).checkpoint for name in ("pso", "de")] == prompt


@pytest.mark.parametrize("width", [5, 256])  # the second is too wide for the kernel
def test_watching_changes_nothing(width):
    given = settings("de", network={"hidden": [width]}, stop={"max_iterations": 300})
    plan = plan_run(read_table(blobs(400)), given)
    alone, watched = (run_plan(plan, on_event=each, device="cuda") for each in (None, [].append))
    assert watched.model.to_json() == alone.model.to_json()


def test_a_run_goes_on_on_the_cpu():
    later = continue_run(on_gpu("shade"), blobs(400), {"max_iterations": 100})
    assert later.report["test"]["accuracy"] > 0.9


def test_ones_own_algorithm_and_objective_work():
    def misses(labels, probabilities):
        return (1 - probabilities[range(len(labels)), labels]).mean()

    table = blobs()
    classifier = EvoClassifier(Climber, objective=misses, max_iterations=60, device="cuda")
    assert classifier.fit(table[["x", "y"]], table.kind).score(table[["x", "y"]], table.kind) > 0.9


def test_a_search_of_small_networks_is_that_of_the_cpu():
    on_cpu, on_cuda = (search_design(blobs(), SEARCH, device=each) for each in ("cpu", "cuda"))
    assert on_cuda.model.to_json() == on_cpu.model.to_json()


def test_a_large_network_is_trained_by_gradients():
    space = SEARCH["space"] | {"layers": 2, "width": 512, "batch_size": 128, "epochs": 20}
    given = SEARCH | {"space": space | {"optimizer": ["adam"], "learning_rate": 0.001}}
    assert search_design(blobs(400), given, device="cuda").report["test"]["accuracy"] > 0.9
