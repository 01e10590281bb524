"""Lists of submissions, and a problem's figures. Every query here runs along one index."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Select, false, func, select
from sqlalchemy.orm import Session, undefer

from pansa_problems.languages import LANGUAGES
from pansa_problems.verdicts import Verdict
from pansa_service.access.enrolment import in_any_of
from pansa_service.access.feedback import sealed_rounds
from pansa_service.access.viewer import Ids, Viewer
from pansa_service.access.visibility import problems_of, visible_rounds, visible_submissions
from pansa_service.errors import NotFound
from pansa_service.names import name_key
from pansa_service.problems.finding import find_problem
from pansa_service.service import Service
from pansa_service.settings import Settings
from pansa_service.storage.models import Judging, Round, Submission, User
from pansa_service.storage.states import JudgingState
from pansa_service.submissions.views import (
    SUMMARY_COLUMNS,
    SubmissionResult,
    SubmissionSummary,
    summary_of,
    test_views,
)
from pansa_service.views import PAGE_SIZE, Page, View, page_of

QUICKEST = 10


@dataclass(frozen=True)
class Filters:
    problem: str | None = None
    user: str | None = None
    verdict: Verdict | None = None
    round: str | None = None
    language: str | None = None


class Statistics(View):
    problem: str
    languages: dict[str, int]  # how many have a verdict in each, whichever one was asked for
    verdicts: dict[Verdict, int]
    quickest: list[SubmissionSummary]  # accepted, and one for each user


def list_submissions(
    service: Service,
    viewer: Viewer,
    filters: Filters,
    *,
    cursor: int | None = None,
    limit: int = PAGE_SIZE,
) -> Page[SubmissionSummary]:
    """Newest first. A filter that names no one, or no problem, finds nothing."""
    query = _newest(service.settings, viewer.stand_in, limit + 1)
    with service.database.autocommit() as session:
        for condition in _conditions(session, viewer, filters):
            query = query.where(condition)
        if cursor:
            query = query.where(Submission.id < cursor)
        found = _summaries(session, viewer, query)
    return page_of(found, limit, lambda summary: summary.id)


@lru_cache(256)
def _newest(settings: Settings, viewer: Viewer, limit: int) -> Select[Any]:
    visible = select(*SUMMARY_COLUMNS).where(visible_submissions(settings, viewer))
    return visible.order_by(Submission.id.desc()).limit(limit)


def with_tests(service: Service, page: Page[SubmissionSummary]) -> Page[SubmissionResult]:
    """The page with each test's result, as anyone may see it."""
    query = select(Judging).where(
        Judging.submission_id.in_([item.id for item in page.items if item.verdict]),
        Judging.state == JudgingState.CURRENT,
    )
    with service.database.read() as session:
        judgings = list(session.scalars(query.options(undefer(Judging.result))))
    sealed = {item.id for item in page.items if item.sealed}
    tests = {
        judging.submission_id: test_views(
            service.library.groups(judging.test_set_id),
            judging.result.tests,
            is_owner=False,
            is_sealed=judging.submission_id in sealed,
        )
        for judging in judgings
    }
    items = [SubmissionResult(**dict(item), tests=tests.get(item.id, ())) for item in page.items]
    return Page(items=items, next=page.next)


def problem_statistics(
    service: Service, viewer: Viewer, name: str, language: str | None = None
) -> Statistics:
    """Of the submissions in one language, or of all."""
    visible = visible_submissions(service.settings, viewer)
    with service.database.read() as session:
        problem = find_problem(session, viewer, name)
        counted = [visible, Submission.problem_id == problem.id]
        kinds = Submission.language, Submission.verdict
        counts = session.execute(
            select(*kinds, func.count()).where(*counted).group_by(*kinds)
        ).all()
        if language:
            counted.append(Submission.language == language if language in LANGUAGES else false())
        quickest = _quickest(session, viewer, [*counted, Submission.verdict == Verdict.AC])
    used: Counter[str] = Counter()
    totals: Counter[Verdict] = Counter()
    for its_language, verdict, count in counts:
        if verdict:
            used[its_language] += count
            totals[verdict] += count if not language or its_language == language else 0
    verdicts = {verdict: totals[verdict] for verdict in Verdict if totals[verdict]}
    languages = {name: used[name] for name in LANGUAGES if used[name]}
    return Statistics(
        problem=problem.slug, languages=languages, verdicts=verdicts, quickest=quickest
    )


def _quickest(
    session: Session, viewer: Viewer, conditions: list[ColumnElement[bool]]
) -> list[SubmissionSummary]:
    """Each user's best. The index is walked again, without the users found, until ten are."""
    if sealed := sealed_rounds(viewer):  # their order would tell their times
        conditions.append(func.coalesce(Submission.round_id, 0).not_in(sorted(sealed)))
        conditions.append(Submission.problem_id.not_in(sorted(viewer.contest_problems)))
    quickest = select(*SUMMARY_COLUMNS).where(*conditions).limit(PAGE_SIZE)
    quickest = quickest.order_by(Submission.time_ms.asc(), Submission.id.asc())
    best: dict[str, SubmissionSummary] = {}
    while len(best) < QUICKEST:
        found = select(User.id).where(User.name.in_(best))
        batch = _summaries(session, viewer, quickest.where(Submission.user_id.not_in(found)))
        for summary in batch:
            best.setdefault(summary.user, summary)
        if len(batch) < PAGE_SIZE:
            break
    return list(best.values())[:QUICKEST]


def _conditions(session: Session, viewer: Viewer, filters: Filters) -> list[ColumnElement[bool]]:
    conditions = []
    if filters.problem:
        try:
            problem = find_problem(session, viewer, filters.problem)
        except NotFound:
            return [false()]
        conditions.append(Submission.problem_id == problem.id)
    if filters.user:
        user_id = session.scalar(select(User.id).where(User.name_key == name_key(filters.user)))
        conditions.append(Submission.user_id == user_id if user_id else false())
    if filters.verdict:
        conditions.append(Submission.verdict == filters.verdict)
    if filters.round:
        named = select(Round.id).where(
            visible_rounds(viewer), Round.slug == name_key(filters.round)
        )
        round_ids = Ids(session.scalars(named))
        # Its problems let an index find an old round's work, without a look at every newer row.
        held = Submission.problem_id.in_(session.scalars(problems_of(round_ids)).all())
        conditions += [held, in_any_of(round_ids)]
    if filters.language:
        # As an expression it has no index, so the planner keeps to that of a narrower filter.
        language = Submission.language + "" if conditions else Submission.language
        conditions.append(
            language == filters.language if filters.language in LANGUAGES else false()
        )
    return conditions


def _summaries(session: Session, viewer: Viewer, query: Select[Any]) -> list[SubmissionSummary]:
    rows = session.connection().execute(query, {"viewer_id": viewer.id})
    return [summary_of(viewer, row) for row in rows]
