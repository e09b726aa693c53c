import errno
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
import torch

from evoscope.training import frames as recording
from evoscope_app.store.jobs import Jobs
from evoscope_worker import attempt as attempt_module
from evoscope_worker import keeper
from evoscope_worker.attempt import describe_failure, run_attempt
from tests.client import ENDLESS, frames, statuses, until
from tests.store import only, stored_events

SHORT = {"algorithm": {"name": "pso", "population": 10}, "stop": {"max_iterations": 60}}
LONG = SHORT | {"stop": ENDLESS}


def attempt(store, stopping=None):
    run_attempt(store, store.jobs.claim_next("worker"), stopping or threading.Event(), "cpu")
    store.jobs.release("worker", died=False)


def positions(store, run_id):
    found = frames(stored_events(store, run_id))
    return [(frame["iteration"], frame["x"], frame["y"]) for frame in found]


def assert_same(store, run_id, undisturbed):
    runs = store.runs("ann")
    assert positions(store, run_id) == positions(store, undisturbed)
    assert runs.file(run_id, "model.json") == runs.file(undisturbed, "model.json")


@pytest.fixture
def at_iteration(monkeypatch):
    """Things to do when a run gets to an iteration, each once. `seen` has every iteration made."""
    real, actions = attempt_module.run_plan, {"seen": []}

    def run_plan(plan, *, on_event, **options):
        def listen(event):
            on_event(event)
            if event["type"] == "frame":
                actions["seen"].append(event["iteration"])
                actions.pop(event["iteration"], lambda: None)()

        return real(plan, on_event=listen, **options)

    monkeypatch.setattr(attempt_module, "run_plan", run_plan)
    monkeypatch.setattr(recording, "SECONDS_BETWEEN_SENDINGS", 0)  # so that no frame comes late
    return actions


class Killed(BaseException):
    pass


@pytest.mark.parametrize(("seconds_between_sendings", "handed_back_at"), [(0, 21), (1_000, 33)])
def test_a_run_that_is_handed_back_or_killed_ends_as_if_undisturbed(
    store, queue, at_iteration, monkeypatch, seconds_between_sendings, handed_back_at
):
    def kill():
        until(lambda: len(positions(store, run_id)) == 41)
        raise Killed

    undisturbed, run_id, stopping = queue(**SHORT), queue(**SHORT), threading.Event()
    attempt(store)
    monkeypatch.setattr(recording, "SECONDS_BETWEEN_SENDINGS", seconds_between_sendings)
    at_iteration.update({"seen": [], 20: stopping.set, 40: kill})
    attempt(store, stopping)
    with pytest.raises(Killed):
        attempt(store)
    store.jobs.release("worker", died=True)
    attempt(store)

    assert at_iteration["seen"] == [*range(41), *range(handed_back_at, 61)]
    assert statuses(stored_events(store, run_id)) == ["queued", "running"] * 3 + ["succeeded"]
    assert_same(store, run_id, undisturbed)
    assert all("/3/" in key for key in store.blobs.keys_under(f"runs/{run_id}"))


def test_a_run_that_is_cancelled_while_it_waits_keeps_its_best_so_far(store, queue, at_iteration):
    run_id, stopping = queue(**LONG), threading.Event()
    at_iteration[20] = stopping.set
    attempt(store, stopping)
    store.runs("ann").cancel(run_id)
    attempt(store)
    run = store.runs("ann").get(run_id)
    assert (run.status, run.report["iterations"]) == ("cancelled", 21)


def test_a_long_run_makes_way_for_another_owner(store, queue, monkeypatch):
    monkeypatch.setenv("EVOSCOPE_SNAPSHOT_SECONDS", "0")
    monkeypatch.setattr(keeper, "TURN_SECONDS", 0)
    queue(**LONG), store.jobs.claim_next("other worker")
    queue(**LONG)
    claim, _ = store.jobs.claim_next("worker"), queue("bob")
    run_attempt(store, claim, threading.Event(), "cpu")
    store.jobs.release("worker", died=False)
    assert store.jobs.claim_next("worker").owner == "bob"
    assert store.jobs.claim_next("worker").snapshot


def test_calls_whose_answers_are_lost_double_nothing(store, queue, monkeypatch):
    def losing_every_other_answer(call):
        count = iter(range(10**9))

        def unsure(*arguments):
            answer = call(*arguments)
            if next(count) % 2 == 0:
                raise ConnectionError
            return answer

        return unsure

    undisturbed, run_id = queue(**SHORT), queue(**SHORT)
    attempt(store)
    monkeypatch.setenv("EVOSCOPE_SNAPSHOT_SECONDS", "0")
    for name in ("heartbeat", "keep", "finish"):
        monkeypatch.setattr(Jobs, name, losing_every_other_answer(getattr(Jobs, name)))
    attempt(store)
    assert statuses(stored_events(store, run_id)) == ["queued", "running", "succeeded"]
    assert_same(store, run_id, undisturbed)


def test_a_worker_drops_a_run_that_is_deleted_and_leaves_no_file(store, queue, monkeypatch):
    monkeypatch.setenv("EVOSCOPE_SNAPSHOT_SECONDS", "0")
    run_id = queue(**LONG)
    with ThreadPoolExecutor() as pool:
        working = pool.submit(attempt, store)
        until(lambda: store.blobs.keys_under("runs"))
        store.runs("ann").delete(run_id)
        working.result()
    assert store.blobs.keys_under("runs") == []


def test_a_run_that_is_deleted_as_it_is_handed_back_leaves_no_file(
    store, queue, at_iteration, monkeypatch
):
    run_id, stopping, put = queue(**LONG), threading.Event(), store.blobs.put
    at_iteration[5] = stopping.set
    monkeypatch.setenv("EVOSCOPE_SNAPSHOT_SECONDS", "1000")
    delete = store.runs("ann").delete
    monkeypatch.setattr(store.blobs, "put", lambda *given: (delete(run_id), put(*given)))
    attempt(store, stopping)
    store.sweep()
    assert store.blobs.keys_under("runs") == []


def test_a_run_whose_files_find_no_room_fails_with_that_cause(store, queue, monkeypatch):
    def put(*_):
        raise OSError(errno.ENOSPC, "No space left on device", "/srv/blobs/a")

    run_id = queue(**SHORT)
    monkeypatch.setenv("EVOSCOPE_SNAPSHOT_SECONDS", "0")
    monkeypatch.setattr(store.blobs, "put", put)
    attempt(store)
    assert len(positions(store, run_id)) == 61
    assert store.runs("ann").get(run_id).error == (
        "The worker's storage failed: No space left on device. "
        "Free some space, and start the run again."
    )


@only("embedded")
def test_a_run_that_fills_the_database_is_failed_out_of_the_reserve(store, queue):
    def limit(connection, *_):
        most = pages + 20 * (not store.reserve.path.exists())
        connection.execute(f"PRAGMA max_page_count = {most}")

    run_id = queue(**LONG)
    with store.engine.connect() as connection:
        pages = connection.scalar(sa.text("PRAGMA page_count"))
    sa.event.listen(store.engine, "checkout", limit)
    attempt(store)
    assert "disk is full" in store.runs("ann").get(run_id).error


@only("embedded")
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
    assert "/srv" not in describe_failure(KeyError("/srv/blobs/a"))
