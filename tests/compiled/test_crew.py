import multiprocessing
import os
import threading

import numpy as np
import pytest
from numba import njit

from evoscope.compiled import crew
from evoscope.compiled.machine import in_tasks
from tests.processes import python

with_helpers = pytest.mark.skipif(crew.THREADS < 2, reason="needs two threads")


@in_tasks
def note_task(task, thread, delays, times_done, done_by):
    for _ in range(delays[task]):
        crew.yield_core()
    times_done[task] += 1
    done_by[task] = thread


@njit(nogil=True)
def note_tasks(shift, arguments):
    crew.work_through(shift, note_task(arguments))


def threads_that_did(delays, threads):
    times_done, done_by = np.zeros((2, len(delays)), np.int64)
    crew.share(note_tasks, len(delays), threads, delays, times_done, done_by)
    assert (times_done == 1).all()
    assert (done_by < threads).all()
    return set(done_by.tolist())


def until_all_have_helped():
    """A helper may be too late for any one job."""
    found = set()
    for _ in range(2_000):
        if len(found := found | threads_that_did(np.full(64, 50), crew.THREADS)) == crew.THREADS:
            return
    raise AssertionError(f"Only the threads {found} ever took a task.")


def many_uneven_jobs(seed):
    random = np.random.default_rng(seed)
    for _ in range(2_000):
        delays = random.choice([0, 0, 0, 1, 20], random.integers(0, 30))
        threads_that_did(delays, int(random.integers(1, crew.THREADS + 1)))


def test_each_task_is_done_once_before_the_call_returns_by_a_crew_of_any_size():
    code = (
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from tests.compiled.test_crew import *\n"
        "until_all_have_helped()\n"
        "list(ThreadPoolExecutor(2).map(many_uneven_jobs, range(2)))\n"
        "print(crew.THREADS)"
    )
    assert python("-c", code, NUMBA_NUM_THREADS="5") == "5\n"


@with_helpers
def test_helpers_end_with_the_thread_that_they_helped():
    before, helpers = set(threading.enumerate()), []

    def work():
        until_all_have_helped()
        helpers.extend(it for it in set(threading.enumerate()) - before if it.name == "evoscope")

    (caller := threading.Thread(target=work)).start()
    caller.join()
    for helper in helpers:
        helper.join(30)
    assert [helper.is_alive() for helper in helpers] == [False] * (crew.THREADS - 1)


@with_helpers
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_gets_helpers_of_its_own():
    until_all_have_helped()
    (child := multiprocessing.get_context("fork").Process(target=until_all_have_helped)).start()
    child.join(60)
    assert child.exitcode == 0
