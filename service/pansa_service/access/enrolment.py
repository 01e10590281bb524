"""Who takes part in which round, and which submissions a round can count.

Most functions here give an SQL condition, for a query that selects from the tables that they name.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, Text, bindparam, cast, exists, select
from sqlalchemy.orm import InstrumentedAttribute, Session, lazyload

from pansa_service.access.viewer import Ids, Viewer
from pansa_service.access.windows import window_of
from pansa_service.storage.models import (
    Member,
    Participation,
    Role,
    Round,
    RoundKind,
    RoundProblem,
    Submission,
    User,
)

UserId = int | ColumnElement[int] | InstrumentedAttribute[int]

# What `load_viewer` needs of an account. The last column says whether it is in any course
# or round, which spares most sites two more queries.
ACCOUNT_COLUMNS = (
    User.id,
    User.name,
    User.is_admin,
    User.is_teacher,
    exists().where(Member.user_id == User.id).correlate(User)
    | exists().where(Participation.user_id == User.id).correlate(User),
)


def takes_part(user_id: UserId) -> ColumnElement[bool]:
    """Whether the user learns in the `Round`'s course, or has joined a round that has none."""
    learns = select(Member.course_id).where(Member.user_id == user_id, Member.role == Role.LEARNER)
    joined = select(Participation.round_id).where(
        Participation.user_id == user_id, Participation.started_at.is_not(None)
    )
    return Round.course_id.in_(learns.correlate_except(Member)) | (
        Round.course_id.is_(None) & Round.id.in_(joined.correlate_except(Participation))
    )


def belongs_to_round() -> ColumnElement[bool]:
    """Whether the `Submission` belongs to the `Round`.

    One that was sent with no round belongs to each assignment of its sender that was open and holds
    its problem, so nobody loses marks by using the plain page of a problem.
    """
    holds = exists().where(
        RoundProblem.round_id == Round.id, RoundProblem.problem_id == Submission.problem_id
    )
    was_enrolled = Submission.courses.contains("[" + cast(Round.course_id, Text) + "]")
    return (Submission.round_id == Round.id) | (
        Submission.round_id.is_(None)
        & (Round.kind == RoundKind.ASSIGNMENT)
        & Submission.created_at.between(Round.opens_at, Round.over_at)
        & (Submission.courses.is_(None) | Round.course_id.is_(None) | was_enrolled)
        & holds.correlate_except(RoundProblem)
        & takes_part(Submission.user_id)
    )


def stamp_of(course_ids: Iterable[int]) -> str:
    """These courses as `Submission.courses` stores them, such as `[3][17]`."""
    return "".join(f"[{id_}]" for id_ in sorted(course_ids))


def in_any_of(round_ids: Ids) -> ColumnElement[bool]:
    """Whether the `Submission` belongs to one of these rounds."""
    return in_a_round_that(Round.id.in_(sorted(round_ids)))


def in_a_round_that(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    """Whether the `Submission` belongs to a round that meets this condition on `Round`."""
    return exists().where(condition, belongs_to_round()).correlate_except(Round)


def rounds_of(user_id: UserId) -> Select[Round, Participation]:
    """The rounds that a user takes part in, each with their own row or None."""
    own = (Participation.round_id == Round.id) & (Participation.user_id == user_id)
    return select(Round, Participation).outerjoin(Participation, own).where(takes_part(user_id))


# Nearly every request of a class runs these, and building a query costs as much as running it.
_ROUNDS = rounds_of(bindparam("id")).options(lazyload(Round.course))
_ROLES = (
    select(Member.course_id, Member.role, Round.id)
    .outerjoin(Round, (Round.course_id == Member.course_id) & (Member.role != Role.LEARNER))
    .where(Member.user_id == bindparam("id"))
)
_HELD = select(RoundProblem.problem_id).where(RoundProblem.round_id.in_(bindparam("ids")))


def load_viewer(session: Session, account: Sequence[Any], now: datetime) -> Viewer:
    """The viewer of a row that starts with `ACCOUNT_COLUMNS`, as they stand at that moment."""
    viewer, is_enrolled = Viewer(*account[:4]), account[4]
    if not is_enrolled:
        return viewer
    roles = session.connection().execute(_ROLES, {"id": viewer.id}).all()
    viewer = replace(viewer, courses=Ids(course_id for course_id, _, _ in roles))
    viewer = _with_rounds(session, viewer, now)
    if viewer.is_admin:  # nothing can be kept from one
        viewer = replace(
            viewer,
            sitting=Ids(),
            unended_exams=Ids(),
            unended_contests=Ids(),
            contest_problems=Ids(),
        )
    if viewer.sitting:  # being staff elsewhere would be a way to others' sources
        return replace(viewer, is_teacher=False)
    return replace(
        viewer,
        staffed_courses=Ids(id_ for id_, role, _ in roles if role != Role.LEARNER),
        taught_courses=Ids(id_ for id_, role, _ in roles if role == Role.TEACHER),
        staffed_rounds=Ids(round_id for _, _, round_id in roles if round_id),
    )


def viewer_of(session: Session, user_id: int, now: datetime) -> Viewer:
    account = session.execute(select(*ACCOUNT_COLUMNS).where(User.id == user_id)).one()
    return load_viewer(session, account, now)


def _with_rounds(session: Session, viewer: Viewer, now: datetime) -> Viewer:
    opened, sitting = set(), set()
    unended: dict[RoundKind, set[int]] = {kind: set() for kind in RoundKind}
    for round_, own in session.execute(_ROUNDS, {"id": viewer.id}):
        window, is_over = window_of(round_, own), now > round_.over_at
        if not is_over and now >= round_.opens_at:
            unended[round_.kind].add(round_.id)
        if round_.kind != RoundKind.EXAM:
            is_opened = now >= round_.opens_at and (is_over or not window.awaits_start)
        elif is_opened := window.takes(now):
            sitting.add(round_.id)
        else:  # One who is done could try answers for those who are not.
            # One who never started it may resit, so it stays shut for them.
            is_opened = is_over and not window.awaits_start
        if is_opened:
            opened.add(round_.id)
    running = sorted(opened & unended[RoundKind.CONTEST])
    return replace(
        viewer,
        contest_problems=Ids(session.scalars(_HELD, {"ids": running}) if running else ()),
        opened_rounds=Ids(opened),
        sitting=Ids(sitting),
        unended_exams=Ids(unended[RoundKind.EXAM]),
        unended_contests=Ids(unended[RoundKind.CONTEST]),
    )
