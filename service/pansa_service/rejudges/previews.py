"""Grading finished submissions again: first as a preview, then applied at once or discarded."""

from dataclasses import dataclass

from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session, aliased

from pansa_problems.results import Judgement
from pansa_problems.verdicts import Verdict
from pansa_service.access.permissions import (
    REJUDGE,
    REJUDGE_SITE,
    SITE,
    may,
    require,
)
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import regradable_problems, regradable_submissions
from pansa_service.errors import Conflict, Invalid
from pansa_service.operations import audit
from pansa_service.problems.finding import find_problem
from pansa_service.problems.surveys import queue_surveys
from pansa_service.queue.leases import Lease
from pansa_service.rejudges.coverage import (
    IS_SKIPPED,
    count,
    is_stale,
    previews_of,
    queue_uncovered,
)
from pansa_service.rejudges.reading import (
    RejudgeView,
    count_changes,
    find_rejudge,
    get_rejudge,
    summary_of,
)
from pansa_service.service import Service
from pansa_service.storage.models import (
    COPIED_FROM_JUDGING,
    Job,
    Judging,
    Problem,
    Rejudge,
    Submission,
    Survey,
    TestSetRow,
)
from pansa_service.storage.states import (
    JudgingState,
    RejudgeStatus,
    TestSetStatus,
    state_name,
)
from pansa_service.submissions.finding import current_judging, find_submission, lock_results

_Preview = aliased(Judging)


@dataclass(frozen=True)
class Basis:
    """The judging whose results a preview keeps for the tests that have not changed."""

    judging_id: int
    test_set_id: int
    result: Judgement


def start_rejudge(
    service: Service,
    viewer: Viewer,
    *,
    problem: str | None = None,
    verdict: Verdict | None = None,
    submission_id: int | None = None,
    changed_only: bool = False,
) -> RejudgeView:
    """Start a preview. If the same one is open already, bring that up to date and give it.

    Submissions that are still waiting are left out: they will get the active tests anyway.
    A teacher's rejudge leaves out the work of courses that they do not teach. With
    `changed_only`, a test runs only if its input, answer, checker or limits have changed.
    """
    require(viewer, REJUDGE, SITE)
    if problem is None and verdict is None and submission_id is None:
        raise Invalid("Name a problem, a verdict or a submission to rejudge.")
    with service.database.write() as session:
        lock_results(session)
        problem_id = None if problem is None else find_problem(session, viewer, problem).id
        if submission_id is not None:
            find_submission(session, service.settings, viewer, submission_id)
        _require_scope(session, viewer, problem_id, submission_id)
        scope = {"problem_id": problem_id, "verdict": verdict, "submission_id": submission_id}
        scope["changed_only"] = changed_only
        scope["teacher_id"] = None if may(viewer, REJUDGE_SITE, SITE) else viewer.id
        rejudge = session.scalar(select(Rejudge).filter_by(**scope, status=RejudgeStatus.RUNNING))
        if rejudge and is_stale(session, rejudge):
            _discard(session, rejudge)
            rejudge = None
        if rejudge is None:
            rejudge = Rejudge(**scope)
            session.add(rejudge)
            session.flush()
            audit.record(session, viewer, "start rejudge", str(rejudge.id))
        _catch_up(session, rejudge)
    service.announce()
    return get_rejudge(service, viewer, rejudge.id)


def apply_rejudge(service: Service, viewer: Viewer, rejudge_id: int) -> RejudgeView:
    require(viewer, REJUDGE, SITE)
    with service.database.write() as session:
        lock_results(session)
        rejudge = find_rejudge(session, viewer, rejudge_id, lock=True)
        status = summary_of(session, rejudge).status
        if status == RejudgeStatus.READY:
            if is_stale(session, rejudge):
                raise Conflict("Other tests have been activated since. Start the rejudge again.")
            _require_reach(session, viewer, rejudge)
            _apply(session, rejudge)
            audit.record(session, viewer, "apply rejudge", str(rejudge.id))
        elif status != RejudgeStatus.APPLIED:
            raise Conflict(
                "This rejudge is %(status)s, so it cannot be applied.", status=state_name(status)
            )
    return get_rejudge(service, viewer, rejudge_id)


def discard_rejudge(service: Service, viewer: Viewer, rejudge_id: int) -> RejudgeView:
    require(viewer, REJUDGE, SITE)
    with service.database.write() as session:
        lock_results(session)
        rejudge = find_rejudge(session, viewer, rejudge_id, lock=True)
        if rejudge.status == RejudgeStatus.APPLIED:
            raise Conflict("This rejudge has been applied, so it cannot be discarded.")
        if rejudge.status != RejudgeStatus.DISCARDED:
            _discard(session, rejudge)
            audit.record(session, viewer, "discard rejudge", str(rejudge.id))
    return get_rejudge(service, viewer, rejudge_id)


