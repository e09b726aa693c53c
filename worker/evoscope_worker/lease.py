"""Hold on to a job: a thread sends heartbeats and stores events, so the run never waits."""

import threading
from collections import deque
from typing import Self

from evoscope_app.store.events import Event
from evoscope_app.store.jobs import Claim, Jobs

_HEARTBEAT_SECONDS = 0.05


class StoppingError(Exception):
    """The worker is to stop, so the run is left unfinished."""


class Lease:
    """A context manager. When it ends without an error, every event is stored."""

    def __init__(self, jobs: Jobs, claim: Claim, stopping: threading.Event) -> None:
        self._jobs, self._claim, self._stopping = jobs, claim, stopping
        # A retried run starts from the same seed, and so repeats the events that are stored.
        self._repeats = claim.recorded
        self._pending: deque[Event] = deque()
        self._cancelled = False
        self._fault: Exception | None = None
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._beat_until_done, daemon=True)

    def record(self, event: Event) -> None:
        if self._repeats:
            self._repeats -= 1
        else:
            self._pending.append(event)

    def cancelled(self) -> bool:
        """Whether the owner has cancelled. Where no result is wanted at all, this raises."""
        if self._fault:
            raise self._fault
        if self._stopping.is_set() and not self._cancelled:
            raise StoppingError
        return self._cancelled

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self._done.set()
        self._thread.join()
        if error_type is None:
            if self._fault:
                raise self._fault
            self._beat()

    def _beat_until_done(self) -> None:
        try:
            while not self._done.wait(_HEARTBEAT_SECONDS):
                self._beat()
        except Exception as error:
            self._fault = error

    def _beat(self) -> None:
        events = [self._pending.popleft() for _ in range(len(self._pending))]
        self._cancelled = self._jobs.heartbeat(self._claim, events)
