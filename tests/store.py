"""Fixtures for a store in a temporary folder."""

import json
from contextlib import closing

import pytest

from evoscope.planning import plan_run
from evoscope.settings import ReadingSettings
from evoscope.tables.examples import EXAMPLES
from evoscope_app.store import open_store


@pytest.fixture
def store(tmp_path):
    with closing(open_store(tmp_path)) as store:
        yield store


@pytest.fixture
def queue(store):
    """Queues a run for an owner, and returns its id."""

    def queue(owner="ann", **settings):
        datasets = store.datasets(owner)
        dataset = datasets.add("xor", EXAMPLES["xor"].csv(), ReadingSettings())
        plan = plan_run(datasets.table(dataset.id), {"data": {"target": "class"}, **settings})
        return store.runs(owner).add(dataset.id, plan.settings).id

    return queue


def stored_events(store, run_id, owner="ann"):
    events = []
    while batch := store.runs(owner).events(run_id, len(events)).events:
        events += map(json.loads, batch)
    return events
