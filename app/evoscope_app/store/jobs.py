"""The queue. Each change starts with a conditional write to the job's row, so one writer wins.

A worker that cannot tell whether a call took effect may repeat it: none takes effect twice.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from evoscope_app.store.blobs import Blobs
from evoscope_app.store.database import json_size, reader
from evoscope_app.store.events import Event, append, set_status
from evoscope_app.store.litter import discard
from evoscope_app.store.reserve import on_a_full_disk_too
from evoscope_app.store.schema import Status, jobs, now, runs
from evoscope_app.store.turns import WAITING, is_in_the_way, next_in_turn

MOST_TRIES = 3
_GAVE_UP = (
    f"The run's worker died or fell silent {MOST_TRIES} times, so the run was given up. "
    "The usual cause is too little memory: try a smaller population, network or table."
)
#: Marks a connection whose transaction has put a job in the queue.
_HAS_QUEUED = "has_queued"

# Built once, since every heartbeat needs them.
_RUN: sa.BindParameter[str] = sa.bindparam("run")
_LOCK = sa.select(runs.c.id).where(runs.c.id == _RUN).with_for_update(key_share=True)
_UPDATE = jobs.update().where(jobs.c.run_id == _RUN)
_BEAT = (
    _UPDATE.where(jobs.c.attempt == sa.bindparam("held"), ~WAITING)
    .values(heartbeats=jobs.c.heartbeats + 1)
    .returning(jobs)
)


class ClaimLostError(Exception):
    """The job was taken from this worker, whose write has changed nothing."""


class Snapshot(NamedTuple):
    """A run's state in mid-course."""

    content: bytes
    #: How many of the pipeline's events came before it.
    events: int


@dataclass(frozen=True)
class Claim:
    """One attempt at a job. Its number fences out the writes of any earlier attempt."""

    run_id: str
    attempt: int
    owner: str
    #: How many of the pipeline's events earlier attempts have stored.
    recorded: int
    #: The folder of the latest snapshot, and how many of those events came before it.
    snapshot: str | None
    snapshot_events: int
    cancelled: bool

    @property
    def folder(self) -> str:
        """Each attempt has its own, so that a late worker cannot overwrite what counts."""
        return f"runs/{self.run_id}/{self.attempt}"


def enqueue(connection: sa.Connection, run_id: str) -> None:
    connection.execute(jobs.insert().values(run_id=run_id))
    _queued(connection, run_id)


def after_queueing(engine: sa.Engine, call: Callable[[], None]) -> None:
    """Have something called after each transaction that queues a job, once others can see it."""

    def on_checkin(_: object, record: sa.pool.ConnectionPoolEntry) -> None:
        if record.info.pop(_HAS_QUEUED, False):
            call()

    sa.event.listen(engine, "checkin", on_checkin)


def cancel_job(connection: sa.Connection, run_id: str) -> None:
    """End a waiting job. The worker of a running one learns of it at its next heartbeat.

    One that waits with a snapshot is left for a worker to make a model of, unless asked twice.
    """
    was_cancelled = connection.scalar(sa.select(jobs.c.cancelled).where(jobs.c.run_id == run_id))
    job = _change(connection, run_id, cancelled=True)
    if job and job.worker is None and (job.snapshot is None or was_cancelled):
        _end(connection, job, "cancelled")


def requeue(engine: sa.Engine, which: sa.ColumnElement[bool], *, died: bool) -> None:
    """Take running jobs from their workers. That uses up a try only if the worker died."""
    with reader(engine) as connection:
        run_ids = connection.scalars(sa.select(jobs.c.run_id).where(which, ~WAITING)).all()
    failures = jobs.c.failures + int(died)
    for run_id in run_ids:
        with engine.begin() as connection:
            job = _change(connection, run_id, which, ~WAITING, worker=None, failures=failures)
            if job is None:
                continue
            if job.cancelled and (job.snapshot is None or job.failures >= MOST_TRIES):
                _end(connection, job, "cancelled")
            elif job.failures >= MOST_TRIES:
                _end(connection, job, "failed", error=_GAVE_UP)
            else:
                _queued(connection, run_id)


