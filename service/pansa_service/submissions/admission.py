"""Whether a learner's source may join the queue, as a submission or as a run."""

from datetime import datetime, timedelta
from functools import cache

from sqlalchemy import Select, bindparam, func, select
from sqlalchemy.orm import Session

from pansa_problems.language_choice import allows, titles_of
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_problems.python_packages import not_installed, package_of
from pansa_problems.toolchains import what_to_install
from pansa_service.access.permissions import EXCEED_QUOTAS, SITE, may, require_user
from pansa_service.access.quotas import seconds_until_out
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Invalid, NotFound, TooMany, Unavailable
from pansa_service.names import printable
from pansa_service.problems import first_builds
from pansa_service.problems.finding import (
    active_set,
    find_problem,
    lock_problem,
    require_active_set,
    require_agreement,
)
from pansa_service.problems.readiness import is_collected, shown_set
from pansa_service.queue import jobs, workers
from pansa_service.queue.jobs import Priority
from pansa_service.settings import Settings
from pansa_service.storage.columns import Id
from pansa_service.storage.models import Job, Problem, Run, Submission, TestSetRow, User
from pansa_service.storage.states import JobKind, TestSetStatus

MAX_WAITING_FOR_USER = 100
_LOCKED_USER = select(User).where(User.id == bindparam("id")).with_for_update(key_share=True)


def lock_user(session: Session, viewer: Viewer) -> User:
    """One request of a user at a time, so that their limits and turns are counted exactly."""
    return session.scalars(_LOCKED_USER, {"id": require_user(viewer)}).one()


def tests_for(
    session: Session, viewer: Viewer, name: str, language: str, *, is_run: bool = False
) -> TestSetRow:
    """The active tests of the problem, if a source in that language can be judged or run for it.

    For a collection's problem with none, these are the tests to come, and the problem is locked.
    """
    try:
        active = _tests_of(session, find_problem(session, viewer, name))
    except NotFound as error:
        # The address that was asked for exists; it is a field of the request that is wrong.
        raise Invalid(error.message) from None
    allowed = active.problem.languages
    if language in LANGUAGES and not allows(allowed, language):
        raise Invalid(
            "This problem does not take %(language)s. It takes only: %(allowed)s.",
            language=LANGUAGES[language].title,
            allowed=titles_of(allowed),
        )
    for toolchain in sorted(active.checker_toolchains):
        if (package := package_of(toolchain)) and toolchain not in workers.toolchains(session):
            raise Invalid(not_installed(package))
    needed = active.checker_toolchains
    if active.status == TestSetStatus.ACTIVE:  # a first build waits for its toolchains instead
        needed = active.all_toolchains if is_run else needed
        _require_a_worker_with(session, needed)
    if language != DEFAULT_LANGUAGE:
        offered = workers.interpreters(session, beside=needed)
        if language not in offered:
            raise Invalid(
                "The language %(language)s is not installed here. Choose from: %(offered)s.",
                language=printable(language),
                offered=", ".join(name for name in offered if allows(allowed, name)) or "–",
            )
    return active


def enqueue(session: Session, sent: Submission | Run, user: User, tests: TestSetRow) -> None:
    """Queue what was sent for these tests, or leave it to wait for them."""
    if tests.status != TestSetStatus.ACTIVE:
        session.flush()
        first_builds.hurry_build(session, tests.problem_id, user)
    elif isinstance(sent, Run):
        jobs.enqueue_in_turn(session, JobKind.RUN, sent, user, tests.all_toolchains)
    else:
        jobs.enqueue_in_turn(session, JobKind.GRADE, sent, user, tests.checker_toolchains)


def _require_a_worker_with(session: Session, needed: frozenset[str]) -> None:
    """Refuse a job that would be ended as stranded. With no worker known, it waits for one."""
    if needed <= {DEFAULT_LANGUAGE}:
        return
    lacks = (sorted(needed - installed) for installed in workers.installations(session))
    if missing := min(sorted(lacks), key=len, default=[]):
        raise Invalid(
            "This problem's own programs cannot run here. Tell an administrator: %(advice)s",
            advice=what_to_install(missing),
        )


def _tests_of(session: Session, problem: Problem) -> TestSetRow:
    if active := active_set(session, problem.id):
        return active
    if not is_collected(session, problem.id):
        return require_active_set(session, problem)
    shown = shown_set(session, lock_problem(session, problem).id)
    if shown and shown.status == TestSetStatus.FAILED:
        require_agreement(session, problem)
    return shown or require_active_set(session, problem)


def check_room(
    session: Session,
    settings: Settings,
    user: User,
    model: type[Submission] | type[Run],
    tests: TestSetRow,
) -> None:
    """Refuse what is over the user's rate, their share of the queue, or the queue's bound."""
    most = settings.runs_per_minute if model is Run else settings.submissions_per_minute
    query = _room(model, most, settings.queue_limit)
    oldest_counted, waiting, is_full = session.connection().execute(query, {"id": user.id}).one()
    if tests.status != TestSetStatus.ACTIVE:
        # What waits for tests has no job. It is counted only against more of its kind, so that a
        # failed build never keeps anyone from a problem that can grade.
        waiting, in_all = first_builds.count_unfinished(session, user.id)
        is_full = is_full or in_all >= settings.queue_limit
    if not may(Viewer.of(user), EXCEED_QUOTAS, SITE):
        if wait_s := seconds_until_out(oldest_counted, timedelta(minutes=1)):
            raise TooMany(
                "You may send %(most)s of these a minute. Try again in %(seconds)s seconds.",
                most=most,
                seconds=wait_s,
                retry_after_s=wait_s,
            )
        if waiting >= MAX_WAITING_FOR_USER:
            raise TooMany(
                "%(most)s of your programs are waiting already.",
                most=MAX_WAITING_FOR_USER,
                retry_after_s=30,
            )
    if is_full:
        raise Unavailable("The queue is full. Try again in a minute.", retry_after_s=60)


@cache
def _room(
    model: type[Submission] | type[Run], rate: int, queue_limit: int
) -> Select[datetime, int, bool]:
    """One statement, built once: at a deadline, hundreds submit within seconds."""
    user_id, is_learners = bindparam("id", type_=Id), Job.priority == Priority.LEARNER
    sent = select(model.created_at).where(model.user_id == user_id).order_by(model.id.desc())
    waiting = select(func.count().filter(is_learners)).where(Job.user_id == user_id)
    last_allowed = select(Job.id).where(is_learners).offset(queue_limit - 1).limit(1)
    return select(
        sent.offset(rate - 1).limit(1).scalar_subquery(),
        waiting.scalar_subquery(),
        last_allowed.scalar_subquery().is_not(None),
    )
