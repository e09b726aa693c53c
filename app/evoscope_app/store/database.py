"""Open the SQLite database that the server and its workers share."""

import sqlite3
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock
from pydantic_core import to_json

from evoscope_migrations import upgrade

_LOCK_WAIT_SECONDS = 30


def as_json(value: object) -> str:
    """NaN and infinity become null, since no browser would parse them."""
    return to_json(value, inf_nan_mode="null").decode()


def open_sqlite(path: Path) -> sa.Engine:
    """Create or migrate the database. Several processes may do so at once."""
    # The driver begins a transaction at the first write. Reads before it see what is committed, as
    # on PostgreSQL, and a writer waits for its turn where it would otherwise fail.
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _LOCK_WAIT_SECONDS},
        json_serializer=as_json,
        max_overflow=-1,
        hide_parameters=True,
    )
    sa.event.listen(engine, "connect", _configure)
    # SQLite's own locks are not enough: the switch to WAL fails at once if it meets one.
    with FileLock(path.with_suffix(".lock")), engine.begin() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # so that a migration is all or nothing
        upgrade(connection)
    return engine


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = NORMAL")
