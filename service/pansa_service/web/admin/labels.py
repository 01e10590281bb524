"""Editing a problem's tags and difficulty."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import HiddenField

from pansa_problems.labels import EASIEST, HARDEST
from pansa_service.errors import Conflict, Invalid
from pansa_service.http.context import current_service
from pansa_service.problems import labels
from pansa_service.web import forms
from pansa_service.web.addresses import see_other
from pansa_service.web.admin.buttons import refusal_flashed
from pansa_service.web.errors import form_again
from pansa_service.web.identity import viewer
from pansa_service.web.translation import _

routes = Blueprint("labels", __name__, url_prefix="/problems/<slug>/labels")

_PAGE = "admin/labels.html"
_LEVELS = range(EASIEST, HARDEST + 1)


class LabelsForm(forms.Form):
    tags = forms.text(None)  # one on each line, since a package's tag may hold a comma
    difficulty = forms.line(10)
    stamp = HiddenField()


@routes.get("")
def edit(slug: str) -> str:
    saved = labels.get_labels(current_service(), viewer(), slug)
    form = LabelsForm(
        tags="\n".join(saved.tags), difficulty=str(saved.difficulty or ""), stamp=saved.stamp
    )
    return render_template(_PAGE, form=form, saved=saved, levels=_LEVELS)


@routes.post("")
def save(slug: str) -> ResponseReturnValue:
    service, form = current_service(), LabelsForm()
    tags, difficulty = form.data["tags"].splitlines(), request.form.get("difficulty", type=int)
    try:
        labels.set_labels(
            service, viewer(), slug, tags, difficulty, based_on=form.stamp.data or None
        )
    except (Conflict, Invalid) as refusal:
        saved = labels.get_labels(service, viewer(), slug)
        if is_stale := isinstance(refusal, Conflict):  # the page will show what a save replaces
            form.stamp.data = saved.stamp
        return form_again(refusal, _PAGE, form=form, saved=saved, levels=_LEVELS, is_stale=is_stale)
    flash(_("The tags and the difficulty are saved."))
    return see_other(url_for(".edit", slug=slug))


@routes.post("/reset")
def reset(slug: str) -> ResponseReturnValue:
    with refusal_flashed():
        labels.reset_labels(current_service(), viewer(), slug)
        flash(_("The tags and the difficulty are the package's again."))
    return see_other(url_for(".edit", slug=slug))
