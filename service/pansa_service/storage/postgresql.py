"""Connections to PostgreSQL.

A server that is down, cut off or frozen makes a statement fail within seconds. A statement that
is only slow may take as long as it needs: the two are told apart by trying a new connection.
"""

import select
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.errors import ConnectionTimeout
from sqlalchemy import Engine, create_engine, event, exc, make_url

APPLICATION_NAME = "pansa"  # of our sessions
_CONNECT_S = 2  # the least that psycopg takes
_DOUBT_S = 1.5  # a statement that takes longer has us ask whether the server is there
_REST_S = 1.0  # between tries of a silent server
_SILENT = "the server does not answer"
_OPTIONS = {
    "application_name": APPLICATION_NAME,
    "connect_timeout": _CONNECT_S,
    "tcp_user_timeout": 5000,
    "keepalives_idle": 5,
    "client_encoding": "utf8",
    # A frozen process must not keep its rows locked for longer than its lease.
    "options": "-c idle_in_transaction_session_timeout=10s",
}

T = TypeVar("T")


def make_engine(address: str, **engine_options: Any) -> Engine:
    url = make_url(address)
    options = {name: value for name, value in _OPTIONS.items() if name not in url.query}
    engine = create_engine(url, connect_args=options, **engine_options)
    server = _Server()
    event.listen(engine, "do_connect", lambda _, __, args, named: server.connect(*args, **named))
    event.listen(engine, "checkout", _require_open)
    return engine


class _WatchedConnection(psycopg.Connection[Any]):
    """A frozen server's kernel still acknowledges what it is sent, so no socket option helps."""

    is_server_silent: Callable[[], bool]
    is_patient = False

    def wait(self, gen: PQGen[T], *args: Any, **named: Any) -> T:
        return super().wait(self._watch(gen), *args, **named)

    def _watch(self, exchange: PQGen[T]) -> PQGen[T]:
        """psycopg resumes this several times a second, whether the socket is ready or not."""
        heard_at = time.monotonic()
        try:
            wanted = next(exchange)
            while True:
                if ready := (yield wanted):
                    heard_at = time.monotonic()
                elif time.monotonic() - heard_at > _DOUBT_S:
                    if not self.is_patient and self.is_server_silent():
                        self.pgconn.finish()
                        raise psycopg.OperationalError(_SILENT)
                    heard_at = time.monotonic()
                wanted = exchange.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result


class _Server:
    """While it is silent, one thread at a time waits for it, and the others fail at once."""

    def __init__(self) -> None:
        self._silent_until = 0.0

    def connect(self, *args: Any, **named: Any) -> _WatchedConnection:
        now = time.monotonic()
        if now < self._silent_until:
            raise ConnectionTimeout(_SILENT)
        was_just_silent = now < self._silent_until + _REST_S
        self._silent_until = now + _CONNECT_S if was_just_silent else 0
        try:
            connection = _WatchedConnection.connect(*args, **named)
        except psycopg.Error as error:
            is_silent = isinstance(error, ConnectionTimeout)
            self._silent_until = time.monotonic() + _REST_S if is_silent else 0
            raise
        self._silent_until = 0
        connection.is_server_silent = lambda: self._is_silent(args, named)
        return connection

    def _is_silent(self, args: tuple[Any, ...], named: dict[str, Any]) -> bool:
        with suppress(psycopg.Error):  # a refusal, as of one connection too many, is an answer
            self.connect(*args, **named).close()
        return bool(self._silent_until)


def _require_open(connection: _WatchedConnection, *_: object) -> None:
    """An idle connection has nothing to read but its end. This costs less than a ping."""
    poller = select.poll()
    poller.register(connection.fileno(), select.POLLIN)
    if poller.poll(0):
        raise exc.DisconnectionError