@dataclass(frozen=True)
class Jobs:
    engine: sa.Engine
    blobs: Blobs

    def claim_next(self, worker: str) -> Claim | None:
        """Take the job whose turn it is, if any waits."""
        while True:
            with self.engine.begin() as connection:
                if not (run := next_in_turn(connection)):
                    return None
                attempt = jobs.c.attempt + 1
                if job := _change(connection, run.id, WAITING, worker=worker, attempt=attempt):
                    set_status(connection, run.id, "running", started_at=now())
                    progress = job.recorded, job.snapshot, job.snapshot_events, job.cancelled
                    return Claim(run.id, job.attempt, run.owner, *progress)
                # Another worker was quicker.

    def heartbeat(self, claim: Claim, events: Sequence[Event] = (), first: int = 0) -> bool:
        """Show that the worker lives, store its new events, and learn if the run is cancelled.

        `first` is how many of the pipeline's events came before these. Stored ones are skipped.
        """
        with self.engine.begin() as connection:
            job = _beat(connection, claim)
            if new := events[max(0, job.recorded - first) :]:
                connection.execute(_UPDATE, {"run": claim.run_id, "recorded": first + len(events)})
                append(connection, claim.run_id, new)
        return bool(job.cancelled)

    def keep(self, claim: Claim, snapshot: Snapshot, number: int) -> None:
        """Replace the job's snapshot. Store the events that came before it first."""
        folder = f"runs/{claim.run_id}/snapshots/{claim.attempt}-{number}"
        self.blobs.put(f"{folder}/snapshot", snapshot.content)
        with self.engine.begin() as connection:
            if (earlier := _beat(connection, claim).snapshot) not in (None, folder):
                discard(connection, earlier)
            _change(connection, claim.run_id, snapshot=folder, snapshot_events=snapshot.events)

    def last_snapshot(self, claim: Claim) -> Snapshot | None:
        if claim.snapshot is None:
            return None
        try:
            return Snapshot(self.blobs.get(f"{claim.snapshot}/snapshot"), claim.snapshot_events)
        except FileNotFoundError:  # as after a restored backup; the seed leads the same way again
            return None

    def is_in_the_way(self, claim: Claim) -> bool:
        """Whether the job should go back to the queue, to let another owner have a worker."""
        with reader(self.engine) as connection:
            return is_in_the_way(connection, claim.run_id, claim.owner)

    def finish(self, claim: Claim, report: dict[str, Any], files: dict[str, bytes]) -> None:
        for name, content in files.items():
            self.blobs.put(f"{claim.folder}/{name}", content)
        size = json_size(report) + sum(map(len, files.values()))
        with self.engine.begin() as connection:
            _end(
                connection,
                _beat(connection, claim),
                "cancelled" if report["stopped_by"] == "cancelled" else "succeeded",
                folder=claim.folder,
                report=report,
                test_accuracy=report["test"]["accuracy"],
                stored_bytes=runs.c.stored_bytes + size,
            )

    @on_a_full_disk_too
    def fail(self, claim: Claim, error: str) -> None:
        with self.engine.begin() as connection:
            _end(connection, _beat(connection, claim), "failed", error=error)

    def abandon(self, claim: Claim) -> None:
        """Discard what an attempt may have written after its job had ended or was deleted."""
        query = sa.select(runs.c.folder, jobs.c.run_id).select_from(runs.outerjoin(jobs))
        with self.engine.begin() as connection:
            run = connection.execute(query.where(runs.c.id == claim.run_id)).first()
            if run is None:
                discard(connection, f"runs/{claim.run_id}")
            elif run.run_id is None:  # or else the job's end will see to it
                _discard_attempts(connection, claim.run_id, claim.attempt, run.folder)

    def release(self, worker: str, *, died: bool) -> None:
        """Put a worker's job back in the queue, if it has one."""
        requeue(self.engine, jobs.c.worker == worker, died=died)


def _change(
    connection: sa.Connection, run_id: str, *conditions: sa.ColumnElement[bool], **values: Any
) -> Any:
    """Update a job if the conditions hold, and return its new row."""
    _lock_run(connection, run_id)
    update = _UPDATE.where(*conditions).values(**values).returning(jobs)
    return connection.execute(update, {"run": run_id}).first()


def _beat(connection: sa.Connection, claim: Claim) -> Any:
    """The fence that a worker's every write passes first."""
    _lock_run(connection, claim.run_id)
    if job := connection.execute(_BEAT, {"run": claim.run_id, "held": claim.attempt}).first():
        return job
    raise ClaimLostError


def _lock_run(connection: sa.Connection, run_id: str) -> None:
    """Deleting a run locks its row and then the job's. The other order could deadlock."""
    if connection.dialect.name == "postgresql":
        connection.execute(_LOCK, {"run": run_id})


def _queued(connection: sa.Connection, run_id: str) -> None:
    set_status(connection, run_id, "queued")
    connection.info[_HAS_QUEUED] = True


def _end(connection: sa.Connection, job: Any, status: Status, **columns: Any) -> None:
    connection.execute(jobs.delete().where(jobs.c.run_id == job.run_id))
    set_status(connection, job.run_id, status, **columns)
    if job.attempt:
        _discard_attempts(connection, job.run_id, job.attempt, columns.get("folder"))


def _discard_attempts(connection: sa.Connection, run_id: str, last: int, kept: str | None) -> None:
    for name in ("snapshots", *range(1, last + 1)):
        if (folder := f"runs/{run_id}/{name}") != kept:
            discard(connection, folder)
