"""Explanations of failed submissions: queueing them, showing them and recording them.

Invariant: a stored diagnosis holds nothing of a hidden test. `_with_failed_test` alone adds that,
as far as the problem allows at the moment of reading.
"""

from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.diagnoses import Counterexample, Diagnosis, Hint, Profile
from pansa_problems.failed_tests import FailedTest
from pansa_problems.messages import message
from pansa_problems.messages.documents import Text
from pansa_problems.results import Judgement
from pansa_problems.verdicts import Verdict
from pansa_service.access.feedback import hidden_tests_now, is_sealed, withholds_answers
from pansa_service.access.permissions import (
    EXCEED_QUOTAS,
    INSPECT_SUBMISSION,
    SITE,
    may,
    require,
    require_user,
)
from pansa_service.access.quotas import seconds_until_free
from pansa_service.access.viewer import Viewer
from pansa_service.diagnoses.failed_tests import failed_number, request_shrinking
from pansa_service.errors import TooMany
from pansa_service.problems.finding import require_active_set
from pansa_service.problems.readiness import AwaitedTests, awaited_tests, is_stuck
from pansa_service.queue import jobs
from pansa_service.service import Service
from pansa_service.settings import Settings
from pansa_service.storage.columns import utc_now
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import (
    DiagnosisRow,
    FailedTestRow,
    Judging,
    Submission,
    TestSetRow,
)
from pansa_service.storage.states import HiddenTests, JobKind, Status, TestSetStatus
from pansa_service.submissions.entering import languages_open_to
from pansa_service.submissions.finding import current_judging, find_submission, topic
from pansa_service.testsets.disagreements import record_disagreement
from pansa_service.views import View

_NOTHING_TO_EXPLAIN = (Verdict.AC, Verdict.JE)
_UNSEALED = (None, Verdict.CE, *_NOTHING_TO_EXPLAIN)
_SEALED = message("The diagnosis will be here when the exam or contest has ended for everyone.")


class DiagnosisView(View):
    """Finished and empty where there is nothing to explain; queued until there is a verdict."""

    status: Status
    hints: tuple[Hint, ...] = ()
    counterexample: Counterexample | None = None
    profile: Profile | None = None
    inputs_tried: int = 0
    note: Text | None = None
    from_hidden_test: bool = False  # the counterexample or the profile was made from that test
    failed_test: FailedTest | None = None  # the first hidden one, where `hidden_tests` is `shown`
    awaited_tests: AwaitedTests | None = None  # while the submission's problem has no tests


@dataclass(frozen=True)
class DiagnosisOrder:
    test_set_id: int
    source: str
    language: str
    judgement: Judgement
    exam: bool
    offered: tuple[str, ...]  # the languages that a hint may advise


def get_diagnosis(
    service: Service, viewer: Viewer, submission_id: int, *, wait_s: float = 0
) -> DiagnosisView:
    """One that is missing, as after a rejudge, is queued when it is first asked for."""
    require_user(viewer)

    def read() -> DiagnosisView:
        with service.database.read() as session:
            submission = find_submission(session, service.settings, viewer, submission_id)
            require(viewer, INSPECT_SUBMISSION, submission)
            # What is said of a source that does not compile comes from the source alone.
            is_told = not is_sealed(viewer, submission.round_id, submission.problem_id)
            if not is_told and submission.verdict not in _UNSEALED:
                return DiagnosisView(status=Status.FINISHED, note=_SEALED)
            view = _view(session, submission)
            if view and (whole := _with_failed_test(session, submission, view)):
                return whole
        if view is None:
            return _queue_missing(service, viewer, submission_id)
        request_shrinking(service, submission_id, jobs.Priority.DIAGNOSIS)
        return DiagnosisView(status=Status.QUEUED)

    def is_over(view: DiagnosisView) -> bool:
        return view.status == Status.FINISHED or is_stuck(view.awaited_tests)

    return service.wakeups.wait(topic(submission_id), wait_s, read, is_over)


def queue_if_due(
    session: Session, settings: Settings, submission: Submission, judging: Judging, turn: int
) -> None:
    if judging.verdict not in _NOTHING_TO_EXPLAIN and not _wait_s(session, settings, submission):
        _queue(session, submission, judging, turn)


def diagnosis_order(session: Session, judging_id: int) -> DiagnosisOrder:
    judging = session.get_one(Judging, judging_id)
    submission = session.get_one(Submission, judging.submission_id)
    test_set, judgement = _test_set_of(session, judging), judging.result
    if test_set.id != judging.test_set_id:
        judgement = replace(judgement, tests=())
    source, exam = submission.source, _is_exam(session, submission)
    offered = languages_open_to(session, submission)
    return DiagnosisOrder(test_set.id, source, submission.language, judgement, exam, offered)


def record_diagnosis(
    service: Service, session: Session, judging_id: int, result: Diagnosis, *, exam: bool
) -> None:
    row, judging = session.get_one(DiagnosisRow, judging_id), session.get_one(Judging, judging_id)
    if result.disagreement:
        record_disagreement(session, _test_set_of(session, judging).id, result.disagreement)
    row.result, row.exam = replace(result, disagreement=None), exam
    service.wakeups.send(session, topic(judging.submission_id))


def _test_set_of(session: Session, judging: Judging) -> TestSetRow:
    """The one that judged it, or the active one if that has been pruned."""
    if judging.test_set.status == TestSetStatus.PRUNED:
        return require_active_set(session, judging.test_set.problem)
    return judging.test_set


