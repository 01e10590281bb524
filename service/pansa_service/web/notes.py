"""Writing one's private note on a problem, and reading all of one's notes."""

from contextlib import suppress

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import HiddenField

from pansa_service.errors import Conflict, Refusal, Unauthenticated
from pansa_service.http.context import current_service
from pansa_service.problems import notes
from pansa_service.problems.notes import NoteView
from pansa_service.storage.columns import MAX_ID
from pansa_service.web import forms
from pansa_service.web.addresses import query_id, see_other
from pansa_service.web.errors import form_again
from pansa_service.web.identity import viewer
from pansa_service.web.translation import _

routes = Blueprint("notes", __name__)

_PAGE = "notes/edit.html"


class NoteForm(forms.Form):
    text = forms.text(None)
    version = HiddenField()  # of the note that the page showed
    writer = HiddenField()  # someone else may sign in while the page is open


@routes.get("/notes")
def index() -> str:
    page = notes.list_notes(current_service(), viewer(), cursor=query_id("cursor") or MAX_ID)
    return render_template("notes/index.html", page=page)


@routes.get("/problems/<slug>/note")
def edit(slug: str) -> str:
    saved = notes.get_note(current_service(), viewer(), slug)
    form = NoteForm(text=saved.text, version=saved.version, writer=viewer().id)
    return render_template(_PAGE, form=form, **_context(slug, saved))


@routes.post("/problems/<slug>/note")
def save(slug: str) -> ResponseReturnValue:
    form, seen = NoteForm(), request.form.get("version", 0, type=int)
    if viewer().id is None or form.writer.data not in (None, "", str(viewer().id)):
        refusal = Unauthenticated("You were signed out, so nothing was sent. Sign in again.")
        return form_again(refusal, _PAGE, form=form, **_context(slug, None))
    try:
        saved = notes.save_note(current_service(), viewer(), slug, form.data["text"], based_on=seen)
    except Refusal as refusal:
        return _refused(slug, form, refusal)
    flash(_("Your note is saved.") if saved.text else _("Your note is removed."))
    return see_other(_way_back(saved.problem, saved))


def _refused(slug: str, form: NoteForm, refusal: Refusal) -> ResponseReturnValue:
    saved, is_stale = None, False
    with suppress(Refusal):  # an exam may have begun
        saved = notes.get_note(current_service(), viewer(), slug)
        if is_stale := isinstance(refusal, Conflict):  # the page will show what a save replaces
            form.version.data = str(saved.version)
    return form_again(refusal, _PAGE, form=form, is_stale=is_stale, **_context(slug, saved))


def _context(slug: str, saved: NoteView | None) -> dict[str, object]:
    way_back = _way_back(slug, saved)
    return {"slug": slug, "saved": saved, "way_back": way_back, "most": notes.MAX_NOTE_LENGTH}


def _way_back(slug: str, saved: NoteView | None) -> str:
    if saved and not saved.titles:  # the problem has been hidden
        return url_for(".index")
    return url_for("solving.show", slug=slug, round=request.args.get("round"))
