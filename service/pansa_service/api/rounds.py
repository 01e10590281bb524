"""Rounds, and each participant's own times in them."""

from apiflask import APIBlueprint
from flask import Response, url_for
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from pansa_service.api.access import caller, for_users, identify
from pansa_service.api.inputs import Body, Paging
from pansa_service.errors import Invalid
from pansa_service.http.context import current_service
from pansa_service.rounds import agenda, attending, managing, reading
from pansa_service.rounds.agenda import Agenda
from pansa_service.rounds.attending import Extension
from pansa_service.rounds.plans import PlannedProblem, RoundPlan
from pansa_service.rounds.reading import RoundView
from pansa_service.storage.models import RoundKind, Scoring
from pansa_service.views import Page, Score

routes = APIBlueprint("rounds", __name__, tag="Rounds")

# Those that a change may set to null; for the others, null means "as it is".
_CLEARABLE = {"course", "closes_at", "duration_minutes", "code"}


class NewRound(RoundPlan):
    slug: str


class RoundChanges(BaseModel):
    """Only the fields that are given change."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    slug: str | None = Field(default=None, description="It cannot change")
    title: str | None = None
    kind: RoundKind | None = None
    course: str | None = Field(default=None, description="It cannot change")
    problems: tuple[PlannedProblem, ...] | None = None
    opens_at: AwareDatetime | None = None
    due_at: AwareDatetime | None = None
    closes_at: AwareDatetime | None = None
    late_percent_per_day: Score | None = None
    duration_minutes: int | None = None
    code: str | None = None
    scoring: Scoring | None = None
    penalty_minutes: int | None = None
    freeze_minutes: int | None = None
    languages: tuple[str, ...] | None = Field(default=None, description="Empty for all")
    based_on: int | None = Field(default=None, description="Refuse unless `edits` is still this")


class RoundQuery(Paging):
    course: str = ""


class Start(Body):
    code: str = ""


class NewExtension(Body):
    minutes: int = Field(description="In all; 0 takes the extension away")


class RoundPage(Page[RoundView]):
    pass


@routes.post("/rounds")
@for_users
@routes.input(NewRound, arg_name="body")
@routes.output(RoundView, status_code=201)
def create(body: NewRound) -> tuple[RoundView, dict[str, str]]:
    """Make an assignment, an exam or a contest"""
    slug = managing.create_round(current_service(), caller(), body.slug, body)
    return _fresh(slug), {"Location": url_for(".show", slug=slug)}


@routes.get("/rounds")
@routes.input(RoundQuery, location="query", arg_name="query")
@routes.output(RoundPage)
def index(query: RoundQuery) -> Page[RoundView]:
    """List rounds, newest first"""
    return reading.list_rounds(current_service(), caller(), **dict(query))


@routes.get("/agenda")
@routes.output(Agenda)
def show_agenda() -> Agenda:
    """Read what is due for you, what you have earned, and what you can join"""
    return agenda.get_agenda(current_service(), caller())


@routes.get("/rounds/<slug>")
@routes.output(RoundView)
def show(slug: str) -> RoundView:
    """Read a round, with your own times and points"""
    return reading.get_round(current_service(), caller(), slug)


@routes.patch("/rounds/<slug>")
@for_users
@routes.input(RoundChanges, arg_name="body")
@routes.output(RoundView)
def change(slug: str, body: RoundChanges) -> RoundView:
    """Change a round; every score follows at once"""
    if body.slug not in (None, slug):
        raise Invalid("A round keeps its slug.")
    changes = {
        name: getattr(body, name)
        for name in body.model_fields_set - {"slug", "based_on"}
        if getattr(body, name) is not None or name in _CLEARABLE
    }
    managing.change_round(current_service(), caller(), slug, changes, based_on=body.based_on)
    return _fresh(slug)


@routes.delete("/rounds/<slug>")
@for_users
@routes.output({}, status_code=204)
def delete(slug: str) -> Response:
    """Delete a round that no participant has started"""
    managing.delete_round(current_service(), caller(), slug)
    return Response(status=204)


@routes.post("/rounds/<slug>/start")
@for_users
@routes.input(Start, arg_name="body")
@routes.output(RoundView)
def start(slug: str, body: Start) -> RoundView:
    """Start an exam, or join a round that is open to the site"""
    attending.start_round(current_service(), caller(), slug, body.code)
    return _fresh(slug)


@routes.post("/rounds/<slug>/hand-in")
@for_users
@routes.output(RoundView)
def hand_in(slug: str) -> RoundView:
    """End your exam before its time"""
    attending.hand_in(current_service(), caller(), slug)
    return _fresh(slug)


@routes.put("/rounds/<slug>/extensions/<name>")
@for_users
@routes.input(NewExtension, arg_name="body")
@routes.output(Extension)
def extend(slug: str, name: str, body: NewExtension) -> Extension:
    """Move one participant's due and closing times"""
    return attending.extend(current_service(), caller(), slug, name, body.minutes)


def _fresh(slug: str) -> RoundView:
    """The round after a change, which may have changed what the caller is to it."""
    identify()
    return reading.get_round(current_service(), caller(), slug)
