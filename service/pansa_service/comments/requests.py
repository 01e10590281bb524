"""A course's queue of requests for help, and taking, releasing and closing one."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from pydantic import Field
from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from pansa_problems.verdicts import Verdict
from pansa_service.access.advice import withholds_advice
from pansa_service.access.permissions import ASSIST_COURSE, HELP_SENDER, require, require_user
from pansa_service.access.viewer import Viewer
from pansa_service.comments.reading import (
    IS_SHOWN,
    ThreadView,
    find_inspected,
    thread_view,
    work_in,
)
from pansa_service.comments.writing import lock_thread, require_questions_seen
from pansa_service.courses.finding import find_course
from pansa_service.errors import Conflict
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import Comment, Member, Round, Submission, Thread
from pansa_service.views import View, When

MAX_LISTED = 200
MAX_ANSWERED = 20
EXCERPT_LENGTH = 200

IS_WAITING = Thread.asked_at.is_not(None) & Thread.answered_at.is_(None)
_QUESTIONS = select(Comment.text).where(
    Comment.submission_id == Thread.submission_id,
    Comment.created_at >= Thread.asked_at,
    IS_SHOWN,
    ~Comment.by_staff,
)
_FIRST_QUESTION = _QUESTIONS.order_by(Comment.id).limit(1).scalar_subquery()
_FOLLOW_UPS = _QUESTIONS.with_only_columns(func.count(Comment.id) - 1).scalar_subquery()


class Step(StrEnum):
    TAKE = "take"
    RELEASE = "release"
    CLOSE = "close"  # it was answered in person, or needs no answer


class QueuedRequest(View):
    submission: int
    user: str
    display_name: str | None
    student_id: str | None
    problem: str
    problem_titles: dict[str, str]
    question: str = Field(description="Its start")
    follow_ups: int = Field(description="The further comments that the learner has added to it")
    asked_at: When
    taken_at: When | None
    answered_at: When | None
    helper: str | None = Field(description="Who has taken or answered it")
    solved_since: bool = Field(description="The learner's work for this course was accepted since")
    version: int


class HelpQueue(View):
    waiting: int
    items: list[QueuedRequest] = Field(description=f"The oldest {MAX_LISTED} that wait")
    answered: list[QueuedRequest] = Field(description=f"The latest {MAX_ANSWERED}")
    next: None = None


def get_queue(service: Service, viewer: Viewer, slug: str) -> HelpQueue:
    with service.database.read() as session:
        course_id = find_course(session, viewer, slug, ASSIST_COURSE).id
        in_course = Round.course_id == course_id
        member = (Member.course_id == course_id) & (Member.user_id == Submission.user_id)
        query = (
            select(Thread, Submission, Member, _FIRST_QUESTION, _FOLLOW_UPS)
            .select_from(Thread)
            .join(Submission, Submission.id == Thread.submission_id)
            .join(Member, member)
            .where(work_in(in_course))
        )
        waiting = query.where(IS_WAITING).order_by(Thread.asked_at, Thread.submission_id)
        answered = query.where(Thread.answered_at.is_not(None)).order_by(Thread.answered_at.desc())
        return HelpQueue(
            waiting=count_waiting(session, in_course),
            items=_listed(session, waiting.limit(MAX_LISTED), in_course),
            answered=_listed(session, answered.limit(MAX_ANSWERED), in_course),
        )


def count_waiting(session: Session, rounds: ColumnElement[bool]) -> int:
    query = select(func.count()).select_from(Thread).join(Submission)
    return session.execute(query.where(IS_WAITING, work_in(rounds))).scalar_one()


def move_request(
    service: Service, viewer: Viewer, submission_id: int, step: Step, *, based_on: int | None = None
) -> ThreadView:
    """Staff take, release or close a request. Its sender may close it. A repeat changes nothing.

    To move a request that a colleague holds, `based_on` must be the thread's present `version`.
    """
    user_id = require_user(viewer)
    with service.database.write() as session:
        lock_thread(session, submission_id)
        submission = find_inspected(service, session, viewer, submission_id)
        is_sender = submission.user_id == user_id
        if not (is_sender and step == Step.CLOSE):
            require(viewer, HELP_SENDER, submission)
        is_held_back = withholds_advice(viewer, submission)
        thread = None if is_held_back else session.get(Thread, submission_id)
        if thread is None or not thread.is_waiting:
            if step == Step.TAKE:
                raise Conflict("This request for help has been answered or withdrawn.")
        elif is_sender and step == Step.CLOSE:
            thread.asked_at = thread.taken_at = thread.helper_id = None
        else:
            _move(thread, user_id, step, based_on)
        session.flush()
        session.expire_all()  # so that the view names the new helper
        return thread_view(session, viewer, submission)


def _move(thread: Thread, user_id: int, step: Step, based_on: int | None) -> None:
    if thread.helper and thread.helper.id != user_id and based_on != thread.version:
        raise Conflict("%(name)s has taken this request.", name=thread.helper.name)
    if step == Step.CLOSE:
        require_questions_seen(thread, based_on)
    thread.version += 1
    match step:
        case Step.TAKE:
            thread.helper_id, thread.taken_at = user_id, utc_now()
        case Step.RELEASE:
            thread.helper_id = thread.taken_at = None
        case Step.CLOSE:
            thread.helper_id, thread.answered_at = user_id, utc_now()


def _listed(
    session: Session,
    query: Select[Thread, Submission, Member, str | None, int],
    rounds: ColumnElement[bool],
) -> list[QueuedRequest]:
    rows = session.execute(query).all()
    solved_at = _last_solved(session, [row.Submission for row in rows], rounds)
    return [
        QueuedRequest(
            submission=sent.id,
            user=sent.user.name,
            display_name=member.display_name,
            student_id=member.student_id,
            problem=sent.problem.slug,
            problem_titles=sent.problem.titles,
            question=excerpt(question or ""),
            follow_ups=follow_ups,
            asked_at=asked_at,
            taken_at=thread.taken_at,
            answered_at=thread.answered_at,
            helper=thread.helper.name if thread.helper else None,
            solved_since=solved_at.get((sent.user_id, sent.problem_id), asked_at) > asked_at,
            version=thread.version,
        )
        for thread, sent, member, question, follow_ups in rows
        if (asked_at := thread.asked_at)
    ]


def _last_solved(
    session: Session, asked_on: Sequence[Submission], rounds: ColumnElement[bool]
) -> dict[tuple[int, int], datetime]:
    """By the user's and the problem's ids. Work outside these rounds is not the staff's to know."""
    query = (
        select(Submission.user_id, Submission.problem_id, func.max(Submission.created_at))
        .where(Submission.user_id.in_({it.user_id for it in asked_on}))
        .where(Submission.problem_id.in_({it.problem_id for it in asked_on}))
        .where(Submission.verdict == Verdict.AC, work_in(rounds))
        .group_by(Submission.user_id, Submission.problem_id)
    )
    return {(user_id, problem_id): at for user_id, problem_id, at in session.execute(query)}


def excerpt(text: str) -> str:
    """The start of a comment, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= EXCERPT_LENGTH else line[: EXCERPT_LENGTH - 1] + "…"
