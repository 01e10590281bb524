"""Building the tests of a collection's problem when somebody first needs them.

Until then its submissions and trials are queued with no job. Invariant: one is added only under the
problem's lock, and the transaction that activates the first tests gives each of them its job.
"""

from collections import Counter
from datetime import timedelta

from sqlalchemy import exists, func, select, union_all, update
from sqlalchemy.orm import Session

from pansa_problems.reports import Checks
from pansa_service.access.quotas import seconds_until_free
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import may_be_choosing_problems, origins_shown_as_unbuilt
from pansa_service.errors import TooMany
from pansa_service.problems.finding import active_set, find_problem, lock_problem
from pansa_service.problems.readiness import lacking
from pansa_service.queue import jobs
from pansa_service.queue.jobs import Priority
from pansa_service.service import Service
from pansa_service.storage.models import (
    Attempt,
    Job,
    Origin,
    Revision,
    RoundProblem,
    Run,
    Submission,
    TestSetRow,
    User,
)
from pansa_service.storage.states import JobKind, Status, TestSetStatus

MAX_OPENED, OPENED_WITHIN = 10, timedelta(minutes=5)  # builds that one reader can set off
MAX_URGENT = 10  # unfinished builds that one user's submissions and trials have set off
_OPENED = "BUILD"  # counted like attempts to sign in under a name; no name's key has capitals

# Of a `Job`. Such a build waits for a worker with its toolchains, however long that takes.
IS_FIRST_BUILD = (Job.kind == JobKind.BUILD) & exists().where(
    TestSetRow.id == Job.subject_id,
    TestSetRow.checks == Checks.QUICK,
    Origin.problem_id == TestSetRow.problem_id,
).correlate(Job)


def note_opening(service: Service, viewer: Viewer, slug: str) -> bool:
    """Start the build for a reader who is signed in, so that it is done before they submit.

    Tests that were built ahead become known to everyone when a learner opens their problem. That
    counts against the learner's bound too, so that nobody can open them all to find an exam's.
    Gives False if nothing has changed.
    """
    with service.database.read() as session:
        problem = find_problem(session, viewer, slug)
        if not _may_set_off(session, viewer):
            return False
    with service.database.write() as session:
        lock_problem(session, problem)
        if has_changed := _may_set_off(session, viewer) and _set_off(session, viewer, problem.id):
            session.add(Attempt(name_key=_OPENED, address=f"user {viewer.id}"))
    service.announce()
    return has_changed


def build_ahead(session: Session, problem_id: int) -> bool:
    """Start the build for a round, or for staff who may be choosing one's problems.

    Learners are not told of it: see `origins_shown_as_unbuilt`.
    """
    if (row := _start_build(session, problem_id)) is None:
        return False
    derives = not (row.limits and row.limits.base.time_ms)
    origin = update(Origin).filter_by(problem_id=problem_id)
    session.execute(origin.values(built_ahead=True, derives_time_limit=derives))
    return True


def _set_off(session: Session, viewer: Viewer, problem_id: int) -> bool:
    if may_be_choosing_problems(viewer):
        return build_ahead(session, problem_id)
    untold = update(Origin).where(Origin.problem_id == problem_id, origins_shown_as_unbuilt(viewer))
    was_untold = session.connection().execute(untold.values(built_ahead=False)).rowcount > 0
    return _start_build(session, problem_id) is not None or was_untold


def _start_build(session: Session, problem_id: int) -> TestSetRow | None:
    """Queue the problem's unbuilt version, if it has one."""
    unbuilt = update(TestSetRow).filter_by(problem_id=problem_id, status=TestSetStatus.UNBUILT)
    started = unbuilt.values(status=TestSetStatus.BUILDING).returning(TestSetRow)
    if row := session.scalar(started):
        jobs.enqueue(
            session,
            JobKind.BUILD,
            row.id,
            Priority.DIAGNOSIS,
            row.all_toolchains,
            turn=jobs.turn_now(session),
            problem_id=problem_id,
        )
    return row


def start_if_needed(session: Session, problem_id: int) -> None:
    """Queue a new unbuilt version at once if a round holds the problem, or a submission waits."""
    is_needed = exists().where(RoundProblem.problem_id == problem_id) | exists().where(
        Submission.problem_id == problem_id, Submission.status == Status.QUEUED
    )
    if session.scalar(select(is_needed)):
        _start_build(session, problem_id)


