"""Finding a rejudge, and what it shows: how far it has come, and which results it changes."""

from functools import partial

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session, aliased

from pansa_problems.verdicts import Verdict
from pansa_service.access.enrolment import belongs_to_round
from pansa_service.access.permissions import (
    DECIDE_REJUDGE,
    REJUDGE,
    REJUDGE_SITE,
    SITE,
    may,
    require,
)
from pansa_service.access.viewer import Viewer
from pansa_service.errors import NotFound
from pansa_service.rejudges.coverage import (
    IS_OVERTAKEN,
    IS_SKIPPED,
    count,
    is_stale,
    previews_of,
    uncovered,
)
from pansa_service.service import Service
from pansa_service.storage.models import (
    Job,
    Judging,
    Member,
    Rejudge,
    Round,
    Submission,
)
from pansa_service.storage.paging import newest_first
from pansa_service.storage.states import (
    JudgingState,
    RejudgeStatus,
)
from pansa_service.views import PAGE_SIZE, Page, Score, View, When

MAX_CHANGES_LISTED = 1000
_Replaced = aliased(Judging)
_Sender = aliased(Member)


class Change(View):
    submission: int
    user: str
    display_name: str | None  # this and the student number are for the staff of its course
    student_id: str | None
    problem: str
    old_verdict: Verdict
    old_score: Score
    verdict: Verdict  # a JE is listed, but never applied
    score: Score


class RejudgeSummary(View):
    id: int
    problem: str | None
    verdict: Verdict | None
    submission: int | None
    changed_only: bool  # tests that have not changed keep their results
    status: RejudgeStatus
    total: int
    done: int
    created_at: When


class RejudgeView(RejudgeSummary):
    changed: int
    counted: bool  # false for one that was discarded before `changed` and `done` were kept
    skipped: int  # previews that are not applied: judge errors, and those that were overtaken
    missing: int  # submissions that have come into an open rejudge's scope since it started
    stale: bool  # it is open, but other tests have been activated since
    changes: list[Change]


def get_rejudge(
    service: Service, viewer: Viewer, rejudge_id: int, *, wait_s: float = 0
) -> RejudgeView:
    require(viewer, REJUDGE, SITE)

    def is_running() -> bool:
        with service.database.read() as session:
            return (
                summary_of(session, find_rejudge(session, viewer, rejudge_id)).status
                == RejudgeStatus.RUNNING
            )

    if wait_s > 0:
        service.wakeups.wait(None, wait_s, is_running, lambda more: not more)
    with service.database.read() as session:
        return _view(session, viewer, find_rejudge(session, viewer, rejudge_id))


def list_rejudges(
    service: Service, viewer: Viewer, *, cursor: int | None = None, limit: int = PAGE_SIZE
) -> Page[RejudgeSummary]:
    """List the rejudges that the viewer may open: a teacher's are those that they started."""
    require(viewer, REJUDGE, SITE)
    with service.database.read() as session:
        query = select(Rejudge)
        if not may(viewer, REJUDGE_SITE, SITE):
            query = query.filter_by(teacher_id=viewer.id)
        view = partial(summary_of, session)
        return newest_first(session, query, Rejudge.id, view, cursor=cursor, limit=limit)


def find_rejudge(
    session: Session, viewer: Viewer, rejudge_id: int, *, lock: bool = False
) -> Rejudge:
    """With `lock`, the rejudge cannot be deleted along with its problem meanwhile."""
    rejudge = session.get(
        Rejudge, rejudge_id, with_for_update={"key_share": True} if lock else None
    )
    if rejudge is None:
        raise NotFound("There is no rejudge %(id)s.", id=rejudge_id)
    require(viewer, DECIDE_REJUDGE, rejudge)
    return rejudge


def summary_of(session: Session, rejudge: Rejudge) -> RejudgeSummary:
    is_open = rejudge.status == RejudgeStatus.RUNNING
    left = count(session, Job.rejudge_id == rejudge.id) if is_open else 0
    return RejudgeSummary(
        id=rejudge.id,
        problem=rejudge.problem.slug if rejudge.problem else None,
        verdict=rejudge.verdict,
        submission=rejudge.submission_id,
        changed_only=rejudge.changed_only,
        status=RejudgeStatus.READY if is_open and not left else rejudge.status,
        total=rejudge.total,
        done=rejudge.total - left if rejudge.done is None else rejudge.done,
        created_at=rejudge.created_at,
    )


def count_changes(session: Session, rejudge: Rejudge) -> int:
    differing = _differing(rejudge).with_only_columns(Judging.id).subquery()
    return session.execute(select(func.count()).select_from(differing)).scalar_one()


def _view(session: Session, viewer: Viewer, rejudge: Rejudge) -> RejudgeView:
    summary = summary_of(session, rejudge)  # first, so that a ready one lists all its changes
    is_open = rejudge.status == RejudgeStatus.RUNNING
    newest = _differing(rejudge).order_by(Submission.id.desc()).limit(MAX_CHANGES_LISTED)
    rows = session.execute(newest).all()
    names = _course_names(session, viewer, [submission.id for _, _, submission in rows])
    changes = [
        Change(
            submission=submission.id,
            user=submission.user.name,
            display_name=names[submission.id][0],
            student_id=names[submission.id][1],
            problem=submission.problem.slug,
            old_verdict=old.verdict,
            old_score=old.score,
            verdict=new.verdict,
            score=new.score,
        )
        for new, old, submission in rows
    ]
    skipped = count(session, previews_of(rejudge), IS_SKIPPED) if is_open else rejudge.skipped
    return RejudgeView(
        **dict(summary),
        changed=count_changes(session, rejudge) if rejudge.changed is None else rejudge.changed,
        counted=rejudge.status != RejudgeStatus.DISCARDED or rejudge.changed is not None,
        skipped=skipped or 0,
        missing=count(session, uncovered(session, rejudge)) if is_open else 0,
        stale=is_open and is_stale(session, rejudge),
        changes=changes,
    )


def _course_names(
    session: Session, viewer: Viewer, submission_ids: list[int]
) -> dict[int, tuple[str | None, str | None]]:
    """Each submission's sender's name and student number, in a course that the viewer staffs."""
    query = select(Submission.id, _Sender.display_name, _Sender.student_id).where(
        Submission.id.in_(submission_ids),
        belongs_to_round(),
        _Sender.course_id == Round.course_id,
        _Sender.user_id == Submission.user_id,
    )
    if not viewer.is_admin:
        query = query.where(Round.course_id.in_(sorted(viewer.staffed_courses)))
    found = {id_: (name, number) for id_, name, number in session.execute(query)}
    return {id_: found.get(id_, (None, None)) for id_ in submission_ids}


def _differing(rejudge: Rejudge) -> Select[Judging, Judging, Submission]:
    return select(Judging, _Replaced, Submission).where(
        Judging.rejudge_id == rejudge.id,
        _Replaced.id == Judging.replaces_id,
        Submission.id == Judging.submission_id,
        (Judging.state != JudgingState.PREVIEW) | ~IS_OVERTAKEN,
        (Judging.verdict != _Replaced.verdict) | (Judging.score != _Replaced.score),
    )
