"""Finding a submission and its current judging."""

from functools import lru_cache

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session

from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import visible_submissions
from pansa_service.errors import NotFound
from pansa_service.settings import Settings
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import Judging, Submission
from pansa_service.storage.states import JudgingState


def topic(submission_id: int) -> str:
    """Announces the submission's verdict, and later its diagnosis."""
    return f"submission:{submission_id}"


def lock_results(session: Session) -> None:
    """Taken by whatever replaces a result, or records one that an open rejudge may have missed."""
    take_lock(session, "rejudges")


def find_submission(
    session: Session, settings: Settings, viewer: Viewer, submission_id: int
) -> Submission:
    chosen = {"id": submission_id, "viewer_id": viewer.id}
    submission = session.scalar(_by_id(settings, viewer.stand_in), chosen)
    if submission is None:
        raise no_submission(submission_id)
    return submission


@lru_cache(256)
def _by_id(settings: Settings, viewer: Viewer) -> Select[Submission]:
    is_visible = visible_submissions(settings, viewer)
    return select(Submission).where(Submission.id == bindparam("id"), is_visible)


def no_submission(submission_id: int) -> NotFound:
    """A submission that is hidden from the viewer is as absent as an unknown one."""
    return NotFound("There is no submission %(id)s for you to see.", id=submission_id)


def current_judging(session: Session, submission_id: int) -> Judging | None:
    return session.scalar(
        select(Judging).where(
            Judging.submission_id == submission_id, Judging.state == JudgingState.CURRENT
        )
    )
