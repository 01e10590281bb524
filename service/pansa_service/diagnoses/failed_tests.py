"""The first hidden test that a submission failed, and its shrunk form.

Both are made on request, once for each judging, and are stored apart from the diagnosis. The
problem's staff can always read them here. What a learner gets of them is decided in
`explanations.py`, each time that it is read.
"""

from dataclasses import dataclass, replace
from typing import TypeVar

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pansa_problems.diagnoses import Counterexample, Diagnosis
from pansa_problems.failed_tests import FailedTest
from pansa_problems.messages.documents import Text
from pansa_problems.package import SAMPLE
from pansa_problems.verdicts import Verdict
from pansa_service.access.permissions import (
    AUTHOR,
    INSPECT_SUBMISSION,
    MANAGE_PROBLEM,
    SITE,
    may,
    require,
    require_user,
)
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Conflict, NotFound
from pansa_service.queue import jobs
from pansa_service.service import Service
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import FailedTestRow, Judging, Submission, TestRow
from pansa_service.storage.states import JobKind, Status, TestSetStatus
from pansa_service.submissions.finding import current_judging, find_submission, topic
from pansa_service.testsets.disagreements import record_disagreement
from pansa_service.views import View

_Run = TypeVar("_Run", bound=Counterexample)


class FailedTestView(View):
    status: Status
    name: str  # the test's path under `data/`
    test: FailedTest | None = None
    shrunk: Counterexample | None = None
    note: Text | None = None  # why there is no shrunk form
    has_output: bool  # false, and `actual` is empty, for staff who may not read this source


@dataclass(frozen=True)
class ShrinkingOrder:
    test_set_id: int
    source: str
    language: str
    number: int  # of the test, counted from 1


def get_failed_test(
    service: Service, viewer: Viewer, submission_id: int, *, wait_s: float = 0
) -> FailedTestView:
    """The failed test, for staff. The first request queues the work, behind all diagnoses."""
    require_user(viewer)

    def read() -> FailedTestView:
        with service.database.read() as session:
            view, is_missing = _view(session, service, viewer, submission_id)
        if is_missing:
            request_shrinking(service, submission_id, jobs.Priority.UPKEEP)
        return view

    return service.wakeups.wait(
        topic(submission_id), wait_s, read, lambda view: view.status == Status.FINISHED
    )


def may_read_failed_test(service: Service, viewer: Viewer, submission_id: int) -> bool:
    """Whether the submission has failed a hidden test, and the viewer may read that."""
    if not may(viewer, AUTHOR, SITE):
        return False
    with service.database.read() as session:
        submission = find_submission(session, service.settings, viewer, submission_id)
        judging = current_judging(session, submission_id)
        is_staff = may(viewer, MANAGE_PROBLEM, submission.problem)
        return bool(is_staff and judging and failed_number(session, judging))


def failed_number(session: Session, judging: Judging) -> int | None:
    """The number of the first hidden test that failed, counted from 1. Samples come first."""
    is_sample = (TestRow.test_set_id == judging.test_set_id) & (TestRow.group_name == SAMPLE)
    samples = session.scalar(select(func.count()).where(is_sample)) or 0
    hidden = enumerate(judging.result.tests[samples:], start=samples + 1)
    failed = (n for n, test in hidden if test and test.verdict not in (Verdict.AC, Verdict.JE))
    return next(failed, None)


def request_shrinking(service: Service, submission_id: int, priority: jobs.Priority) -> None:
    """Queue the work unless it is done. Work that is waiting moves up to this priority."""
    with service.database.write() as session:
        take_lock(session, topic(submission_id))
        judging = current_judging(session, submission_id)
        if judging is None or failed_number(session, judging) is None:  # it has just been rejudged
            return
        submission = session.get_one(Submission, submission_id)
        if job := jobs.find(session, JobKind.SHRINK, judging.id):
            job.priority = min(job.priority, priority)
        elif session.get(FailedTestRow, judging.id) is None:
            session.add(FailedTestRow(judging_id=judging.id))
            jobs.enqueue(
                session,
                JobKind.SHRINK,
                judging.id,
                priority,
                judging.test_set.all_toolchains | {submission.language},
                turn=submission.user.turn if priority == jobs.Priority.DIAGNOSIS else 0,
                problem_id=submission.problem_id,
            )
    service.announce()


def shrinking_order(session: Session, judging_id: int) -> ShrinkingOrder:
    judging = session.get_one(Judging, judging_id)
    submission = session.get_one(Submission, judging.submission_id)
    number = failed_number(session, judging)
    assert number, "the job is queued only for a judging that failed a hidden test"
    return ShrinkingOrder(judging.test_set_id, submission.source, submission.language, number)


def record_shrinking(
    service: Service, session: Session, judging_id: int, test: FailedTest | None, shrunk: Diagnosis
) -> None:
    row, judging = session.get_one(FailedTestRow, judging_id), session.get_one(Judging, judging_id)
    if shrunk.disagreement:
        record_disagreement(session, judging.test_set_id, shrunk.disagreement)
    row.test, row.shrunk = test, replace(shrunk, disagreement=None)
    service.wakeups.send(session, topic(judging.submission_id))


def _view(
    session: Session, service: Service, viewer: Viewer, submission_id: int
) -> tuple[FailedTestView, bool]:
    """The view, and whether its work is still to be queued."""
    submission = find_submission(session, service.settings, viewer, submission_id)
    require(viewer, MANAGE_PROBLEM, submission.problem)
    judging = current_judging(session, submission_id)
    number = failed_number(session, judging) if judging else None
    if judging is None or number is None:
        raise NotFound("Submission %(id)s has failed no hidden test.", id=submission_id)
    row = session.get(FailedTestRow, judging.id)
    if row is None and judging.test_set.status == TestSetStatus.PRUNED:
        raise Conflict("The tests that judged this submission have been pruned. Rejudge it first.")
    name = select(TestRow.name).filter_by(test_set_id=judging.test_set_id, number=number)
    has_output = may(viewer, INSPECT_SUBMISSION, submission)
    known = {"name": session.scalar(name), "has_output": has_output}
    if row is None or row.shrunk is None:
        status = jobs.status_of(jobs.find(session, JobKind.SHRINK, judging.id))
        return FailedTestView(status=status, **known), row is None
    test, shrunk = row.test, row.shrunk.counterexample
    if not has_output:
        test, shrunk = test and _without_output(test), shrunk and _without_output(shrunk)
    view = FailedTestView(
        status=Status.FINISHED, test=test, shrunk=shrunk, note=row.shrunk.note, **known
    )
    return view, False


def _without_output(run: _Run) -> _Run:
    """The run without what may quote the source. Fields that are added later are left out too."""
    kept = ("input", "expected", "verdict", "number", "input_bytes", "is_cut", "is_interactive")
    return type(run)(actual="", **{k: v for k, v in vars(run).items() if k in kept})
