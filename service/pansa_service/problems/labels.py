"""A problem's labels, which are its tags and its difficulty, as its staff edit them.

They are the package's until staff set their own. From then on no import changes them.
"""

import hashlib
from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from pansa_problems.labels import EASIEST, HARDEST, MAX_TAG_LENGTH, MAX_TAGS, clean_tags
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Conflict, Invalid
from pansa_service.names import printable
from pansa_service.operations import audit
from pansa_service.problems.finding import lock_problem, managed_problem, under_way
from pansa_service.problems.words import published_words
from pansa_service.service import Service
from pansa_service.storage.models import Problem, ProblemTag
from pansa_service.views import View


class Labels(View):
    problem: str
    tags: list[str]
    difficulty: int | None
    set_by_staff: bool  # false while they follow the package
    stamp: str  # changes with the tags and the difficulty


def get_labels(service: Service, viewer: Viewer, name: str) -> Labels:
    with service.database.read() as session:
        return _view(session, managed_problem(session, viewer, name))


def set_labels(
    service: Service,
    viewer: Viewer,
    name: str,
    tags: Sequence[str],
    difficulty: int | None,
    *,
    based_on: str | None = None,
) -> Labels:
    """`based_on` is the stamp of the labels that the editor was looking at."""
    with service.database.write() as session:
        problem = lock_problem(session, managed_problem(session, viewer, name))
        wanted, before = _checked_tags(tags), _view(session, problem)
        if difficulty is not None and not EASIEST <= difficulty <= HARDEST:
            raise Invalid(
                "A difficulty is from %(least)s to %(most)s.", least=EASIEST, most=HARDEST
            )
        if (before.tags, before.difficulty) == (wanted, difficulty):
            return before
        if based_on not in (None, before.stamp):
            raise Conflict(
                "Someone has changed the tags or the difficulty of %(slug)s since.",
                slug=problem.slug,
            )
        problem.labelled_by_staff = True
        return _replace(session, viewer, problem, wanted, difficulty)


def reset_labels(service: Service, viewer: Viewer, name: str) -> Labels:
    """Go back to the package's labels, and follow it again."""
    with service.database.read() as session:
        problem = managed_problem(session, viewer, name)
        published = published_words(session, problem)
    words = service.library.words(published.revision_id)
    with service.database.write() as session:
        problem = lock_problem(session, problem)
        if not problem.labelled_by_staff:
            return _view(session, problem)
        if problem.words_version != published.version:
            raise under_way(problem)
        problem.labelled_by_staff = False
        return _replace(session, viewer, problem, words.tags, words.difficulty)


def _checked_tags(given: Sequence[str]) -> list[str]:
    """Where a package's unfit tag is left out, a typed one is refused."""
    tags: set[str] = set()
    for tag in filter(str.strip, given):
        if not (cleaned := clean_tags([tag])):
            raise Invalid(
                "%(tag)s cannot be a tag. A tag has at most %(most)s printable characters.",
                tag=printable(tag.strip()),
                most=MAX_TAG_LENGTH,
            )
        tags.update(cleaned)
        if len(tags) > MAX_TAGS:
            raise Invalid("A problem has at most %(most)s tags.", most=MAX_TAGS)
    return sorted(tags)


def _replace(
    session: Session, viewer: Viewer, problem: Problem, tags: Sequence[str], difficulty: int | None
) -> Labels:
    problem.difficulty = difficulty
    session.execute(delete(ProblemTag).filter_by(problem_id=problem.id))
    session.add_all(ProblemTag(problem_id=problem.id, tag=tag) for tag in tags)
    session.flush()
    audit.record(session, viewer, "edit tags", problem.slug)
    return _view(session, problem)


def _view(session: Session, problem: Problem) -> Labels:
    tags = sorted(session.scalars(select(ProblemTag.tag).filter_by(problem_id=problem.id)))
    return Labels(
        problem=problem.slug,
        tags=tags,
        difficulty=problem.difficulty,
        set_by_staff=problem.labelled_by_staff,
        stamp=hashlib.sha256(repr((tags, problem.difficulty)).encode()).hexdigest()[:16],
    )
