"""Each run's events, numbered from 1 with no gaps. A viewer is only a cursor on them."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import sqlalchemy as sa

from evoscope_app.store.database import as_json
from evoscope_app.store.schema import UNFINISHED, Status, events, now, runs

Event = Mapping[str, Any]

#: Several websocket clients refuse a message of more than a mebibyte.
_BATCH_BYTES = 500_000
_BATCH_EVENTS = 500

# These run many times a second, and building a statement takes longer than running it.
_OF_RUN = events.c.run_id == sa.bindparam("run")
_LAST = sa.select(sa.func.max(events.c.seq)).where(_OF_RUN)
_INSERT = events.insert()
_COUNT_BYTES = (
    runs.update()
    .where(runs.c.id == sa.bindparam("run"))
    .values(stored_bytes=runs.c.stored_bytes + sa.bindparam("more"))
)
_SIZES = (
    sa.select(events.c.size)
    .where(_OF_RUN, events.c.seq > sa.bindparam("after"))
    .order_by(events.c.seq)
    .limit(sa.bindparam("most"))
)
_BODIES = _SIZES.with_only_columns(events.c.body)


class Batch(NamedTuple):
    #: Each event as JSON.
    events: list[str]
    #: Whether the stream is over: there are no events here, and none will come.
    ended: bool


def append(connection: sa.Connection, run_id: str, new: Sequence[Event]) -> None:
    """The caller has written to the run's job in this transaction, which keeps others out."""
    if new:
        last = connection.scalar(_LAST, {"run": run_id}) or 0
        bodies = {seq: as_json({"seq": seq, **event}) for seq, event in enumerate(new, last + 1)}
        rows = [
            {"run_id": run_id, "seq": seq, "size": len(body), "body": body}
            for seq, body in bodies.items()
        ]
        connection.execute(_INSERT, rows)
        connection.execute(_COUNT_BYTES, {"run": run_id, "more": sum(map(len, bodies.values()))})


def set_status(connection: sa.Connection, run_id: str, status: Status, **columns: Any) -> None:
    """Change a run and tell its viewers, so that the two never disagree."""
    if status not in UNFINISHED:
        columns["finished_at"] = now()
    connection.execute(runs.update().where(runs.c.id == run_id).values(status=status, **columns))
    append(connection, run_id, [{"type": "status", "status": status}])


def read_after(connection: sa.Connection, run_id: str, after: int) -> list[str]:
    """The next events: at least one if there is any, and no more than suit one message."""
    place = {"run": run_id, "after": after}
    if not (sizes := connection.scalars(_SIZES, place | {"most": _BATCH_EVENTS}).all()):
        return []
    count = max(1, bisect_right(list(accumulate(sizes)), _BATCH_BYTES))
    return list(connection.scalars(_BODIES, place | {"most": count}))
