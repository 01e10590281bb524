"""What a worker needs to grade a submission, and recording what it found."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from pansa_problems.results import Judgement
from pansa_service.access.feedback import coarse
from pansa_service.problems.finding import require_active_set
from pansa_service.problems.surveys import queue_surveys_of
from pansa_service.service import Service
from pansa_service.storage import counters
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import COPIED_FROM_JUDGING, Judging, Submission, TestSetRow
from pansa_service.storage.states import JudgingState, Status, TestSetStatus
from pansa_service.submissions.finding import lock_results, topic

_ACTIVE_SET_ID = select(TestSetRow.id).where(
    TestSetRow.problem_id == Submission.problem_id, TestSetRow.status == TestSetStatus.ACTIVE
)
_ORDER = select(_ACTIVE_SET_ID.scalar_subquery(), Submission.source, Submission.language).where(
    Submission.id == bindparam("id")
)


@dataclass(frozen=True)
class GradingOrder:
    test_set_id: int  # fixed here, whichever version becomes active meanwhile
    source: str
    language: str


def grading_order(session: Session, submission_id: int) -> GradingOrder:
    test_set_id, source, language = session.execute(_ORDER, {"id": submission_id}).one()
    if test_set_id is None:  # this raises, and says why it has none
        problem = session.get_one(Submission, submission_id).problem
        test_set_id = require_active_set(session, problem).id
    return GradingOrder(test_set_id, source, language)


def new_judging(submission_id: int, test_set_id: int, judgement: Judgement) -> Judging:
    shown = [coarse(test) for test in judgement.tests if test]
    return Judging(
        submission_id=submission_id,
        test_set_id=test_set_id,
        verdict=judgement.verdict,
        score=judgement.score,
        max_score=judgement.max_score,
        time_ms=max((test.time_ms for test in shown), default=None),
        memory_kib=max((test.memory_kib for test in shown), default=None),
        result=judgement,
    )


def record_result(service: Service, session: Session, judging: Judging) -> Submission:
    """Make the judging of a waiting submission its current one."""
    judging.test_set = test_set = session.get_one(TestSetRow, judging.test_set_id)
    if test_set.status != TestSetStatus.ACTIVE:
        lock_results(session)
    submission = session.get_one(Submission, judging.submission_id)
    submission.status, submission.test_set_version = Status.FINISHED, test_set.version
    for name in COPIED_FROM_JUDGING:
        setattr(submission, name, getattr(judging, name))
    judging.state = JudgingState.CURRENT
    session.add(judging)
    session.flush()
    wait_ms = (utc_now() - submission.created_at) // timedelta(milliseconds=1)
    counters.count_verdict(session, judging.verdict, max(wait_ms, 0))
    queue_surveys_of(session, submission)
    service.wakeups.send(session, topic(submission.id))
    return submission
