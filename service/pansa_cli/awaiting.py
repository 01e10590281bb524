"""Waiting for a job, and doing it in this process while no worker is alive."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from typing import TypeVar

from pansa_cli.local import local_runner
from pansa_cli.progress import progress_bars
from pansa_grader.sandbox import Sandbox
from pansa_problems.reports import Progress
from pansa_service.queue import leases, workers
from pansa_service.service import Service
from pansa_service.storage.database import DATABASE_TROUBLE
from pansa_service.storage.states import JobKind
from pansa_worker.app import worker_name
from pansa_worker.crashes import end_stranded
from pansa_worker.slot import Slot

_POLL_S = 0.25

T = TypeVar("T")


def await_job(
    service: Service,
    kind: JobKind,
    read: Callable[[], T],
    is_over: Callable[[T], bool],
    progress_of: Callable[[T], Progress | None] = lambda _: None,
) -> T:
    """The job's last state."""
    over = threading.Event()
    with progress_bars() as show, ExitStack() as stack:

        def watch() -> None:
            while not over.wait(_POLL_S):
                with suppress(*DATABASE_TROUBLE):
                    if progress := progress_of(read()):
                        show(progress)

        watcher = threading.Thread(target=watch, name="progress")
        watcher.start()
        stack.callback(watcher.join)
        stack.callback(over.set)
        sandbox: Sandbox | None = None
        slot = None
        while not is_over(state := read()):
            if _needs_a_worker(service):
                sandbox = sandbox or stack.enter_context(local_runner()).sandbox
                slot = slot or _own_slot(service, kind, sandbox, stack)
                if slot.do_next():
                    continue
                with service.database.write() as session:
                    workers.forget_departed(session)
                    end_stranded(service, session, kind, sandbox.toolchains)
            over.wait(_POLL_S)
        return state


def _needs_a_worker(service: Service) -> bool:
    with service.database.read() as session:
        if workers.alive(session):
            return False
    with service.database.write() as session:
        leases.take_back_expired(session)  # no one else is sweeping
    return True


def _own_slot(service: Service, kind: JobKind, sandbox: Sandbox, stack: ExitStack) -> Slot:
    """It grades no learner's submission: this shell's settings may not be the workers'."""
    return stack.enter_context(closing(Slot(service, sandbox, worker_name(), slots=1, only=kind)))
