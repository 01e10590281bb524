"""Connections to PostgreSQL: to a server that is gone or slow, through a pooler, and by TLS."""

import re
import shutil
import signal
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from psycopg.errors import ConnectionTimeout
from sqlalchemy import func, select, text

from pansa_service.settings import Settings
from pansa_service.storage import postgresql
from pansa_service.storage.database import DATABASE_TROUBLE, Database, allow_slow_transaction
from tests.support.certificates import self_signed
from tests.support.servers import Missing, PgBouncer, wait_until

IDLE_LIMIT = text("SHOW idle_in_transaction_session_timeout")


@pytest.fixture
def connected(own_postgres, monkeypatch):
    monkeypatch.setattr(postgresql, "_DOUBT_S", 0.1)
    with closing(Database(Settings(database_url=own_postgres.new_database()))) as database:
        assert answers(database)
        yield database


def answers(database):
    try:
        with database.autocommit() as session:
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


@pytest.mark.parametrize(
    ("query", "limit"),
    [
        ("", "10s"),
        ("?options=-csearch_path%3Dpublic", "10s"),
        ("?options=-cidle_in_transaction_session_timeout%3D7s", "7s"),
    ],
)
def test_a_direct_session_limits_idling_and_prepares_statements(postgres, query, limit):
    with closing(Database(Settings(database_url=postgres.url("postgres") + query))) as database:
        for _ in range(10):
            with database.write() as session:
                assert session.scalar(IDLE_LIMIT) == limit
                prepared = session.scalar(text("SELECT count(*) FROM pg_prepared_statements"))
    assert prepared > 0


@pytest.fixture(params=["session", "transaction"])
def pooled_url(request, postgres):
    try:
        pooler = PgBouncer(postgres, request.param)
    except Missing as missing:
        pytest.skip(str(missing))
    with pooler:
        yield pooler.before(postgres.url("postgres"))


def test_behind_a_pooler_idling_is_limited_and_nothing_is_left_in_a_session(pooled_url):
    settings = Settings(database_url=pooled_url)
    with closing(Database(settings)) as one, closing(Database(settings)) as other:
        for database in [one, other] * 10:  # each would prepare a statement under the same name
            for transaction in (database.read, database.write):
                with transaction() as session:
                    assert session.scalar(IDLE_LIMIT) == "10s"
        with one.autocommit() as session:
            assert session.scalar(IDLE_LIMIT) == "0"
            assert session.scalar(text("SELECT count(*) FROM pg_prepared_statements")) == 0


def test_behind_a_pooler_another_clients_notifications_do_not_pile_up(pooled_url):
    with (
        psycopg.connect(pooled_url, autocommit=True) as listener,
        closing(Database(Settings(database_url=pooled_url))) as database,
    ):
        listener.execute("LISTEN news")
        for _ in range(3):
            with database.write() as session:
                session.execute(text("NOTIFY news"))
        with database.engine.connect() as connection:
            assert list(connection.connection.driver_connection.notifies(timeout=0)) == []


def test_the_manuals_url_verifies_the_servers_certificate(own_postgres, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/deployment.md").read_text()
    query = re.search(r"PANSA_DATABASE_URL=\S*(\?sslmode=verify-full&sslrootcert=)", manual)[1]
    certificate, key = self_signed(tmp_path)
    data = own_postgres.folder / "data"
    for source, name in ((certificate, "server.crt"), (key, "server.key")):
        shutil.chown(shutil.copy(source, data / name), data.stat().st_uid)
    (data / "postgresql.auto.conf").write_text("ssl = on\n")
    own_postgres.stop()
    own_postgres.start()

    def connects(host, authority):
        url = own_postgres.url("postgres").replace("127.0.0.1", host) + f"{query}{authority}"
        with closing(Database(Settings(database_url=url))) as database:
            return answers(database)

    assert connects("localhost", certificate)
    assert not connects("127.0.0.1", certificate)
    assert not connects("localhost", self_signed(tmp_path, "other")[0])
