"""Hold on to a job: a thread sends heartbeats and stores events, so the run never waits."""

import threading
import time
from typing import Self

from evoscope_app.store.events import Event
from evoscope_app.store.faults import is_passing
from evoscope_app.store.jobs import Claim, Jobs

#: The time between two writes of events. The first come soon. Later ones are spaced out, since each
#: takes some milliseconds from the run, in this process and in the server's.
_FIRST_SECONDS, _EVENT_SECONDS = 0.05, 0.25
#: The time between two heartbeats while there are no events.
_QUIET_SECONDS = 0.5


class Lease:
    """A context manager. Events wait in memory while the database is away."""

    def __init__(self, jobs: Jobs, claim: Claim) -> None:
        self._jobs, self._claim = jobs, claim
        #: How many events the run has had, those before its snapshot included.
        self.position = 0
        self.cancelled = claim.cancelled
        self._stored = claim.recorded
        self._pending: list[Event] = []
        self._fault: Exception | None = None
        self._writing = threading.Lock()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._beat_until_done, daemon=True)

    @property
    def has_caught_up(self) -> bool:
        """A resumed run first repeats the events that were stored after its snapshot."""
        return self.position >= self._claim.recorded

    def record(self, event: Event) -> None:
        if self.has_caught_up:
            self._pending.append(event)
        self.position += 1

    def check(self) -> None:
        """Raise whatever has ended the heartbeats, such as the loss of the claim."""
        if self._fault:
            raise self._fault

    def beat(self) -> None:
        """When this returns, every event so far is stored."""
        with self._writing:
            events = self._pending[:]
            self.cancelled = self._jobs.heartbeat(self._claim, events, self._stored)
            del self._pending[: len(events)]
            self._stored += len(events)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _beat_until_done(self) -> None:
        last, pause = time.monotonic(), _FIRST_SECONDS
        while not self._done.wait(pause):
            pause = min(1.5 * pause, _EVENT_SECONDS)
            if self._pending or time.monotonic() - last >= _QUIET_SECONDS:
                try:
                    self.beat()
                except Exception as error:
                    if not is_passing(error):
                        self._fault = error
                        return
                last = time.monotonic()
