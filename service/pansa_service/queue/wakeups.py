"""Telling waiting requests that their work has ended.

A wake-up is only a hint, sent by NOTIFY on PostgreSQL and by a Unix datagram beside SQLite.
Waiters also reread once a second, so a lost one costs no more than that.
"""

import logging
import os
import secrets
import socket
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Text, bindparam, func, select
from sqlalchemy.orm import Session

from pansa_service.settings import Settings
from pansa_service.storage.database import Database, after_commit

MAX_WAIT_S = 60
# A waiter holds one of the web server's threads; those past this number are answered at once.
MAX_WAITERS = 48
_REREAD_S = 1.0
_CHANNEL = "pansa"
_NOTIFY = select(func.pg_notify(_CHANNEL, bindparam("topic", type_=Text)))

T = TypeVar("T")
log = logging.getLogger(__name__)


class Wakeups:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self._folder = settings.data_dir / "waiters"
        self._waiters: defaultdict[str, set[threading.Event]] = defaultdict(set)
        self._lock = threading.Lock()
        self._listener: threading.Thread | None = None
        self._closed = threading.Event()

    def send(self, session: Session, topic: str) -> None:
        """Wake those who wait for the topic, once the transaction has committed."""
        if self._database.is_sqlite:
            after_commit(session, lambda: self._send_datagrams(topic))
        else:
            session.connection().execute(_NOTIFY, {"topic": topic})

    def wait(
        self, topic: str | None, seconds: float, read: Callable[[], T], over: Callable[[T], bool]
    ) -> T:
        """Read until the work is over or the time is up. No connection is held meanwhile.

        With no topic, it only rereads.
        """
        if seconds <= 0:
            return read()
        deadline = time.monotonic() + min(seconds, MAX_WAIT_S)
        with self._subscription(topic or "") as woken:
            while True:
                state = read()
                left_s = deadline - time.monotonic()
                if over(state) or woken is None or left_s <= 0 or self._closed.is_set():
                    return state
                woken.wait(min(left_s, _REREAD_S))
                woken.clear()

    def listen(self) -> None:
        """Start listening, if no waiter has yet."""
        with self._lock:
            if self._listener is None:
                self._listener = threading.Thread(target=self._listen, name="wakeups", daemon=True)
                self._listener.start()

    def close(self) -> None:
        """Let every waiter answer, and stop listening."""
        self._closed.set()

    @contextmanager
    def _subscription(self, topic: str) -> Iterator[threading.Event | None]:
        woken = threading.Event()
        self.listen()
        with self._lock:
            admitted = sum(map(len, self._waiters.values())) < MAX_WAITERS
            if admitted:
                self._waiters[topic].add(woken)
        try:
            yield woken if admitted else None
        finally:
            with self._lock:
                self._waiters[topic].discard(woken)
                if not self._waiters[topic]:
                    del self._waiters[topic]

    def _listen(self) -> None:
        topics = self._datagrams if self._database.is_sqlite else self._notifications
        while not self._closed.is_set():
            try:
                for topic in topics():
                    with self._lock:
                        for woken in self._waiters.get(topic, ()):
                            woken.set()
            except Exception as error:
                log.warning("wake-ups are interrupted", extra={"cause": type(error).__name__})
                self._closed.wait(_REREAD_S)

    def _notifications(self) -> Iterator[str]:
        pooled = self._database.engine.raw_connection()
        connection = pooled.driver_connection
        assert connection is not None
        pooled.detach()
        with connection:
            connection.autocommit = True
            connection.execute(f"LISTEN {_CHANNEL}")
            while not self._closed.is_set():
                yield from (notice.payload for notice in connection.notifies(timeout=_REREAD_S))

    def _datagrams(self) -> Iterator[str]:
        self._folder.mkdir(exist_ok=True)
        with _short_path(self._folder) as folder, _datagram_socket() as listener:
            listener.bind(str(folder / secrets.token_hex(8)))
            listener.settimeout(_REREAD_S)
            while not self._closed.is_set():
                with suppress(TimeoutError):
                    yield listener.recv(256).decode()

    def _send_datagrams(self, topic: str) -> None:
        with suppress(OSError), _short_path(self._folder) as folder, _datagram_socket() as sender:
            for listener in folder.iterdir():
                try:
                    sender.sendto(topic.encode(), socket.MSG_DONTWAIT, str(listener))
                except ConnectionRefusedError:
                    listener.unlink(missing_ok=True)  # its process is gone
                except BlockingIOError:
                    continue


def _datagram_socket() -> socket.socket:
    return socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)


@contextmanager
def _short_path(folder: Path) -> Iterator[Path]:
    """The folder under a name that fits a socket address's 108 bytes."""
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield Path(f"/proc/self/fd/{descriptor}")
    finally:
        os.close(descriptor)
