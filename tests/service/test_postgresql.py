"""Telling a server that is gone from one that is only slow."""

import signal
from contextlib import closing

import pytest
from psycopg.errors import ConnectionTimeout
from sqlalchemy import func, select

from pansa_service.settings import Settings
from pansa_service.storage import postgresql
from pansa_service.storage.database import DATABASE_TROUBLE, Database, allow_slow_transaction
from tests.support.servers import wait_until


@pytest.fixture
def connected(own_postgres, monkeypatch):
    monkeypatch.setattr(postgresql, "_DOUBT_S", 0.1)
    with closing(Database(Settings(database_url=own_postgres.new_database()))) as database:
        assert answers(database)
        yield database


def answers(database):
    try:
        with database.glance() as session:
            return session.scalar(select(1)) == 1
    except DATABASE_TROUBLE:
        return False


def test_a_frozen_server_fails_a_statement_and_then_is_not_waited_for(
    connected, own_postgres, monkeypatch
):
    monkeypatch.setattr(postgresql, "_REST_S", 3600)
    with own_postgres.frozen():
        assert not answers(connected)
    with pytest.raises(DATABASE_TROUBLE, match="does not answer"), connected.read() as session:
        session.scalar(select(1))


def test_a_server_that_goes_on_is_used_again(connected, own_postgres):
    with own_postgres.frozen():
        assert not answers(connected)
    assert wait_until(lambda: answers(connected), "it is used again")


def test_an_old_silence_fails_nobody(own_postgres, monkeypatch):
    server, real = postgresql._Server(), postgresql._WatchedConnection.connect
    address = own_postgres.url("postgres")
    monkeypatch.setattr(postgresql, "_REST_S", 0)
    with own_postgres.frozen(), pytest.raises(ConnectionTimeout):
        server.connect(address, connect_timeout=2)

    def with_another_meanwhile(address):
        monkeypatch.setattr(postgresql._WatchedConnection, "connect", real)
        server.connect(address).close()
        return real(address)

    monkeypatch.setattr(postgresql._WatchedConnection, "connect", with_another_meanwhile)
    with server.connect(address) as connection:
        assert connection.execute("SELECT 1").fetchone() == (1,)


def test_a_slow_statement_is_waited_for(connected):
    with connected.write() as session:
        assert session.execute(select(func.pg_sleep(0.5), 7)).one()[1] == 7


def test_a_backup_or_migration_is_never_given_up(connected, monkeypatch):
    monkeypatch.setattr(postgresql._Server, "_is_silent", lambda *_: True)
    with pytest.raises(DATABASE_TROUBLE), connected.read() as session:
        session.execute(select(func.pg_sleep(60)))
    with connected.engine.connect() as connection:
        allow_slow_transaction(connection)
        assert connection.execute(select(func.pg_sleep(0.5), 7)).one()[1] == 7


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGQUIT], ids=["shutdown", "crash"])
def test_the_first_statement_after_a_restart_works(connected, own_postgres, how):
    own_postgres.stop(how)
    own_postgres.start()
    assert answers(connected)
