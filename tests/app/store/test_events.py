from tests.store import stored_events


def test_a_batch_is_bounded_but_takes_even_one_huge_event(store, queue):
    run_id = queue()
    sizes = [2_000_000, 200_000, 200_000, 200_000]
    store.jobs.heartbeat(store.jobs.claim_next("worker"), [{"x": "0" * size} for size in sizes])
    runs = store.runs("ann")
    assert [len(runs.events(run_id, after).events) for after in (2, 3, 5, 6)] == [1, 2, 1, 0]


def test_a_stream_ends_only_after_the_last_event_of_a_finished_run(store, queue):
    run_id, runs = queue(), store.runs("ann")
    assert not runs.events(run_id, after=1).ended
    runs.cancel(run_id)
    assert not runs.events(run_id, after=1).ended
    assert runs.events(run_id, after=2).ended


def test_a_number_that_json_lacks_is_stored_as_null(store, queue):
    run_id = queue()
    store.jobs.heartbeat(store.jobs.claim_next("worker"), [{"x": [float("nan"), float("inf")]}])
    assert stored_events(store, run_id)[-1] == {"seq": 3, "x": [None, None]}
