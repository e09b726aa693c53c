"""The database's history, as Alembic revisions in `versions`."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from evoscope.errors import EvoscopeError


def upgrade(connection: Connection) -> None:
    """Bring a database up to date, in the caller's transaction."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", f"{__name__}:")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if not set(MigrationContext.configure(connection).get_current_heads()) <= known:
        raise EvoscopeError(
            "The database was made by a newer release of Evoscope. Upgrade to open it."
        )
    command.upgrade(config, "head")
