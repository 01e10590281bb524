"""Notes on bugs: staff write one, and each learner whose submission has that bug reads it.

Invariant: a learner is told nothing of anyone else, and of a probe only what they may read. A note
reaches a submission only if that showed the bug under the tests that are active now.
"""

from pydantic import Field
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from pansa_problems.verdicts import Verdict
from pansa_service.access.advice import withholds_advice
from pansa_service.access.enrolment import belongs_to_round
from pansa_service.access.feedback import withholds_answers
from pansa_service.access.permissions import (
    ASSIST_ROUND,
    INSPECT_SUBMISSION,
    may,
    require,
    require_user,
)
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import visible_rounds
from pansa_service.bugs.finding import as_shown, find_bug, find_survey, may_read_probe
from pansa_service.errors import Conflict, Invalid
from pansa_service.names import plain_lines
from pansa_service.operations import audit
from pansa_service.problems.catalog import takes_calls
from pansa_service.problems.surveys import (
    IS_CURRENT,
    VERDICTS_WITHOUT_A_BUG,
    is_surveyed,
    lock_survey,
)
from pansa_service.queue import jobs
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.database import upsert
from pansa_service.storage.models import (
    Bug,
    NoteReading,
    Placement,
    ProbeRow,
    Round,
    Submission,
    Survey,
)
from pansa_service.storage.states import JobKind, Status
from pansa_service.submissions.finding import find_submission
from pansa_service.views import View, When

MAX_NOTE_LENGTH = 2000

_HAS_NOTE = Bug.note.is_not(None) & ~Bug.note_is_outdated


class BugNote(View):
    bug: int = Field(description="The same for submissions that have the same bug")
    submission: int
    text: str
    author: str | None  # null for the learner, since a login may be a student number
    created_at: When = Field(description="When it reached the submission, or was last changed")
    unread: bool = Field(description="You sent the submission, and have not seen the note since")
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
        if bug.note == text and not bug.note_is_outdated:  # as after a double click
            return
        if based_on not in (None, bug.note_edits):
            raise Conflict("This note or its bug has changed meanwhile. Read it, and try again.")
        subject = f"{round_.slug} {problem.slug}: {text or bug.note}"
        bug.note, bug.noted_at, bug.note_edits = text, utc_now(), bug.note_edits + 1
        bug.note_author, bug.note_is_outdated = viewer.name if text else None, False
        if text:
            audit.record(session, viewer, "write note on bug", subject)
        else:
            audit.record(session, viewer, "remove note on bug", subject)


def own_notes(session: Session, viewer: Viewer) -> list[BugNote]:
    """The notes on the viewer's own bugs, each with the latest submission that has it."""
    return _notes(session, viewer, Submission.user_id == viewer.id)


def get_notes(service: Service, viewer: Viewer, submission_id: int) -> BugNotes:
    """For the submission's sender and its staff."""
    require_user(viewer)
    with service.database.read() as session:
        sent = find_submission(session, service.settings, viewer, submission_id)
        require(viewer, INSPECT_SUBMISSION, sent)
        if not is_surveyed(session, sent.problem_id):
            return BugNotes(items=[], calls=False, pending=False)
        notes = _notes(session, viewer, Submission.id == sent.id)
        is_pending = not notes and _is_pending(session, viewer, sent)
    if has_calls := bool(notes) and takes_calls(service, sent.problem.slug):
        notes = [_of_a_call(it) for it in notes]
    return BugNotes(items=notes, calls=has_calls, pending=is_pending)


def mark_notes_read(service: Service, viewer: Viewer, shown: BugNotes) -> None:
    """Record that their submission's sender has seen these. One changed meanwhile stays unread."""
    rows = [
        {"user_id": viewer.id, "bug_id": it.bug, "read_at": it.created_at}
        for it in shown.items
        if it.unread
    ]
    if rows:
        with service.database.write() as session:
            insert, key = upsert(session, NoteReading).values(rows), ["user_id", "bug_id"]
            read_at = {"read_at": insert.excluded.read_at}
            session.execute(insert.on_conflict_do_update(index_elements=key, set_=read_at))


