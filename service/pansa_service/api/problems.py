"""Problems."""

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from pansa_problems.labels import EASIEST, HARDEST
from pansa_service.api.access import caller, for_authors
from pansa_service.api.inputs import Body
from pansa_service.http.context import current_service
from pansa_service.http.languages import accepted_language
from pansa_service.problems import catalog, labels, searching, states
from pansa_service.problems.catalog import ProblemView
from pansa_service.problems.states import ProblemState
from pansa_service.storage.states import HiddenTests
from pansa_service.submissions.listing import Statistics, problem_statistics
from pansa_service.views import MAX_PAGE_SIZE

routes = APIBlueprint("problems", __name__, tag="Problems")


class LanguageQuery(BaseModel):
    lang: str = Field(default="", description="`en` or `ko`; by default from `Accept-Language`")

    @property
    def language(self) -> str:
        return self.lang or accepted_language()


class ProblemQuery(LanguageQuery):
    search: str = Field(default="", description="Part of a slug, number, title or alias")
    collection: str = Field(default="", description="Its slug, or `-` for the site's own problems")
    tag: str = ""
    difficulty: int | None = Field(default=None, ge=EASIEST, le=HARDEST)
    status: searching.OwnStatus | None = Field(
        default=None, description="The caller's; `unsolved` includes `tried`"
    )
    has_statement: bool | None = None
    order: searching.Order = Field(
        default="slug",
        description="`number` gives an exact match of the search first, "
        "then the site's own problems and each collection's, by number",
    )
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


class NewLabels(Body):
    tags: list[str] = Field(description="At most 20, of at most 40 characters each")
    difficulty: int | None = Field(description="From 1 to 5, or null")
    based_on: str | None = Field(default=None, description="Refuse unless this is their `stamp`")


class ProblemPage(searching.ProblemList):
    pass


@routes.get("/problems")
@routes.input(ProblemQuery, location="query", arg_name="query")
@routes.output(ProblemPage)
def index(query: ProblemQuery) -> searching.ProblemList:
    """List problems"""
    chosen = query.model_dump(exclude={"lang", "order", "cursor", "limit"})
    return searching.list_problems(
        current_service(),
        caller(),
        searching.ProblemFilters(**chosen),
        query.language,
        order=query.order,
        cursor=query.cursor,
        limit=query.limit,
    )


@routes.get("/problem-filters")
@routes.output(searching.FilterChoices)
def filter_choices() -> searching.FilterChoices:
    """List the collections, tags and difficulties that problems can be filtered by"""
    return searching.filter_choices(current_service(), caller())


@routes.get("/problems/<slug>")
@routes.input(LanguageQuery, location="query", arg_name="query")
@routes.output(ProblemView)
def show(slug: str, query: LanguageQuery) -> ProblemView:
    """Read a problem's statement, limits and samples"""
    return catalog.open_problem(current_service(), caller(), slug, query.language)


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


@routes.get("/problems/<slug>/labels")
@for_authors
@routes.output(labels.Labels)
def show_labels(slug: str) -> labels.Labels:
    """Read a problem's tags and difficulty, and who set them"""
    return labels.get_labels(current_service(), caller(), slug)


@routes.put("/problems/<slug>/labels")
@for_authors
@routes.input(NewLabels, arg_name="body")
@routes.output(labels.Labels)
def set_labels(slug: str, body: NewLabels) -> labels.Labels:
    """Set a problem's tags and difficulty, which no later import changes"""
    return labels.set_labels(current_service(), caller(), slug, **dict(body))


@routes.delete("/problems/<slug>/labels")
@for_authors
@routes.output(labels.Labels)
def reset_labels(slug: str) -> labels.Labels:
    """Go back to the package's tags and difficulty"""
    return labels.reset_labels(current_service(), caller(), slug)
