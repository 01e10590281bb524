"""A problem as its author sees it, and the switches on it."""

from typing import Any

from sqlalchemy import Row, delete, exists, func, select, update
from sqlalchemy.orm import Session, aliased

from pansa_problems.bundled import bundled_folders
from pansa_problems.messages import Message, message, verbatim
from pansa_service.access.permissions import AUTHOR, MANAGE_PROBLEM, SITE, may, require
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import visible_rounds
from pansa_service.errors import Conflict
from pansa_service.operations import audit
from pansa_service.problems.finding import (
    lock_problem,
    managed_problem,
    under_way,
)
from pansa_service.service import Service
from pansa_service.storage import blobs
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import (
    DiagnosisRow,
    Job,
    Judging,
    Note,
    Origin,
    Problem,
    Rejudge,
    Revision,
    Round,
    RoundProblem,
    Submission,
    TestSetRow,
)
from pansa_service.storage.states import HiddenTests, RejudgeStatus, TestSetStatus
from pansa_service.views import View

_Active, _Newer = aliased(TestSetRow), aliased(Revision)
_STATES = (
    select(
        Problem,
        _Active.version.label("active_version"),
        select(func.max(TestSetRow.version))
        .where(TestSetRow.problem_id == Problem.id)
        .label("latest_version"),
        # As `source_revision` decides it.
        exists()
        .where(Revision.id == _Active.revision_id, Revision.bundled)
        .where(_Newer.problem_id == Problem.id, _Newer.bundled, _Newer.id > Revision.id)
        .label("outdated"),
    )
    .select_from(Problem)
    .outerjoin(
        _Active, (_Active.problem_id == Problem.id) & (_Active.status == TestSetStatus.ACTIVE)
    )
)


class ProblemState(View):
    slug: str
    titles: dict[str, str]
    hidden: bool
    exam: bool
    hidden_tests: HiddenTests
    words_version: int
    active_version: int | None
    latest_version: int
    outdated: bool  # an upgrade changed the bundled package, so its tests should be regenerated


def configure_problem(
    service: Service,
    viewer: Viewer,
    name: str,
    *,
    hidden: bool | None = None,
    exam: bool | None = None,
    hidden_tests: HiddenTests | None = None,
    despite_rounds: bool = True,
) -> ProblemState:
    """Without `despite_rounds`, a problem that is hidden for a coming round stays hidden."""
    with service.database.write() as session:
        problem = lock_problem(session, managed_problem(session, viewer, name))
        if hidden is False and not despite_rounds and _coming_rounds(session, viewer, problem):
            raise Conflict(
                "A round that has not opened yet holds this problem, so it stays hidden. "
                "To publish it all the same, confirm that on the problem's administration page."
            )
        if hidden not in (None, problem.hidden):
            problem.hidden = not problem.hidden
            action = "hide problem" if hidden else "publish problem"
            audit.record(session, viewer, action, problem.slug)
        if hidden is not None:  # from now on, showing its collection does not decide this
            origin = update(Origin).filter_by(problem_id=problem.id)
            session.execute(origin.values(hidden_with_collection=False))
        if exam not in (None, problem.exam):
            problem.exam = not problem.exam
            audit.record(session, viewer, "start exam" if exam else "end exam", problem.slug)
        set_hidden_tests(session, viewer, problem, hidden_tests)
        return _state(session, problem)


def set_hidden_tests(
    session: Session, viewer: Viewer, problem: Problem, wanted: HiddenTests | None
) -> None:
    """For a viewer who may manage the problem, and holds its lock. None changes nothing."""
    if wanted is None or wanted == problem.hidden_tests:
        return
    problem.hidden_tests = wanted
    if wanted == HiddenTests.SECRET:
        audit.record(session, viewer, "keep failed tests secret", problem.slug)
    elif wanted == HiddenTests.SHRUNK:
        audit.record(session, viewer, "show failed tests shrunk", problem.slug)
    else:
        audit.record(session, viewer, "show failed tests", problem.slug)


