import subprocess
import sys

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from evoscope.errors import EvoscopeError
from evoscope_app.store.database import open_sqlite
from evoscope_app.store.schema import metadata

OPEN_WHEN_TOLD = """
import pathlib, sys
from evoscope_app.store.database import open_sqlite
print(flush=True)
sys.stdin.read()
open_sqlite(pathlib.Path(sys.argv[1]))
"""


@pytest.fixture
def engine(tmp_path):
    engine = open_sqlite(tmp_path / "test.db")
    yield engine
    engine.dispose()


def test_the_migrations_make_the_tables_that_the_store_declares(engine):
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        assert connection.scalar(sa.text("PRAGMA journal_mode")) == "wal"


def test_processes_that_start_at_once_all_open_a_new_database(tmp_path):
    command = [sys.executable, "-c", OPEN_WHEN_TOLD, tmp_path / "test.db"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen(command, **pipes) for _ in range(3)]
    for process in processes:
        with process.stdout:
            process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0, 0, 0]


def test_a_database_from_a_newer_release_is_refused(engine, tmp_path):
    with engine.begin() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(EvoscopeError, match="newer release"):
        open_sqlite(tmp_path / "test.db")
