"""What a list says of each problem: its names, limits and labels, and the viewer's standing."""

from collections import defaultdict

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.verdicts import Verdict
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import (
    origins_shown_as_unbuilt,
    own_submissions,
    problems_with_tags,
    usable_problems,
)
from pansa_service.names import name_key
from pansa_service.problems.finding import SHOWN_SET_ID
from pansa_service.storage.models import (
    Alias,
    Collection,
    Origin,
    Problem,
    ProblemTag,
    Submission,
    TestSetRow,
)
from pansa_service.storage.states import TestSetStatus
from pansa_service.views import Score, View

SHOWN_SETS = select(TestSetRow).join(Problem, TestSetRow.id == SHOWN_SET_ID)


class LimitsView(View):
    time_ms: int | None  # null until the first tests are built, if their build derives it
    memory_kib: int
    output_bytes: int


class Standing(View):
    """How far the viewer has come with a problem that they have tried."""

    solved: bool
    score: Score
    max_score: Score


class ProblemSummary(View):
    slug: str
    title: str
    titles: dict[str, str]
    aliases: list[str]
    limits: LimitsView
    hidden: bool
    may_use: bool  # in a round of the viewer's own; false for a hidden one that they only solve
    has_tests: bool  # false until its first tests are built
    standing: Standing | None = None
    number: int | None  # a problem of another collection may have the same
    collection: str | None  # its slug
    has_statement: bool
    difficulty: int | None  # from 1 to 5
    tags: list[str]  # empty while they would help in an exam or a contest


def summaries_of(
    session: Session, viewer: Viewer, shown: list[TestSetRow], language: str
) -> list[ProblemSummary]:
    ids = [row.problem_id for row in shown]
    aliases = defaultdict(list)
    for alias in session.scalars(select(Alias).where(Alias.problem_id.in_(ids))):
        aliases[alias.problem_id].append(alias.key)
    standings, tags = _standings(session, viewer, ids), _tags(session, viewer, ids)
    as_unbuilt = shown_as_unbuilt(session, viewer, ids)
    collections: dict[int | None, str] = {}
    if collection_ids := {row.problem.collection_id for row in shown} - {None}:
        slugs = select(Collection.id, Collection.slug).where(Collection.id.in_(collection_ids))
        collections.update(session.execute(slugs).all())
    usable = {row.problem_id for row in shown if not row.problem.hidden}
    if hidden := sorted(set(ids) - usable):
        among_hidden = select(Problem.id).where(Problem.id.in_(hidden), usable_problems(viewer))
        usable.update(session.scalars(among_hidden))
    return [
        ProblemSummary(
            slug=row.problem.slug,
            title=title_in(row.problem.titles, language) or row.problem.slug,
            titles=row.problem.titles,
            aliases=sorted(
                set(aliases[row.problem_id]) - set(map(name_key, row.problem.titles.values()))
            ),
            limits=limits_of(row, DEFAULT_LANGUAGE, has_time=not as_unbuilt.get(row.problem_id)),
            hidden=row.problem.hidden,
            may_use=row.problem_id in usable,
            has_tests=row.status == TestSetStatus.ACTIVE and row.problem_id not in as_unbuilt,
            standing=standings.get(row.problem_id),
            number=row.problem.number,
            collection=collections.get(row.problem.collection_id),
            has_statement=row.problem.has_statement,
            difficulty=row.problem.difficulty,
            tags=sorted(tags[row.problem_id]),
        )
        for row in shown
    ]


def title_in(titles: dict[str, str], language: str) -> str:
    return titles.get(language) or titles.get("en") or next(iter(titles.values()), "")


def limits_of(shown: TestSetRow, language: str, *, has_time: bool) -> LimitsView:
    assert shown.limits is not None, "only sets with limits are shown"
    limits = shown.limits.of(language)
    return LimitsView(**vars(limits) | {"time_ms": (limits.time_ms or None) if has_time else None})


def shown_as_unbuilt(session: Session, viewer: Viewer, problem_ids: list[int]) -> dict[int, bool]:
    """The problems whose build the viewer is not told of, and whether it gave a time limit."""
    query = select(Origin.problem_id, Origin.derives_time_limit).where(
        Origin.problem_id.in_(problem_ids), origins_shown_as_unbuilt(viewer)
    )
    return dict(session.execute(query).all())


def _tags(session: Session, viewer: Viewer, problem_ids: list[int]) -> dict[int, list[str]]:
    query = select(ProblemTag.problem_id, ProblemTag.tag).join(Problem)
    tags = defaultdict(list)
    for problem_id, tag in session.execute(
        query.where(Problem.id.in_(problem_ids), problems_with_tags(viewer))
    ):
        tags[problem_id].append(tag)
    return tags


def _standings(session: Session, viewer: Viewer, problem_ids: list[int]) -> dict[int, Standing]:
    if viewer.id is None:
        return {}
    is_sealed = Submission.round_id.in_(sorted(viewer.unended_exams))
    query = select(
        Submission.problem_id,
        func.count().filter(Submission.verdict == Verdict.AC),
        func.max(case((is_sealed, 0), else_=Submission.score), type_=Submission.score.type),
        func.max(Submission.max_score),
    ).where(
        own_submissions(viewer),
        Submission.problem_id.in_(problem_ids),
        Submission.verdict != Verdict.JE,
    )
    rows = session.execute(query.group_by(Submission.problem_id))
    return {
        problem_id: Standing(solved=accepted > 0, score=score, max_score=most)
        for problem_id, accepted, score, most in rows
    }
