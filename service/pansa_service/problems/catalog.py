"""One problem as learners see it: its statement, samples, limits and the state of its tests."""

from functools import lru_cache
from urllib.parse import quote

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.dialogues import Turn
from pansa_problems.language_choice import allows
from pansa_problems.languages import LANGUAGES
from pansa_problems.statements import planned_samples, public_assets, render_statement, samples
from pansa_service.access.feedback import withholds_test_facts
from pansa_service.access.permissions import MANAGE_PROBLEM, READ_SITE, may, require
from pansa_service.access.viewer import Viewer
from pansa_service.errors import NotFound
from pansa_service.names import printable
from pansa_service.problems.assurance import Assurance, assurance_of, assurance_of_planned
from pansa_service.problems.doubts import Dispute, dispute_of
from pansa_service.problems.finding import find_problem, require_active_set
from pansa_service.problems.first_builds import note_opening
from pansa_service.problems.readiness import NOT_BUILT, AwaitedTests, Readiness, awaited_tests
from pansa_service.problems.summaries import (
    SHOWN_SETS,
    LimitsView,
    ProblemSummary,
    limits_of,
    shown_as_unbuilt,
    summaries_of,
)
from pansa_service.problems.words import published_words
from pansa_service.queue import workers
from pansa_service.service import Service
from pansa_service.storage.library import Library
from pansa_service.storage.models import Problem, TestSetRow
from pansa_service.storage.states import TestSetStatus
from pansa_service.views import Score, View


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
                limits=limits_of(shown, offered, has_time=summary.limits.time_ms is not None),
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


def _shown_set(session: Session, viewer: Viewer, name: str) -> TestSetRow:
    problem = find_problem(session, viewer, name)
    shown = session.scalar(SHOWN_SETS.where(Problem.id == problem.id))
    return shown or require_active_set(session, problem)  # which says why there is none


def _state_of_tests(
    session: Session, viewer: Viewer, problem: Problem, has_tests: bool
) -> tuple[AwaitedTests | None, Dispute | None]:
    if not has_tests and shown_as_unbuilt(session, viewer, [problem.id]):
        return NOT_BUILT, None
    awaited = None if has_tests else awaited_tests(session, problem.id)
    return awaited, dispute_of(session, viewer, problem)


@lru_cache(128)
def _statement(library: Library, revision_id: int, slug: str, language: str) -> str:
    words = library.words(revision_id)
    return render_statement(words, language, lambda path: f"/problems/{slug}/files/{quote(path)}")


@lru_cache(128)
def _assets(library: Library, revision_id: int) -> dict[str, str]:
    return dict(public_assets(library.words(revision_id)))
