import base64
import io
import json

import numpy as np
import pytest
import torch
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from evoscope import read_table
from evoscope.compiled.threads import one_torch_thread
from evoscope.evaluation.album import Album
from evoscope.evaluation.whole_run import whole_run
from evoscope.pipeline import run_plan
from evoscope.planning import plan_run
from evoscope.training import frames as recording
from evoscope.training.frames import Recorder
from evoscope.training.problem import Problem
from evoscope.training.projection import Projection, sketch
from evoscope.training.shelf import Shelf
from tests.samples import blobs, run, settings


@pytest.fixture(autouse=True)
def _as_in_a_run():
    """Threads that spin would crawl on a busy machine."""
    with one_torch_thread():
        yield


def frames_of(algorithm, **changes):
    frames = []
    result = run_plan(
        plan_run(read_table(blobs()), settings(algorithm, **changes)), on_event=frames.append
    )
    frames = [event for event in frames if event["type"] == "frame"]
    return json.loads(json.dumps(frames, allow_nan=False)), result


@pytest.mark.parametrize("genes", [5, 300])
def test_the_axes_are_the_first_populations_principal_components(genes):
    first, later = torch.randn(2, 20, genes, generator=torch.Generator().manual_seed(0))
    expected = PCA(2, svd_solver="full").fit(first.numpy()).transform(later.numpy()).T
    points = Projection.of(first)(later).numpy()
    np.testing.assert_allclose(
        points * np.sign(points[:, :1] * expected[:, :1]), expected, atol=1e-3
    )


def test_watching_changes_nothing():
    assert frames_of("ga")[1].model == run("ga").model


def test_each_of_the_first_thousand_iterations_has_a_frame_and_so_has_the_last():
    iterations = [
        frame["iteration"] for frame in frames_of("de", stop={"max_iterations": 2_001})[0]
    ]
    assert iterations[:1_002] == [*range(1_001), 1_010]
    assert (iterations[-1], len(iterations) < 1_100) == (2_001, True)


def test_a_de_members_fitness_never_falls_and_it_moves_only_when_that_rises():
    frames, _ = frames_of("de")
    fitness, x = (np.diff([frame[key] for frame in frames], axis=0) for key in ("fitness", "x"))
    assert fitness.min() == 0
    assert (
        not x[fitness == 0].any() or (x[fitness == 0] != 0).mean() < 0.02
    )  # rounding hides a few gains


def test_a_gas_parents_lead_back_across_skipped_frames(monkeypatch):
    monkeypatch.setattr(recording, "EVERY_ITERATION_UNTIL", 0)
    copies = {
        "name": "ga",
        "cr": 0,
        "mutation_rate": 0,
        "selection": "proportionate",
        "population": 400,
    }
    frames, _ = frames_of(copies, stop={"max_iterations": 220}, fitness={"objective": "accuracy"})
    assert frames[-2]["iteration"] - frames[-3]["iteration"] == 2
    for before, after in zip(frames, frames[1:], strict=False):  # noqa: RUF007
        assert [before["accuracy"][parent] for parent in after["parents"]] == after["accuracy"]


@pytest.mark.parametrize("algorithm", ["ga", "openes"])
def test_a_frames_single_numbers_come_before_its_lists(algorithm):
    for frame in frames_of(algorithm)[0]:
        is_long = [isinstance(value, list) or name == "genome" for name, value in frame.items()]
        assert is_long == sorted(is_long)


def test_a_strategy_shows_its_mean():
    last = frames_of("openes")[0][-1]
    assert last["mean_point"] == pytest.approx([np.mean(last["x"]), np.mean(last["y"])], abs=0.2)


def recorded(algorithm, iterations, *, swap_at=None, **changes):
    """Frames, the album and each population. At `swap_at` a restored recorder takes over."""
    plan = plan_run(read_table(blobs()), settings(algorithm, **changes))
    evolution, frames, populations = Problem(plan, [torch.device("cpu")]).evolution(), [], []
    recorder = Recorder(frames.append, validated=True)
    for iteration in range(iterations + 1):
        evolution.step()
        populations.append(evolution.optimizer.members.genomes.numpy().copy())
        recorder.see(evolution, 0, last=iteration == iterations)
        if iteration == swap_at:
            np.savez(file := io.BytesIO(), **recorder.state(evolution))
            recorder = Recorder(frames.append, validated=True)
            recorder.restore(dict(np.load(io.BytesIO(file.getvalue()))), torch.device("cpu"))
            recorder.see(evolution, 0, last=False)
    return frames, Album.from_bytes(recorder.album()), np.array(populations)


@pytest.mark.parametrize("algorithm", ["ga", "openes"])
@pytest.mark.parametrize("swap_at", [0, 603])
def test_a_restored_recorder_goes_on_as_the_first_would(monkeypatch, algorithm, swap_at):
    monkeypatch.setattr(recording, "EVERY_ITERATION_UNTIL", 10)
    monkeypatch.setattr(recording, "POPULATIONS_BUDGET", 30_000)
    frames, album, _ = recorded(algorithm, 640)
    resumed_frames, resumed_album, _ = recorded(algorithm, 640, swap_at=swap_at)
    assert resumed_frames == frames
    np.testing.assert_equal(vars(resumed_album), vars(album))


