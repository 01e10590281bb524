"""Queueing the surveys of a problem's bugs when something that they rest on has changed.

A survey exists only once a round's staff have looked at its bugs, so other rounds cost nothing.
"""

from sqlalchemy import ColumnElement, bindparam, exists, select
from sqlalchemy.orm import Session

from pansa_problems.verdicts import Verdict
from pansa_service.access.enrolment import belongs_to_round
from pansa_service.problems.finding import active_set
from pansa_service.queue import jobs
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import Placement, Round, Submission, Survey, TestSetRow
from pansa_service.storage.states import JobKind, TestSetStatus

# Of the `Placement` in the query: it was made under the tests and the checker that are active now.
IS_CURRENT = (
    exists()
    .where(TestSetRow.id == Placement.test_set_id, TestSetRow.status == TestSetStatus.ACTIVE)
    .correlate(Placement)
)
VERDICTS_WITHOUT_A_BUG = (Verdict.AC, Verdict.CE, Verdict.JE)
_IS_SURVEYED = select(exists().where(Survey.problem_id == bindparam("id")))


def is_surveyed(session: Session, problem_id: int) -> bool:
    """Most problems are not, and this tells so cheaply."""
    return bool(session.connection().scalar(_IS_SURVEYED, {"id": problem_id}))


def lock_survey(session: Session, survey_id: int) -> None:
    """Under this lock, a job that is ending either sees a change, or is seen to have ended."""
    take_lock(session, f"bugs:{survey_id}")


def queue_survey(session: Session, survey: Survey) -> None:
    lock_survey(session, survey.id)
    active = active_set(session, survey.problem_id)
    if active and not jobs.find(session, JobKind.SURVEY, survey.id):
        priority = jobs.Priority.UPKEEP
        jobs.enqueue(session, JobKind.SURVEY, survey.id, priority, active.all_toolchains)


def queue_surveys(session: Session, condition: ColumnElement[bool]) -> None:
    """The condition is one on `Survey`."""
    for survey in session.scalars(select(Survey).where(condition).order_by(Survey.id)).all():
        queue_survey(session, survey)


def queue_surveys_of(session: Session, submission: Submission) -> None:
    """Those of the rounds that the submission belongs to.

    A failure gets an empty placement, so that a survey takes it in even if its sender has by then
    submitted again.
    """
    if not is_surveyed(session, submission.problem_id):
        return
    of_problem = select(Survey).filter_by(problem_id=submission.problem_id).order_by(Survey.id)
    rounds = select(Round.id).where(Submission.id == submission.id, belongs_to_round())
    for survey in session.scalars(of_problem.where(Survey.round_id.in_(rounds))).all():
        queue_survey(session, survey)
        is_placed = session.get(Placement, (survey.id, submission.id))
        if not is_placed and submission.verdict not in VERDICTS_WITHOUT_A_BUG:
            session.add(Placement(survey_id=survey.id, submission_id=submission.id))