def _notes(session: Session, viewer: Viewer, condition: ColumnElement[bool]) -> list[BugNote]:
    """One for each bug, with its newest submission. The condition is one on `Submission`."""
    noted = (
        select(Placement, Bug, Submission, Round)
        .join(Bug, Bug.id == Placement.bug_id)
        .join(Submission, Submission.id == Placement.submission_id)
        .join(Survey, Survey.id == Placement.survey_id)
        .join(Round, Round.id == Survey.round_id)
        .where(condition, _HAS_NOTE, IS_CURRENT, Submission.verdict != Verdict.AC)
        .where(visible_rounds(viewer))
        .order_by(Submission.id.desc(), Bug.id)
    )
    notes: dict[int, BugNote] = {}
    for place, bug, sent, round_ in session.execute(noted).all():
        if bug.id not in notes and _may_read_notes(viewer, sent, round_):
            notes[bug.id] = _note(session, viewer, place, bug, sent, round_)
    return list(notes.values())


def _may_read_notes(viewer: Viewer, sent: Submission, round_: Round) -> bool:
    """A submission can count in several courses, and staff read only their own rounds' notes."""
    if viewer.id == sent.user_id:
        return not withholds_advice(viewer, sent)
    return may(viewer, ASSIST_ROUND, round_)


def _note(
    session: Session, viewer: Viewer, place: Placement, bug: Bug, sent: Submission, round_: Round
) -> BugNote:
    assert bug.note and bug.noted_at, "only noted bugs are selected"
    probe = bug.probe.probe
    is_shown = may_read_probe(session, viewer, sent.problem, probe) and not withholds_answers(
        session, sent.problem, sent.user_id
    )
    is_sender, reached_at = viewer.id == sent.user_id, max(bug.noted_at, place.created_at)
    reading = session.get(NoteReading, (viewer.id, bug.id)) if is_sender else None
    return BugNote(
        bug=bug.id,
        submission=sent.id,
        text=bug.note,
        author=None if is_sender else bug.note_author,
        created_at=reached_at,
        unread=is_sender and (reading is None or reading.read_at < reached_at),
        round=round_.slug,
        problem=sent.problem.slug,
        input=probe.input if is_shown else None,
        expected=probe.answer if is_shown else None,
    )


def _of_a_call(note: BugNote) -> BugNote:
    texts = {"input": note.input, "expected": note.expected}
    shown = {name: text and as_shown(text, has_calls=True) for name, text in texts.items()}
    return note.model_copy(update=shown)


def _is_pending(session: Session, viewer: Viewer, sent: Submission) -> bool:
    """Whether a survey that has notes is still to look at the submission."""
    if sent.verdict in VERDICTS_WITHOUT_A_BUG or sent.status == Status.CANCELLED:
        return False
    noted = select(ProbeRow.survey_id).join(Bug).where(_HAS_NOTE)
    placed = select(Placement.survey_id).filter_by(submission_id=sent.id).where(IS_CURRENT)
    surveys = (
        select(Survey.id, Round)
        .join(Round)
        .where(Survey.problem_id == sent.problem_id, Survey.id.in_(noted), Survey.id.not_in(placed))
        .where(Submission.id == sent.id, belongs_to_round())
    )
    return any(
        _may_read_notes(viewer, sent, round_)
        and (sent.verdict is None or jobs.find(session, JobKind.SURVEY, id_) is not None)
        for id_, round_ in session.execute(surveys).all()
    )


def _checked(typed: str) -> str:
    if not (text := plain_lines(typed)):
        raise Invalid("Write the note first.")
    if len(text) > MAX_NOTE_LENGTH:
        raise Invalid("A note on a bug has at most %(most)s characters.", most=MAX_NOTE_LENGTH)
    return text
