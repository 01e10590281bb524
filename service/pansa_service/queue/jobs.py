"""Putting work in the queue. Its order, `(priority, turn, id)`, is fixed at that moment."""

from enum import IntEnum

from sqlalchemy import bindparam, delete, func, select, tuple_
from sqlalchemy.orm import Session, aliased

from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.reports import Progress
from pansa_service.storage.models import Job, Run, Submission, User
from pansa_service.storage.states import JobKind, Status

_BY_SUBJECT = select(Job).where(Job.kind == bindparam("kind"), Job.subject_id == bindparam("id"))


class Priority(IntEnum):
    LEARNER = 0  # submissions and runs; also the first tests, which they cannot do without
    DIAGNOSIS = 1
    UPKEEP = 2  # rejudges and test building
    HUNT = 3  # may take most of an hour


_Other = aliased(Job)
# Of the `Job` in an outer query; 1 for the one that is next.
PLACE_IN_QUEUE = (
    select(func.count() + 1)
    .where(
        _Other.priority == Job.priority,
        tuple_(_Other.turn, _Other.id) < tuple_(Job.turn, Job.id),
        _Other.lease_ends_ms.is_(None),
    )
    .scalar_subquery()
)
_ROUND_NOW = select(
    func.coalesce(
        select(func.min(Job.turn)).where(Job.priority == Priority.LEARNER).scalar_subquery(),
        select(func.max(User.turn) + 1).scalar_subquery(),  # after everyone
    )
)


def enqueue(
    session: Session,
    kind: JobKind,
    subject_id: int,
    priority: Priority,
    *,
    turn: int = 0,
    user_id: int | None = None,
    language: str = DEFAULT_LANGUAGE,
) -> None:
    session.add(
        Job(
            kind=kind,
            subject_id=subject_id,
            priority=priority,
            turn=turn,
            user_id=user_id,
            language=language,
        )
    )


def enqueue_in_turn(session: Session, kind: JobKind, sent: Submission | Run, user: User) -> None:
    """At the user's next place: in the round being served, unless they already have one in it.

    So a flood from one user fills later rounds, and everyone else goes before it.
    """
    session.flush()  # for the id of what was sent
    user.turn = max(session.connection().execute(_ROUND_NOW).scalar_one(), user.turn + 1)
    enqueue(
        session,
        kind,
        sent.id,
        Priority.LEARNER,
        turn=user.turn,
        user_id=user.id,
        language=sent.language,
    )


def find(session: Session, kind: JobKind, subject_id: int) -> Job | None:
    return session.scalar(_BY_SUBJECT, {"kind": kind, "id": subject_id})


def progress_of(session: Session, kind: JobKind, subject_id: int) -> Progress | None:
    job = find(session, kind, subject_id)
    return job.progress if job and isinstance(job.progress, Progress) else None


def withdraw(session: Session, kind: JobKind, subject_id: int) -> bool:
    """Take the job out of the queue, or away from its worker. False if it was already done."""
    statement = delete(Job).where(Job.kind == kind, Job.subject_id == subject_id)
    return session.execute(statement.returning(Job.id)).first() is not None


def status_of(job: Job | None) -> Status:
    """The status of unfinished work."""
    return Status.RUNNING if job and job.lease_ends_ms is not None else Status.QUEUED
