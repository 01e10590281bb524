"""Reporting an answer, and settling a disagreement."""

from apiflask import APIBlueprint
from flask import Response
from pydantic import Field

from pansa_service.api.access import caller, for_authors, for_users
from pansa_service.api.inputs import Body, idempotency_key
from pansa_service.disputes import reports, settling
from pansa_service.disputes.reports import MAX_REASON_LENGTH, Reporting, ReportView
from pansa_service.http.context import current_service
from pansa_service.storage.columns import MAX_ID
from pansa_service.testsets import disagreements
from pansa_service.testsets.versions import TestSetView

routes = APIBlueprint("disputes", __name__, tag="Disputes")
_REPORT = "/submissions/<int:submission_id>/report"
_DISAGREEMENT = "/problems/<slug>/disagreements/<int:disagreement_id>"


class NewReport(Body):
    reason: str = Field(description=f"At most {MAX_REASON_LENGTH} characters")


class NewReference(Body):
    solution: str | None = Field(default=None, description="One of the disagreement's `solutions`")
    submission: int | None = Field(default=None, ge=1, le=MAX_ID)


@routes.get(_REPORT)
@for_users
@routes.output(Reporting)
def show_report(submission_id: int) -> Reporting:
    """Read your report on the tests that judged a submission, or whether you may send one"""
    return reports.get_reporting(current_service(), caller(), submission_id)


@routes.put(_REPORT)
@for_users
@routes.input(NewReport, arg_name="body")
@routes.output(ReportView)
def report(submission_id: int, body: NewReport) -> ReportView:
    """Report that the answer which your submission missed is wrong"""
    return reports.report_answer(current_service(), caller(), submission_id, body.reason)


@routes.post(f"{_DISAGREEMENT}/dismiss")
@for_authors
@routes.output({}, status_code=204)
def dismiss(slug: str, disagreement_id: int) -> Response:
    """Stand by the answer that grades"""
    disagreements.dismiss(current_service(), caller(), slug, disagreement_id)
    return Response(status=204)


@routes.post(f"{_DISAGREEMENT}/reference")
@for_authors
@routes.input(NewReference, arg_name="body")
@routes.output(TestSetView, status_code=202)
def choose_reference(slug: str, disagreement_id: int, body: NewReference) -> TestSetView:
    """Build the tests again with another program as the reference, and activate them"""
    return settling.choose_reference(
        current_service(),
        caller(),
        slug,
        disagreement_id,
        solution=body.solution,
        submission_id=body.submission,
        idempotency_key=idempotency_key(),
    )
