"""Ending a job that cannot be done, so that it blocks nobody and nobody waits for it."""

from collections.abc import Collection

from sqlalchemy.orm import Session

from pansa_problems.messages import Message, message
from pansa_problems.toolchains import what_to_install
from pansa_service.problems.first_builds import IS_FIRST_BUILD
from pansa_service.queue import leases, workers
from pansa_service.queue.jobs import Priority
from pansa_service.queue.leases import Lease
from pansa_service.service import Service
from pansa_service.storage.models import Job
from pansa_service.storage.states import JobKind
from pansa_worker.jobs import HANDLINGS


def record_crash(service: Service, session: Session, lease: Lease, cause: Message) -> None:
    """Queue the job again, or after its last attempt record that we failed at it."""
    if leases.count_crash(session, lease):
        reason = message(
            "The job failed %(count)s times; the last time, %(cause)s.",
            count=leases.MAX_CRASHES,
            cause=cause,
        )
        HANDLINGS[lease.kind].fail(service, session, lease, reason)


def end_stranded(
    service: Service, session: Session, only: JobKind | None = None, own: Collection[str] = ()
) -> None:
    """End the jobs that no worker has the toolchains for, and say what to install.

    A command that does the jobs of one kind itself gives that kind, and its `own` toolchains.
    """
    installations = workers.remembered_toolchains(session) | {frozenset(own)}
    stranded = leases.stranded(installations)
    # The first tests of a collection's problem wait for the toolchain, but hold no learner's turn.
    for job in session.scalars(stranded.where(IS_FIRST_BUILD, Job.priority == Priority.LEARNER)):
        job.priority = Priority.DIAGNOSIS
    stranded = stranded.where(~IS_FIRST_BUILD)
    if only:
        stranded = stranded.where(Job.kind == only)
    for job in session.scalars(stranded.limit(100).with_for_update(skip_locked=True)).all():
        session.delete(job)
        needed = " + ".join(sorted(job.toolchains))
        missing = min(sorted(sorted(job.toolchains - one) for one in installations), key=len)
        reason = message(
            "No worker can run %(toolchains)s. %(advice)s",
            toolchains=needed,
            advice=what_to_install(missing),
        )
        HANDLINGS[job.kind].fail(service, session, Lease.of(job), reason)
