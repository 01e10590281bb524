"""A submission as a viewer sees it."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from sqlalchemy import Row, case, exists, select

from pansa_problems.dialogues import Turn
from pansa_problems.limits import Limits
from pansa_problems.messages.documents import Text
from pansa_problems.package import SAMPLE
from pansa_problems.results import CompileError, TestResult
from pansa_problems.verdicts import Verdict
from pansa_service.access.feedback import is_sealed, shown_result
from pansa_service.access.viewer import Viewer
from pansa_service.problems.doubts import Dispute
from pansa_service.problems.readiness import AwaitedTests
from pansa_service.storage.models import COPIED_FROM_JUDGING, Job, Problem, Round, Submission, User
from pansa_service.storage.states import JobKind, Status
from pansa_service.views import Score, View, When

_IS_RUNNING = (Submission.status == Status.QUEUED) & exists().correlate(Submission).where(
    Job.kind == JobKind.GRADE, Job.subject_id == Submission.id, Job.lease_ends_ms.is_not(None)
)
_OF_PROBLEM = Problem.id == Submission.problem_id
# The fields of `SubmissionSummary`.
# Without joins the planner has nothing to choose but the index that the filters name.
SUMMARY_COLUMNS = (
    Submission.id,
    select(Problem.slug).where(_OF_PROBLEM).correlate(Submission).label("problem"),
    select(Problem.titles).where(_OF_PROBLEM).correlate(Submission).label("problem_titles"),
    select(User.name).where(User.id == Submission.user_id).correlate(Submission).label("user"),
    Submission.language,
    case((_IS_RUNNING, Status.RUNNING.value), else_=Submission.status).label("status"),
    *(getattr(Submission, name) for name in COPIED_FROM_JUDGING),
    Submission.test_set_version.label("test_set"),
    Submission.created_at,
    Submission.round_id,
    Submission.problem_id,
    select(Round.slug).where(Round.id == Submission.round_id).correlate(Submission).label("round"),
)


class TestView(View):
    number: int
    group: str
    verdict: Verdict | None = None  # null if it was not run
    time_ms: int | None = None
    memory_kib: int | None = None
    exception: str | None = None
    stdout: str | None = None  # of a failed sample, for the owner
    stderr: str | None = None
    team_message: str | None = None  # the checker's, on a sample, for the owner
    transcript: tuple[Turn, ...] | None = None  # of an interactive problem's sample, for the owner
    judge_message: str | None = None  # the checker's, on any test, for the problem's staff
    points: Score | None = None  # where the checker scored this test


class SubtaskView(View):
    name: str
    verdict: Verdict | None
    score: Score
    max_score: Score
    title: Text | None = None  # null in results that were stored under schema 0001


class PastResult(View):
    test_set: int
    verdict: Verdict
    score: Score
    max_score: Score
    created_at: When


class SubmissionSummary(View):
    id: int
    problem: str
    problem_titles: dict[str, str]
    user: str
    language: str
    status: Status
    verdict: Verdict | None
    score: Score | None
    max_score: Score | None
    time_ms: int | None
    memory_kib: int | None
    test_set: int | None
    created_at: When
    round: str | None = None  # that it was sent to
    sealed: bool = (
        False  # its exam or contest goes on, so of the hidden tests only the verdict is told
    )


class SubmissionResult(SubmissionSummary):
    tests: tuple[TestView, ...] = ()


class SubmissionView(SubmissionResult):
    is_owner: bool  # true for its course's staff and for administrators too
    source: str | None = None
    encoding: str | None = None  # that the file was read in, if it was not Unicode
    queue_position: int | None = None
    awaited_tests: AwaitedTests | None = None  # while it is queued, and its problem has no tests
    newer_test_set: int | None = None  # the active version, if it is newer than the one used
    subtasks: tuple[SubtaskView, ...] = ()
    limits: Limits | None = None
    interpreter: str | None = None
    compile_error: CompileError | None = None
    judge_error: str | None = None  # for the problem's staff
    history: tuple[PastResult, ...] = ()  # earlier results, newest first
    speed_note: Text | None = None  # of an AC on small tests: that speed was not checked
    dispute: Dispute | None = None  # of its problem, once it has a verdict


def summary_of(viewer: Viewer, row: Row[Any]) -> SubmissionSummary:
    """From a row that has `SUMMARY_COLUMNS`."""
    summary = SubmissionSummary.model_validate(row._asdict())
    if not is_sealed(viewer, row.round_id, row.problem_id):
        return summary
    untold = ["time_ms", "memory_kib"] + ["score"] * (row.round_id in viewer.unended_exams)
    return summary.model_copy(update={**dict.fromkeys(untold), "sealed": True})


def test_views(
    groups: Sequence[str],
    results: Sequence[TestResult | None],
    *,
    is_owner: bool,
    is_staff: bool = False,
    is_sealed: bool = False,
) -> tuple[TestView, ...]:
    views = []
    for number, (group, result) in enumerate(zip_longest(groups, results), start=1):
        if is_sealed and group != SAMPLE:
            continue
        shown = result and shown_result(
            result, is_sample=group == SAMPLE, is_owner=is_owner, is_staff=is_staff
        )
        views.append(TestView(number=number, group=group, **(vars(shown) if shown else {})))
    return tuple(views)
