"""One process that does jobs, one after another.

Nothing that goes wrong here becomes a learner's verdict. A job that is interrupted is handed
back whole, and a result is recorded only in the transaction that ends our own lease.
"""

import logging
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress

from pansa_grader.runner import Runner
from pansa_grader.sandbox import Sandbox
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.messages import message
from pansa_service.operations.logs import log_context
from pansa_service.queue import leases
from pansa_service.queue.jobs import Priority
from pansa_service.queue.leases import Claimant, Lease
from pansa_service.service import Service
from pansa_service.storage.database import DATABASE_TROUBLE
from pansa_service.storage.states import JobKind
from pansa_worker.cores import Cores
from pansa_worker.crashes import record_crash
from pansa_worker.jobs import HANDLINGS
from pansa_worker.jobs.kind import Recording, Task
from pansa_worker.keeper import Holding, Keeper

_LOOK_AROUND_S = 0.05  # how often background work checks for something more urgent
_RECORDING_ATTEMPTS = 10  # a second apart: about as long as the lease would last
_ROOM_FOR_BOXES_BYTES = 1024 * 1024

log = logging.getLogger(__name__)


class GivenUp(BaseException):
    """The job in hand is dropped. Not an `Exception`, so that nothing takes it for a failure."""


def has_room_for_boxes() -> bool:
    disk = shutil.disk_usage(tempfile.gettempdir())
    return not disk.total or disk.free >= _ROOM_FOR_BOXES_BYTES


class Slot:
    def __init__(
        self,
        service: Service,
        sandbox: Sandbox,
        worker: str,
        slots: int,
        stopping: Callable[[], bool] = lambda: False,
        only: JobKind | None = None,
        cores: Cores | None = None,
    ) -> None:
        self._service = service
        self._sandbox = sandbox
        self._claimant = Claimant(worker, os.getpid(), slots, tuple(sandbox.toolchains), only)
        self._stopping = stopping
        self._cores = cores
        self._keeper = Keeper(service.database)
        self._looked_at = 0.0

    def work(self, above: Priority | None = None) -> None:
        """Do jobs until there is none for this slot; with `above`, only more urgent ones."""
        while self.do_next(above):
            self._sandbox.warm(DEFAULT_LANGUAGE)

    def do_next(self, above: Priority | None = None) -> bool:
        lease = self._claim(above) if self._is_fit() else None
        if lease is None:
            return False
        subject = HANDLINGS[lease.kind].subject
        context = {"job_id": lease.job_id, "kind": lease.kind, subject: lease.subject_id}
        outer = log_context.set(context)
        try:
            return self._do(lease)
        finally:
            log_context.reset(outer)

    def close(self) -> None:
        self._keeper.close()

    def _is_fit(self) -> bool:
        if self._stopping():
            return False
        if not has_room_for_boxes():
            log.warning("the temporary folder is full; jobs wait until it has room")
            return False
        return True

    def _claim(self, above: Priority | None) -> Lease | None:
        database = self._service.database
        try:
            if above is not None:  # the usual answer is no, which needs no write lock
                with database.autocommit() as session:
                    if not leases.count_waiting(session, self._claimant.toolchains, 1, above):
                        return None
            with database.write() as session:
                return leases.claim(session, self._claimant, above)
        except DATABASE_TROUBLE:
            return None  # a sweep announces the job again

    def _do(self, lease: Lease) -> bool:
        """False if the database is in trouble, and the slot had better rest."""
        try:
            core = self._cores.take_one() if self._cores else nullcontext(lambda: 0)
            with self._keeper.hold(lease) as holding, core as spare_cores:
                factor = self._service.settings.time_factor
                runner = Runner(
                    self._sandbox,
                    factor,
                    lambda: self._between_runs(holding),
                    spare_cores=spare_cores,
                )
                task = Task(self._service, runner, lease, holding.report)
                recording = HANDLINGS[lease.kind].run(task)
                # A shutdown or a full disk may have hit the box, and the program is not to blame.
                if not self._is_fit():
                    raise GivenUp
                self._record(lease, recording)
        except GivenUp:
            self._hand_back(lease)
        except DATABASE_TROUBLE:
            log.warning("the database does not answer; the job will be done again")
            self._hand_back(lease)
            return False
        except Exception as error:
            log.exception("the job failed")
            cause = message(
                "it raised %(error)s (see the worker's log)", error=type(error).__name__
            )
            with suppress(*DATABASE_TROUBLE), self._service.database.write() as session:
                record_crash(self._service, session, lease, cause)
        except BaseException:
            self._hand_back(lease)
            raise
        return True

    def _between_runs(self, holding: Holding) -> None:
        priority = holding.lease.priority
        if priority > Priority.LEARNER and time.monotonic() - self._looked_at > _LOOK_AROUND_S:
            self.work(above=priority)
            self._looked_at = time.monotonic()
        if holding.lost or self._stopping():
            raise GivenUp

    def _record(self, lease: Lease, recording: Recording) -> None:
        for attempts_left in reversed(range(_RECORDING_ATTEMPTS)):
            try:
                with self._service.database.write() as session:
                    if leases.finish(session, lease):
                        recording(session)
                    else:
                        log.info("the job is no longer ours, so its result is dropped")
                return
            except DATABASE_TROUBLE:
                if not attempts_left or self._stopping():
                    raise
                time.sleep(1)

    def _hand_back(self, lease: Lease) -> None:
        """If even this fails, the lease runs out by itself."""
        with suppress(*DATABASE_TROUBLE), self._service.database.write() as session:
            leases.hand_back(session, lease)
