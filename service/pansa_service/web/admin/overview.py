"""The front page: problems, workers, the queue, and judge errors."""

from flask import Blueprint, flash, render_template, url_for
from flask.typing import ResponseReturnValue

from pansa_problems.verdicts import Verdict
from pansa_service.access.permissions import MANAGE_COLLECTIONS, SITE, WATCH_SITE, may
from pansa_service.authoring.drafts.reading import list_drafts
from pansa_service.collections.failed_builds import build_trouble
from pansa_service.http.context import current_service
from pansa_service.operations import health
from pansa_service.problems.states import list_states
from pansa_service.submissions import listing, sending
from pansa_service.testsets.disagreements import problems_in_doubt
from pansa_service.web.addresses import see_other
from pansa_service.web.admin.buttons import refusal_flashed
from pansa_service.web.identity import viewer
from pansa_service.web.translation import _

routes = Blueprint("overview", __name__)
_ERRORS_LISTED = 20


@routes.get("/", strict_slashes=False)
def index() -> ResponseReturnValue:
    problems = list_states(current_service(), viewer())
    watched = _machinery() if may(viewer(), WATCH_SITE, SITE) else {}
    if may(viewer(), MANAGE_COLLECTIONS, SITE):
        watched["trouble"] = build_trouble(current_service(), viewer())
    drafts = list_drafts(current_service(), viewer())
    doubted = problems_in_doubt(current_service(), viewer())
    return render_template(
        "admin/index.html", problems=problems, drafts=drafts, doubted=doubted, **watched
    )


@routes.get("/machinery")
def machinery() -> ResponseReturnValue:
    """The part of the front page that keeps itself up to date."""
    return render_template("admin/machinery.html", **_machinery())


@routes.post("/submissions/<int:submission_id>/retry")
def retry(submission_id: int) -> ResponseReturnValue:
    with refusal_flashed():
        sending.retry(current_service(), viewer(), submission_id)
        flash(_("Submission %(id)s is in the queue again.", id=submission_id))
    if not may(viewer(), WATCH_SITE, SITE):  # the front page lists no judge errors for them
        return see_other(url_for("submissions.show", submission_id=submission_id))
    return see_other(url_for(".index"))


def _machinery() -> dict[str, object]:
    service, only_errors = current_service(), listing.Filters(verdict=Verdict.JE)
    return {
        "overview": health.overview(service, viewer()),
        "errors": listing.list_submissions(service, viewer(), only_errors, limit=_ERRORS_LISTED),
    }
