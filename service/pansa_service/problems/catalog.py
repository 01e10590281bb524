"""Problems as learners see them."""

from collections import defaultdict
from functools import lru_cache
from urllib.parse import quote

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from pansa_problems.dialogues import Turn
from pansa_problems.language_choice import allows
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_problems.statements import planned_samples, public_assets, render_statement, samples
from pansa_problems.verdicts import Verdict
from pansa_service.access.feedback import withholds_test_facts
from pansa_service.access.permissions import (
    MANAGE_PROBLEM,
    READ_SITE,
    may,
    require,
)
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import (
    origins_shown_as_unbuilt,
    own_submissions,
    problems_with_tags,
    usable_problems,
)
from pansa_service.errors import NotFound
from pansa_service.names import name_key, printable
from pansa_service.problems.assurance import Assurance, assurance_of, assurance_of_planned
from pansa_service.problems.doubts import Dispute, dispute_of
from pansa_service.problems.finding import SHOWN_SET_ID, find_problem, require_active_set
from pansa_service.problems.first_builds import (
    NOT_BUILT,
    AwaitedTests,
    Readiness,
    awaited_tests,
    note_opening,
)
from pansa_service.problems.words import published_words
from pansa_service.queue import workers
from pansa_service.service import Service
from pansa_service.storage.library import Library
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


class LanguageView(View):
    name: str
    title: str
    interpreter: str | None  # with its version, once a worker has reported it
    limits: LimitsView


class SampleView(View):
    input: str  # of a dialogue, the judge's lines
    output: str  # of a dialogue, the program's lines
    dialogue: tuple[Turn, ...] | None = None
    is_test: bool = True  # false for a dialogue that is only shown, and cannot be run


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


class ProblemView(ProblemSummary):
    statement: str  # HTML
    statement_language: str
    samples: list[SampleView]
    calls: bool  # learners write functions: an input is calls, and an output what they return
    interactive: bool  # a program talks to the judge, and must flush what it writes
    starter: dict[str, str]  # the code that an editor starts with, by language
    languages: list[LanguageView]
    python_packages: list[str]  # what `python3` may import besides the standard library
    needs_pypy: bool  # an accepted solution of its authors passes under PyPy, and not CPython
    max_score: Score
    credit: str | None
    licence: str | None
    awaited_tests: AwaitedTests | None  # of a collection's problem that has no tests
    test_set: int | None
    exam: bool
    may_manage: bool  # change its words, tags and tests
    assurance: Assurance | None  # this and the next are null where they would help in an exam
    dispute: Dispute | None


def get_problem(service: Service, viewer: Viewer, name: str, language: str = "en") -> ProblemView:
    """A problem can be read while its first tests are still to be built."""
    require(viewer, READ_SITE, service.settings)
    with service.database.read() as session:
        shown = _shown_set(session, viewer, name)
        (summary,) = summaries_of(session, viewer, [shown], language)
        interpreters = workers.interpreters(session, beside=shown.checker_toolchains)
        revision_id = published_words(session, shown.problem).revision_id
        is_examined = withholds_test_facts(session, viewer, shown.problem)
        awaited, dispute = _state_of_tests(session, viewer, shown.problem, summary.has_tests)
    words = service.library.words(revision_id)
    if is_built := summary.has_tests:
        test_set = service.library.test_set(shown.id)
        package, examples = test_set.package, samples(test_set)
    else:
        package = service.library.package(shown.revision_id)
        examples = planned_samples(package)
    assurance = assurance_of(service, shown.id) if is_built else assurance_of_planned(package)
    statement_language = words.nearest_language(language)
    return ProblemView(
        **dict(summary),
        statement=_statement(service.library, revision_id, summary.slug, statement_language),
        statement_language=statement_language,
        samples=[SampleView(output=sample.answer, **vars(sample)) for sample in examples],
        languages=[
            LanguageView(
                name=offered,
                title=LANGUAGES[offered].title,
                interpreter=interpreter,
                limits=_limits(shown, offered, has_time=summary.limits.time_ms is not None),
            )
            for offered, interpreter in interpreters.items()
            if allows(shown.problem.languages, offered)
        ],
        python_packages=list(package.python_packages),
        needs_pypy=package.needs_pypy,
        calls=package.calls,
        interactive=package.interactive,
        starter=dict(words.starter),
        max_score=package.max_score,
        credit=words.credit,
        licence=words.licence,
        awaited_tests=awaited,
        test_set=shown.version if is_built else None,
        exam=shown.problem.exam,
        may_manage=may(viewer, MANAGE_PROBLEM, shown.problem),
        assurance=None if is_examined else assurance,
        dispute=dispute,
    )


