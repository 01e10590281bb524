"""The results list, and a submission with its diagnosis. `/live` routes give a page's parts."""

from typing import Any

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import StringField, ValidationError

from pansa_problems.package import SAMPLE
from pansa_problems.verdicts import Verdict
from pansa_service.diagnoses.explanations import get_diagnosis
from pansa_service.diagnoses.failed_tests import may_read_failed_test
from pansa_service.errors import Conflict, NotFound, TooMany, Unavailable
from pansa_service.http.context import current_service
from pansa_service.names import printable
from pansa_service.problems.catalog import SampleView, get_problem
from pansa_service.rounds.counting import credits_of, display_names
from pansa_service.rounds.reading import get_round
from pansa_service.storage.states import Status
from pansa_service.submissions import listing, sending
from pansa_service.submissions.reading import get_submission
from pansa_service.submissions.views import SubmissionView
from pansa_service.web import forms
from pansa_service.web.addresses import query_id, see_other
from pansa_service.web.errors import explain
from pansa_service.web.identity import viewer
from pansa_service.web.translation import _

routes = Blueprint("submissions", __name__, url_prefix="/submissions")

_ROWS = 30
_WAIT_S = 1
# Colouring is a third of a page's cost. From this far back in the queue, a page goes without.
_PLAIN_FROM_POSITION = 8


class ResultsFilter(forms.Form):
    problem = forms.line(200)
    user = forms.line(200)
    verdict = forms.line(200)
    round = forms.line(200)
    language = forms.line(40)

    def validate_verdict(self, verdict: StringField) -> None:
        if verdict.data and verdict.data.upper() not in list(Verdict):
            raise ValidationError(_("No verdict is called %(name)s.", name=printable(verdict.data)))


@routes.get("")
def index() -> str:
    return render_template("submissions/index.html", **_listed())


@routes.get("/live")
def live_rows() -> str:
    return render_template("submissions/rows.html", **_listed())


@routes.get("/<int:submission_id>")
def show(submission_id: int) -> str:
    service = current_service()
    submission = get_submission(service, viewer(), submission_id)
    context = _all_about(submission)
    context["plain"] = (submission.queue_position or 0) >= _PLAIN_FROM_POSITION
    context["credits"] = credits = credits_of(service, viewer(), submission)
    if credits:  # its time is to be read against that round's deadline
        context["zone"] = credits[0].timezone
    if submission.verdict == Verdict.JE:
        context["may_retry"] = sending.may_retry(service, viewer(), submission_id)
    return render_template("submissions/show.html", **context)


@routes.get("/<int:submission_id>/live")
def live(submission_id: int) -> str:
    service, wait_s = current_service(), 0 if "far" in request.args else _WAIT_S
    submission = get_submission(service, viewer(), submission_id, wait_s=wait_s)
    context = _all_about(submission)
    if not context["waiting"]:
        context["credits"] = credits_of(service, viewer(), submission)
    return render_template("submissions/live.html", **context)


@routes.get("/<int:submission_id>/diagnosis/live")
def live_diagnosis(submission_id: int) -> str:
    context = _diagnosis(submission_id, wait_s=_WAIT_S)
    if context["diagnosing"]:
        return render_template("submissions/diagnosis.html", submission_id=submission_id, **context)
    submission = get_submission(current_service(), viewer(), submission_id)
    return render_template("submissions/diagnosed.html", submission=submission, **context)


@routes.post("/<int:submission_id>/cancel")
def cancel(submission_id: int) -> ResponseReturnValue:
    try:
        sending.cancel(current_service(), viewer(), submission_id)
    except Conflict as too_late:
        flash(explain(too_late), "error")
    return see_other(url_for(".show", submission_id=submission_id))


def _listed() -> dict[str, object]:
    form = ResultsFilter(request.args)
    form.check()
    verdict = Verdict(form.data["verdict"].upper()) if form.verdict.data else None
    filters = listing.Filters(
        form.problem.data or None,
        form.user.data or None,
        verdict,
        form.round.data or None,
        form.language.data or None,
    )
    service = current_service()
    round_ = get_round(service, viewer(), filters.round) if filters.round else None
    page = listing.list_submissions(
        service, viewer(), filters, cursor=query_id("cursor"), limit=_ROWS
    )
    names = {}
    if round_ and round_.may_assist:
        names = display_names(service, viewer(), round_.slug, {item.user for item in page.items})
    return {"form": form, "page": page, "round": round_, "display_names": names}


def _all_about(submission: SubmissionView) -> dict[str, Any]:
    submission_id = submission.id
    context: dict[str, Any] = {
        "submission": submission,
        "submission_id": submission_id,
        "waiting": submission.status in (Status.QUEUED, Status.RUNNING),
    }
    if submission.is_owner and submission.verdict not in (None, Verdict.AC, Verdict.JE):
        context |= _diagnosis(submission_id, wait_s=0)
    if submission.verdict:
        context["samples"] = _failed_samples(submission)
        context["has_failed_test"] = may_read_failed_test(
            current_service(), viewer(), submission_id
        )
    return context


def _diagnosis(submission_id: int, *, wait_s: float) -> dict[str, object]:
    try:
        diagnosis = get_diagnosis(current_service(), viewer(), submission_id, wait_s=wait_s)
    except TooMany as refusal:
        offered = current_service().settings.diagnoses_per_hour > 0
        return {"diagnosing": False, "undiagnosed": offered and explain(refusal)}
    return {"diagnosing": diagnosis.status != Status.FINISHED, "diagnosis": diagnosis}


def _failed_samples(submission: SubmissionView) -> dict[int, SampleView]:
    """By test number; none if the statement may no longer show the samples that were run."""
    tests = [test for test in submission.tests if test.group == SAMPLE]
    if all(test.stdout is None for test in tests):
        return {}
    try:
        problem = get_problem(current_service(), viewer(), submission.problem)
    except (NotFound, Unavailable):
        return {}
    if problem.test_set != submission.test_set:
        return {}
    return {test.number: sample for test, sample in zip(tests, problem.samples, strict=False)}
