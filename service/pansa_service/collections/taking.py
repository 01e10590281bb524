"""Taking one package into a collection: as a new problem, or as a change to one that it has.

Invariant: neither another problem's slug or alias, nor what was edited here, is ever replaced.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import exists, select
from sqlalchemy.orm import Session, aliased

from pansa_problems.collection import Found, as_slug
from pansa_problems.contents import LazyFiles
from pansa_problems.messages import Message, message
from pansa_problems.package import Package
from pansa_problems.reports import Checks
from pansa_problems.testsets import draw_seed
from pansa_problems.toolchains import checker_toolchains, required_toolchains
from pansa_service.access.visibility import problems_of_coming_rounds
from pansa_service.errors import TooMany
from pansa_service.names import name_key
from pansa_service.problems.finding import active_set, is_building, latest_version, lock_problem
from pansa_service.problems.first_builds import cancel_unbuilt, start_if_needed
from pansa_service.problems.revisions import add_problem, add_revision, digest_of, lock_slug
from pansa_service.problems.words import add_words, publish, published_words
from pansa_service.storage.models import Alias, Collection, Origin, Problem, Revision, TestSetRow
from pansa_service.storage.states import TestSetStatus
from pansa_service.testsets.building import queue_build

_Active = aliased(TestSetRow)
# Of an `Origin`: staff have made tests from a package of their own since it was imported.
HAS_OWN_TESTS = exists().where(
    TestSetRow.problem_id == Origin.problem_id,
    TestSetRow.revision_id > Origin.revision_id,
    TestSetRow.status.not_in((TestSetStatus.FAILED, TestSetStatus.CANCELLED))
    # Until a problem has tests, a failed version is the only place where an edit is kept.
    | ~exists()
    .where(_Active.problem_id == Origin.problem_id, _Active.status == TestSetStatus.ACTIVE)
    .correlate(Origin),
)


class Outcome(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    KEPT = "kept"  # as it was edited here, although its folder has changed
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Taken:
    outcome: Outcome
    remark: Message | None = None


@dataclass(frozen=True)
class Incoming:
    """A problem that has been read."""

    found: Found
    stamp: str
    files: LazyFiles
    hashes: Mapping[str, str]
    package: Package


def take(session: Session, collection: Collection, incoming: Incoming) -> Taken:
    """The package's files are stored already, and the caller holds the collection's lock."""
    known = select(Origin).filter_by(collection=collection.slug, path=incoming.found.path)
    if (origin := session.scalar(known)) is None:
        return _add(session, collection, incoming)
    problem = lock_problem(session, session.get_one(Problem, origin.problem_id))
    is_same = session.get_one(Revision, origin.revision_id).digest == digest_of(incoming.hashes)
    if problem.collection_id is None:  # it outlived the removal of a collection with this slug
        has_title = set(problem.titles.values()) & set(incoming.package.titles.values())
        if not (is_same or has_title or incoming.found.is_from_checkout):
            # Another contest's problem at the same path. No collection's slug has a colon.
            origin.collection = f"{collection.slug}:{problem.id}"
            return _add(session, collection, incoming)
        _take_back(session, collection, problem, origin)
    if is_same:
        origin.stamp = incoming.stamp
        return Taken(Outcome.UNCHANGED, _lost_alias(session, problem, incoming.package))
    return _update(session, problem, origin, incoming)


def _take_back(session: Session, collection: Collection, problem: Problem, origin: Origin) -> None:
    """It is hidden or shown with the collection, unless staff hid it or a coming round holds it."""
    problem.collection_id = collection.id
    is_coming = problem.id in session.scalars(problems_of_coming_rounds()).all()
    if not problem.hidden or (origin.hidden_with_collection and not is_coming):
        problem.hidden = origin.hidden_with_collection = collection.hidden


def _add(session: Session, collection: Collection, incoming: Incoming) -> Taken:
    found, package = incoming.found, incoming.package
    slugs = [found.slug] if found.slug else []
    if not found.is_from_checkout:  # many contests have a problem `a`
        slugs.append(as_slug(f"{collection.slug}-{found.slug or incoming.stamp[-8:]}"))
    slug = next((slug for slug in slugs if _is_free(session, slug)), None)
    if slug is None:
        return Taken(Outcome.SKIPPED, message("The slug %(slug)s is taken.", slug=found.slug))
    problem = add_problem(session, slug, package)
    problem.collection_id, problem.hidden = collection.id, collection.hidden
    revision = add_revision(session, problem, incoming.hashes, notes=incoming.files.notes)
    publish(session, problem, add_words(session, problem, revision.id, None).version, package)
    session.add(_unbuilt(revision, package, 1))
    session.add(
        Origin(
            problem_id=problem.id,
            collection=collection.slug,
            path=found.path,
            stamp=incoming.stamp,
            revision_id=revision.id,
            hidden_with_collection=collection.hidden,
        )
    )
    if found.slug and slug != found.slug:
        renamed = message(
            "%(taken)s is taken, so its slug is %(slug)s", taken=found.slug, slug=slug
        )
        return Taken(Outcome.ADDED, renamed)
    return Taken(Outcome.ADDED, _lost_alias(session, problem, package))


def _update(session: Session, problem: Problem, origin: Origin, incoming: Incoming) -> Taken:
    """A problem that is left as it is keeps its old stamp, so that each import says so again."""
    if session.scalar(select(HAS_OWN_TESTS).select_from(Origin).filter_by(problem_id=problem.id)):
        return Taken(
            Outcome.KEPT, message("its folder has changed, but its tests were edited here")
        )
    package, is_built = incoming.package, active_set(session, problem.id) is not None
    has_own_words = published_words(session, problem).author is not None
    try:
        with session.begin_nested():
            revision = add_revision(session, problem, incoming.hashes, notes=incoming.files.notes)
            _plan_tests(session, revision, package, is_built=is_built)
    except TooMany as refusal:
        return Taken(Outcome.SKIPPED, refusal.message)
    origin.stamp, origin.revision_id = incoming.stamp, revision.id
    if has_own_words:
        return Taken(Outcome.UPDATED, message("its words were edited here, and have stayed"))
    words = add_words(session, problem, revision.id, None)
    if not is_built:
        publish(session, problem, words.version, package)
    return Taken(Outcome.UPDATED)


def _plan_tests(session: Session, revision: Revision, package: Package, *, is_built: bool) -> None:
    """Tests that are in use are replaced like any others: once the new ones have passed."""
    problem_id = revision.problem_id
    if is_built or is_building(session, problem_id):
        queue_build(session, revision, package, Checks.FULL, activate=True, as_imported=True)
        return
    cancel_unbuilt(session, revision)
    session.add(_unbuilt(revision, package, latest_version(session, problem_id) + 1))
    start_if_needed(session, problem_id)


def _unbuilt(revision: Revision, package: Package, version: int) -> TestSetRow:
    """Until it is built, its `all_toolchains` are those that the build cannot do without."""
    return TestSetRow(
        problem_id=revision.problem_id,
        version=version,
        revision_id=revision.id,
        status=TestSetStatus.UNBUILT,
        seed=draw_seed(),
        checks=Checks.QUICK,
        as_imported=True,
        activate=True,
        hide=False,
        empty_output_ok=False,
        limits=package.limits(package.time_limit_ms or 0),
        checker_toolchains=checker_toolchains(package),
        all_toolchains=required_toolchains(package),
    )


def _is_free(session: Session, slug: str) -> bool:
    return lock_slug(session, slug) is None and session.get(Alias, slug) is None


def _lost_alias(session: Session, problem: Problem, package: Package) -> Message | None:
    keys = [name_key(alias) for alias in package.aliases]
    is_another = Problem.id != problem.id
    by_slug = select(Problem.slug.label("key"), Problem.slug).where(Problem.slug.in_(keys))
    by_alias = select(Alias.key, Problem.slug).join(Problem).where(Alias.key.in_(keys))
    holders = by_slug.where(is_another).union_all(by_alias.where(is_another))
    if held := session.execute(holders).first():
        return message(
            "%(name)s is already a name of %(other)s; this problem is %(slug)s",
            name=held.key,
            other=held.slug,
            slug=problem.slug,
        )
    return None
