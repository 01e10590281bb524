"""The pages that show a round's staff its bugs, and the note that a submission's page shows."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from pansa_service.bugs.adopting import adopt
from pansa_service.bugs.notes import (
    MAX_NOTE_LENGTH,
    BugNotes,
    get_notes,
    mark_notes_read,
    write_note,
)
from pansa_service.bugs.reading import get_bug, get_bugs
from pansa_service.errors import Conflict, Invalid, TooMany
from pansa_service.http.context import current_service
from pansa_service.rounds.reading import first_problem, get_round
from pansa_service.web import forms
from pansa_service.web.addresses import see_other
from pansa_service.web.errors import explain, form_again
from pansa_service.web.identity import viewer
from pansa_service.web.translation import _

routes = Blueprint("bugs", __name__)

_BUGS = "/rounds/<slug>/problems/<problem>/bugs"
_LIVE_WAIT_S = 10


class NoteForm(forms.Form):
    text = forms.text(None)


@routes.app_template_global()
def bug_notes(submission_id: int) -> BugNotes:
    """The notes to show with a submission. Showing them to its sender marks them as read."""
    shown = get_notes(current_service(), viewer(), submission_id)
    mark_notes_read(current_service(), viewer(), shown)
    return shown


@routes.get("/rounds/<slug>/bugs")
def of_round(slug: str) -> ResponseReturnValue:
    if problem := first_problem(current_service(), viewer(), slug):
        return see_other(url_for(".of_problem", slug=slug, problem=problem))
    round_ = get_round(current_service(), viewer(), slug)
    return render_template("bugs/groups.html", round=round_, found=None)


@routes.get(_BUGS)
def of_problem(slug: str, problem: str) -> str:
    service, wait_s = current_service(), _LIVE_WAIT_S if "live" in request.args else 0
    found = get_bugs(service, viewer(), slug, problem, wait_s=wait_s)
    round_ = get_round(service, viewer(), slug)
    return render_template("bugs/groups.html", round=round_, found=found)


@routes.route(_BUGS + "/<int:bug_id>", methods=["GET", "POST"])
def bug(slug: str, problem: str, bug_id: int) -> ResponseReturnValue:
    """The note has a page of its own, so that no refresh of the list takes what is being typed."""
    if request.method != "POST":
        shown = get_bug(current_service(), viewer(), slug, problem, bug_id)
        form = NoteForm(text=shown.note)
        return render_template("bugs/bug.html", bug=shown, form=form, **_context(slug, problem))
    form, based_on = NoteForm(), request.form.get("based_on", type=int)
    text = None if "remove" in request.form else form.text.data or ""
    try:
        write_note(current_service(), viewer(), slug, problem, bug_id, text, based_on=based_on)
    except (Invalid, Conflict) as refusal:
        shown = get_bug(current_service(), viewer(), slug, problem, bug_id)
        return form_again(refusal, "bugs/bug.html", bug=shown, form=form, **_context(slug, problem))
    flash(_("The note on the bug is saved.") if text else _("The note on the bug is removed."))
    return see_other(url_for(".of_problem", slug=slug, problem=problem))


@routes.post(_BUGS + "/inputs/<int:input_id>/test")
def add_test(slug: str, problem: str, input_id: int) -> ResponseReturnValue:
    try:
        adopt(current_service(), viewer(), slug, problem, input_id)
    except (Conflict, Invalid, TooMany) as refusal:
        flash(explain(refusal), "error")
    return see_other(url_for(".of_problem", slug=slug, problem=problem))


@routes.get("/submissions/<int:submission_id>/bug-notes/live")
def live_notes(submission_id: int) -> str:
    return render_template("bugs/notes.html", submission_id=submission_id)


def _context(slug: str, problem: str) -> dict[str, object]:
    round_ = get_round(current_service(), viewer(), slug)
    return {"round": round_, "problem": problem, "most": MAX_NOTE_LENGTH}
