"""Queueing the surveys of a problem's bugs when something that they rest on has changed.

A survey exists only once a round's staff have looked at its bugs, so other rounds cost nothing.
"""

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from pansa_service.access.enrolment import belongs_to_round
from pansa_service.problems.finding import active_set
from pansa_service.queue import jobs
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import Round, Submission, Survey
from pansa_service.storage.states import JobKind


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
    """Those of the rounds that the submission belongs to."""
    of_problem = Survey.problem_id == submission.problem_id
    if session.scalar(select(Survey.id).where(of_problem).limit(1)):  # the usual answer is cheap
        rounds = select(Round.id).where(Submission.id == submission.id, belongs_to_round())
        queue_surveys(session, of_problem & Survey.round_id.in_(rounds))