def cancel_unbuilt(session: Session, newer: Revision) -> None:
    """Cancel the unbuilt version that this package replaces. The caller holds the problem's lock.

    Built later, it would grade with the earlier package, and hide an edit whose build has failed.
    """
    unbuilt = update(TestSetRow).filter_by(
        problem_id=newer.problem_id, status=TestSetStatus.UNBUILT
    )
    replaced = unbuilt.where(TestSetRow.revision_id < newer.id)
    session.execute(replaced.values(status=TestSetStatus.CANCELLED))


def hurry_build(session: Session, problem_id: int, user: User) -> None:
    """Build the tests in the user's own turn. The caller holds their lock and the problem's."""
    _start_build(session, problem_id)
    slow = select(Job).where(Job.problem_id == problem_id, IS_FIRST_BUILD)
    slow = slow.where(Job.lease_ends_ms.is_(None), Job.priority > Priority.LEARNER)
    job = session.scalar(slow.with_for_update(skip_locked=True))
    if job is None or lacking(session, job.toolchains):
        return
    urgent = select(func.count()).where(
        Job.user_id == user.id, Job.kind == JobKind.BUILD, Job.priority == Priority.LEARNER
    )
    if not user.is_admin and session.execute(urgent).scalar_one() >= MAX_URGENT:
        raise TooMany(
            "The tests of %(most)s problems are being built for you already. Try again soon.",
            most=MAX_URGENT,
            retry_after_s=30,
        )
    job.turn = jobs.take_turn(session, user)
    job.priority, job.user_id = Priority.LEARNER, user.id


def count_unfinished(session: Session, user_id: int) -> tuple[int, int]:
    """The user's unfinished submissions and trials, with a job or without; and everyone's.

    Everyone's leave out those whose build has failed, which may stay for years and cost no work.
    """
    in_use = TestSetRow.status.in_((TestSetStatus.ACTIVE, TestSetStatus.BUILDING))
    sent = union_all(
        select(Submission.user_id, Submission.problem_id).where(
            Submission.verdict.is_(None), Submission.status == Status.QUEUED
        ),
        select(Run.user_id, Run.problem_id).where(Run.trials.is_(None)),
    ).subquery()
    will_run = exists().where(TestSetRow.problem_id == sent.c.problem_id, in_use)
    counts = select(func.count().filter(sent.c.user_id == user_id), func.count().filter(will_run))
    own, in_all = session.execute(counts.select_from(sent)).one()
    return own, in_all


def release_waiting(session: Session, active: TestSetRow) -> None:
    """Queue what has waited for a problem's first tests: user by user, each in order of arrival."""
    submissions = select(Submission).filter_by(problem_id=active.problem_id, status=Status.QUEUED)
    runs = select(Run).where(Run.problem_id == active.problem_id, Run.trials.is_(None))
    waiting: list[Submission | Run] = [*session.scalars(submissions), *session.scalars(runs)]
    # The users' own turns stay as they are: each user's lock is taken before a problem's.
    now, earlier = jobs.turn_now(session), Counter[int]()
    for sent in sorted(waiting, key=lambda sent: (sent.created_at, sent.id)):
        is_run = isinstance(sent, Run)
        jobs.enqueue(
            session,
            JobKind.RUN if is_run else JobKind.GRADE,
            sent.id,
            Priority.LEARNER,
            (active.all_toolchains if is_run else active.checker_toolchains) | {sent.language},
            turn=now + earlier[sent.user_id],
            user_id=sent.user_id,
            problem_id=sent.problem_id,
        )
        earlier[sent.user_id] += 1


def end_waiting_runs(session: Session, problem_id: int) -> None:
    """After a build has failed or was cancelled. Submissions go on waiting, for a later one."""
    if active_set(session, problem_id) is None:
        waiting = update(Run).where(Run.problem_id == problem_id, Run.trials.is_(None))
        session.connection().execute(waiting.values(trials=()))


def _may_set_off(session: Session, viewer: Viewer) -> bool:
    """Reading can go on past the bound, and a submission still starts the build."""
    own = select(Attempt.created_at).filter_by(name_key=_OPENED, address=f"user {viewer.id}")
    newest_first = own.order_by(Attempt.id.desc())
    return bool(viewer.id) and not seconds_until_free(
        session, newest_first, MAX_OPENED, OPENED_WITHIN
    )
