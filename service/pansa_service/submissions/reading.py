"""One submission in full, at once or when its verdict is in."""

from functools import lru_cache
from typing import Any

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import aliased, lazyload, undefer

from pansa_problems.messages import Message
from pansa_problems.verdicts import Verdict
from pansa_service.access.feedback import withholds_test_facts
from pansa_service.access.permissions import INSPECT_SUBMISSION, MANAGE_PROBLEM, may
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import shared_sources, visible_submissions
from pansa_service.problems.assurance import speed_note
from pansa_service.problems.doubts import dispute_of
from pansa_service.problems.readiness import awaited_tests, is_stuck
from pansa_service.queue import jobs
from pansa_service.service import Service
from pansa_service.settings import Settings
from pansa_service.storage.models import Job, Judging, Submission, TestSetRow
from pansa_service.storage.progress import JudgingProgress
from pansa_service.storage.states import JobKind, JudgingState, Status, TestSetStatus
from pansa_service.submissions.finding import no_submission, topic
from pansa_service.submissions.views import (
    SUMMARY_COLUMNS,
    PastResult,
    SubmissionView,
    summary_of,
    test_views,
)

_Active = aliased(TestSetRow)
_ACTIVE_VERSION = (
    select(_Active.version)
    .where(_Active.problem_id == Submission.problem_id, _Active.status == TestSetStatus.ACTIVE)
    .label("active_version")
)
_ROW_FOR_EACH_JUDGING = (
    select(
        Submission,
        Judging,
        Job.progress,
        jobs.QUEUE_POSITION.label("queue_position"),
        TestSetRow.version,
        _ACTIVE_VERSION,
        *SUMMARY_COLUMNS,
    )
    .select_from(Submission)
    .outerjoin(Job, (Job.kind == JobKind.GRADE) & (Job.subject_id == Submission.id))
    .outerjoin(
        Judging, (Judging.submission_id == Submission.id) & (Judging.state != JudgingState.PREVIEW)
    )
    .outerjoin(TestSetRow, TestSetRow.id == Judging.test_set_id)
    .options(undefer(Submission.source), undefer(Judging.result))
    .options(lazyload(Judging.test_set), lazyload(Submission.user))
    .order_by(Judging.id.desc())
)


def get_submission(
    service: Service, viewer: Viewer, submission_id: int, *, wait_s: float = 0
) -> SubmissionView:
    status, in_full = _statements(service.settings, viewer.stand_in)
    chosen = {"id": submission_id, "viewer_id": viewer.id}

    def is_over() -> bool:
        with service.database.autocommit() as session:
            row = session.connection().execute(status, chosen).first()
            if row is None or row.status != Status.QUEUED:
                return True
            return row.active_version is None and is_stuck(awaited_tests(session, row.problem_id))

    if wait_s > 0:
        service.wakeups.wait(topic(submission_id), wait_s, is_over, bool)
    with service.database.autocommit() as session:
        rows = session.execute(in_full, chosen).all()
        if not rows:
            raise no_submission(submission_id)
        submission = rows[0].Submission
        is_owner = may(viewer, INSPECT_SUBMISSION, submission)
        dispute = dispute_of(session, viewer, submission.problem) if submission.verdict else None
    return _view(service, viewer, rows, is_owner).model_copy(update={"dispute": dispute})


@lru_cache(256)
def _statements(settings: Settings, viewer: Viewer) -> tuple[Select[Status, int, int], Select[Any]]:
    """At a deadline hundreds of open pages ask, so the statements are built once."""
    chosen = (Submission.id == bindparam("id"), visible_submissions(settings, viewer))
    is_shared = shared_sources(settings, viewer).label("is_shared")
    in_full = _ROW_FOR_EACH_JUDGING.add_columns(is_shared).where(*chosen)
    return select(Submission.status, Submission.problem_id, _ACTIVE_VERSION).where(*chosen), in_full


def _view(service: Service, viewer: Viewer, rows: Any, is_owner: bool) -> SubmissionView:
    first, submission = rows[0], rows[0].Submission
    summary = summary_of(viewer, first)
    is_staff = may(viewer, MANAGE_PROBLEM, submission.problem)
    fields: dict[str, Any] = dict(summary, history=[])
    if is_owner or first.is_shared:
        fields["source"], fields["encoding"] = submission.source, submission.encoding
    if first.status == Status.QUEUED and first.active_version is None:
        with service.database.read() as session:
            fields["awaited_tests"] = awaited_tests(session, submission.problem_id)
    elif first.status == Status.QUEUED:
        fields["queue_position"] = first.queue_position
    progress = first.progress if isinstance(first.progress, JudgingProgress) else None
    for row in rows:
        if row.Judging and row.Judging.state == JudgingState.CURRENT:
            fields |= _judged(row.Judging, is_owner, is_staff)
            if row.Judging.verdict == Verdict.AC and not summary.sealed:
                fields["speed_note"] = _speed_note(service, viewer, submission, row.Judging)
            if (row.active_version or 0) > row.version:
                fields["newer_test_set"] = row.active_version
            progress = JudgingProgress(row.Judging.test_set_id, row.Judging.result.tests)
        elif row.Judging:
            fields["history"].append(_past(row.Judging, row.version))
    if progress:
        groups = service.library.groups(progress.test_set_id)
        fields["tests"] = test_views(
            groups, progress.tests, is_owner=is_owner, is_staff=is_staff, is_sealed=summary.sealed
        )
    if summary.sealed:
        fields |= {"subtasks": (), "history": ()}
    return SubmissionView(**fields, is_owner=is_owner)


def _speed_note(
    service: Service, viewer: Viewer, submission: Submission, judging: Judging
) -> Message | None:
    """Anyone who was told that the tests are small could pass it to a participant."""
    if (note := speed_note(service, judging.test_set_id)) is None:
        return None
    with service.database.autocommit() as session:
        return None if withholds_test_facts(session, viewer, submission.problem) else note


def _judged(judging: Judging, is_owner: bool, is_staff: bool) -> dict[str, Any]:
    result = judging.result
    return {
        "subtasks": result.subtasks,
        "limits": result.limits,
        "interpreter": result.interpreter,
        "compile_error": result.compile_error if is_owner else None,
        "judge_error": result.judge_error if is_staff else None,
    }


def _past(judging: Judging, version: int) -> PastResult:
    return PastResult(
        test_set=version,
        verdict=judging.verdict,
        score=judging.score,
        max_score=judging.max_score,
        created_at=judging.created_at,
    )
