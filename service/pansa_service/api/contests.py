"""A round while it runs: its scoreboard, its announcements and its participants."""

from apiflask import APIBlueprint
from flask import Response
from pydantic import BaseModel, Field

from pansa_service.api.access import caller, for_users
from pansa_service.api.inputs import Body, idempotency_key
from pansa_service.contests import freezing
from pansa_service.contests.scoreboard import Scoreboard, get_scoreboard
from pansa_service.http.context import current_service
from pansa_service.rounds import announcements, proctoring
from pansa_service.rounds.announcements import MAX_TEXT_LENGTH, Announcements, AnnouncementView
from pansa_service.rounds.proctoring import Participants
from pansa_service.rounds.reading import RoundView, get_round

routes = APIBlueprint("contests", __name__, url_prefix="/rounds", tag="Rounds")


class BoardQuery(BaseModel):
    public: bool = Field(default=False, description="For staff: as participants see it")


class ParticipantQuery(BaseModel):
    search: str = Field(default="", description="Part of a name, a login or a student number")


class NewAnnouncement(Body):
    text: str = Field(description=f"Plain text, of at most {MAX_TEXT_LENGTH} characters")


class ExtraTime(Body):
    minutes: int
    based_on: int | None = Field(default=None, description="Refuse unless `edits` is still this")


@routes.get("/<slug>/scoreboard")
@routes.input(BoardQuery, location="query", arg_name="query")
@routes.output(Scoreboard)
def scoreboard(slug: str, query: BoardQuery) -> Scoreboard:
    """Read a contest's scoreboard"""
    return get_scoreboard(current_service(), caller(), slug, public=query.public)


@routes.post("/<slug>/scoreboard/unfreeze")
@for_users
@routes.output(Scoreboard)
def unfreeze(slug: str) -> Scoreboard:
    """Show everyone the results that the freeze hid, once the contest has ended"""
    freezing.unfreeze(current_service(), caller(), slug)
    return get_scoreboard(current_service(), caller(), slug)


@routes.get("/<slug>/announcements")
@routes.output(Announcements)
def list_announcements(slug: str) -> Announcements:
    """List a round's announcements, newest first"""
    return announcements.list_announcements(current_service(), caller(), slug)


@routes.post("/<slug>/announcements")
@for_users
@routes.input(NewAnnouncement, arg_name="body")
@routes.output(AnnouncementView, status_code=201)
def announce(slug: str, body: NewAnnouncement) -> AnnouncementView:
    """Post an announcement; the same text twice in a row is posted once"""
    return announcements.post_announcement(current_service(), caller(), slug, body.text)


@routes.delete("/<slug>/announcements/<int:announcement_id>")
@for_users
@routes.output({}, status_code=204)
def remove_announcement(slug: str, announcement_id: int) -> Response:
    """Remove an announcement"""
    announcements.remove_announcement(current_service(), caller(), slug, announcement_id)
    return Response(status=204)


@routes.get("/<slug>/participants")
@for_users
@routes.input(ParticipantQuery, location="query", arg_name="query")
@routes.output(Participants)
def participants(slug: str, query: ParticipantQuery) -> Participants:
    """List each participant's own times, and the places from which they sat an exam"""
    return proctoring.list_participants(current_service(), caller(), slug, search=query.search)


@routes.post("/<slug>/extra-time")
@for_users
@routes.input(ExtraTime, arg_name="body")
@routes.output(RoundView)
def extra_time(slug: str, body: ExtraTime) -> RoundView:
    """Move everyone's end; an `Idempotency-Key` header makes a repeat harmless"""
    key = idempotency_key() or ""
    proctoring.give_extra_time(
        current_service(), caller(), slug, body.minutes, request_key=key, based_on=body.based_on
    )
    return get_round(current_service(), caller(), slug)
