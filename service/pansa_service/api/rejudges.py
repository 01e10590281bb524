"""Rejudges."""

from apiflask import APIBlueprint
from flask import url_for
from pydantic import Field

from pansa_problems.verdicts import Verdict
from pansa_service.api.access import caller, for_rejudgers
from pansa_service.api.inputs import Body, Paging, Wait
from pansa_service.http.context import current_service
from pansa_service.rejudges import previews, reading
from pansa_service.rejudges.reading import RejudgeSummary, RejudgeView
from pansa_service.storage.columns import MAX_ID
from pansa_service.views import Page

routes = APIBlueprint("rejudges", __name__, url_prefix="/rejudges", tag="Rejudges")


class NewRejudge(Body):
    """At least one of the first three fields; a submission is rejudged if it matches them all."""

    problem: str | None = None
    verdict: Verdict | None = Field(default=None, strict=False)
    submission: int | None = Field(default=None, ge=1, le=MAX_ID)
    changed_only: bool = Field(
        default=False,
        description="Run only the tests whose input, answer, checker or limits have changed",
    )


class RejudgePage(Page[RejudgeSummary]):
    pass


@routes.post("")
@for_rejudgers
@routes.input(NewRejudge, arg_name="body")
@routes.output(RejudgeView, status_code=202)
def start(body: NewRejudge) -> tuple[RejudgeView, dict[str, str]]:
    """Preview a rejudge on the active tests"""
    view = previews.start_rejudge(
        current_service(),
        caller(),
        problem=body.problem,
        verdict=body.verdict,
        submission_id=body.submission,
        changed_only=body.changed_only,
    )
    return view, {"Location": url_for(".show", rejudge_id=view.id)}


@routes.get("")
@for_rejudgers
@routes.input(Paging, location="query", arg_name="query")
@routes.output(RejudgePage)
def index(query: Paging) -> Page[RejudgeSummary]:
    """List rejudges, newest first"""
    return reading.list_rejudges(current_service(), caller(), **dict(query))


@routes.get("/<int:rejudge_id>")
@for_rejudgers
@routes.input(Wait, location="query", arg_name="query")
@routes.output(RejudgeView)
def show(rejudge_id: int, query: Wait) -> RejudgeView:
    """Read a rejudge and what it changes"""
    return reading.get_rejudge(current_service(), caller(), rejudge_id, wait_s=query.wait)


@routes.post("/<int:rejudge_id>/apply")
@for_rejudgers
@routes.output(RejudgeView)
def apply(rejudge_id: int) -> RejudgeView:
    """Make a ready rejudge's results the current ones"""
    return previews.apply_rejudge(current_service(), caller(), rejudge_id)


@routes.post("/<int:rejudge_id>/discard")
@for_rejudgers
@routes.output(RejudgeView)
def discard(rejudge_id: int) -> RejudgeView:
    """Stop a rejudge and throw its results away"""
    return previews.discard_rejudge(current_service(), caller(), rejudge_id)
