"""A learner's private notes, one for each problem.

Every function here acts on the viewer's own notes and takes no user's name, so not even an
administrator can ask for another's. Nothing about a note enters the audit log.
"""

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from pansa_service.access.permissions import require_user
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import visible_problems
from pansa_service.errors import Conflict, Forbidden, Invalid, TooLarge
from pansa_service.names import name_key
from pansa_service.problems.finding import find_problem
from pansa_service.service import Service
from pansa_service.storage.columns import MAX_ID
from pansa_service.storage.models import Note, Problem, User
from pansa_service.views import PAGE_SIZE, Page, View

MAX_NOTE_LENGTH = 20_000
MAX_NOTES_MIB = 4  # of all of one user's notes together


class NoteView(View):
    problem: str
    titles: dict[str, str]  # empty if the problem has been hidden since
    text: str  # empty if there is no note
    version: int  # 0 until one is first saved


def get_note(service: Service, viewer: Viewer, name: str) -> NoteView:
    user_id = _require_user_outside_exam(viewer)
    with service.database.read() as session:
        problem, is_visible = _find_noted(session, viewer, name)
        return _view(problem, session.get(Note, (user_id, problem.id)), is_visible)


def list_notes(
    service: Service, viewer: Viewer, *, cursor: int = MAX_ID, limit: int = PAGE_SIZE
) -> Page[NoteView]:
    """All of them, so that a note can still be read once its problem is hidden."""
    query = (
        select(Note, Problem, visible_problems(viewer).label("is_visible"))
        .join_from(Note, Problem)
        .where(
            Note.user_id == _require_user_outside_exam(viewer),
            Note.text != "",
            Note.problem_id < cursor,
        )
        .order_by(Note.problem_id.desc())
    )
    with service.database.read() as session:
        rows = session.execute(query.limit(limit + 1)).all()
    items = [_view(problem, note, shown) for note, problem, shown in rows[:limit]]
    return Page(items=items, next=str(rows[limit - 1].Problem.id) if len(rows) > limit else None)


def save_note(
    service: Service, viewer: Viewer, name: str, text: str, *, based_on: int | None = None
) -> NoteView:
    """An empty text removes the note. `based_on` is the version that its writer was looking at."""
    user_id = _require_user_outside_exam(viewer)
    text = _checked(text)
    with service.database.write() as session:
        # One save of a user at a time, so that versions and sizes are compared exactly.
        session.execute(select(User.id).filter_by(id=user_id).with_for_update(key_share=True))
        problem, is_visible = _find_noted(session, viewer, name)
        note = session.get(Note, (user_id, problem.id))
        before = _view(problem, note, is_visible)
        if before.text == text:  # as with the second half of a double click
            return before
        if based_on not in (None, before.version):
            raise Conflict("You have changed this note elsewhere since, so it was not saved.")
        others = select(func.sum(func.length(Note.text))).where(
            Note.user_id == user_id, Note.problem_id != problem.id
        )
        if (session.scalar(others) or 0) + len(text.encode()) > MAX_NOTES_MIB * 2**20:
            raise TooLarge(
                "Your notes may take %(most)s MiB in all. Shorten or empty another first.",
                most=MAX_NOTES_MIB,
            )
        note = note or Note(user_id=user_id, problem_id=problem.id)
        note.text, note.version = text, before.version + 1
        session.add(note)
        return _view(problem, note, is_visible)


def _find_noted(session: Session, viewer: Viewer, name: str) -> tuple[Problem, bool]:
    """The problem, and whether the viewer may see it. A hidden one needs its slug, and a note."""
    has_note = exists().where(Note.user_id == viewer.id, Note.problem_id == Problem.id)
    noted = select(Problem, visible_problems(viewer).label("is_visible")).where(has_note)
    if found := session.execute(noted.where(Problem.slug == name_key(name))).first():
        return found.Problem, found.is_visible
    return find_problem(session, viewer, name), True


def _require_user_outside_exam(viewer: Viewer) -> int:
    user_id = require_user(viewer)
    if viewer.sitting:
        raise Forbidden("Your notes are put away while you sit an exam, and come back after it.")
    return user_id


def _checked(text: str) -> str:
    text = text.replace("\r\n", "\n") if text.strip() else ""
    if len(text) > MAX_NOTE_LENGTH:
        raise TooLarge(
            "A note has at most %(most)s characters, and this one has %(length)s.",
            most=MAX_NOTE_LENGTH,
            length=len(text),
        )
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Invalid("The note holds half of a Unicode character.") from None
    return text


def _view(problem: Problem, note: Note | None, is_visible: bool) -> NoteView:
    return NoteView(
        problem=problem.slug,
        titles=problem.titles if is_visible else {},
        text=note.text if note else "",
        version=note.version if note else 0,
    )