@pytest.mark.parametrize("algorithm", ["pso", "ga", "openes"])
def test_frames_and_the_album_are_the_same_however_many_are_sent_at_once(monkeypatch, algorithm):
    monkeypatch.setattr(recording, "POPULATIONS_BUDGET", 30_000)
    monkeypatch.setattr(recording, "GENOMES_BUDGET", 3_000)
    frames, album, _ = recorded(algorithm, 300)  # its clock stands still
    monkeypatch.setattr(recording, "SECONDS_BETWEEN_SENDINGS", 0)
    single_frames, single_album, _ = recorded(algorithm, 300)
    assert frames == single_frames
    np.testing.assert_equal(vars(album), vars(single_album))


def test_a_frame_waits_only_for_the_first_iteration_that_ends_after_the_pause():
    plan = plan_run(read_table(blobs()), settings("pso"))
    evolution, frames, sent = Problem(plan, [torch.device("cpu")]).evolution(), [], []
    recorder = Recorder(frames.append, validated=True)
    for seconds in [0, 0.04, 0.08, 0.12, 0.16, 5, 10]:
        evolution.step()
        recorder.see(evolution, seconds, last=False)
        sent.append(len(frames))
    assert sent == [1, 1, 1, 4, 4, 6, 7]


def test_few_frames_wait_however_fast_the_iterations_are():
    plan = plan_run(read_table(blobs()), settings("pso"))
    evolution, frames = Problem(plan, [torch.device("cpu")]).evolution(), []
    recorder = Recorder(frames.append, validated=True)
    for seen in range(1, 200):
        evolution.step()
        recorder.see(evolution, 0, last=False)
        assert seen - len(frames) < 32


def test_a_frame_has_the_champion_of_its_own_iteration():
    frames, _, _ = recorded("pso", 100)
    plan = plan_run(read_table(blobs()), settings("pso"))
    evolution = Problem(plan, [torch.device("cpu")]).evolution()
    for frame in frames:
        evolution.step()
        assert frame["validation_loss"] == round(evolution.champion.cost, 4)


def test_diversity_and_the_variance_explained_are_those_of_the_population():
    frames, _, populations = recorded("pso", 5)
    first = PCA(2).fit(populations[0])
    for frame, population in zip(frames, populations, strict=True):
        variance = population.var(0).sum()
        assert frame["diversity"] == pytest.approx(variance**0.5, rel=1e-3)
        explained = first.transform(population).var(0).sum() / variance
        assert frame["explained"] == pytest.approx(explained, abs=1e-3)


def test_the_album_has_copies_of_the_populations_as_they_were():
    _, album, populations = recorded("pso", 30)
    assert album.iterations.tolist() == list(range(31))
    np.testing.assert_allclose(album.populations(), populations, atol=0.02)


def test_the_last_genome_in_the_frames_is_the_models():
    frames, result = frames_of("de")
    sent = [frame["genome"] for frame in frames if "genome" in frame]
    assert len(set(sent)) == len(sent) < len(frames)
    network = result.model.network
    genome = np.frombuffer(base64.b64decode(sent[-1]), "<f4")
    assert network.from_genome(network.shape, genome) == network


def test_a_large_genome_is_in_the_album_and_in_no_frame():
    frames, album, _ = recorded("pso", 2, network={"hidden": [80, 80]})
    assert not any("genome" in frame for frame in frames)
    assert album.genomes.shape == (3, 3 * 80 + 81 * 80 + 81 * 3)


def test_a_sketch_keeps_distances():
    genomes = torch.rand(30, 5_000, generator=torch.Generator().manual_seed(0))
    genomes += torch.arange(30)[:, None] / 30
    np.testing.assert_allclose(pdist(sketch(genomes)), pdist(genomes), rtol=0.2)


@pytest.mark.parametrize("room", [2, 5, 40, 300])
@pytest.mark.parametrize("frames", [1, 90, 2_500])
def test_a_shelf_keeps_the_first_and_last_pages_and_stays_in_budget(room, frames):
    shelf = Shelf(8 * room)
    for frame in range(frames):
        if shelf.wants(frame) or frame == frames - 1:
            shelf.put(frame, {"number": np.array(frame, np.int64)})
    kept = shelf.stacked()["number"]
    assert (kept[0], kept[-1]) == (0, frames - 1)
    assert min(room, frames) / 3 <= len(kept) <= room
    assert (np.diff(kept[:-1], 2) >= 0).all()


def test_the_diversity_of_large_networks_is_estimated_from_a_few():
    frames, _, populations = recorded("de", 0, network={"hidden": [90, 90]})
    assert frames[0]["diversity"] == pytest.approx(populations[0].var(0).sum() ** 0.5, rel=0.01)


def test_a_swarm_that_flies_apart_still_gives_finite_frames_and_a_finite_album():
    plan = plan_run(read_table(blobs()), settings("pso"))
    evolution, frames = Problem(plan, [torch.device("cpu")]).evolution(), []
    recorder = Recorder(frames.append, validated=True)
    evolution.step()
    for size in [1, 3e38, torch.inf, torch.nan]:
        evolution.optimizer.members.genomes[:8] = size
        recorder.see(evolution, 0, last=True)
    json.dumps(
        [frames, whole_run(Album.from_bytes(recorder.album())).model_dump()], allow_nan=False
    )
