from concurrent.futures import ThreadPoolExecutor

import pytest

from evoscope_app.store.jobs import ClaimLostError
from tests.client import statuses
from tests.store import stored_events


def test_each_job_is_claimed_once_however_many_workers_ask(store, queue):
    queued = [queue() for _ in range(20)]

    def claim_all(worker):
        return [claim.run_id for claim in iter(lambda: store.jobs.claim_next(worker), None)]

    with ThreadPoolExecutor(6) as pool:
        claimed = [run_id for ids in pool.map(claim_all, "abcdef") for run_id in ids]
    assert sorted(claimed) == sorted(queued)


def test_owners_take_turns_and_each_ones_jobs_go_in_order(store, queue):
    ann = [queue("ann") for _ in range(4)]
    bob = [queue("bob") for _ in range(2)]
    order = []
    while claim := store.jobs.claim_next("worker"):
        order.append(claim.run_id)
        store.jobs.fail(claim, "Enough.")
    assert order == [ann[0], bob[0], ann[1], bob[1], ann[2], ann[3]]


@pytest.mark.parametrize("claimed_again", [False, True])
def test_a_worker_that_lost_its_job_can_write_nothing(store, queue, claimed_again):
    run_id = queue()
    stale = store.jobs.claim_next("worker")
    store.jobs.release("worker", died=True)
    if claimed_again:
        store.jobs.claim_next("worker")
    before = stored_events(store, run_id), store.runs("ann").get(run_id)
    with pytest.raises(ClaimLostError):
        store.jobs.heartbeat(stale, [{"type": "frame"}])
    with pytest.raises(ClaimLostError):
        store.jobs.fail(stale, "Too late.")
    assert (stored_events(store, run_id), store.runs("ann").get(run_id)) == before


def test_the_reaper_takes_a_silent_job_and_leaves_a_live_one(store, queue):
    queue(), queue()
    silent, live = store.jobs.claim_next("a"), store.jobs.claim_next("b")
    pulses = store.jobs.reap(set())
    store.jobs.heartbeat(live)
    store.jobs.reap(pulses)
    assert store.runs("ann").get(silent.run_id).status == "queued"
    assert store.runs("ann").get(live.run_id).status == "running"


def test_a_job_that_kills_three_workers_fails(store, queue):
    run_id = queue()
    while store.jobs.claim_next("worker"):
        store.jobs.release("worker", died=True)
    assert statuses(stored_events(store, run_id)) == ["queued", "running"] * 3 + ["failed"]
    assert "3 times" in store.runs("ann").get(run_id).error


def test_handing_a_job_back_uses_up_no_try(store, queue):
    run_id = queue()
    for _ in range(5):
        store.jobs.claim_next("worker")
        store.jobs.release("worker", died=False)
    assert store.runs("ann").get(run_id).status == "queued"


def test_a_cancelled_job_whose_worker_dies_is_not_tried_again(store, queue):
    run_id = queue()
    claim = store.jobs.claim_next("worker")
    assert not store.jobs.heartbeat(claim)
    store.runs("ann").cancel(run_id)
    assert store.jobs.heartbeat(claim)
    store.jobs.release("worker", died=True)
    assert store.runs("ann").get(run_id).status == "cancelled"
    assert store.jobs.claim_next("worker") is None
