"""Holding a job.

A job has at most one current attempt, and only that attempt can record a result. So a worker
that was frozen, cut off or woken twice can waste time but never store a second result.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

from sqlalchemy import (
    ColumnElement,
    Select,
    bindparam,
    case,
    delete,
    false,
    func,
    select,
    true,
    update,
)
from sqlalchemy.orm import Session

from pansa_problems.reports import Progress
from pansa_service.queue.jobs import Priority
from pansa_service.storage import counters
from pansa_service.storage.columns import clock_ms
from pansa_service.storage.models import Job, Worker
from pansa_service.storage.progress import JudgingProgress
from pansa_service.storage.states import JobKind
from pansa_service.storage.toolchains import all_among

LEASE_MS = 15_000
MAX_CRASHES = 3
_UNHELD = {"lease_ends_ms": None, "worker": None, "pid": None, "progress": None}
_IS_HELD = Job.lease_ends_ms.is_not(None)


def _is_current(job_id: object, attempt: object) -> ColumnElement[bool]:
    return (Job.id == job_id) & (Job.attempt == attempt) & _IS_HELD


# Building a statement costs more than running it, so those that every job needs are built once.
_IS_CURRENT = _is_current(bindparam("job_id"), bindparam("held_attempt"))
_LEASED = update(Job).values(lease_ends_ms=clock_ms() + LEASE_MS)
_TAKE = _LEASED.where(Job.id == bindparam("job_id"))
_RENEW = _LEASED.where(_IS_CURRENT).returning(Job.id)
_FINISH = delete(Job).where(_IS_CURRENT).returning(Job.id)


@dataclass(frozen=True)
class Claimant:
    worker: str
    pid: int
    slots: int
    toolchains: tuple[str, ...]
    only: JobKind | None = None


@dataclass(frozen=True)
class Lease:
    job_id: int
    attempt: int
    kind: JobKind
    subject_id: int
    rejudge_id: int | None
    priority: Priority
    turn: int

    @classmethod
    def of(cls, job: Job) -> "Lease":
        priority = Priority(job.priority)
        return cls(
            job.id, job.attempt, job.kind, job.subject_id, job.rejudge_id, priority, job.turn
        )

    @property
    def is_current(self) -> ColumnElement[bool]:
        return _is_current(self.job_id, self.attempt)


def count_waiting(
    session: Session, toolchains: tuple[str, ...], most: int, above: Priority | None = None
) -> int:
    """The jobs that such a worker could take; with `above`, only more urgent ones."""
    return len(session.scalars(_waiting(toolchains, most, above)).all())


@cache
def _waiting(toolchains: tuple[str, ...], most: int, above: Priority | None) -> Select[Job]:
    is_free = Job.lease_ends_ms.is_(None) & all_among(Job.toolchains, toolchains)
    # Until PostgreSQL has statistics on a flood of new jobs, it takes the plain condition for a
    # rare one, and sorts them all. It cannot see into a CASE, and so walks the index.
    query = select(Job).where(case((is_free, true()), else_=false()))
    if above is not None:
        query = query.where(Job.priority < above)
    return query.order_by(Job.priority, Job.turn, Job.id).limit(most)


def stranded(installations: Collection[Collection[str]]) -> Select[Job]:
    """The waiting jobs that none of these sets of toolchains is enough for."""
    beyond_each = (~all_among(Job.toolchains, toolchains) for toolchains in installations)
    return select(Job).where(Job.lease_ends_ms.is_(None), *beyond_each)


def claim(session: Session, claimant: Claimant, above: Priority | None = None) -> Lease | None:
    """Take the next job. With `above`, the slot is pausing a job of that priority for it."""
    job = session.scalar(_next(claimant.toolchains, above, claimant.only))
    if job is None:
        return None
    if job.priority > Priority.LEARNER and above is None and _is_last_slot(session, claimant):
        return None
    lease = replace(Lease.of(job), attempt=job.attempt + 1)
    holder = {"attempt": lease.attempt, "worker": claimant.worker, "pid": claimant.pid}
    session.connection().execute(_TAKE, {"job_id": job.id, **holder})
    return lease


@cache
def _next(toolchains: tuple[str, ...], above: Priority | None, only: JobKind | None) -> Select[Job]:
    query = _waiting(toolchains, 1, above).with_for_update(skip_locked=True)
    return query.where(Job.kind == only) if only else query


def renew(session: Session, lease: Lease, progress: Progress | JudgingProgress | None) -> bool:
    """False if the job was taken back or withdrawn."""
    values = {"job_id": lease.job_id, "held_attempt": lease.attempt, "progress": progress}
    return session.connection().execute(_RENEW, values).first() is not None


def finish(session: Session, lease: Lease) -> bool:
    """Remove the job. Record its result in the same transaction, and only if this says True."""
    values = {"job_id": lease.job_id, "held_attempt": lease.attempt}
    return session.connection().execute(_FINISH, values).first() is not None


def hand_back(session: Session, lease: Lease) -> None:
    _release(session, lease.is_current)


def take_back_expired(session: Session) -> None:
    """No crash is counted: the worker may only have been restarted."""
    expired = select(Job.id).where(Job.lease_ends_ms < clock_ms()).with_for_update(skip_locked=True)
    _release(session, Job.id.in_(expired))


def count_crash(session: Session, lease: Lease) -> bool:
    """Queue the job again, or at its last crash remove it and say True: record its failure."""
    statement = update(Job).where(lease.is_current).values(crashes=Job.crashes + 1)
    crashes = session.connection().scalar(statement.returning(Job.crashes))
    if crashes is not None and crashes >= MAX_CRASHES:
        return finish(session, lease)
    hand_back(session, lease)
    return False


def held_by(session: Session, worker: str) -> list[Job]:
    """Most urgent first, so a process's first job is the one that it is really working on."""
    held = select(Job).where(_IS_HELD, Job.worker == worker)
    return sorted(session.scalars(held), key=lambda job: job.priority)


def _release(session: Session, condition: ColumnElement[bool]) -> None:
    statement = update(Job).where(condition).values(_UNHELD).returning(Job.id)
    if released := session.connection().execute(statement).all():
        counters.add(session, {counters.RETRIES: len(released)})


def _is_last_slot(session: Session, claimant: Claimant) -> bool:
    """Whether background work in this slot would leave the worker none for learners."""
    if claimant.slots == 1:
        return False
    # The worker's row is the lock that keeps two of its slots from both answering no.
    session.execute(select(Worker.name).where(Worker.name == claimant.worker).with_for_update())
    busy = select(func.count(Job.pid.distinct())).where(
        _IS_HELD,
        Job.worker == claimant.worker,
        Job.priority + 0 > Priority.LEARNER,  # the sum keeps the planner on the index of leases
    )
    return session.execute(busy).scalar_one() >= claimant.slots - 1
