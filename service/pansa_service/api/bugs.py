"""A round's bugs, and the notes on them."""

from apiflask import APIBlueprint
from flask import Response
from pydantic import Field

from pansa_service.api.access import caller, for_users
from pansa_service.api.inputs import Body, Wait
from pansa_service.bugs.adopting import AdoptionView, adopt
from pansa_service.bugs.notes import MAX_NOTE_LENGTH, BugNotes, get_notes, write_note
from pansa_service.bugs.reading import get_bug, get_bugs
from pansa_service.bugs.views import Bugs, BugView
from pansa_service.http.context import current_service

routes = APIBlueprint("bugs", __name__, tag="Rounds")

_BUGS = "/rounds/<slug>/problems/<problem>/bugs"


class NewBugNote(Body):
    text: str = Field(description=f"Plain text, of at most {MAX_NOTE_LENGTH} characters")
    based_on: int | None = Field(default=None, description="The `note_edits` that you saw")


@routes.get(_BUGS)
@for_users
@routes.input(Wait, location="query", arg_name="query")
@routes.output(Bugs)
def index(slug: str, problem: str, query: Wait) -> Bugs:
    """Group the participants whose latest submissions fail alike"""
    return get_bugs(current_service(), caller(), slug, problem, wait_s=query.wait)


@routes.get(_BUGS + "/<int:bug_id>")
@for_users
@routes.output(BugView)
def show(slug: str, problem: str, bug_id: int) -> BugView:
    """Read one bug, with its group and its note"""
    return get_bug(current_service(), caller(), slug, problem, bug_id)


@routes.put(_BUGS + "/<int:bug_id>/note")
@for_users
@routes.input(NewBugNote, arg_name="body")
@routes.output(BugView)
def put_note(slug: str, problem: str, bug_id: int, body: NewBugNote) -> BugView:
    """Write the note that everyone with this bug will read"""
    service = current_service()
    write_note(service, caller(), slug, problem, bug_id, body.text, based_on=body.based_on)
    return get_bug(service, caller(), slug, problem, bug_id)


@routes.delete(_BUGS + "/<int:bug_id>/note")
@for_users
@routes.output({}, status_code=204)
def remove_note(slug: str, problem: str, bug_id: int) -> Response:
    """Remove the note on a bug"""
    write_note(current_service(), caller(), slug, problem, bug_id, None)
    return Response(status=204)


@routes.post(_BUGS + "/inputs/<int:input_id>/test")
@for_users
@routes.output(AdoptionView, status_code=202)
def add_test(slug: str, problem: str, input_id: int) -> AdoptionView:
    """Add an input that breaks accepted submissions to the tests, and preview a rejudge"""
    return adopt(current_service(), caller(), slug, problem, input_id)


@routes.get("/submissions/<int:submission_id>/bug-notes")
@for_users
@routes.output(BugNotes)
def notes(submission_id: int) -> BugNotes:
    """Read what the staff have written on a submission's bug"""
    return get_notes(current_service(), caller(), submission_id)