def open_problem(service: Service, viewer: Viewer, name: str, language: str = "en") -> ProblemView:
    """Read a problem in order to solve it, which starts the build of its first tests."""
    problem = get_problem(service, viewer, name, language)
    is_unbuilt = problem.awaited_tests and problem.awaited_tests.state == Readiness.UNBUILT
    if is_unbuilt and note_opening(service, viewer, problem.slug):
        return get_problem(service, viewer, problem.slug, language)
    return problem


def takes_calls(service: Service, slug: str) -> bool:
    """Whether the problem is a function exercise, for a page that shows one of its results."""
    active = (
        select(TestSetRow.id)
        .filter_by(status=TestSetStatus.ACTIVE)
        .join(Problem)
        .filter_by(slug=slug)
    )
    with service.database.autocommit() as session:
        test_set_id = session.scalar(active)
    return test_set_id is not None and service.library.test_set(test_set_id).package.calls


def get_asset(service: Service, viewer: Viewer, name: str, path: str) -> tuple[bytes, str]:
    """A figure or an attachment of the statement, and its media type."""
    require(viewer, READ_SITE, service.settings)
    with service.database.read() as session:
        problem = _shown_set(session, viewer, name).problem
        revision_id = published_words(session, problem).revision_id
    media_type = _assets(service.library, revision_id).get(path)
    if media_type is None:
        raise NotFound("The statement has no file %(path)s.", path=printable(path))
    return service.library.words(revision_id).files[path], media_type


def title_in(titles: dict[str, str], language: str) -> str:
    return titles.get(language) or titles.get("en") or next(iter(titles.values()), "")


def _shown_set(session: Session, viewer: Viewer, name: str) -> TestSetRow:
    problem = find_problem(session, viewer, name)
    shown = session.scalar(SHOWN_SETS.where(Problem.id == problem.id))
    return shown or require_active_set(session, problem)  # which says why there is none


def _state_of_tests(
    session: Session, viewer: Viewer, problem: Problem, has_tests: bool
) -> tuple[AwaitedTests | None, Dispute | None]:
    if not has_tests and _shown_as_unbuilt(session, viewer, [problem.id]):
        return NOT_BUILT, None
    awaited = None if has_tests else awaited_tests(session, problem.id)
    return awaited, dispute_of(session, viewer, problem)


def _shown_as_unbuilt(session: Session, viewer: Viewer, problem_ids: list[int]) -> dict[int, bool]:
    """The problems whose build the viewer is not told of, and whether it gave a time limit."""
    query = select(Origin.problem_id, Origin.derives_time_limit).where(
        Origin.problem_id.in_(problem_ids), origins_shown_as_unbuilt(viewer)
    )
    return dict(session.execute(query).all())


@lru_cache(128)
def _statement(library: Library, revision_id: int, slug: str, language: str) -> str:
    words = library.words(revision_id)
    return render_statement(words, language, lambda path: f"/problems/{slug}/files/{quote(path)}")


@lru_cache(128)
def _assets(library: Library, revision_id: int) -> dict[str, str]:
    return dict(public_assets(library.words(revision_id)))


def _limits(shown: TestSetRow, language: str, *, has_time: bool) -> LimitsView:
    assert shown.limits is not None, "only sets with limits are shown"
    limits = shown.limits.of(language)
    return LimitsView(**vars(limits) | {"time_ms": (limits.time_ms or None) if has_time else None})


def summaries_of(
    session: Session, viewer: Viewer, shown: list[TestSetRow], language: str
) -> list[ProblemSummary]:
    ids = [row.problem_id for row in shown]
    aliases = defaultdict(list)
    for alias in session.scalars(select(Alias).where(Alias.problem_id.in_(ids))):
        aliases[alias.problem_id].append(alias.key)
    standings, tags = _standings(session, viewer, ids), _tags(session, viewer, ids)
    as_unbuilt = _shown_as_unbuilt(session, viewer, ids)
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
            limits=_limits(row, DEFAULT_LANGUAGE, has_time=not as_unbuilt.get(row.problem_id)),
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