def delete_problem(service: Service, viewer: Viewer, name: str) -> None:
    """Delete a problem that was a mistake, with the submissions by which its author tried it.

    One that anybody else has submitted to, or keeps a note on, can only be hidden.
    """
    with service.database.read() as session:
        problem = managed_problem(session, viewer, name)
    with service.database.write() as session:
        problem = lock_problem(session, problem, to_delete=True)
        authors = [user_id for user_id in (problem.owner_id, viewer.id) if user_id]
        by_others = (Submission.problem_id == problem.id) & Submission.user_id.not_in(authors)
        if session.scalar(select(exists().where(by_others))) or problem.slug in bundled_folders():
            raise Conflict("%(slug)s is bundled or has submissions; hide it.", slug=problem.slug)
        if session.scalar(select(exists().where(RoundProblem.problem_id == problem.id))):
            raise Conflict("%(slug)s is in a round. Take it out of that first.", slug=problem.slug)
        noted = (Note.problem_id == problem.id) & Note.user_id.not_in(authors) & (Note.text != "")
        if session.scalar(select(exists().where(noted))):
            raise Conflict(
                "Someone keeps a note on %(slug)s, which would be lost; hide it.", slug=problem.slug
            )
        if session.scalar(select(exists().where(Job.problem_id == problem.id))):
            raise under_way(problem)
        files = blobs.used_by(session, problem.id)
        _delete_submissions(session, problem)
        session.delete(problem)
        session.flush()
        blobs.delete_unused(session, files)
        audit.record(session, viewer, "delete problem", problem.slug)


def get_state(service: Service, viewer: Viewer, name: str) -> ProblemState:
    with service.database.read() as session:
        return _state(session, managed_problem(session, viewer, name))


def coming_rounds(service: Service, viewer: Viewer, name: str) -> list[Message]:
    """The titles of the unopened rounds whose problem would be given away by publishing it."""
    with service.database.read() as session:
        return _coming_rounds(session, viewer, managed_problem(session, viewer, name))


def list_states(service: Service, viewer: Viewer) -> list[ProblemState]:
    """The viewer's problems that are in no collection."""
    require(viewer, AUTHOR, SITE)
    query = _STATES.where(Problem.collection_id.is_(None)).order_by(Problem.slug)
    with service.database.read() as session:
        rows = session.execute(query)
        return [_state_in(row) for row in rows if may(viewer, MANAGE_PROBLEM, row.Problem)]


def _coming_rounds(session: Session, viewer: Viewer, problem: Problem) -> list[Message]:
    if not problem.hidden:
        return []
    rounds = session.execute(
        select(Round.title, visible_rounds(viewer))
        .join(RoundProblem)
        .where(RoundProblem.problem_id == problem.id, Round.opens_at > utc_now())
        .order_by(Round.opens_at, Round.id)
    )
    unnamed = message("a round of another course")
    return [verbatim(title) if is_visible else unnamed for title, is_visible in rounds]


def _delete_submissions(session: Session, problem: Problem) -> None:
    sent = select(Submission.id).where(Submission.problem_id == problem.id)
    judgings = select(Judging.id).where(Judging.submission_id.in_(sent))
    # A rejudge across problems counts what it has graded, and must go on finding all of it.
    wider = (Rejudge.id == Judging.rejudge_id) & (Rejudge.status == RejudgeStatus.RUNNING)
    wider &= Rejudge.problem_id.is_(None) & Rejudge.submission_id.is_(None)
    if session.scalar(judgings.join(Rejudge, wider).limit(1)):
        raise under_way(problem)
    execute = session.connection().execute
    execute(delete(DiagnosisRow).where(DiagnosisRow.judging_id.in_(judgings)))
    execute(delete(Judging).where(Judging.submission_id.in_(sent)))
    execute(delete(Rejudge).where(Rejudge.submission_id.in_(sent)))
    execute(delete(Submission).where(Submission.problem_id == problem.id))


def _state(session: Session, problem: Problem) -> ProblemState:
    return _state_in(session.execute(_STATES.where(Problem.id == problem.id)).one())


def _state_in(row: Row[Problem, int, Any, bool]) -> ProblemState:
    problem = row.Problem
    return ProblemState(
        slug=problem.slug,
        titles=problem.titles,
        hidden=problem.hidden,
        exam=problem.exam,
        hidden_tests=problem.hidden_tests,
        words_version=problem.words_version,
        active_version=row.active_version,
        latest_version=row.latest_version or 0,
        outdated=bool(row.outdated),
    )
