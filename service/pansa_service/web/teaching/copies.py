"""The pages that show a round's staff which sources are alike."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from pansa_service.copies.reading import get_pair, get_similarity
from pansa_service.http.context import current_service
from pansa_service.rounds.reading import first_problem, get_round
from pansa_service.web.addresses import see_other
from pansa_service.web.identity import viewer

routes = Blueprint("copies", __name__, url_prefix="/rounds/<slug>")

_LIVE_WAIT_S = 10


@routes.get("/similarity")
def of_round(slug: str) -> ResponseReturnValue:
    if problem := first_problem(current_service(), viewer(), slug):
        return see_other(url_for(".of_problem", slug=slug, problem=problem))
    round_ = get_round(current_service(), viewer(), slug)
    return render_template("copies/pairs.html", round=round_, found=None)


@routes.get("/problems/<problem>/similarity")
def of_problem(slug: str, problem: str) -> str:
    service, wait_s = current_service(), _LIVE_WAIT_S if "live" in request.args else 0
    found = get_similarity(service, viewer(), slug, problem, wait_s=wait_s)
    round_ = get_round(service, viewer(), slug)
    return render_template("copies/pairs.html", round=round_, found=found)


@routes.get("/problems/<problem>/similarity/<int:first>/<int:second>")
def pair(slug: str, problem: str, first: int, second: int) -> str:
    shown = get_pair(current_service(), viewer(), slug, problem, (first, second))
    round_ = get_round(current_service(), viewer(), slug)
    return render_template("copies/pair.html", round=round_, pair=shown)
