"""The tables of any revision, and the counters that number their rows."""

from functools import cache

from sqlalchemy import Connection, MetaData, Table, create_engine, func, inspect, select, text

from pansa_service.storage import schema

_VERSION_TABLE = "alembic_version"


def own_tables(connection: Connection, revision: str) -> list[Table]:
    """The tables that Pansa made, each after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(connection, only=_table_names(revision))
    return metadata.sorted_tables


@cache
def _table_names(revision: str) -> tuple[str, ...]:
    engine = create_engine("sqlite://")
    with engine.connect() as scratch:
        schema.migrate_to(scratch, revision)
        names = [name for name in inspect(scratch).get_table_names() if name != _VERSION_TABLE]
    engine.dispose()
    return tuple(names)


def drop_own_tables(connection: Connection, revision: str) -> None:
    for table in (*reversed(own_tables(connection, revision)), Table(_VERSION_TABLE, MetaData())):
        table.drop(connection)


def last_id(connection: Connection, table: Table) -> int | None:
    if "id" not in table.c:
        return None
    if connection.dialect.name == "sqlite":
        query = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
    else:
        query = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:name, 'id'))")
    counted: int | None = connection.scalar(query, {"name": table.name})
    return max(counted or 0, connection.scalar(select(func.max(table.c.id))) or 0) or None


def set_last_id(connection: Connection, table: Table, value: int) -> None:
    values = {"name": table.name, "value": value}
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :value)"), values)
    else:
        statement = text("SELECT setval(pg_get_serial_sequence(:name, 'id'), :value)")
        connection.execute(statement, values)
