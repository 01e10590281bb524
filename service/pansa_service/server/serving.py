"""Serving the application with waitress."""

import ctypes
import gc
import logging
import os
import resource
import socket
import sys
from collections.abc import Mapping
from contextlib import closing, suppress

from flask import Flask
from werkzeug.test import create_environ

from pansa_service.access.permissions import AUTHOR, SITE, may
from pansa_service.app import create_app
from pansa_service.errors import Refusal, SetupError
from pansa_service.http.requests import MAX_UPLOAD_BYTES
from pansa_service.operations.stopping import on_stop_signal
from pansa_service.queue.broker import Announcer
from pansa_service.queue.wakeups import MAX_WAITERS
from pansa_service.server.connections import BoundedServer
from pansa_service.server.proxies import behind_proxies, trusted_networks
from pansa_service.service import Service
from pansa_service.settings import Settings
from pansa_service.storage import database, schema
from pansa_service.storage.database import DATABASE_TROUBLE
from pansa_service.web import identity

MAX_CONNECTIONS = 2000
IDLE_TIMEOUT_S = 30
_WORKING_THREADS = 12
_M_ARENA_MAX = -8

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0]
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise SetupError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port or --host."
        ) from error


def serve_http(settings: Settings, listener: socket.socket) -> None:
    """Until SIGTERM or Ctrl-C; requests in hand are answered first."""
    proxies = trusted_networks(settings)
    _share_one_heap()
    # All are kept, or each request would pay for a new one just when the load is highest.
    kept, announce = database.MAX_CONNECTIONS, Announcer(settings).announce
    with closing(Service(settings, announce=announce, kept_connections=kept)) as service:
        schema.require_usable(service.database)
        service.wakeups.listen()  # its session also shows a restore that the database is in use
        app = create_app(service)
        server = BoundedServer(
            behind_proxies(app, proxies),
            listener,
            lambda headers: _may_upload(app, headers),
            threads=MAX_WAITERS + _WORKING_THREADS,
            connection_limit=_connection_limit(),
            asyncore_use_poll=True,
            channel_timeout=IDLE_TIMEOUT_S,
            cleanup_interval=1,
            max_request_body_size=MAX_UPLOAD_BYTES,
            max_request_header_size=64 * 1024,
            outbuf_high_watermark=sys.maxsize,  # past it, a thread would wait for the client
            log_socket_errors=False,
            ident="Pansa",
            clear_untrusted_proxy_headers=False,  # `behind_proxies` does
        )

        def stop() -> None:
            service.wakeups.close()
            sys.exit(0)

        on_stop_signal(stop)
        log.info("web server starts", extra={"port": listener.getsockname()[1], "pid": os.getpid()})
        gc.freeze()  # or the collector would take a quarter of a large page's time
        server.run()


def _share_one_heap() -> None:
    """glibc would give the threads many heaps, and each would keep the most that it ever held.

    On SQLite, the process then grows by over 1 MiB for each thousand submissions.
    """
    with suppress(AttributeError):  # another C library
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _may_upload(app: Flask, headers: Mapping[str, str]) -> bool:
    """By token or by cookie, before the body has come."""
    credentials = {f"HTTP_{name}": headers.get(name, "") for name in ("AUTHORIZATION", "COOKIE")}
    with app.request_context({**create_environ(), **credentials}):
        with suppress(Refusal, *DATABASE_TROUBLE):
            identity.identify()
        return may(identity.viewer(), AUTHOR, SITE)


def _connection_limit() -> int:
    """A connection may need two more descriptors, for buffers that have spilled to disk."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 3 * MAX_CONNECTIONS + 256
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return (allowed - 256) // 3
