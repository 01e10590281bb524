"""Bringing the database to this program's schema, and refusing one that is not at it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, false, inspect, update

import pansa_migrations
from pansa_service.errors import SetupError
from pansa_service.storage.database import Database, allow_slow_transaction
from pansa_service.storage.models import Base, Secret

_MIGRATION_LOCK = 0x70616E7361  # any number that no other user of the database would pick
_BROKEN_KEYS = "PRAGMA foreign_key_check"
_LASTING_TABLES = {"judgings", "test_sets"}  # every schema of ours has these

log = logging.getLogger(__name__)


def upgrade(database: Database) -> None:
    with database.engine.connect() as connection:
        found = stored_revision(connection)
    if found == head_revision():
        return  # without checking every key, which would slow each start
    require_known(found)
    if found:
        log.warning("upgrading the database; earlier releases cannot open it afterwards")
    with migrating(database) as connection:
        migrate_to(connection, "head")


@contextmanager
def migrating(database: Database) -> Iterator[Connection]:
    """One transaction, so that a failure leaves the database as it was."""
    with database.writer.connect() as connection:
        if database.is_sqlite:
            # Alembic alters a table by copying it, and dropping the old one would cascade.
            connection.connection.cursor().execute("PRAGMA foreign_keys = OFF")
        else:
            allow_slow_transaction(connection)
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        try:
            yield connection
            if database.is_sqlite and connection.exec_driver_sql(_BROKEN_KEYS).first():
                raise SetupError("That would break references between rows; nothing was changed.")
            connection.commit()
        finally:
            connection.invalidate()  # its settings must not return to the pool


def migrate_to(connection: Connection, revision: str) -> None:
    """Within the caller's transaction."""
    require_known(stored_revision(connection))
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def require_current(database: Database) -> None:
    with database.engine.connect() as connection:
        found = stored_revision(connection)
    require_known(found)
    if found != head_revision():
        state = "is from an older Pansa" if found else "is empty"
        raise SetupError(f"The database {state}. Run `pansa migrate` first.")


def require_writable(database: Database) -> None:
    """Changes no row, but fails as a change would, so that a host learns of it at the start."""
    with database.write() as session:
        session.execute(update(Secret).where(false()).values(value=Secret.value))


def require_usable(database: Database) -> None:
    """What a web server or a worker needs before it starts."""
    require_current(database)
    require_writable(database)


def require_may_create(database: Database) -> None:
    """Makes a table as a migration would, and takes it back."""
    with database.writer.connect() as connection:
        connection.exec_driver_sql("CREATE TABLE pansa_trial (id integer)")
        connection.rollback()


def require_known(revision: str | None) -> None:
    known = {script.revision for script in _scripts().walk_revisions()}
    if revision is not None and revision not in known:
        raise SetupError(
            f"The data is from a newer Pansa (schema {revision}; this one knows "
            f"{head_revision()}). Upgrade Pansa; nothing was changed."
        )


def stored_revision(connection: Connection) -> str | None:
    """None if Pansa has stored nothing here yet. Another program's database is refused."""
    revisions = MigrationContext.configure(connection).get_current_heads()
    inspector = inspect(connection)
    if revisions:
        if len(revisions) > 1 or not _LASTING_TABLES & set(inspector.get_table_names()):
            raise _foreign({"alembic_version"})
        return revisions[0]
    tables = set(inspector.get_table_names(inspector.default_schema_name)) - {"alembic_version"}
    if connection.dialect.name != "sqlite":
        tables &= set(Base.metadata.tables)  # a server's database may be shared, if no name is
    if not tables:
        return None
    # Another process may have committed the first migration since the revision was read.
    if tables >= _LASTING_TABLES and (revision := _current_revision(connection)):
        return revision
    raise _foreign(tables)


def _current_revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def _foreign(tables: set[str]) -> SetupError:
    return SetupError(
        f"The database has tables that Pansa did not make ({', '.join(sorted(tables)[:5])}), and "
        "none was changed. Give Pansa its own, with PANSA_DATABASE_URL or PANSA_DATA_DIR."
    )


def head_revision() -> str | None:
    return _scripts().get_current_head()


def _config() -> Config:
    config = Config()
    folder = str(Path(pansa_migrations.__file__).parent)
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config


def _scripts() -> ScriptDirectory:
    return ScriptDirectory.from_config(_config())
