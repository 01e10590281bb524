"""The likeness of a round's sources."""

from apiflask import APIBlueprint

from pansa_service.api.access import caller, for_users
from pansa_service.api.inputs import Wait
from pansa_service.copies.reading import PairView, Similarity, get_pair, get_similarity
from pansa_service.http.context import current_service

routes = APIBlueprint("copies", __name__, url_prefix="/rounds", tag="Rounds")


@routes.get("/<slug>/problems/<problem>/similarity")
@for_users
@routes.input(Wait, location="query", arg_name="query")
@routes.output(Similarity)
def similarity(slug: str, problem: str, query: Wait) -> Similarity:
    """Rank pairs of participants by the likeness of their sources"""
    return get_similarity(current_service(), caller(), slug, problem, wait_s=query.wait)


@routes.get("/<slug>/problems/<problem>/similarity/<int:first>/<int:second>")
@for_users
@routes.output(PairView)
def pair(slug: str, problem: str, first: int, second: int) -> PairView:
    """Read the two submissions of a pair, with their matching lines"""
    return get_pair(current_service(), caller(), slug, problem, (first, second))
