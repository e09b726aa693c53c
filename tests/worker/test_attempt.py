import errno
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from evoscope_worker.attempt import describe_failure, run_attempt
from tests.client import ENDLESS, frames, statuses, until
from tests.store import stored_events


def attempt(store, stopping=None):
    run_attempt(store, store.jobs.claim_next("worker"), stopping or threading.Event())


def positions(events):
    return [(frame["iteration"], frame["x"], frame["y"]) for frame in frames(events)]


class StopAfter(threading.Event):
    """Is set once it has been asked some times, which a run does once an iteration."""

    def __init__(self, times, then_wait_for):
        super().__init__()
        self.times, self.condition = times, then_wait_for

    def is_set(self):
        self.times -= 1
        return self.times < 0 and bool(until(self.condition))


def test_a_retried_run_shows_each_frame_once_and_ends_as_if_undisturbed(store, queue):
    undisturbed, retried = (queue(stop={"max_iterations": 60}) for _ in range(2))
    attempt(store)
    for iterations in (30, 10):
        attempt(store, StopAfter(iterations, lambda: frames(stored_events(store, retried))))
        store.jobs.release("worker", died=True)
    attempt(store)

    events, runs = stored_events(store, retried), store.runs("ann")
    assert statuses(events) == ["queued", "running"] * 3 + ["succeeded"]
    assert positions(events) == positions(stored_events(store, undisturbed))
    assert runs.model_file(retried) == runs.model_file(undisturbed)


def test_a_worker_drops_a_run_that_was_taken_from_it(store, queue):
    run_id = queue(stop=ENDLESS)
    with ThreadPoolExecutor() as pool:
        working = pool.submit(attempt, store)
        until(lambda: frames(stored_events(store, run_id)))
        store.jobs.release("worker", died=True)
        working.result()
    assert stored_events(store, run_id)[-1]["status"] == "queued"


def test_a_run_whose_model_cannot_be_written_fails_without_a_path(store, queue, tmp_path):
    run_id = queue(stop={"max_iterations": 2})
    (tmp_path / "blobs" / "runs").write_text("A file where a folder should be.")
    attempt(store)
    run = store.runs("ann").get(run_id)
    assert (run.status, run.report) == ("failed", None)
    assert "storage failed" in run.error
    assert tmp_path.name not in run.error
    assert stored_events(store, run_id)[-1]["status"] == "failed"


def test_a_run_that_no_longer_fits_its_worker_fails_with_the_cause(store, queue, monkeypatch):
    run_id = queue()
    monkeypatch.setenv("EVOSCOPE_MAX_MEMORY_MB", "0.001")
    attempt(store)
    assert "MB of memory" in store.runs("ann").get(run_id).error


def test_a_failed_allocation_is_called_that():
    with pytest.raises(RuntimeError) as caught:
        torch.empty(2**60, dtype=torch.uint8)
    assert "ran out of memory" in describe_failure(caught.value)


def test_a_failure_keeps_the_servers_paths_to_the_log():
    full = OSError(errno.ENOSPC, "No space left on device", "/srv/blobs/a")
    assert describe_failure(full) == "The worker's storage failed: No space left on device."
    assert "/srv" not in describe_failure(KeyError("/srv/blobs/a"))
