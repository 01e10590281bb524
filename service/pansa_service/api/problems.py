"""Problems."""

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from pansa_service.api.access import caller, for_authors
from pansa_service.api.inputs import Body
from pansa_service.http.context import current_service
from pansa_service.http.languages import accepted_language
from pansa_service.problems import catalog, states
from pansa_service.problems.catalog import ProblemSummary, ProblemView
from pansa_service.problems.states import ProblemState
from pansa_service.storage.states import HiddenTests
from pansa_service.submissions.listing import Statistics, problem_statistics
from pansa_service.views import MAX_PAGE_SIZE, Page

routes = APIBlueprint("problems", __name__, tag="Problems")


class LanguageQuery(BaseModel):
    lang: str = Field(default="", description="`en` or `ko`; by default from `Accept-Language`")

    @property
    def language(self) -> str:
        return self.lang or accepted_language()


class ProblemQuery(LanguageQuery):
    search: str = Field(default="", description="Part of a slug, title or alias")
    cursor: str = Field(default="", description="`next` of the page before")
    limit: int = Field(default=MAX_PAGE_SIZE, ge=1, le=MAX_PAGE_SIZE)


class Switches(Body):
    hidden: bool | None = None
    exam: bool | None = Field(default=None, description="No counterexamples or reference answers")
    hidden_tests: HiddenTests | None = Field(
        default=None,
        strict=False,
        description="What a learner sees of a hidden test that they fail. "
        "`shrunk` lets a determined learner recover tests, and `shown` shows them.",
    )


class StatisticsQuery(BaseModel):
    language: str = Field(default="", description="Count only this programming language")


class ProblemPage(Page[ProblemSummary]):
    pass


@routes.get("/problems")
@routes.input(ProblemQuery, location="query", arg_name="query")
@routes.output(ProblemPage)
def index(query: ProblemQuery) -> Page[ProblemSummary]:
    """List problems"""
    return catalog.list_problems(
        current_service(),
        caller(),
        query.language,
        search=query.search,
        cursor=query.cursor,
        limit=query.limit,
    )


@routes.get("/problems/<slug>")
@routes.input(LanguageQuery, location="query", arg_name="query")
@routes.output(ProblemView)
def show(slug: str, query: LanguageQuery) -> ProblemView:
    """Read a problem's statement, limits and samples"""
    return catalog.get_problem(current_service(), caller(), slug, query.language)


@routes.get("/problems/<slug>/statistics")
@routes.input(StatisticsQuery, location="query", arg_name="query")
@routes.output(Statistics)
def statistics(slug: str, query: StatisticsQuery) -> Statistics:
    """Count a problem's verdicts, and list its quickest accepted submissions"""
    return problem_statistics(current_service(), caller(), slug, query.language)


@routes.get("/problems/<slug>/state")
@for_authors
@routes.output(ProblemState)
def state(slug: str) -> ProblemState:
    """Read a problem's switches, and whether an upgrade has outdated its tests"""
    return states.get_state(current_service(), caller(), slug)


@routes.patch("/problems/<slug>/state")
@for_authors
@routes.input(Switches, arg_name="body")
@routes.output(ProblemState)
def configure(slug: str, body: Switches) -> ProblemState:
    """Hide or publish a problem, start or end an exam, or say what learners see of hidden tests"""
    return states.configure_problem(
        current_service(),
        caller(),
        slug,
        hidden=body.hidden,
        exam=body.exam,
        hidden_tests=body.hidden_tests,
    )
