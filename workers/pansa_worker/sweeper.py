"""The round that a worker's parent makes each second.

It is what makes the queue safe: whatever message or process is lost, a sweep finds the job.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy.orm import Session

from pansa_problems.messages import message
from pansa_service.accounts import sessions
from pansa_service.queue import broker, leases, workers
from pansa_service.queue.leases import Lease
from pansa_service.queue.workers import WorkerFacts
from pansa_service.runs import trials
from pansa_service.service import Service
from pansa_service.storage import blobs
from pansa_service.storage.database import DATABASE_TROUBLE
from pansa_service.storage.models import Job
from pansa_worker.crashes import end_stranded, record_crash
from pansa_worker.slot import has_room_for_boxes

HEARTBEAT_FILE = "worker-heartbeat"  # for a container's health check
_SWEEP_S = 1.0
_TIDY_S = 60.0

log = logging.getLogger(__name__)


class Sweeper:
    def __init__(self, service: Service, facts: WorkerFacts, stopping: Callable[[], bool]) -> None:
        self.listening = False  # to the broker; a worker that is not does not count as alive
        self._service = service
        self._facts = facts
        self._stopping = stopping
        self._tidied_at = time.monotonic()
        self._has_files_to_tidy = True
        self._sweeping = threading.Lock()
        self._hurry = threading.Event()
        self._thread = threading.Thread(target=self._run, name="sweeper", daemon=True)

    def start(self) -> None:
        # The pool forks whenever it replaces a child, and no lock or connection may cross that.
        os.register_at_fork(
            before=self._prepare_for_fork,
            after_in_parent=self._sweeping.release,
        )
        self._thread.start()

    def set_listening(self, listening: bool) -> None:
        self.listening = listening
        self._hurry.set()

    def sign_off(self) -> None:
        """Hand back whatever the children still held. It counts as no crash."""
        with self._sweeping, suppress(*DATABASE_TROUBLE), self._service.database.write() as session:
            for job in leases.held_by(session, self._facts.name):
                leases.hand_back(session, Lease.of(job))
            workers.sign_off(session, self._facts.name)

    def sweep(self) -> None:
        with self._service.database.write() as session:
            if self.listening and has_room_for_boxes():
                workers.heartbeat(session, self._facts)
            held = leases.held_by(session, self._facts.name)
            busy = self._bury_dead(session, held)
            leases.take_back_expired(session)
            free = max(self._facts.slots - busy, 0)
            due = leases.count_waiting(session, tuple(self._facts.interpreters), free)
        if self.listening:
            for _ in range(due):
                self._service.announce()
            with suppress(OSError):  # a worker on PostgreSQL needs no data folder
                (self._service.settings.data_dir / HEARTBEAT_FILE).touch()

    def _run(self) -> None:
        while not self._stopping():
            try:
                with self._sweeping:
                    self.sweep()
                    self._tidy()
            except DATABASE_TROUBLE as error:
                log.warning("the database does not answer", extra={"cause": type(error).__name__})
            except Exception:
                log.exception("a sweep failed")
            self._hurry.wait(_SWEEP_S)
            self._hurry.clear()

    def _bury_dead(self, session: Session, held: list[Job]) -> int:
        """Release the jobs of children that have died, and count the living ones that are busy."""
        dead = {job.pid for job in held if job.pid and not _is_alive(job.pid)}
        blamed: set[int | None] = set()
        for job in held:
            if job.pid not in dead:
                continue
            # A child's later jobs were only giving way to its first.
            if job.pid in blamed or self._stopping():
                leases.hand_back(session, Lease.of(job))
            else:
                blamed.add(job.pid)
                log.error("a child died on a job", extra={"job_id": job.id})
                record_crash(self._service, session, Lease.of(job), message("its process died"))
        return len({job.pid for job in held} - dead)

    def _tidy(self) -> None:
        if self._has_files_to_tidy:  # a few at each sweep, so that no writer waits for long
            self._has_files_to_tidy = False  # after a failure too, until the next minute
            with self._service.database.write() as session:
                self._has_files_to_tidy = blobs.tidy(session)
        if time.monotonic() - self._tidied_at < _TIDY_S:
            return
        self._tidied_at = time.monotonic()
        self._has_files_to_tidy = True
        with self._service.database.write() as session:
            trials.forget_old_runs(session)
            sessions.forget_old_attempts(session)
            workers.forget_departed(session)
            end_stranded(self._service, session)
        broker.tidy(self._service.settings)

    def _prepare_for_fork(self) -> None:
        self._sweeping.acquire()
        self._service.database.close()


def _is_alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, PermissionError):
        return False
    return True
