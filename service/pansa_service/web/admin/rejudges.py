"""Previewing, applying and discarding rejudges."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectChoice

from pansa_problems.verdicts import Verdict
from pansa_service.errors import Refusal
from pansa_service.http.context import current_service
from pansa_service.rejudges import previews, reading
from pansa_service.web.addresses import query_id, see_other
from pansa_service.web.admin.buttons import refusal_flashed
from pansa_service.web.admin.forms import RejudgeForm
from pansa_service.web.errors import form_again
from pansa_service.web.identity import viewer
from pansa_service.web.translation import _

routes = Blueprint("rejudges", __name__, url_prefix="/rejudges")
_INDEX = "admin/rejudges.html"


@routes.get("")
def index() -> ResponseReturnValue:
    return render_template(_INDEX, **_index_context(RejudgeForm()))


@routes.post("")
def start() -> ResponseReturnValue:
    form = RejudgeForm()
    try:
        form.check()
        view = previews.start_rejudge(
            current_service(),
            viewer(),
            problem=form.problem.data or None,
            verdict=Verdict(form.verdict.data) if form.verdict.data else None,
            submission_id=form.submission.data,
            changed_only=form.changed_only.data,
        )
    except Refusal as refusal:
        return form_again(refusal, _INDEX, **_index_context(form))
    return see_other(url_for(".show", rejudge_id=view.id))


@routes.get("/<int:rejudge_id>")
def show(rejudge_id: int) -> ResponseReturnValue:
    view = reading.get_rejudge(current_service(), viewer(), rejudge_id)
    return render_template("admin/rejudge.html", rejudge=view)


@routes.post("/<int:rejudge_id>/<any(apply, discard):decision>")
def decide(rejudge_id: int, decision: str) -> ResponseReturnValue:
    carry_out = previews.apply_rejudge if decision == "apply" else previews.discard_rejudge
    with refusal_flashed():
        carry_out(current_service(), viewer(), rejudge_id)
    return see_other(url_for(".show", rejudge_id=rejudge_id))


def _index_context(form: RejudgeForm) -> dict[str, object]:
    service = current_service()
    slugs = previews.regradable_slugs(service, viewer())
    form.problem.choices = [SelectChoice("", _("Any")), *map(SelectChoice, slugs)]
    page = reading.list_rejudges(service, viewer(), cursor=query_id("cursor"))
    return {"form": form, "page": page}
