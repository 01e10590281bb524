"""Bounds on what clients can make the web server hold: connections, threads, disk and memory.

Waitress takes a whole request before the application sees it, and a whole response before the
client does. So no slow client holds a thread; here, the slowest and the largest also give way
when connections or buffers run short.
"""

import socket
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.server import TcpWSGIServer
from waitress.task import ThreadedTaskDispatcher

from pansa_service.server.arriving import NUDGE, ArrivingRequest

MAX_BUFFERED_BYTES = 256 * 1024 * 1024  # for all clients together, administrators' uploads aside
MAX_PIPELINED = 4
POSTING_THREADS = 4
_DRAIN_BYTES = 256 * 1024
_SPARE_CONNECTIONS = 8  # waitress counts its own sockets, and stops accepting at its limit

MayUpload = Callable[[Mapping[str, str]], bool]  # by the request's headers


@dataclass(frozen=True)
class _Inquiry:
    """Asks whether a request's sender may upload.

    It is a task for one of waitress's threads, since the loop must never wait for the database.
    """

    connection: "_Connection"
    request: ArrivingRequest

    def service(self) -> None:
        server, is_allowed = self.connection.server, False
        try:
            is_allowed = server.may_upload(self.request.headers)
        finally:
            server.trigger.pull_trigger(lambda: self.connection.settle(is_allowed=is_allowed))

    def cancel(self) -> None:
        """The server is stopping."""


class _Connection(HTTPChannel):
    parser_class = ArrivingRequest
    server: "BoundedServer"
    request: ArrivingRequest | None  # the one that is arriving
    requests: list[ArrivingRequest]  # those that have arrived, and are being answered
    requests_lock: threading.Lock
    outbuf_lock: threading.Condition
    _has_unread_body = False
    _is_draining = False

    @property
    def is_uploading(self) -> bool:
        return self.request is not None and self.request.is_upload

    @property
    def buffered_bytes(self) -> int:
        arriving = self.request.body_bytes_received if self.request and not self.is_uploading else 0
        return arriving + self.total_outbufs_len

    def received(self, data: bytes) -> bool:
        was_taken = super().received(data)
        with self.requests_lock:
            if len(self.requests) > MAX_PIPELINED:  # each would leave a response to be kept
                del self.requests[MAX_PIPELINED:]
                self.requests[-1].headers["CONNECTION"] = "close"
        if self.request and self.request.awaits_permission:
            self.server.task_dispatcher.add_task(_Inquiry(self, self.request))
        return was_taken

    def settle(self, *, is_allowed: bool) -> None:
        if self.request and self.connected:
            self.request.settle(is_allowed=is_allowed)
            self.received(NUDGE)

    def readable(self) -> bool:
        return not (self.request and self.request.awaits_permission) and super().readable()

    def writable(self) -> bool:
        """Not while a thread is sending: the loop would spin, and keep that thread from running."""
        if not (super().writable() and self.outbuf_lock.acquire(blocking=False)):
            return False
        self.outbuf_lock.release()
        return True

    def service(self) -> None:
        self._has_unread_body = self.requests[0].is_cut_short
        super().service()

    def handle_read(self) -> None:
        if self._is_draining:
            with suppress(OSError):
                self.recv(_DRAIN_BYTES)  # not counted as activity, so the idle timeout ends it
        else:
            super().handle_read()

    def hang_up(self) -> None:
        """The loop then closes it. Closed while the loop lists what to poll, its number could go to
        a new connection, which would be closed for the old one's event."""
        with suppress(OSError):
            if self.socket:
                self.socket.shutdown(socket.SHUT_RDWR)

    def handle_close(self) -> None:
        """Closing on a client that still sends would reset it, and it might miss our refusal."""
        if self._has_unread_body and self.will_close and self.socket:
            self._has_unread_body = self.will_close = False
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                self._is_draining = True
                return
        super().handle_close()


class BoundedServer(TcpWSGIServer):
    channel_class = _Connection
    task_dispatcher: Any  # its stubs take too few kinds of task
    trigger: Any  # and call this a number
    active_channels: dict[int, _Connection]  # type: ignore[assignment]

    def __init__(
        self, application: Any, listener: socket.socket, may_upload: MayUpload, **options: Any
    ) -> None:
        self.may_upload = may_upload
        self._posting = ThreadedTaskDispatcher()
        self._posting.set_thread_count(POSTING_THREADS)
        address = (listener.family, listener.type, listener.proto, listener.getsockname())
        super().__init__(
            application,
            _sock=listener,
            adj=Adjustments(sockets=[listener], **options),
            sockinfo=address,
            bind_socket=False,
        )

    def run(self) -> None:
        try:
            super().run()
        finally:
            self._posting.shutdown()

    def add_task(self, task: Any) -> None:
        """A crowd that submits or signs in at once takes turns, and leaves pages their threads.

        An upload takes too long to be among them.
        """
        request = task.requests[0]
        takes_turns = getattr(request, "command", None) == "POST" and not request.is_upload
        (self._posting if takes_turns else self.task_dispatcher).add_task(task)

    def handle_accept(self) -> None:
        super().handle_accept()
        if len(self.active_channels) > self.adj.connection_limit - _SPARE_CONNECTIONS:
            # By age and not by silence, which a byte now and then would end.
            others = [c for c in self._waiting_on_client() if not c.is_uploading]
            if oldest := min(others, key=lambda c: c.creation_time, default=None):
                oldest.handle_close()

    def maintenance(self, now: float) -> None:
        """Waitress only marks a silent connection, and so never closes one that does not read."""
        for connection in self._waiting_on_client():
            if connection.last_activity < now - self.adj.channel_timeout:
                connection.hang_up()
        by_size = sorted(self._waiting_on_client(), key=lambda c: c.buffered_bytes)
        if by_size:
            by_size.pop()  # one download may be as large as it likes
        total = sum(connection.buffered_bytes for connection in by_size)
        while total > MAX_BUFFERED_BYTES:
            total -= by_size[-1].buffered_bytes
            by_size.pop().hang_up()

    def _waiting_on_client(self) -> list[_Connection]:
        return [
            connection for connection in self.active_channels.values() if not connection.requests
        ]
