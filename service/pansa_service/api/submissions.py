"""Submissions, their diagnoses, and unscored runs."""

from apiflask import APIBlueprint
from flask import request, url_for
from pydantic import Field

from pansa_problems.language_choice import language_of_file
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_problems.sources import MAX_SOURCE_BYTES
from pansa_problems.verdicts import Verdict
from pansa_service.api.access import caller, for_authors, for_rejudgers, for_users, identify
from pansa_service.api.inputs import Body, Paging, Wait, idempotency_key, read_body
from pansa_service.diagnoses import explanations, failed_tests
from pansa_service.diagnoses.explanations import DiagnosisView
from pansa_service.diagnoses.failed_tests import FailedTestView
from pansa_service.http.arrival import arrived_at
from pansa_service.http.context import current_service
from pansa_service.runs import trials
from pansa_service.runs.trials import RunView
from pansa_service.submissions import listing, sending
from pansa_service.submissions.reading import get_submission
from pansa_service.submissions.views import SubmissionResult, SubmissionView
from pansa_service.views import Page

routes = APIBlueprint("submissions", __name__, tag="Submissions")


class Program(Body):
    problem: str = Field(description="A slug, alias or title")
    source: bytes | str = Field(description="At most 128 KiB")
    language: str = Field(
        default=DEFAULT_LANGUAGE,
        description=f"One of {', '.join(LANGUAGES)}. Without it, an upload's ending decides.",
    )

    def chosen_language(self) -> str:
        upload = request.files.get("source")
        if "language" in self.model_fields_set or not (upload and isinstance(self.source, bytes)):
            return self.language
        start = self.source[:MAX_SOURCE_BYTES]
        return language_of_file(upload.filename or "", start) or self.language


class NewSubmission(Program):
    round: str | None = Field(
        default=None, description="Else it counts in each of your open rounds"
    )


class NewRun(Program):
    stdin: bytes | None = Field(default=None, description="At most 1 MiB; without it, the samples")


class SubmissionQuery(Paging):
    problem: str = ""
    user: str = ""
    verdict: Verdict | None = None
    round: str = ""
    language: str = ""


class SubmissionPage(Page[SubmissionResult]):
    pass


@routes.post("/submissions")
@for_users
@routes.output(SubmissionView, status_code=202)
def submit() -> tuple[SubmissionView, dict[str, str]]:
    """Submit a solution

    Sent again with the same `Idempotency-Key` header, it gives the same submission.
    """
    body, service = read_body(NewSubmission), current_service()
    submission_id = sending.submit(
        service,
        caller(),
        body.problem,
        body.source,
        body.chosen_language(),
        idempotency_key=idempotency_key(),
        round_slug=body.round,
        arrived_at=arrived_at(),
    )
    if body.round:  # sending may have joined it, which changes what the caller is told
        identify()
    location = url_for(".show", submission_id=submission_id)
    return get_submission(service, caller(), submission_id), {"Location": location}


@routes.get("/submissions")
@routes.input(SubmissionQuery, location="query", arg_name="query")
@routes.output(SubmissionPage)
def index(query: SubmissionQuery) -> Page[SubmissionResult]:
    """List submissions, newest first"""
    service, filters = (
        current_service(),
        listing.Filters(query.problem, query.user, query.verdict, query.round, query.language),
    )
    page = listing.list_submissions(
        service, caller(), filters, cursor=query.cursor, limit=query.limit
    )
    return listing.with_tests(service, page)


@routes.get("/submissions/<int:submission_id>")
@routes.input(Wait, location="query", arg_name="query")
@routes.output(SubmissionView)
def show(submission_id: int, query: Wait) -> SubmissionView:
    """Read a submission"""
    return get_submission(current_service(), caller(), submission_id, wait_s=query.wait)


@routes.post("/submissions/<int:submission_id>/cancel")
@for_users
@routes.output(SubmissionView)
def cancel(submission_id: int) -> SubmissionView:
    """Cancel a submission that has no verdict yet"""
    sending.cancel(current_service(), caller(), submission_id)
    return get_submission(current_service(), caller(), submission_id)


@routes.post("/submissions/<int:submission_id>/retry")
@for_rejudgers
@routes.output(SubmissionView, status_code=202)
def retry(submission_id: int) -> SubmissionView:
    """Grade a submission again after a judge error"""
    sending.retry(current_service(), caller(), submission_id)
    return get_submission(current_service(), caller(), submission_id)


@routes.get("/submissions/<int:submission_id>/diagnosis")
@for_users
@routes.input(Wait, location="query", arg_name="query")
@routes.output(DiagnosisView)
def diagnosis(submission_id: int, query: Wait) -> DiagnosisView:
    """Read why a submission failed"""
    return explanations.get_diagnosis(current_service(), caller(), submission_id, wait_s=query.wait)


@routes.get("/submissions/<int:submission_id>/failed-test")
@for_authors
@routes.input(Wait, location="query", arg_name="query")
@routes.output(FailedTestView)
def failed_test(submission_id: int, query: Wait) -> FailedTestView:
    """Read the first hidden test that a submission failed, and its shrunk form"""
    service = current_service()
    return failed_tests.get_failed_test(service, caller(), submission_id, wait_s=query.wait)


@routes.post("/runs")
@for_users
@routes.output(RunView, status_code=202)
def start_run() -> tuple[RunView, dict[str, str]]:
    """Run a source on an input of your own, unscored"""
    body = read_body(NewRun)
    run = trials.start_run(
        current_service(), caller(), body.problem, body.source, body.stdin, body.chosen_language()
    )
    return run, {"Location": url_for(".show_run", run_id=run.id)}


@routes.get("/runs/<int:run_id>")
@for_users
@routes.input(Wait, location="query", arg_name="query")
@routes.output(RunView)
def show_run(run_id: int, query: Wait) -> RunView:
    """Read a run"""
    return trials.get_run(current_service(), caller(), run_id, wait_s=query.wait)
