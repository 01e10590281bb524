"""The page on which a problem's staff see the hidden test that a submission failed."""

from flask import Blueprint, render_template, request

from pansa_service.diagnoses.failed_tests import get_failed_test
from pansa_service.http.context import current_service
from pansa_service.submissions.reading import get_submission
from pansa_service.web.identity import viewer

routes = Blueprint("failed_tests", __name__, url_prefix="/submissions")

_WAIT_S = 1


@routes.get("/<int:submission_id>/failed-test")
def show(submission_id: int) -> str:
    """With `?wait`, as the page's script asks, the answer is held until the work is done."""
    service, wait_s = current_service(), _WAIT_S if "wait" in request.args else 0
    failed = get_failed_test(service, viewer(), submission_id, wait_s=wait_s)
    submission = get_submission(service, viewer(), submission_id)
    return render_template("submissions/failed_test.html", submission=submission, failed=failed)
