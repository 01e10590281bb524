"""A web server of several processes, which take connections from one listening socket.

They share nothing else but the database, like web servers on different machines.
"""

import random
import socket
import time
from contextlib import closing
from functools import partial

from pansa_cli.serving.children import Children
from pansa_service import affinity
from pansa_service.operations.stopping import on_stop_signal
from pansa_service.server.proxies import trusted_networks
from pansa_service.server.serving import serve_http
from pansa_service.service import Service
from pansa_service.settings import Settings
from pansa_service.storage import schema

_TICK_S = 0.1


def start_web(children: Children, settings: Settings, listener: socket.socket) -> None:
    """The port stays open in this process, so requests wait while a child is replaced."""

    def serve(core: int | None) -> None:
        if core is not None:
            affinity.keep_to(core)
        serve_http(settings, listener)

    # At random, so that the sites of one machine seldom choose the same.
    cores, count = affinity.allowed_cores(), settings.web_processes
    for core in random.sample(cores, count) if count <= len(cores) else [None] * count:
        children.start("web", partial(serve, core))


def supervise_web(settings: Settings, listener: socket.socket) -> None:
    """Keep `settings.web_processes` children serving, until SIGTERM or Ctrl-C."""
    # What would stop every child is refused here, once and with its reason.
    trusted_networks(settings)
    with closing(Service(settings)) as service:
        schema.require_usable(service.database)
    is_stopping = False

    def stop() -> None:
        nonlocal is_stopping
        is_stopping = True

    on_stop_signal(stop)
    with Children() as children:
        start_web(children, settings, listener)
        while not is_stopping:
            children.restart_dead()
            time.sleep(_TICK_S)
