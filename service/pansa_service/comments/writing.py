"""Posting and removing comments.

Whatever a submission's sender writes is a request for help, so that no reply goes unseen by staff.
Whatever staff write answers the request that is waiting.
"""

from contextlib import suppress
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_service.access.advice import withholds_advice
from pansa_service.access.permissions import (
    EXCEED_QUOTAS,
    REMOVE_COMMENT,
    SITE,
    may,
    require,
    require_user,
)
from pansa_service.access.quotas import seconds_until_free
from pansa_service.access.viewer import Viewer
from pansa_service.accounts.repeats import Once, Repeated
from pansa_service.comments.reading import (
    ThreadView,
    comments_on,
    find_inspected,
    get_thread,
    is_course_work,
    lines_of,
)
from pansa_service.errors import Conflict, Invalid, NotFound, TooMany
from pansa_service.names import plain_lines
from pansa_service.operations import audit
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import Comment, Submission, Thread

MAX_TEXT_LENGTH = 2000
MAX_COMMENTS = 100  # on one submission
_SENDERS_RATE = (20, timedelta(hours=1))
_STAFF_RATE = (30, timedelta(minutes=1))


def post_comment(
    service: Service,
    viewer: Viewer,
    submission_id: int,
    text: str,
    line: int | None = None,
    *,
    request_key: str = "",
    based_on: int | None = None,
) -> ThreadView:
    """A second call with the same `request_key`, text and line changes nothing.

    `based_on` is the thread's `version` that the writer last saw, so that staff answer neither
    a question that they have not read, nor one that a colleague has taken up.
    """
    author_id, text = require_user(viewer), plain_lines(text)
    once = Once.of(service, request_key, "comment", author_id, submission_id, line, text)
    with suppress(Repeated), service.database.write() as session:
        take_lock(session, f"commenter:{author_id}")
        lock_thread(session, submission_id)
        submission = find_inspected(service, session, viewer, submission_id)
        by_staff = submission.user_id != author_id
        _require_open(session, viewer, submission)
        _check(submission, text, line)
        once.spend(session)
        _require_room(session, viewer, submission, by_staff=by_staff)
        thread, now = session.get(Thread, submission_id), utc_now()
        if thread is None:
            session.add(thread := Thread(submission_id=submission_id, version=0))
            session.flush()
        if by_staff:
            require_questions_seen(thread, based_on)
            _require_current(viewer, thread, based_on)
            thread.version += 1
            thread.helper_id = author_id
            if thread.is_waiting:
                thread.answered_at = now
        else:
            thread.asked_version = thread.version = thread.version + 1
            if not thread.is_waiting:
                thread.asked_at = now
                thread.answered_at = thread.taken_at = thread.helper_id = None
        session.add(
            Comment(
                submission_id=submission_id,
                author_id=author_id,
                by_staff=by_staff,
                line=line,
                text=text,
                unread=by_staff,
                created_at=now,
            )
        )
    return get_thread(service, viewer, submission_id)


def remove_comment(service: Service, viewer: Viewer, submission_id: int, comment_id: int) -> None:
    """Removing one that was removed already changes nothing, as after a double click."""
    with service.database.write() as session:
        lock_thread(session, submission_id)
        submission = find_inspected(service, session, viewer, submission_id)
        comment = session.get(Comment, comment_id)
        if (
            not comment
            or comment.submission_id != submission_id
            or withholds_advice(viewer, submission)
        ):
            raise NotFound("This submission has no such comment.")
        require(viewer, REMOVE_COMMENT, comment)
        if comment.text is None:
            return
        comment.text, comment.unread = None, False
        _mend_request(session, session.get_one(Thread, submission_id), comment)
        if comment.author_id != viewer.id:
            audit.record(session, viewer, "remove comment", f"#{submission_id}")


def lock_thread(session: Session, submission_id: int) -> None:
    take_lock(session, f"thread:{submission_id}")


def require_questions_seen(thread: Thread, based_on: int | None) -> None:
    """Answering takes a request out of the queue, with whatever its sender has added unseen."""
    if thread.is_waiting and based_on is not None and based_on < thread.asked_version:
        raise Conflict("The learner has written meanwhile. Read that first, and then try again.")


def _mend_request(session: Session, thread: Thread, removed: Comment) -> None:
    """A request ends with its last question, and waits again if its only answer is removed."""
    if thread.asked_at is None or removed.created_at < thread.asked_at:
        return
    left = comments_on(session, thread.submission_id)
    questions = [it.id for it in left if not it.by_staff and it.created_at >= thread.asked_at]
    if not questions:
        thread.asked_at = thread.answered_at = thread.taken_at = None
    elif removed.by_staff and removed.id > questions[-1] and left[-1].id == questions[-1]:
        thread.answered_at = thread.taken_at = thread.helper_id = None


def _require_open(session: Session, viewer: Viewer, submission: Submission) -> None:
    if withholds_advice(viewer, submission):
        raise Conflict(
            "Comments and requests for help wait until the exam or contest has ended for everyone."
        )
    if not is_course_work(session, submission):
        raise Conflict("Only work that a course's learner sent for that course takes comments.")


def _check(submission: Submission, text: str, line: int | None) -> None:
    if not text:
        raise Invalid("Write the comment first.")
    if len(text) > MAX_TEXT_LENGTH:
        raise Invalid("A comment has at most %(most)s characters.", most=MAX_TEXT_LENGTH)
    last = len(lines_of(submission))
    if line is not None and not 1 <= line <= last:
        raise Invalid("Give a line from 1 to %(last)s, or none.", last=last)


def _require_room(
    session: Session, viewer: Viewer, submission: Submission, *, by_staff: bool
) -> None:
    if len(comments_on(session, submission.id)) >= MAX_COMMENTS:
        raise Conflict("A submission has at most %(most)s comments.", most=MAX_COMMENTS)
    if may(viewer, EXCEED_QUOTAS, SITE):
        return
    times = select(Comment.created_at).filter_by(author_id=viewer.id, by_staff=by_staff)
    most, window = _STAFF_RATE if by_staff else _SENDERS_RATE
    if wait_s := seconds_until_free(
        session, times.order_by(Comment.created_at.desc()), most, window
    ):
        raise TooMany(
            "You have posted many comments lately. Send this one again in %(minutes)s min.",
            minutes=-(-wait_s // 60),
            retry_after_s=wait_s,
        )


def _require_current(viewer: Viewer, thread: Thread, based_on: int | None) -> None:
    if based_on not in (None, thread.version) and thread.helper and thread.helper.id != viewer.id:
        raise Conflict(
            "%(name)s has taken this up meanwhile. Read the comments, and send yours again if it "
            "is still needed.",
            name=thread.helper.name,
        )
