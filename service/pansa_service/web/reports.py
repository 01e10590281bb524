"""The page on which a learner reports an expected answer as wrong."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from pansa_service.disputes import reports
from pansa_service.errors import Refusal
from pansa_service.http.context import current_service
from pansa_service.submissions.reading import get_submission
from pansa_service.web import forms
from pansa_service.web.addresses import see_other
from pansa_service.web.errors import form_again
from pansa_service.web.identity import viewer

routes = Blueprint("reports", __name__, url_prefix="/submissions/<int:submission_id>/report")
_PAGE = "submissions/report.html"


class ReportForm(forms.Form):
    reason = forms.text(None, required=True)


@routes.get("")
def show(submission_id: int) -> str:
    return render_template(_PAGE, form=ReportForm(), **_context(submission_id))


@routes.post("")
def send(submission_id: int) -> ResponseReturnValue:
    form = ReportForm()
    try:
        form.check()
        reports.report_answer(current_service(), viewer(), submission_id, form.data["reason"])
    except Refusal as refusal:
        return form_again(refusal, _PAGE, form=form, **_context(submission_id))
    return see_other(url_for(".show", submission_id=submission_id))


def _context(submission_id: int) -> dict[str, object]:
    return {
        "reporting": reports.get_reporting(current_service(), viewer(), submission_id),
        "submission": get_submission(current_service(), viewer(), submission_id),
        "most": reports.MAX_REASON_LENGTH,
    }