def basis_of(session: Session, lease: Lease) -> Basis | None:
    """None unless the job belongs to a rejudge of changed tests only."""
    if lease.rejudge_id is None:
        return None
    current = select(Judging.id, Judging.test_set_id, Judging.result).where(
        Judging.submission_id == lease.subject_id,
        Judging.state == JudgingState.CURRENT,
        exists().where(Rejudge.id == lease.rejudge_id, Rejudge.changed_only),
    )
    row = session.execute(current).first()
    return Basis(*row) if row else None


def record_preview(
    session: Session, rejudge_id: int, judging: Judging, basis: Basis | None = None
) -> None:
    """A preview replaces its basis or nothing, so it never brings back a result that is gone."""
    if basis:
        judging.replaces_id = basis.judging_id
    elif replaced := current_judging(session, judging.submission_id):
        judging.replaces_id = replaced.id
    else:
        return
    judging.state, judging.rejudge_id = JudgingState.PREVIEW, rejudge_id
    session.add(judging)


def include_if_late(session: Session, judging: Judging) -> None:
    """Add a result on tests that were replaced during its grading to each open rejudge that would
    have taken it. The caller took the lock on results when it recorded this one."""
    if judging.test_set.status == TestSetStatus.ACTIVE:
        return
    for rejudge in session.scalars(select(Rejudge).filter_by(status=RejudgeStatus.RUNNING)).all():
        rejudge.total += queue_uncovered(session, rejudge, Submission.id == judging.submission_id)


def regradable_slugs(service: Service, viewer: Viewer) -> list[str]:
    active = select(Problem.slug).join(TestSetRow).filter_by(status=TestSetStatus.ACTIVE)
    with service.database.read() as session:
        return list(
            session.scalars(active.where(regradable_problems(viewer)).order_by(Problem.slug))
        )


def _require_scope(
    session: Session, viewer: Viewer, problem_id: int | None, submission_id: int | None
) -> None:
    """A teacher names a submission or a problem that is theirs to rejudge."""
    if submission_id is not None:
        theirs = exists().where(Submission.id == submission_id, regradable_submissions(viewer))
    else:
        theirs = exists().where(Problem.id == problem_id, regradable_problems(viewer))
    if not session.scalar(select(theirs)):
        require(viewer, REJUDGE_SITE, SITE)


def _catch_up(session: Session, rejudge: Rejudge) -> None:
    """Queue the submissions that have no preview, or only one that cannot be applied."""
    useless = delete(Judging).where(previews_of(rejudge), IS_SKIPPED).returning(Judging.id)
    dropped = len(session.connection().execute(useless).all())
    rejudge.total += queue_uncovered(session, rejudge) - dropped


def _require_reach(session: Session, viewer: Viewer, rejudge: Rejudge) -> None:
    """A teacher may have left a course since the preview was made."""
    previewed = select(Judging.submission_id).filter_by(rejudge_id=rejudge.id)
    beyond = select(Submission.id).where(
        Submission.id.in_(previewed), ~regradable_submissions(viewer)
    )
    if session.scalar(beyond.limit(1)):
        raise Conflict("This rejudge holds work that is no longer yours to grade. Start it again.")


def _apply(session: Session, rejudge: Rejudge) -> None:
    previews, connection = previews_of(rejudge), session.connection()
    skipped = connection.execute(delete(Judging).where(previews, IS_SKIPPED).returning(Judging.id))
    rejudge.skipped = len(skipped.all())
    if rejudge.skipped and not count(session, previews):
        raise Conflict(
            "Nothing in this preview can be applied: each result is a judge error, or has been "
            "replaced since. Start the rejudge again."
        )
    connection.execute(
        update(Submission)
        .where(
            previews, Judging.submission_id == Submission.id, Judging.test_set_id == TestSetRow.id
        )
        .values({name: getattr(Judging, name) for name in COPIED_FROM_JUDGING})
        .values(test_set_version=TestSetRow.version)
    )
    replaced = select(_Preview.replaces_id).where(_Preview.rejudge_id == rejudge.id)
    connection.execute(
        update(Judging).where(Judging.id.in_(replaced)).values(state=JudgingState.SUPERSEDED)
    )
    connection.execute(update(Judging).where(previews).values(state=JudgingState.CURRENT))
    rejudge.status = RejudgeStatus.APPLIED
    rejudged = select(Submission.problem_id).join(Judging).filter_by(rejudge_id=rejudge.id)
    queue_surveys(session, Survey.problem_id.in_(rejudged))


def _discard(session: Session, rejudge: Rejudge) -> None:
    withdrawn = delete(Job).where(Job.rejudge_id == rejudge.id).returning(Job.id)
    rejudge.done = rejudge.total - len(session.connection().execute(withdrawn).all())
    rejudge.changed = count_changes(session, rejudge)
    session.connection().execute(delete(Judging).where(previews_of(rejudge)))
    rejudge.status = RejudgeStatus.DISCARDED
