"""Reading a thread: the comments on one submission, with its sender's request for help.

Only the sender and the staff who may inspect the submission see a thread. The sender sees nothing
of it during an exam or a contest: see `withholds_advice`.
"""

from pydantic import Field
from sqlalchemy import ColumnElement, bindparam, exists, select, update
from sqlalchemy.orm import Session

from pansa_service.access.advice import withholds_advice
from pansa_service.access.enrolment import in_a_round_that, takes_part
from pansa_service.access.permissions import INSPECT_SUBMISSION, require, require_user
from pansa_service.access.viewer import Viewer
from pansa_service.service import Service
from pansa_service.storage.models import Comment, Round, Submission, Thread
from pansa_service.submissions.finding import find_submission
from pansa_service.views import View, When

MAX_QUOTE_LENGTH = 200

IS_SHOWN = Comment.text.is_not(None)
_HAS_THREAD = select(exists().where(Thread.submission_id == bindparam("id")))


class CommentView(View):
    id: int
    by_staff: bool
    author: str | None = Field(description="Null where a learner reads what staff wrote")
    is_own: bool
    line: int | None
    quote: str | None = Field(description="The start of that line")
    text: str
    unread: bool = Field(description="The submission's sender has not seen it yet")
    created_at: When


class RequestView(View):
    asked_at: When
    taken_at: When | None
    answered_at: When | None
    helper: str | None = Field(description="For staff: who has taken or answered it")


class ThreadView(View):
    submission: int
    is_sender: bool = Field(description="The caller sent the submission")
    is_course_work: bool = Field(description="Only the work of a course's learners takes comments")
    held_back: bool = Field(description="An exam or a contest keeps the thread from the caller")
    version: int = Field(description="Rises with each comment, and each step that staff take")
    request: RequestView | None = Field(description="The sender's latest request for help")
    items: list[CommentView] = Field(description="The oldest first")
    next: None = None


def get_thread(service: Service, viewer: Viewer, submission_id: int) -> ThreadView:
    with service.database.read() as session:
        return thread_view(session, viewer, find_inspected(service, session, viewer, submission_id))


def has_thread(service: Service, submission_id: int) -> bool:
    with service.database.autocommit() as session:
        return bool(session.connection().scalar(_HAS_THREAD, {"id": submission_id}))


def mark_read(service: Service, viewer: Viewer, shown: ThreadView) -> None:
    """Record that the sender has seen these comments. One that came meanwhile stays unread."""
    unread = [comment.id for comment in shown.items if comment.unread]
    if shown.is_sender and unread:
        require_user(viewer)
        with service.database.write() as session:
            session.execute(update(Comment).where(Comment.id.in_(unread)).values(unread=False))


def find_inspected(
    service: Service, session: Session, viewer: Viewer, submission_id: int
) -> Submission:
    """The submission, for its sender and its staff. A shared source does not open its thread."""
    submission = find_submission(session, service.settings, viewer, submission_id)
    require(viewer, INSPECT_SUBMISSION, submission)
    return submission


def work_in(rounds: ColumnElement[bool]) -> ColumnElement[bool]:
    """The `Submission` in the query is in one of these rounds, and its sender still takes part."""
    return in_a_round_that(rounds & takes_part(Submission.user_id))


_IS_COURSE_WORK = (
    select(work_in(Round.course_id.is_not(None)))
    .select_from(Submission)
    .where(Submission.id == bindparam("id"))
)


def is_course_work(session: Session, submission: Submission) -> bool:
    return bool(session.connection().scalar(_IS_COURSE_WORK, {"id": submission.id}))


def comments_on(session: Session, submission_id: int) -> list[Comment]:
    query = select(Comment).where(Comment.submission_id == submission_id, IS_SHOWN)
    return list(session.scalars(query.order_by(Comment.id)))


def lines_of(submission: Submission) -> list[str]:
    """As the submission's page numbers them."""
    return submission.source.removesuffix("\n").split("\n")


def thread_view(session: Session, viewer: Viewer, submission: Submission) -> ThreadView:
    is_sender, held_back = viewer.id == submission.user_id, withholds_advice(viewer, submission)
    thread = None if held_back else session.get(Thread, submission.id)
    comments = comments_on(session, submission.id) if thread else []
    lines = lines_of(submission) if any(comment.line for comment in comments) else []
    return ThreadView(
        submission=submission.id,
        is_sender=is_sender,
        is_course_work=is_course_work(session, submission),
        held_back=held_back,
        version=thread.version if thread else 0,
        request=request_view(thread, for_staff=not is_sender) if thread else None,
        items=[
            CommentView(
                id=comment.id,
                by_staff=comment.by_staff,
                # An assistant's login may be their student number.
                author=None if is_sender and comment.by_staff else comment.author.name,
                is_own=comment.author_id == viewer.id,
                line=comment.line,
                quote=lines[comment.line - 1].strip()[:MAX_QUOTE_LENGTH] if comment.line else None,
                text=comment.text or "",
                unread=comment.unread,
                created_at=comment.created_at,
            )
            for comment in comments
        ],
    )


def request_view(thread: Thread, *, for_staff: bool) -> RequestView | None:
    if thread.asked_at is None:
        return None
    return RequestView(
        asked_at=thread.asked_at,
        taken_at=thread.taken_at,
        answered_at=thread.answered_at,
        helper=thread.helper.name if for_staff and thread.helper else None,
    )
