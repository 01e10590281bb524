"""Loading a course's roster, and giving its learners new one-time passwords."""

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from pansa_service.api.access import caller, for_users
from pansa_service.api.inputs import Body, idempotency_key, read_body
from pansa_service.courses import managing, slips
from pansa_service.courses.slips import Slip
from pansa_service.http.context import current_service
from pansa_service.rosters import loading
from pansa_service.rosters.loading import RosterReport
from pansa_service.views import View

routes = APIBlueprint("rosters", __name__, url_prefix="/courses/<slug>", tag="Courses")


class RosterFile(Body):
    file: bytes = Field(description="An .xlsx workbook or CSV, of at most 5 MiB")


class RosterQuery(BaseModel):
    dry_run: bool = Field(default=False, description="Only say what would change")
    remove_gone: bool = Field(default=False, description="Take out learners who are not listed")
    sheet: str = Field(default="", description="The workbook's sheet to read, or `*` for all")

    # A misspelt `dry_run` must not load the roster.
    model_config = {"extra": "forbid"}


class Slips(View):
    items: list[Slip]


@routes.post("/roster")
@for_users
@routes.input(RosterQuery, location="query", arg_name="query")
@routes.output(RosterReport)
def load(slug: str, query: RosterQuery) -> RosterReport:
    """Load a roster, whole or not at all; new accounts come with one-time passwords"""
    service = current_service()
    managing.get_course(service, caller(), slug)  # an outsider gets 404, whatever they sent
    data = read_body(RosterFile).file
    if query.dry_run:
        return loading.preview_roster(service, caller(), slug, data, sheet=query.sheet)
    return loading.load_roster(
        service,
        caller(),
        slug,
        data,
        sheet=query.sheet,
        remove=query.remove_gone,
        request_key=_request_key(),
    )


@routes.post("/slips")
@for_users
@routes.output(Slips)
def reissue(slug: str) -> Slips:
    """Replace the one-time passwords of all learners who have not chosen their own yet"""
    made = slips.reissue_slips(current_service(), caller(), slug, request_key=_request_key())
    return Slips(items=made)


@routes.post("/members/<name>/password")
@for_users
@routes.output(Slip)
def reset_password(slug: str, name: str) -> Slip:
    """Give a new one-time password to a learner whose account this course's roster made"""
    return slips.reset_learner(current_service(), caller(), slug, name, request_key=_request_key())


def _request_key() -> str:
    return idempotency_key() or ""
