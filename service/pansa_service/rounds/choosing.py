"""What a teacher chooses from while planning a round: problems, and a free slug."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import usable_problems
from pansa_service.errors import NotFound
from pansa_service.problems.finding import find_problem
from pansa_service.problems.searching import ProblemFilters, list_problems
from pansa_service.service import Service
from pansa_service.storage.models import Problem, Round, TestSetRow
from pansa_service.storage.states import TestSetStatus
from pansa_service.views import View

MAX_FOUND = 8
_STEM_LENGTH = 56  # leaves a slug room for its number


class Candidate(View):
    slug: str
    titles: dict[str, str]
    hidden: bool
    has_tests: bool  # or is a collection's, and gets them when it is put in a round


def search_problems(
    service: Service, viewer: Viewer, search: str, chosen: Sequence[str]
) -> tuple[list[Candidate], bool]:
    """Those not yet chosen that match, an exact name first; and whether more of them do."""
    filters, limit = ProblemFilters(search), MAX_FOUND + len(chosen)
    page = list_problems(service, viewer, filters, order="number", limit=limit)
    slugs = [summary.slug for summary in page.items]
    with service.database.read() as session, suppress(NotFound):
        slugs.insert(0, find_problem(session, viewer, search).slug)
    found = candidates(service, viewer, [slug for slug in slugs if slug not in chosen])
    return list(found.values())[:MAX_FOUND], bool(page.next) or len(found) > MAX_FOUND


def candidates(service: Service, viewer: Viewer, slugs: Sequence[str]) -> dict[str, Candidate]:
    """Those of these problems that the viewer may give to a round, in the order given."""
    has_tests = exists().where(
        TestSetRow.problem_id == Problem.id,
        TestSetRow.status.in_((TestSetStatus.ACTIVE, TestSetStatus.UNBUILT))
        | ((TestSetRow.status == TestSetStatus.BUILDING) & Problem.collection_id.is_not(None)),
    )
    query = select(Problem.slug, Problem.titles, Problem.hidden, has_tests.label("has_tests"))
    with service.database.read() as session:
        rows = session.execute(query.where(usable_problems(viewer), Problem.slug.in_(slugs)))
        found = {row.slug: Candidate.model_validate(row) for row in rows}
    return {slug: found[slug] for slug in slugs if slug in found}


def suggested_slug(service: Service, course: str | None) -> str:
    with service.database.read() as session:
        return numbered_slug(session, course or "contest")


def numbered_slug(session: Session, stem: str) -> str:
    """The first of STEM-1, STEM-2 and so on that no round has."""
    stem = stem[:_STEM_LENGTH]
    alike = select(Round.slug).where(Round.slug.startswith(stem, autoescape=True))
    taken = set(session.scalars(alike))
    return next(slug for number in count(1) if (slug := f"{stem}-{number}") not in taken)
