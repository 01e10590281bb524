"""Waking workers through Celery. A message is empty, so a lost or doubled one is harmless."""

import logging
import os
import queue
import shutil
import ssl
import threading
from contextlib import suppress
from typing import Any

from celery import Celery
from kombu.utils.url import parse_url

from pansa_service.queue import sqlite_transport
from pansa_service.settings import Settings

WORK_TASK = "pansa.work"
BROKER_FILE = "broker.db"
_MAX_UNSENT = 64

log = logging.getLogger(__name__)


def celery_app(settings: Settings) -> Celery:
    # These are another project's, and Celery would let them override what is set here.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        os.environ.pop(name, None)
    app = Celery("pansa", set_as_current=False)
    app.conf.update(
        **_transport(settings),
        broker_connection_timeout=1,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_channel_error_retry=True,
        task_default_queue="pansa",
        task_ignore_result=True,
        task_publish_retry=False,
        # With these two a busy worker leaves messages to an idle one.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_lost_wait=0.1,  # a dead child's message would keep its slot shut for this long
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_proc_alive_timeout=60,
    )
    return app


def tls_warning(settings: Settings) -> str | None:
    """What to tell the host, if Redis is reached by TLS and its certificate is not checked."""
    url = settings.redis_url or ""
    options = dict(parse_url(url)).get("ssl") if url else None
    if not options:
        is_unverified = url.startswith("rediss://")
    else:  # given any TLS option, kombu leaves the rest to redis-py, whose defaults verify
        checks_name = options.get("ssl_check_hostname", True)
        is_unverified = options.get("ssl_cert_reqs") == ssl.CERT_NONE or not checks_name
    if not is_unverified:
        return None
    return (
        "Redis's certificate is not verified, so another machine could pose as it and learn its "
        "password. End PANSA_REDIS_URL with ?ssl_cert_reqs=required, and "
        "for a private authority add &ssl_ca_certs=FILE."
    )


def private_redis_program() -> str | None:
    """What `pansa serve` starts as its broker where no Redis is set."""
    return shutil.which("redis-server") or shutil.which("valkey-server")


def tidy(settings: Settings) -> None:
    if not settings.redis_url:
        sqlite_transport.drop_delivered(settings.data_dir / BROKER_FILE)


def wake_one(app: Celery) -> None:
    """Never raises: without the message the job waits for a worker's next sweep."""
    try:
        with app.producer_or_acquire() as producer:
            # Left to itself, kombu would keep trying to connect.
            producer.connection.ensure_connection(max_retries=0)
            app.send_task(WORK_TASK, producer=producer)
    except Exception as error:
        log.warning("the broker took no message", extra={"cause": type(error).__name__})


class Announcer:
    """Sends the messages from a thread of its own, so that no request waits for the broker."""

    def __init__(self, settings: Settings) -> None:
        self._app = celery_app(settings)
        self._unsent: queue.Queue[None] = queue.Queue(_MAX_UNSENT)
        threading.Thread(target=self._send, name="announcer", daemon=True).start()

    def announce(self) -> None:
        with suppress(queue.Full):  # a slot that wakes does every job that it finds
            self._unsent.put_nowait(None)

    def _send(self) -> None:
        while True:
            self._unsent.get()
            wake_one(self._app)


def _transport(settings: Settings) -> dict[str, Any]:
    url = settings.redis_url or sqlite_transport.url_of(settings.make_data_dir() / BROKER_FILE)
    if settings.redis_url:
        options = {"socket_timeout": 5, "socket_connect_timeout": 1, "max_retries": 0}
        return {"broker_url": url, "broker_transport_options": options}
    return {"broker_url": url, "broker_transport": f"{sqlite_transport.__name__}:Transport"}
