import json

import numpy as np
import pytest
import torch
from sklearn.decomposition import PCA

from evoscope import read_table
from evoscope.pipeline import run_plan
from evoscope.planning import plan_run
from evoscope.training import frames as recording
from evoscope.training.frames import Projection
from tests.samples import blobs, run, settings


def frames_of(algorithm, **changes):
    frames = []
    result = run_plan(
        plan_run(read_table(blobs()), settings(algorithm, **changes)), on_event=frames.append
    )
    return json.loads(json.dumps(frames, allow_nan=False)), result


@pytest.mark.parametrize("genes", [5, 300])
def test_the_axes_are_the_first_populations_principal_components(genes):
    first, later = torch.randn(2, 20, genes, generator=torch.Generator().manual_seed(0))
    expected = PCA(2, svd_solver="full").fit(first.numpy()).transform(later.numpy()).T
    points = Projection(first)(later).numpy()
    np.testing.assert_allclose(
        points * np.sign(points[:, :1] * expected[:, :1]), expected, atol=1e-3
    )


def test_watching_changes_nothing():
    assert frames_of("ga")[1].model == run("ga").model


def test_each_of_the_first_thousand_iterations_has_a_frame_and_so_has_the_last():
    iterations = [
        frame["iteration"] for frame in frames_of("de", stop={"max_iterations": 2_001})[0]
    ]
    assert iterations[:1_002] == [*range(1_001), 1_005]
    assert (iterations[-1], len(iterations) < 1_200) == (2_001, True)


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
    frames, _ = frames_of(copies, stop={"max_iterations": 420}, fitness={"objective": "accuracy"})
    assert frames[-2]["iteration"] - frames[-3]["iteration"] == 2
    for before, after in zip(frames, frames[1:], strict=False):  # noqa: RUF007
        assert [before["accuracy"][parent] for parent in after["parents"]] == after["accuracy"]


def test_a_strategy_shows_its_mean():
    last = frames_of("openes")[0][-1]
    assert last["mean_point"] == pytest.approx([np.mean(last["x"]), np.mean(last["y"])], abs=0.2)