def _is_exam(session: Session, submission: Submission) -> bool:
    if submission.round_id is not None:  # staff may read it at once, and its sender when unsealed
        return submission.problem.exam
    return withholds_answers(session, submission.problem, submission.user_id)


def _view(session: Session, submission: Submission) -> DiagnosisView | None:
    """None if a diagnosis is due and there is none that may be shown."""
    if submission.status == Status.QUEUED:
        awaited = awaited_tests(session, submission.problem_id)
        return DiagnosisView(status=Status.QUEUED, awaited_tests=awaited)
    judging = current_judging(session, submission.id)
    if judging is None or judging.verdict in _NOTHING_TO_EXPLAIN:
        return DiagnosisView(status=Status.FINISHED)
    row = session.get(DiagnosisRow, judging.id)
    if row and row.result is None:
        job = jobs.find(session, JobKind.DIAGNOSE, judging.id)
        return DiagnosisView(status=jobs.status_of(job))
    # One from before an exam may hold an answer, and one from during it holds too little.
    if row and row.result and row.exam == _is_exam(session, submission):
        shown = {k: v for k, v in vars(row.result).items() if k in DiagnosisView.model_fields}
        return DiagnosisView(status=Status.FINISHED, **shown)
    return None


def _with_failed_test(
    session: Session, submission: Submission, view: DiagnosisView
) -> DiagnosisView | None:
    """The view, with what may be told of the first failed hidden test. None if that must be queued.

    Under `shrunk` the test is used only where the samples and fresh inputs explain nothing.
    """
    allowed = hidden_tests_now(session, submission.problem)
    has_profile = bool(view.profile and view.profile.hot_lines)
    is_explained = bool(view.counterexample) or has_profile
    is_needed = allowed == HiddenTests.SHOWN or (allowed == HiddenTests.SHRUNK and not is_explained)
    if not is_needed or view.status != Status.FINISHED or _is_exam(session, submission):
        return view
    judging = current_judging(session, submission.id)
    if not judging or judging.verdict in _NOTHING_TO_EXPLAIN or not failed_number(session, judging):
        return view
    row = session.get(FailedTestRow, judging.id)
    if row is None:
        return view if judging.test_set.status == TestSetStatus.PRUNED else None
    if row.shrunk is None:
        job = jobs.find(session, JobKind.SHRINK, judging.id)
        is_behind = job and job.priority > jobs.Priority.DIAGNOSIS  # staff asked for it first
        return None if is_behind else DiagnosisView(status=jobs.status_of(job))
    if allowed == HiddenTests.SHOWN:
        view = view.model_copy(update={"failed_test": row.test})
    return view if is_explained else _merged(view, row.shrunk)


def _merged(fresh: DiagnosisView, shrunk: Diagnosis) -> DiagnosisView:
    """A diagnosis that found no failing input, completed by what the failed test showed."""
    codes = {hint.code for hint in shrunk.hints}
    profile = shrunk.profile or fresh.profile
    # The whole may be too slow where its first failed test is too large, or the reverse.
    if fresh.profile and shrunk.profile and fresh.profile.measure == shrunk.profile.measure:
        profile = replace(fresh.profile, hot_lines=shrunk.profile.hot_lines)
    return fresh.model_copy(
        update={
            "hints": (*shrunk.hints, *(hint for hint in fresh.hints if hint.code not in codes)),
            "counterexample": shrunk.counterexample,
            "profile": profile,
            "note": None if shrunk.counterexample else shrunk.note or fresh.note,
            "from_hidden_test": bool(shrunk.counterexample or shrunk.profile),
        }
    )


def _queue_missing(service: Service, viewer: Viewer, submission_id: int) -> DiagnosisView:
    with service.database.write() as session:
        take_lock(session, topic(submission_id))
        submission = session.get_one(Submission, submission_id)
        if view := _view(session, submission):
            return _with_failed_test(session, submission, view) or DiagnosisView(
                status=Status.QUEUED
            )
        is_own = viewer.id == submission.user_id  # staff do not use up a learner's allowance
        if (
            is_own
            and (wait_s := _wait_s(session, service.settings, submission))
            and not may(viewer, EXCEED_QUOTAS, SITE)
        ):
            raise TooMany(
                "You have had your %(most)s diagnoses for this hour. "
                "Try again in %(seconds)s seconds.",
                most=service.settings.diagnoses_per_hour,
                seconds=wait_s,
                retry_after_s=wait_s,
            )
        judging = current_judging(session, submission.id)
        assert judging is not None, "the view above is None only for a judged submission"
        _queue(session, submission, judging, submission.user.turn)
    service.announce()
    return DiagnosisView(status=Status.QUEUED)


def _wait_s(session: Session, settings: Settings, submission: Submission) -> int:
    if may(Viewer.of(submission.user), EXCEED_QUOTAS, SITE) and settings.diagnoses_per_hour:
        return 0
    own = select(DiagnosisRow.created_at).where(DiagnosisRow.user_id == submission.user_id)
    newest_first = own.order_by(DiagnosisRow.created_at.desc())
    return seconds_until_free(
        session, newest_first, settings.diagnoses_per_hour, timedelta(hours=1)
    )


def _queue(session: Session, submission: Submission, judging: Judging, turn: int) -> None:
    session.merge(
        DiagnosisRow(
            judging_id=judging.id, user_id=submission.user_id, created_at=utc_now(), result=None
        )
    )
    jobs.enqueue(
        session,
        JobKind.DIAGNOSE,
        judging.id,
        jobs.Priority.DIAGNOSIS,
        judging.test_set.all_toolchains | {submission.language},
        turn=turn,
    )
