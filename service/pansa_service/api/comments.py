"""Comments on course work, requests for help, and the inbox."""

from apiflask import APIBlueprint
from flask import Response
from pydantic import Field

from pansa_service.api.access import caller, for_users
from pansa_service.api.inputs import Body, idempotency_key
from pansa_service.bugs.notes import get_notes, mark_notes_read
from pansa_service.comments import reading, requests, writing
from pansa_service.comments.inbox import Inbox, get_inbox
from pansa_service.comments.reading import ThreadView
from pansa_service.comments.requests import HelpQueue, Step
from pansa_service.http.context import current_service

routes = APIBlueprint("comments", __name__, tag="Courses")


class NewComment(Body):
    text: str = Field(description=f"Plain text, of at most {writing.MAX_TEXT_LENGTH} characters")
    line: int | None = Field(default=None, description="Of the source, from 1")
    based_on: int | None = Field(
        default=None, description="For staff: refuse if anyone else has acted since this `version`"
    )


class RequestStep(Body):
    step: Step = Field(strict=False)
    based_on: int | None = Field(
        default=None, description="The thread's `version`, to move a request that a colleague holds"
    )


@routes.get("/submissions/<int:submission_id>/comments")
@for_users
@routes.output(ThreadView)
def thread(submission_id: int) -> ThreadView:
    """Read a submission's comments, and its request for help"""
    return reading.get_thread(current_service(), caller(), submission_id)


@routes.post("/submissions/<int:submission_id>/comments")
@for_users
@routes.input(NewComment, arg_name="body")
@routes.output(ThreadView, status_code=201)
def comment(submission_id: int, body: NewComment) -> ThreadView:
    """Comment, or as the sender ask for help; an `Idempotency-Key` makes a repeat harmless"""
    return writing.post_comment(
        current_service(),
        caller(),
        submission_id,
        body.text,
        body.line,
        request_key=idempotency_key() or "",
        based_on=body.based_on,
    )


@routes.post("/submissions/<int:submission_id>/comments/read")
@for_users
@routes.output(ThreadView)
def read(submission_id: int) -> ThreadView:
    """Read the comments and, as the submission's sender, mark them and its bug's note as read"""
    shown = reading.get_thread(current_service(), caller(), submission_id)
    reading.mark_read(current_service(), caller(), shown)
    notes = get_notes(current_service(), caller(), submission_id)
    mark_notes_read(current_service(), caller(), notes)
    return shown


@routes.delete("/submissions/<int:submission_id>/comments/<int:comment_id>")
@for_users
@routes.output({}, status_code=204)
def remove(submission_id: int, comment_id: int) -> Response:
    """Remove your comment"""
    writing.remove_comment(current_service(), caller(), submission_id, comment_id)
    return Response(status=204)


@routes.post("/submissions/<int:submission_id>/help")
@for_users
@routes.input(RequestStep, arg_name="body")
@routes.output(ThreadView)
def move_request(submission_id: int, body: RequestStep) -> ThreadView:
    """Take, release or close a request for help"""
    return requests.move_request(
        current_service(), caller(), submission_id, body.step, based_on=body.based_on
    )


@routes.get("/courses/<slug>/help")
@for_users
@routes.output(HelpQueue)
def queue(slug: str) -> HelpQueue:
    """List a course's requests for help, the oldest first"""
    return requests.get_queue(current_service(), caller(), slug)


@routes.get("/me/inbox")
@for_users
@routes.output(Inbox)
def inbox() -> Inbox:
    """List what staff have written to you, and the courses in which learners wait for your help"""
    return get_inbox(current_service(), caller())
