"""A learner's progress, and their private notes."""

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from pansa_service.api.access import caller, for_users
from pansa_service.api.inputs import Body, Paging
from pansa_service.http.context import current_service
from pansa_service.problems import notes
from pansa_service.problems.notes import NoteView
from pansa_service.storage.columns import MAX_ID
from pansa_service.submissions.progress import UserProgress, get_progress
from pansa_service.views import MAX_PAGE_SIZE, PAGE_SIZE, Page

routes = APIBlueprint("learners", __name__, tag="Learners")


class ProgressQuery(BaseModel):
    timezone: str = Field(default="UTC", description="Of the calendar's days, such as Asia/Seoul")
    solved_cursor: int = Field(default=MAX_ID, ge=1, le=MAX_ID, description="`solved.next`")
    failing_cursor: int = Field(default=MAX_ID, ge=1, le=MAX_ID, description="`failing.next`")
    limit: int = Field(default=PAGE_SIZE, ge=1, le=MAX_PAGE_SIZE)


class NewNote(Body):
    text: str = Field(description=f"At most {notes.MAX_NOTE_LENGTH} characters; empty removes it")
    based_on: int | None = Field(default=None, description="Refuse unless this is its `version`")


class NotePage(Page[NoteView]):
    pass


@routes.get("/users/<name>/progress")
@routes.input(ProgressQuery, location="query", arg_name="query")
@routes.output(UserProgress)
def progress(name: str, query: ProgressQuery) -> UserProgress:
    """Read what a user solved and left failing, and on which days they submitted"""
    return get_progress(current_service(), caller(), name, **dict(query))


@routes.get("/notes")
@for_users
@routes.input(Paging, location="query", arg_name="query")
@routes.output(NotePage)
def list_notes(query: Paging) -> Page[NoteView]:
    """List your own notes"""
    return notes.list_notes(current_service(), caller(), **dict(query))


@routes.get("/problems/<slug>/note")
@for_users
@routes.output(NoteView)
def show_note(slug: str) -> NoteView:
    """Read your own note on a problem"""
    return notes.get_note(current_service(), caller(), slug)


@routes.put("/problems/<slug>/note")
@for_users
@routes.input(NewNote, arg_name="body")
@routes.output(NoteView)
def save_note(slug: str, body: NewNote) -> NoteView:
    """Save your own note on a problem"""
    return notes.save_note(current_service(), caller(), slug, **dict(body))
