"""Share one kernel's tasks among threads, with about a microsecond of overhead.

Each thread has its own range of the tasks, so a member stays in one core's cache from kernel to
kernel. It then helps with the others' ranges.

The caller works too, and waits only for helpers that have begun, so one that the system is slow to
start holds nobody up. Between jobs a helper lingers in compiled code, where it needs neither waking
nor the interpreter's lock. All waiting yields the core, so runs that share a machine slow each
other no more than they must.
"""

import functools
import math
import os
import threading
import weakref
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

import numpy as np

from evoscope.arrays import Integers
from evoscope.compiled.cache import kernel, routine
from evoscope.compiled.launches import entry, steps
from evoscope.compiled.machine import Job, add, do_task, read, swap, yield_core
from evoscope.compiled.threads import THREADS

#: A crew's seats, and how many tasks and threads a job has.
Shift = tuple[Integers, int, int]

# Each thread has a seat: a row of numbers, in a cache line of its own. It has the thread's state,
# how many tasks of its range are taken, and a copy of the job.
_STATE, _TAKEN, _TASKS, _THREADS, _FUNCTION, _ARGUMENTS = range(6)
_SEAT = 16
_IDLE, _INVITED, _AT_WORK = range(3)
#: A helper yields this many times, for some tenths of a millisecond, before it looks for its bell.
_PATIENCE = 1_000
#: What it costs the crew to bring in one more thread.
_MICROSECONDS_TO_JOIN = 4


def threads_for(microseconds: float) -> int:
    """How many threads finish soonest what would take one about so long."""
    return max(1, min(THREADS, math.isqrt(int(microseconds / _MICROSECONDS_TO_JOIN))))


def share(function: Callable[..., None], tasks: int, threads: int, *arguments: Any) -> None:
    """Call the kernel `function(shift, arguments)`, which hands its job to `work_through`."""
    threads = max(1, min(threads, tasks))
    crew = _crew(threads)
    given = (crew.seats, tasks, threads), arguments
    crew.ring(threads, function, *given)
    if (noted := steps.get()) is not None:
        again = functools.partial(entry(function, *given), *given)
        noted.append(again if threads == 1 else functools.partial(crew.ring, threads, again))


class _Crew:
    """The helpers of one thread. They end with it, and no other thread may use them."""

    def __init__(self) -> None:
        self.process, self.seats = os.getpid(), np.zeros((THREADS, _SEAT), np.int64)
        self._bells: list[SimpleQueue[bool]] = []
        self._linger = entry(_linger, self.seats, 0)  # compiled now, and not in the midst of a run

    def grow(self, threads: int) -> None:
        for thread in range(1 + len(self._bells), threads):
            self._bells.append(bell := SimpleQueue[bool]())
            weakref.finalize(self, bell.put, False)
            given = self._linger, self.seats, thread, bell
            threading.Thread(target=_serve, args=given, name="evoscope", daemon=True).start()

    def ring(self, threads: int, function: Callable[..., None], *arguments: Any) -> None:
        """See that the helpers are awake, and make a call."""
        for bell in self._bells[: threads - 1]:
            if bell.empty():  # one that is awake finds the ring later, and so misses no job
                bell.put(True)
        function(*arguments)


_own = threading.local()


def _crew(threads: int) -> _Crew:
    crew: _Crew | None = getattr(_own, "crew", None)
    if crew is None or crew.process != os.getpid():  # threads do not survive a fork
        crew = _own.crew = _Crew()
    crew.grow(threads)
    return crew


def _serve(
    linger: Callable[..., None], seats: Integers, thread: int, bell: SimpleQueue[bool]
) -> None:
    while bell.get():
        linger(seats, thread)


@routine
def work_through(shift: Shift, job: Job) -> None:
    """Return once each of the job's tasks is done."""
    (seats, tasks, threads), (function, arguments) = shift, job
    if threads == 1:
        for task in range(tasks):
            do_task(function, arguments, task, 0)
        return
    for seat in seats[:threads]:
        seat[_TAKEN], seat[_TASKS], seat[_THREADS] = 0, tasks, threads
        seat[_FUNCTION], seat[_ARGUMENTS] = job
    for seat in seats[1:threads]:
        swap(seat, _STATE, _IDLE, _INVITED)
    _take_tasks(seats, 0)
    for seat in seats[1:threads]:
        if swap(seat, _STATE, _INVITED, _IDLE) == _AT_WORK:
            while read(seat, _STATE) == _AT_WORK:
                yield_core()


@kernel
def _linger(seats: Integers, thread: int) -> None:
    seat, waited = seats[thread], 0
    while waited < _PATIENCE:
        if read(seat, _STATE) == _INVITED and swap(seat, _STATE, _INVITED, _AT_WORK) == _INVITED:
            _take_tasks(seats, thread)
            swap(seat, _STATE, _AT_WORK, _IDLE)
            waited = 0
        else:
            yield_core()
            waited += 1


@routine
def _take_tasks(seats: Integers, thread: int) -> None:
    own = seats[thread]
    tasks, threads, function, arguments = (
        own[_TASKS],
        own[_THREADS],
        own[_FUNCTION],
        own[_ARGUMENTS],
    )
    for turn in range(threads):
        whose = (thread + turn) % threads
        first, end = whose * tasks // threads, (whose + 1) * tasks // threads
        while True:
            task = first + add(seats[whose], _TAKEN, 1)
            if task >= end:
                break
            do_task(function, arguments, task, thread)
