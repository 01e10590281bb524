"""Finding a survey and its bugs, and deciding who may read a probe."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.bugs import Probe
from pansa_service.access.feedback import hidden_tests_now
from pansa_service.access.permissions import ASSIST_ROUND, MANAGE_PROBLEM, may
from pansa_service.access.viewer import Viewer
from pansa_service.errors import NotFound
from pansa_service.rounds.finding import find_entry, find_round
from pansa_service.storage.models import Bug, Problem, Round, Survey
from pansa_service.storage.states import HiddenTests


def find_survey(
    session: Session, viewer: Viewer, slug: str, name: str
) -> tuple[Round, Problem, Survey | None]:
    """For the round's staff. There is no survey until they have looked."""
    round_ = find_round(session, viewer, slug, ASSIST_ROUND)
    problem = find_entry(session, viewer, round_, name).problem
    stored = select(Survey).filter_by(round_id=round_.id, problem_id=problem.id)
    return round_, problem, session.scalar(stored)


def find_bug(session: Session, survey: Survey | None, bug_id: int) -> Bug:
    bug = session.get(Bug, bug_id)
    if not (bug and survey and bug.probe.survey_id == survey.id):
        raise NotFound("This problem of the round has no bug %(id)s.", id=bug_id)
    return bug


def may_read_probe(session: Session, viewer: Viewer, problem: Problem, probe: Probe) -> bool:
    """Its input, its answer and any output on it. Staff too may be competing on the problem."""
    if may(viewer, MANAGE_PROBLEM, problem):
        return True
    if problem.id in viewer.contest_problems:
        return False
    return probe.origin != "hidden" or hidden_tests_now(session, problem) != HiddenTests.SECRET


def as_shown(text: str, *, has_calls: bool) -> str:
    """A call or a returned value is shown without its line's end, as in a diagnosis."""
    return text.removesuffix("\n") if has_calls else text
