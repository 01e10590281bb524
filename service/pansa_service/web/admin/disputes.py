"""The buttons that settle a disagreement."""

from flask import Blueprint, flash
from flask.typing import ResponseReturnValue
from wtforms import IntegerField
from wtforms.validators import NumberRange, Optional

from pansa_service.disputes import settling
from pansa_service.http.context import current_service
from pansa_service.storage.columns import MAX_ID
from pansa_service.testsets import disagreements
from pansa_service.web import forms
from pansa_service.web.admin.buttons import refusal_flashed
from pansa_service.web.admin.forms import KeyedForm
from pansa_service.web.admin.testsets import to_problem, to_version
from pansa_service.web.identity import viewer
from pansa_service.web.translation import _

routes = Blueprint(
    "disputes", __name__, url_prefix="/problems/<slug>/disagreements/<int:disagreement_id>"
)


class ReferenceForm(KeyedForm):
    solution = forms.line(1000)
    submission = IntegerField(validators=[Optional(), NumberRange(1, MAX_ID)])


@routes.post("/dismiss")
def dismiss(slug: str, disagreement_id: int) -> ResponseReturnValue:
    with refusal_flashed():
        disagreements.dismiss(current_service(), viewer(), slug, disagreement_id)
        flash(_("Dismissed. The answers stay as they are."))
    return to_problem(slug)


@routes.post("/reference")
def choose_reference(slug: str, disagreement_id: int) -> ResponseReturnValue:
    form = ReferenceForm()
    with refusal_flashed():
        form.check()
        view = settling.choose_reference(
            current_service(),
            viewer(),
            slug,
            disagreement_id,
            solution=form.data["solution"] or None,
            submission_id=form.submission.data,
            idempotency_key=form.idempotency_key(),
        )
        flash(_("Once this version is active, rejudge to see which results it changes."))
        return to_version(view)
    return to_problem(slug)
