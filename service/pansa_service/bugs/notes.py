"""Notes on bugs: staff write one, and each learner whose submission has that bug reads it.

Invariant: a learner is told nothing of anyone else, and of a probe only what they may read.
"""

from pydantic import Field
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from pansa_problems.verdicts import Verdict
from pansa_service.access.enrolment import belongs_to_round
from pansa_service.access.feedback import withholds_answers
from pansa_service.access.permissions import INSPECT_SUBMISSION, require, require_user
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import visible_rounds
from pansa_service.bugs.finding import as_shown, find_bug, find_survey, may_read_probe
from pansa_service.errors import Conflict, Invalid
from pansa_service.names import plain_lines
from pansa_service.operations import audit
from pansa_service.problems.catalog import takes_calls
from pansa_service.problems.surveys import lock_survey
from pansa_service.queue import jobs
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import (
    Bug,
    Placement,
    ProbeRow,
    Problem,
    Round,
    RoundKind,
    Submission,
    Survey,
)
from pansa_service.storage.states import JobKind, Status
from pansa_service.submissions.finding import find_submission
from pansa_service.views import View, When

MAX_NOTE_LENGTH = 2000
_MOST_LISTED = 200  # submissions with a note, the newest


class BugNote(View):
    bug: int = Field(description="The same for submissions that have the same bug")
    submission: int
    text: str
    author: str | None  # null for the learner, since a login may be a student number
    created_at: When = Field(description="When it reached the submission, or was last changed")
    round: str
    problem: str
    input: str | None = Field(description="That shows the bug, if you may read it")
    expected: str | None


class BugNotes(View):
    items: list[BugNote]
    calls: bool = Field(description="The inputs are calls of a function")
    pending: bool = Field(description="The submission has yet to be tried for the noted bugs")


def write_note(
    service: Service,
    viewer: Viewer,
    slug: str,
    name: str,
    bug_id: int,
    typed: str | None,
    *,
    based_on: int | None = None,
) -> None:
    """None removes the note. `based_on` is the `note_edits` that the writer saw."""
    with service.database.write() as session:
        round_, problem, survey = find_survey(session, viewer, slug, name)
        if survey:
            lock_survey(session, survey.id)
        bug, text = find_bug(session, survey, bug_id), None if typed is None else _checked(typed)
        if bug.note == text:  # as after a double click
            return
        if based_on not in (None, bug.note_edits):
            raise Conflict("Someone has changed this note meanwhile. Read it, and try again.")
        subject = f"{round_.slug} {problem.slug}: {text or bug.note}"
        bug.note, bug.noted_at, bug.note_edits = text, utc_now(), bug.note_edits + 1
        bug.note_author = viewer.name if text else None
        if text:
            audit.record(session, viewer, "write note on bug", subject)
        else:
            audit.record(session, viewer, "remove note on bug", subject)


def notes_for(service: Service, viewer: Viewer, limit: int = 20) -> list[BugNote]:
    """The notes on the viewer's own bugs, newest first, each with the latest submission to it."""
    latest: dict[int, BugNote] = {}
    with service.database.read() as session:
        for note in _notes(session, viewer, Submission.user_id == viewer.id):
            latest.setdefault(note.bug, note)
    return sorted(latest.values(), key=lambda it: it.created_at, reverse=True)[:limit]


def get_notes(service: Service, viewer: Viewer, submission_id: int) -> BugNotes:
    """For the submission's sender and its staff."""
    require_user(viewer)
    with service.database.read() as session:
        sent = find_submission(session, service.settings, viewer, submission_id)
        require(viewer, INSPECT_SUBMISSION, sent)
        notes = _notes(session, viewer, Submission.id == sent.id)
        is_pending = not notes and _is_pending(session, viewer, sent)
    if has_calls := bool(notes) and takes_calls(service, sent.problem.slug):
        notes = [_of_a_call(it) for it in notes]
    return BugNotes(items=notes, calls=has_calls, pending=is_pending)


def _notes(session: Session, viewer: Viewer, condition: ColumnElement[bool]) -> list[BugNote]:
    """The newest submission first. The condition is one on `Submission`."""
    noted = (
        select(Placement, Bug, Submission, Round)
        .join(Bug, Bug.id == Placement.bug_id)
        .join(Submission, Submission.id == Placement.submission_id)
        .join(Survey, Survey.id == Placement.survey_id)
        .join(Round, Round.id == Survey.round_id)
        .where(condition, Bug.note.is_not(None), Submission.verdict != Verdict.AC)
        .where(visible_rounds(viewer))
        .order_by(Submission.id.desc(), Bug.id)
    )
    return [
        _note(session, viewer, place, bug, sent, round_)
        for place, bug, sent, round_ in session.execute(noted.limit(_MOST_LISTED)).all()
        if not _is_held_back(viewer, round_, sent.problem)
    ]


def _is_held_back(viewer: Viewer, round_: Round, problem: Problem) -> bool:
    """A note is help, so it waits until an exam or a contest has ended for everyone."""
    is_running = round_.kind != RoundKind.ASSIGNMENT and utc_now() <= round_.over_at
    is_competing = bool(viewer.sitting) or problem.id in viewer.contest_problems
    return is_running or is_competing or problem.exam


def _note(
    session: Session, viewer: Viewer, place: Placement, bug: Bug, sent: Submission, round_: Round
) -> BugNote:
    assert bug.note and bug.noted_at, "only noted bugs are selected"
    probe = bug.probe.probe
    is_shown = may_read_probe(session, viewer, sent.problem, probe) and not withholds_answers(
        session, sent.problem, sent.user_id
    )
    return BugNote(
        bug=bug.id,
        submission=sent.id,
        text=bug.note,
        author=None if viewer.id == sent.user_id else bug.note_author,
        created_at=max(bug.noted_at, place.created_at),
        round=round_.slug,
        problem=sent.problem.slug,
        input=probe.input if is_shown else None,
        expected=probe.answer if is_shown else None,
    )


def _of_a_call(note: BugNote) -> BugNote:
    shown = {name: as_shown(getattr(note, name), has_calls=True) for name in ("input", "expected")}
    return note.model_copy(update=shown)


def _is_pending(session: Session, viewer: Viewer, sent: Submission) -> bool:
    """Whether a survey that has notes is still to look at the submission."""
    if sent.verdict in (Verdict.AC, Verdict.CE, Verdict.JE) or sent.status == Status.CANCELLED:
        return False
    noted = select(ProbeRow.survey_id).join(Bug).where(Bug.note.is_not(None))
    surveys = (
        select(Survey.id, Round)
        .join(Round)
        .where(Survey.problem_id == sent.problem_id, Survey.id.in_(noted))
        .where(Submission.id == sent.id, belongs_to_round())
    )
    return any(
        not _is_held_back(viewer, round_, sent.problem)
        and session.get(Placement, (id_, sent.id)) is None
        and (sent.verdict is None or jobs.find(session, JobKind.SURVEY, id_) is not None)
        for id_, round_ in session.execute(surveys).all()
    )


def _checked(typed: str) -> str:
    if not (text := plain_lines(typed)):
        raise Invalid("Write the note first.")
    if len(text) > MAX_NOTE_LENGTH:
        raise Invalid("A note on a bug has at most %(most)s characters.", most=MAX_NOTE_LENGTH)
    return text
