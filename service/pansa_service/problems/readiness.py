"""Why a collection's problem has no tests yet, as learners are told it."""

from collections.abc import Collection
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.messages import Message, message
from pansa_problems.messages.documents import Text
from pansa_problems.toolchains import what_to_install
from pansa_service.problems.finding import SHOWN_SET_ID
from pansa_service.queue import jobs, workers
from pansa_service.storage.models import Origin, Problem, TestSetRow
from pansa_service.storage.states import JobKind, TestSetStatus
from pansa_service.views import View


class Readiness(StrEnum):
    UNBUILT = "unbuilt"
    BUILDING = "building"
    NO_WORKER = "no_worker"  # none has the toolchains that the build needs
    FAILED = "failed"


class AwaitedTests(View):
    """Why a problem has no tests to grade with yet."""

    state: Readiness
    message: Text

    @property
    def is_stuck(self) -> bool:
        """Whether nothing will happen until an administrator acts."""
        return self.state in (Readiness.NO_WORKER, Readiness.FAILED)


NOT_BUILT = AwaitedTests(
    state=Readiness.UNBUILT,
    message=message("This problem's tests are built when they are first needed."),
)


def is_stuck(awaited: AwaitedTests | None) -> bool:
    return awaited is not None and awaited.is_stuck


def is_collected(session: Session, problem_id: int) -> bool:
    return session.get(Origin, problem_id) is not None


def shown_set(session: Session, problem_id: int) -> TestSetRow | None:
    query = select(TestSetRow).join(Problem, TestSetRow.id == SHOWN_SET_ID)
    fresh = query.where(Problem.id == problem_id).execution_options(populate_existing=True)
    return session.scalar(fresh)


def awaited_tests(session: Session, problem_id: int) -> AwaitedTests | None:
    """None if the problem has active tests, or is not from a collection."""
    row = shown_set(session, problem_id) if is_collected(session, problem_id) else None
    if row is None or row.status == TestSetStatus.ACTIVE:
        return None
    if row.status not in (TestSetStatus.UNBUILT, TestSetStatus.BUILDING):
        failed = message(
            "This problem's tests could not be built. That is no fault of yours, and it is listed "
            "for the administrator."
        )
        return AwaitedTests(state=Readiness.FAILED, message=failed)
    job = jobs.find(session, JobKind.BUILD, row.id)
    if advice := lacking(session, job.toolchains if job else row.all_toolchains):
        waiting = message(
            "This problem's tests cannot be built here yet. Tell an administrator: %(advice)s",
            advice=advice,
        )
        return AwaitedTests(state=Readiness.NO_WORKER, message=waiting)
    if row.status == TestSetStatus.UNBUILT:
        return NOT_BUILT
    building = message("This problem's tests are being built. That happens only once.")
    return AwaitedTests(state=Readiness.BUILDING, message=building)


def lacking(session: Session, needed: Collection[str]) -> Message | None:
    """What to install, if there are workers and none has all of these toolchains."""
    missing = [sorted(set(needed) - set(it.interpreters)) for it in workers.alive(session)]
    fewest = min(missing, key=len, default=[])
    return what_to_install(fewest) if fewest else None
