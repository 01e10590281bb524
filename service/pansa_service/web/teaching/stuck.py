"""The live page of who is stuck in a round, and a learner's attempts as a series of diffs."""

from flask import Blueprint, render_template

from pansa_service.http.context import current_service
from pansa_service.rounds.reading import get_round
from pansa_service.stuck import efforts
from pansa_service.stuck.attempts import list_attempts
from pansa_service.stuck.progress import get_progress
from pansa_service.submissions.reading import get_submission
from pansa_service.web.addresses import query_id
from pansa_service.web.identity import viewer

routes = Blueprint("stuck", __name__)


@routes.get("/rounds/<slug>/progress")
def progress(slug: str) -> str:
    found = get_progress(current_service(), viewer(), slug)
    return render_template(
        "stuck/progress.html",
        round=get_round(current_service(), viewer(), slug),
        progress=found,
        stuck_after={
            "alike": efforts.STUCK_AFTER_ALIKE,
            "failures": efforts.STUCK_AFTER_FAILURES,
            "minutes": efforts.STUCK_AFTER_MINUTES,
        },
    )


@routes.get("/submissions/<int:submission_id>/attempts")
def attempts(submission_id: int) -> str:
    service = current_service()
    page = list_attempts(service, viewer(), submission_id, cursor=query_id("cursor"))
    submission = get_submission(service, viewer(), submission_id)
    return render_template("stuck/attempts.html", page=page, submission=submission)
