"""The list of problems: its search, its filters, its two orders and its pages."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, case, exists, func, literal, or_, select, tuple_
from sqlalchemy.orm import aliased

from pansa_problems.labels import clean_tags, number_among
from pansa_problems.verdicts import Verdict
from pansa_service.access.permissions import READ_SITE, require
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import own_submissions, problems_with_tags, visible_problems
from pansa_service.errors import Invalid
from pansa_service.names import name_key, printable, search_key
from pansa_service.problems.finding import UNSHOWN_IDS
from pansa_service.problems.summaries import SHOWN_SETS, ProblemSummary, summaries_of
from pansa_service.service import Service
from pansa_service.storage.columns import Id
from pansa_service.storage.models import Alias, Collection, Problem, ProblemTag, Submission
from pansa_service.views import MAX_PAGE_SIZE, Page, View

Order = Literal["slug", "number"]
OwnStatus = Literal["solved", "tried", "unsolved"]  # a tried problem is an unsolved one too

NO_COLLECTION = "-"  # no slug starts with a hyphen
MAX_TAG_CHOICES = 200
_NUMBER = re.compile(r"(?:#|no\.|problem|문제)?([0-9]+)(?:번)?(?:문제)?")  # as people write one
_NUMBER_CURSOR = re.compile(r"([0-9])\.([0-9]{1,18})\.([0-9]{1,18})\.([a-z0-9_-]+)")
_AFTER_ANY_NUMBER = 10**9


@dataclass(frozen=True)
class ProblemFilters:
    search: str = ""  # part of a slug, number, title or alias
    collection: str = ""
    tag: str = ""
    difficulty: int | None = None
    status: OwnStatus | None = None
    has_statement: bool | None = None


class ProblemList(Page[ProblemSummary]):
    total: int  # that match, on all pages
    solved: int  # how many of those the viewer has solved


class CollectionChoice(View):
    slug: str
    title: str


class FilterChoices(View):
    """The values by which a filter would find something for the viewer."""

    collections: list[CollectionChoice]
    tags: list[str]  # the commonest
    difficulties: list[int]


def list_problems(
    service: Service,
    viewer: Viewer,
    filters: ProblemFilters,
    language: str = "en",
    *,
    order: Order = "slug",
    cursor: str | None = None,
    limit: int = MAX_PAGE_SIZE,
) -> ProblemList:
    """One page of the problems that pass all the filters.

    In the order `number`, a problem that the search names exactly comes first. Then come the site's
    own problems and each collection's, by their numbers.
    """
    require(viewer, READ_SITE, service.settings)
    matching = [visible_problems(viewer), *_conditions(viewer, filters)]
    keys = _number_keys(filters.search) if order == "number" else [Problem.slug.expression]
    query = select(Problem.id, *keys).where(*matching).order_by(*keys).limit(limit + 1)
    if cursor:
        query = query.where(tuple_(*keys) > tuple_(*_read_cursor(order, cursor)))
    counts = select(func.count(Problem.id), func.count().filter(_has_status(viewer, "solved")))
    with service.database.read() as session:
        is_shown = Problem.id.not_in(session.scalars(UNSHOWN_IDS).all())
        rows = session.execute(query.where(is_shown)).all()
        total, solved = session.execute(counts.where(is_shown, *matching)).one()
        ids = [row.id for row in rows[:limit]]
        sets = {it.problem_id: it for it in session.scalars(SHOWN_SETS.where(Problem.id.in_(ids)))}
        items = summaries_of(session, viewer, [sets[id_] for id_ in ids], language)
    following = ".".join(map(str, rows[limit - 1][1:])) if len(rows) > limit else None
    return ProblemList(items=items, next=following, total=total, solved=solved)


def filter_choices(service: Service, viewer: Viewer) -> FilterChoices:
    require(viewer, READ_SITE, service.settings)
    visible = visible_problems(viewer)
    collections = select(Collection).where(
        exists().where(Problem.collection_id == Collection.id, visible)
    )
    counted = aliased(ProblemTag)
    tags = select(counted.tag, func.count().label("uses")).group_by(counted.tag).subquery()
    tagged = select(ProblemTag.tag).join(Problem).where(ProblemTag.tag == tags.c.tag)
    is_seen = tagged.where(visible, problems_with_tags(viewer)).exists()
    commonest = select(tags.c.tag).where(is_seen).order_by(tags.c.uses.desc(), tags.c.tag)
    difficulties = select(Problem.difficulty).where(visible).distinct()
    with service.database.read() as session:
        return FilterChoices(
            collections=list(session.scalars(collections.order_by(Collection.id))),
            tags=sorted(session.scalars(commonest.limit(MAX_TAG_CHOICES))),
            difficulties=sorted(filter(None, session.scalars(difficulties))),
        )


def _conditions(viewer: Viewer, filters: ProblemFilters) -> list[ColumnElement[bool]]:
    conditions: list[ColumnElement[bool]] = []
    if key := search_key(filters.search):
        parts = sorted({key, _bare_number(key)})
        conditions.append(or_(*(Problem.search_key.contains(it, autoescape=True) for it in parts)))
    if filters.collection == NO_COLLECTION:
        conditions.append(Problem.collection_id.is_(None))
    elif filters.collection:
        named = select(Collection.id).where(Collection.slug == name_key(filters.collection))
        conditions.append(Problem.collection_id == named.scalar_subquery())
    if filters.tag:
        tagged = select(ProblemTag.problem_id).where(ProblemTag.tag.in_(clean_tags([filters.tag])))
        conditions += [Problem.id.in_(tagged), problems_with_tags(viewer)]
    if filters.difficulty is not None:
        conditions.append(Problem.difficulty == filters.difficulty)
    if filters.status:
        conditions.append(_has_status(viewer, filters.status))
    if filters.has_statement is not None:
        conditions.append(Problem.has_statement == filters.has_statement)
    return conditions


def _has_status(viewer: Viewer, status: OwnStatus) -> ColumnElement[bool]:
    sent_to = select(Submission.problem_id).where(own_submissions(viewer))
    is_solved = Problem.id.in_(sent_to.where(Submission.verdict == Verdict.AC))
    if status == "tried":
        return ~is_solved & Problem.id.in_(sent_to.where(Submission.verdict != Verdict.JE))
    return is_solved if status == "solved" else ~is_solved


def _bare_number(key: str) -> str:
    """1184 for such as `#1184` and `1184번`. Any other search stays as it is."""
    return written[1] if (written := _NUMBER.fullmatch(key)) else key


def _number_keys(search: str) -> list[ColumnElement[Any]]:
    number = number_among([digits := _bare_number(search_key(search))])
    name = name_key(search) if number is None else digits
    has_alias = Problem.id.in_(select(Alias.problem_id).where(Alias.key == name))
    # In a collection a number counts for more than a title, which may be "2048".
    is_exact = (Problem.slug == name) | (has_alias & Problem.collection_id.is_(None))
    if number is not None:
        is_exact |= Problem.number == number
    return [
        case((is_exact, 0), (has_alias, 1), else_=2),
        func.coalesce(Problem.collection_id, 0),
        func.coalesce(Problem.number, _AFTER_ANY_NUMBER),
        Problem.slug.expression,
    ]


def _read_cursor(order: Order, cursor: str) -> list[ColumnElement[Any]]:
    """A cursor holds the sort keys of a page's last problem, so it outlasts that problem."""
    if order == "slug":
        return [literal(printable(cursor))]
    if not (parts := _NUMBER_CURSOR.fullmatch(cursor)):
        raise Invalid("That cursor is not from this list. Start again from the first page.")
    *numbers, slug = parts.groups()
    return [*(literal(int(number), Id) for number in numbers), literal(slug)]
