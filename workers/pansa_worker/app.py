"""The Celery worker: a parent that sweeps, and a child for each slot.

Stopping loses nothing and counts no crash: from the signal on, no child claims or records, and
whatever the children have not handed back when they end, the parent does.
"""

import gc
import logging
import mmap
import os
import secrets
import signal
import socket
import warnings
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from celery import Celery, signals
from celery.apps.worker import Worker as CeleryWorker
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.worker import state
from celery.worker.consumer import Consumer

from pansa_grader.doctor import usable_cores
from pansa_grader.languages import open_sandbox
from pansa_grader.sandbox import Sandbox, SandboxError
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_service.errors import SetupError
from pansa_service.operations.stopping import on_stop_signal
from pansa_service.queue import broker
from pansa_service.queue.workers import WorkerFacts
from pansa_service.service import Service
from pansa_service.settings import Settings
from pansa_worker.cores import Cores
from pansa_worker.slot import Slot
from pansa_worker.sweeper import Sweeper

# Pages come a little before grading. Linux weighs this niceness 655 against an ordinary process's
# 1024; at 10 the weight is 110, and a few busy processes nearby would starve the slots.
SLOT_NICENESS = 2

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Abilities:
    """How this machine confines programs, and what it can run."""

    sandbox: str
    interpreters: dict[str, str]


def _open_sandbox(settings: Settings) -> Sandbox:
    return open_sandbox(
        settings.sandbox, settings.executables, settings.python_packages, cache=settings.cache_dir
    )


def find_abilities(settings: Settings) -> Abilities:
    """Starts a real box, so that a machine that cannot grade says so at once."""
    try:
        with _open_sandbox(settings) as sandbox:
            return Abilities(" + ".join(sandbox.layers), sandbox.toolchains)
    except SandboxError as error:
        raise SetupError(str(error)) from None


def worker_name() -> str:
    """New at each start, so that a restarted worker takes no old lease for its own."""
    return f"{socket.gethostname()}-{secrets.token_hex(3)}"


class Worker:
    """Made in the parent; each child uses its own copy, from `_start_child` on."""

    def __init__(self, settings: Settings, abilities: Abilities, slots: int) -> None:
        self._settings = settings
        self._facts = WorkerFacts(
            worker_name(), slots, settings.time_factor, abilities.sandbox, abilities.interpreters
        )
        self._stop_flag = mmap.mmap(-1, 1)  # anonymous memory, which the children share
        self._cores = Cores(min(slots, usable_cores())) if settings.share_cores else None
        self._sandbox: Sandbox | None = None
        self._slot: Slot | None = None

    def run(self) -> int:
        """Until SIGTERM or Ctrl-C. Gives the exit status."""
        app, facts = broker.celery_app(self._settings), self._facts
        on_stop_signal(self._stop)
        with closing(Service(self._settings, announce=lambda: broker.wake_one(app))) as service:
            sweeper = Sweeper(service, facts, self._is_stopping)
            self._connect(app, sweeper)
            warnings.simplefilter("ignore", SecurityWarning)  # about root, which a box gives up
            warnings.simplefilter("ignore", CPendingDeprecationWarning)  # about a choice we made
            celery = _QuietWorker(
                app=app,
                hostname=facts.name,
                concurrency=facts.slots,
                pool="prefork",
                consumer_cls=_PromptConsumer,
                quiet=True,
                without_gossip=True,
                without_heartbeat=True,
                without_mingle=True,
            )
            log.info("worker starts", extra={"worker": facts.name, "slots": facts.slots})
            gc.freeze()  # so that the children go on sharing the parent's pages
            sweeper.start()
            try:
                celery.start()
                return 0 if self._is_stopping() else 1
            finally:
                self._stop()
                sweeper.sign_off()
                log.info("worker stops", extra={"worker": facts.name})

    def _connect(self, app: Celery, sweeper: Sweeper) -> None:
        def work() -> None:
            if self._slot is None:
                # Celery only logs a failed start. Dying makes the pool try again with a new child.
                os._exit(1)
            self._slot.work()

        app.task(name=broker.WORK_TASK, shared=False)(work)
        app.conf.pansa_on_listening = sweeper.set_listening
        signals.setup_logging.connect(lambda **_: None, weak=False)  # ours is in place already
        signals.worker_process_init.connect(self._start_child, weak=False)
        signals.worker_process_shutdown.connect(self._end_child, weak=False)

    def _stop(self) -> None:
        self._stop_flag[0] = 1
        state.should_terminate = True  # Celery then sends each child SIGTERM, and returns

    def _is_stopping(self) -> bool:
        return bool(self._stop_flag[0])

    def _start_child(self, **_: Any) -> None:
        os.nice(SLOT_NICENESS)
        self._sandbox = sandbox = _open_sandbox(self._settings)
        name, slots = self._facts.name, self._facts.slots
        self._slot = Slot(
            Service(self._settings), sandbox, name, slots, self._is_stopping, cores=self._cores
        )
        sandbox.warm(DEFAULT_LANGUAGE)

    def _end_child(self, **_: Any) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if self._sandbox:
            self._sandbox.close()
        os._exit(0)  # the pool would sleep for a second first


class _QuietWorker(CeleryWorker):  # type: ignore[misc]
    def install_platform_tweaks(self, worker: Any) -> None:
        """Celery's signal handlers would wait for the jobs in hand, and print as they go."""


class _PromptConsumer(Consumer):  # type: ignore[misc]
    """Tells the sweeper whether it listens, and tries a lost broker each second."""

    def ensure_connected(self, connection: Any) -> Any:
        self.app.conf.pansa_on_listening(False)

        def on_failure(error: Exception, _: float) -> None:
            log.warning("the broker does not answer", extra={"cause": type(error).__name__})

        # Celery's own pause would grow to 30 seconds.
        pauses = {"interval_start": 1, "interval_step": 0, "interval_max": 1}
        connection.ensure_connection(on_failure, callback=state.maybe_shutdown, **pauses)
        return connection

    def on_ready(self) -> None:
        super().on_ready()
        self.app.conf.pansa_on_listening(True)
