"""Who is stuck in a round, and a learner's attempts as diffs."""

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from pansa_service.api.access import caller, for_users
from pansa_service.http.context import current_service
from pansa_service.storage.columns import MAX_ID
from pansa_service.stuck.attempts import AttemptView, list_attempts
from pansa_service.stuck.progress import RoundProgress, get_progress
from pansa_service.views import Page

routes = APIBlueprint("stuck", __name__, tag="Rounds")


class AttemptsQuery(BaseModel):
    cursor: int = Field(default=MAX_ID, ge=1, le=MAX_ID, description="`next` of the page before")


class Attempts(Page[AttemptView]):
    pass


@routes.get("/rounds/<slug>/progress")
@for_users
@routes.output(RoundProgress)
def progress(slug: str) -> RoundProgress:
    """List where each participant stands, those who most need help first"""
    return get_progress(current_service(), caller(), slug)


@routes.get("/submissions/<int:submission_id>/attempts")
@for_users
@routes.input(AttemptsQuery, location="query", arg_name="query")
@routes.output(Attempts)
def attempts(submission_id: int, query: AttemptsQuery) -> Page[AttemptView]:
    """List its sender's submissions to its problem, newest first, each with what it changed"""
    return list_attempts(current_service(), caller(), submission_id, cursor=query.cursor)
