"""Finding a problem by any of its names, and the tests that it is graded on."""

from functools import lru_cache

from sqlalchemy import Select, bindparam, exists, func, select
from sqlalchemy.orm import Session, aliased

from pansa_problems.labels import number_among
from pansa_service.access.permissions import (
    AUTHOR,
    MANAGE_PROBLEM,
    SITE,
    require,
)
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import visible_problems
from pansa_service.errors import Conflict, NotFound, Unavailable
from pansa_service.names import name_key, printable
from pansa_service.storage.models import (
    Alias,
    DisagreementRow,
    Origin,
    Problem,
    Revision,
    TestSetRow,
)
from pansa_service.storage.states import TestSetStatus

_ACTIVE = select(TestSetRow).where(
    TestSetRow.problem_id == bindparam("id"), TestSetRow.status == TestSetStatus.ACTIVE
)
_Set = aliased(TestSetRow)
_IS_COMING = _Set.status.in_((TestSetStatus.UNBUILT, TestSetStatus.BUILDING))
_HAS_FAILED = _Set.status.in_((TestSetStatus.FAILED, TestSetStatus.CANCELLED))
_IS_COLLECTED = exists().where(Origin.problem_id == _Set.problem_id).correlate(_Set)
# Of the `Problem` in an outer query: its active test set, or else the newest that is still to be
# built. A problem with neither is not shown, unless it came from a collection: learners could open
# that before its build failed, and their submissions may be waiting for another.
_IS_SHOWABLE = _Set.limits.is_not(None) & (
    (_Set.status == TestSetStatus.ACTIVE) | _IS_COMING | (_HAS_FAILED & _IS_COLLECTED)
)
SHOWN_SET_ID = (
    select(_Set.id)
    .where(_Set.problem_id == Problem.id, _IS_SHOWABLE)
    .order_by(_Set.status != TestSetStatus.ACTIVE, _HAS_FAILED, _Set.version.desc())
    .limit(1)
    .correlate(Problem)
    .scalar_subquery()
)
# Those few that have no such set. Finding them once is quicker than asking of each problem.
UNSHOWN_IDS = select(Problem.id).except_(select(_Set.problem_id).where(_IS_SHOWABLE))
_MOST_SLUGS_TOLD = 10


def find_problem(session: Session, viewer: Viewer, name: str) -> Problem:
    """Find a problem by slug, or else by alias, number or title. A hidden one counts as unknown.

    A writing transaction keeps the problem from being deleted until it ends.
    """
    key, locks = name_key(name), _is_writing(session)
    problem = session.scalar(_by_slug(viewer.stand_in, locks), {"key": key, "viewer_id": viewer.id})
    if problem is None:
        visible = _visible(viewer, locks)
        by_alias = visible.join(Alias).where(Alias.key == key)
        problem = _find_by_number(session, visible, key) or session.scalar(by_alias)
    if problem is None:
        raise NotFound("No problem is called %(name)s.", name=printable(name))
    return problem


def managed_problem(session: Session, viewer: Viewer, name: str) -> Problem:
    """The problem, for someone who is to change it or see its hidden parts."""
    require(viewer, AUTHOR, SITE)  # first, so that others do not learn which problems exist
    problem = find_problem(session, viewer, name)
    require(viewer, MANAGE_PROBLEM, problem)
    return problem


def lock_problem(session: Session, problem: Problem, *, to_delete: bool = False) -> Problem:
    """Wait for other changes to the problem, and give it as it is then.

    Whatever changes a problem's words, versions or switches takes this lock. Submissions wait only
    for a deletion, which must lock nothing else of the problem first.
    """
    query = select(Problem).where(Problem.id == problem.id).with_for_update(key_share=not to_delete)
    locked = session.scalar(query.execution_options(populate_existing=True))
    if locked is None:
        raise NotFound("No problem is called %(name)s.", name=problem.slug)
    return locked


def under_way(problem: Problem) -> Conflict:
    return Conflict("Work on %(slug)s is under way. Wait for it to end.", slug=problem.slug)


def active_set(session: Session, problem_id: int) -> TestSetRow | None:
    return session.scalar(_ACTIVE, {"id": problem_id})


def require_active_set(session: Session, problem: Problem) -> TestSetRow:
    if active := active_set(session, problem.id):
        return active
    if is_building(session, problem.id):
        raise Unavailable(
            "The tests of %(slug)s are still being built.", slug=problem.slug, retry_after_s=5
        )
    require_agreement(session, problem)
    if session.get(Origin, problem.id):
        raise Conflict(
            "The tests of %(slug)s have not been built. Submit to it, or regenerate them.",
            slug=problem.slug,
        )
    raise NotFound("The problem %(slug)s has no tests.", slug=problem.slug)


def require_agreement(session: Session, problem: Problem) -> None:
    """Refuse a problem with no active tests, if its last build found that its answers differ."""
    has_disagreed = exists().where(
        DisagreementRow.test_set_id == TestSetRow.id,
        TestSetRow.problem_id == problem.id,
        TestSetRow.version == latest_version(session, problem.id),
    )
    if session.scalar(select(has_disagreed)):
        raise Conflict(
            "This problem's own solutions and answers disagree, so it takes no submissions until "
            "its staff have settled that."
        )


def is_building(session: Session, problem_id: int, newer_than: Revision | None = None) -> bool:
    building = select(TestSetRow.id).where(
        TestSetRow.problem_id == problem_id,
        TestSetRow.status == TestSetStatus.BUILDING,
        TestSetRow.revision_id > (newer_than.id if newer_than else 0),
    )
    return session.scalar(building.limit(1)) is not None


def latest_version(session: Session, problem_id: int) -> int:
    latest = select(func.max(TestSetRow.version)).where(TestSetRow.problem_id == problem_id)
    return session.scalar(latest) or 0


def _visible(viewer: Viewer, locks: bool) -> Select[Problem]:
    """The lock is the weakest, which a foreign key would take anyway."""
    visible = select(Problem).where(visible_problems(viewer))
    return visible.with_for_update(read=True, key_share=True, of=Problem) if locks else visible


@lru_cache(256)
def _by_slug(viewer: Viewer, locks: bool) -> Select[Problem]:
    return _visible(viewer, locks).where(Problem.slug == bindparam("key"))


def _find_by_number(session: Session, visible: Select[Problem], key: str) -> Problem | None:
    """None if the key is no problem's number, or is an alias of one of the site's own problems.

    Such an alias, or such a problem's slug, keeps its meaning even while the problem is hidden, so
    that a program which is meant for that problem is never graded on another.
    """
    if (number := number_among([key])) is None:
        return None
    own_alias = select(Alias.key).join(Problem).filter_by(collection_id=None)
    if session.scalar(own_alias.where(Alias.key == key)):
        return None
    if session.scalar(select(Problem.id).filter_by(slug=key, collection_id=None)):
        raise NotFound("No problem is called %(name)s.", name=key)
    numbered = visible.where(Problem.number == number).order_by(Problem.id)
    found = session.scalars(numbered.limit(_MOST_SLUGS_TOLD)).all()
    if len(found) > 1:
        raise NotFound(
            "More than one problem has the number %(number)s. Name one by its slug: %(slugs)s.",
            number=key,
            slugs=", ".join(problem.slug for problem in found),
        )
    return found[0] if found else None


def _is_writing(session: Session) -> bool:
    """Only PostgreSQL's readers set an isolation level. SQLite has no row locks to take."""
    return "isolation_level" not in session.get_bind().get_execution_options()
