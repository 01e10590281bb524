"""A submission's comments, a course's queue of requests for help, and the front page's inbox."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from pansa_service.comments import reading, requests, writing
from pansa_service.comments.inbox import Inbox, get_inbox
from pansa_service.comments.reading import ThreadView
from pansa_service.comments.requests import Step
from pansa_service.courses.managing import get_course
from pansa_service.errors import Conflict, Invalid, TooMany
from pansa_service.http.context import current_service
from pansa_service.submissions.reading import get_submission
from pansa_service.submissions.views import SubmissionView
from pansa_service.web import forms
from pansa_service.web.addresses import next_page, see_other
from pansa_service.web.errors import explain, form_again
from pansa_service.web.identity import viewer

routes = Blueprint("comments", __name__)

_PAGE = "comments/page.html"
_MAX_DIGITS = 9


class CommentForm(forms.Form):
    text = forms.text(None)
    line = forms.line(20)
    key = forms.request_key()

    def line_number(self) -> int | None:
        """What is no number counts as line 0, whose refusal says which lines there are."""
        if not (typed := self.line.data):
            return None
        return int(typed) if typed.isdecimal() and len(typed) <= _MAX_DIGITS else 0


@routes.app_template_global()
def thread_on(submission: SubmissionView) -> ThreadView | None:
    """The thread to show with a submission, if there is one. Showing it marks it as read."""
    if not submission.is_owner:
        return None
    # One who has left every course still reads what was written to them.
    if not (viewer().has_rounds or reading.has_thread(current_service(), submission.id)):
        return None
    thread = _shown(submission.id)
    return thread if thread.is_course_work or thread.items else None


@routes.app_template_global()
def own_inbox() -> Inbox | None:
    return get_inbox(current_service(), viewer()) if viewer().id else None


routes.add_app_template_global(CommentForm, "comment_form")
routes.add_app_template_global(lambda: writing.MAX_TEXT_LENGTH, "max_comment_length")


@routes.route("/submissions/<int:submission_id>/comments", methods=["GET", "POST"])
def thread(submission_id: int) -> ResponseReturnValue:
    """A refused comment comes back on a page of its own, which no awaited result reloads."""
    form = CommentForm()
    if request.method != "POST":
        return render_template(_PAGE, sent_form=form, **_context(submission_id))
    try:
        form.check()
        writing.post_comment(
            current_service(),
            viewer(),
            submission_id,
            form.data["text"],
            form.line_number(),
            request_key=form.data["key"],
            based_on=request.form.get("based_on", type=int),
        )
    except (Invalid, Conflict, TooMany) as refusal:
        return form_again(refusal, _PAGE, sent_form=form, **_context(submission_id))
    return _back_to(submission_id, "sent")


@routes.get("/submissions/<int:submission_id>/comments/live")
def live(submission_id: int) -> str:
    return render_template("comments/list.html", thread=_shown(submission_id))


@routes.post("/submissions/<int:submission_id>/comments/<int:comment_id>/remove")
def remove(submission_id: int, comment_id: int) -> ResponseReturnValue:
    writing.remove_comment(current_service(), viewer(), submission_id, comment_id)
    return _back_to(submission_id, "comments")


@routes.post("/submissions/<int:submission_id>/help/<any(take,release,close):step>")
def move_request(submission_id: int, step: str) -> ResponseReturnValue:
    """From the queue, taking a request leads to its submission, and all else back to the queue."""
    based_on = request.form.get("based_on", type=int)
    is_from_queue = "next" in request.args
    try:
        requests.move_request(
            current_service(), viewer(), submission_id, Step(step), based_on=based_on
        )
    except Conflict as too_late:
        flash(explain(too_late), "error")
        page = url_for("submissions.show", submission_id=submission_id)
        return see_other(next_page() if is_from_queue else page)
    if is_from_queue and step != Step.TAKE:
        return see_other(next_page())
    return _back_to(submission_id, "comments")


@routes.get("/courses/<slug>/help")
def queue(slug: str) -> str:
    found = requests.get_queue(current_service(), viewer(), slug)
    course = get_course(current_service(), viewer(), slug)
    return render_template("comments/queue.html", course=course, queue=found)


def _shown(submission_id: int) -> ThreadView:
    shown = reading.get_thread(current_service(), viewer(), submission_id)
    reading.mark_read(current_service(), viewer(), shown)
    return shown


def _context(submission_id: int) -> dict[str, object]:
    return {
        "thread": _shown(submission_id),
        "submission": get_submission(current_service(), viewer(), submission_id),
    }


def _back_to(submission_id: int, anchor: str) -> ResponseReturnValue:
    return see_other(url_for("submissions.show", submission_id=submission_id, _anchor=anchor))
