"""The inbox on the front page: what staff wrote to a learner, and who waits for staff's help."""

from datetime import timedelta
from typing import Literal

from pydantic import Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pansa_service.access.advice import withholds_advice
from pansa_service.access.permissions import require_user
from pansa_service.access.viewer import Viewer
from pansa_service.bugs.notes import BugNote, own_notes
from pansa_service.comments.reading import IS_SHOWN
from pansa_service.comments.requests import count_waiting, excerpt
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import Comment, Course, Round, Submission
from pansa_service.views import View, When

MAX_UNREAD = 50
MAX_READ = 5
KEPT_FOR = timedelta(days=14)  # once it has been read


class Notice(View):
    kind: Literal["comment", "note"] = Field(description="A `note` is for all who share a bug")
    submission: int
    problem: str
    problem_titles: dict[str, str]
    text: str = Field(description="The start of the latest")
    unread: bool
    created_at: When


class CourseQueue(View):
    course: str
    title: str
    waiting: int


class Inbox(View):
    items: list[Notice] = Field(description="The unread first, and then the latest first")
    queues: list[CourseQueue] = Field(description="For staff: courses where learners wait for help")
    next: None = None


def get_inbox(service: Service, viewer: Viewer) -> Inbox:
    """It is empty during an exam, and costs no query for a user in no course and no round."""
    require_user(viewer)
    if viewer.sitting or not (viewer.courses or viewer.opened_rounds):
        return Inbox(items=[], queues=[])
    with service.database.read() as session:
        notes = [_of_note(session, it) for it in own_notes(session, viewer)]
        notices = _comments(session, viewer) + notes
        queues = _queues(session, viewer) if viewer.staffed_courses else []
    notices.sort(key=lambda it: it.created_at, reverse=True)
    unread = [it for it in notices if it.unread]
    read = [it for it in notices if not it.unread and it.created_at >= utc_now() - KEPT_FOR]
    return Inbox(items=unread[:MAX_UNREAD] + read[:MAX_READ], queues=queues)


def _comments(session: Session, viewer: Viewer) -> list[Notice]:
    """One for each submission that staff have commented on. The latest is unread if any is."""
    latest = (
        select(func.max(Comment.id))
        .join(Submission, Submission.id == Comment.submission_id)
        .where(Submission.user_id == viewer.id, Comment.by_staff, IS_SHOWN)
        .where(Comment.unread | (Comment.created_at >= utc_now() - KEPT_FOR))
        .group_by(Comment.submission_id)
    )
    query = select(Comment, Submission).join(Submission, Submission.id == Comment.submission_id)
    query = query.where(Comment.id.in_(latest.correlate(None))).order_by(Comment.id.desc())
    return [
        Notice(
            kind="comment",
            submission=submission.id,
            problem=submission.problem.slug,
            problem_titles=submission.problem.titles,
            text=excerpt(comment.text or ""),
            unread=comment.unread,
            created_at=comment.created_at,
        )
        for comment, submission in session.execute(query)
        if not withholds_advice(viewer, submission)
    ]


def _of_note(session: Session, note: BugNote) -> Notice:
    problem = session.get_one(Submission, note.submission).problem
    return Notice(
        kind="note",
        submission=note.submission,
        problem=problem.slug,
        problem_titles=problem.titles,
        text=excerpt(note.text),
        unread=note.unread,
        created_at=note.created_at,
    )


def _queues(session: Session, viewer: Viewer) -> list[CourseQueue]:
    staffed = select(Course).where(Course.id.in_(sorted(viewer.staffed_courses)))
    return [
        CourseQueue(course=course.slug, title=course.title, waiting=waiting)
        for course in session.scalars(staffed.order_by(Course.id.desc())).all()
        if (waiting := count_waiting(session, Round.course_id == course.id))
    ]
