"""Putting work in the queue. Its order, `(priority, turn, id)`, is fixed at that moment."""

from enum import IntEnum

from sqlalchemy import bindparam, delete, func, select, tuple_
from sqlalchemy.orm import Session, aliased

from pansa_problems.reports import Progress
from pansa_service.storage.models import Job, Run, Submission, User
from pansa_service.storage.states import JobKind, Status

_BY_SUBJECT = select(Job).where(Job.kind == bindparam("kind"), Job.subject_id == bindparam("id"))


class Priority(IntEnum):
    LEARNER = 0  # submissions and runs; also the first tests, which they cannot do without
    DIAGNOSIS = 1  # also first tests that no submission waits for yet
    UPKEEP = 2  # rejudges and test building
    HUNT = 3  # may take most of an hour


_Other = aliased(Job)
# Of the `Job` in an outer query; 1 for the one that is next.
QUEUE_POSITION = (
    select(func.count() + 1)
    .where(
        _Other.priority == Job.priority,
        tuple_(_Other.turn, _Other.id) < tuple_(Job.turn, Job.id),
        _Other.lease_ends_ms.is_(None),
    )
    .scalar_subquery()
)
_TURN_NOW = select(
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
    toolchains: frozenset[str],
    *,
    turn: int | None = None,
    user_id: int | None = None,
    problem_id: int | None = None,
) -> None:
    """With no `turn`, a learner's job joins the turn being served, and others go by their ids."""
    if turn is None:
        turn = turn_now(session) if priority == Priority.LEARNER else 0
    session.add(
        Job(
            kind=kind,
            subject_id=subject_id,
            priority=priority,
            toolchains=toolchains,
            turn=turn,
            user_id=user_id,
            problem_id=problem_id,
        )
    )


def enqueue_in_turn(
    session: Session, kind: JobKind, sent: Submission | Run, user: User, toolchains: frozenset[str]
) -> None:
    """Queue a user's program in the turn being served, or after their last one if that is later.

    So a flood from one user fills later turns, and everyone else goes before it. `toolchains` are
    those of the problem's programs; the job needs the source's own as well.
    """
    session.flush()  # for the id of what was sent
    enqueue(
        session,
        kind,
        sent.id,
        Priority.LEARNER,
        toolchains | {sent.language},
        turn=take_turn(session, user),
        user_id=user.id,
        problem_id=sent.problem_id,
    )


def turn_now(session: Session) -> int:
    session.flush()
    return session.connection().execute(_TURN_NOW).scalar_one() or 0


def take_turn(session: Session, user: User) -> int:
    """The user's next turn. The caller holds their lock."""
    user.turn = max(turn_now(session), user.turn + 1)
    return user.turn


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
