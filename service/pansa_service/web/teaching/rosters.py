"""The Roster page: a preview of a file or a paste, then the loading, then the slips.

The preview's form carries the file, so the server keeps nothing in between. Passwords are shown in
the answer to the form itself, so that no cookie or address holds them.
"""

import base64
from contextlib import suppress

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, FileField, HiddenField

from pansa_service.courses import managing, slips
from pansa_service.errors import Conflict, Invalid, TooLarge
from pansa_service.http.context import current_service
from pansa_service.rosters import loading
from pansa_service.rosters.reading import SeveralSheets
from pansa_service.rosters.tables import MAX_STUDENTS
from pansa_service.web import forms
from pansa_service.web.errors import form_again
from pansa_service.web.identity import viewer

routes = Blueprint("rosters", __name__)


class RosterForm(forms.Form):
    file = FileField()
    pasted = forms.text(None)
    carried = HiddenField()  # the file of the step before, in base 64
    sheet = forms.line(100)
    remove_gone = BooleanField()
    # The logins that the preview showed as gone, so that one who joins meanwhile is not removed.
    gone = HiddenField()
    key = forms.request_key()

    def roster(self) -> bytes:
        if upload := request.files.get("file"):
            return upload.stream.read()
        if (pasted := self.pasted.data or "").strip():
            return pasted.encode()
        with suppress(ValueError):
            if carried := base64.b64decode(self.carried.data or ""):
                return carried
        raise Invalid("Choose a file, or paste the rows.")


@routes.route("/courses/<slug>/roster", methods=["GET", "POST"])
def roster(slug: str) -> ResponseReturnValue:
    service, form = current_service(), RosterForm()
    course = managing.get_course(service, viewer(), slug)
    context: dict[str, object] = {
        "course": course,
        "form": form,
        "waiting": slips.count_waiting(service, viewer(), slug),
        "most": MAX_STUDENTS,
        "row_label": loading.row_label,
        "totals": loading.totals,
    }
    if request.method != "POST":
        return render_template("teaching/roster.html", **context)
    try:
        form.check()
        key, sheet = form.key.data or "", form.sheet.data or ""
        if request.form.get("action") == "reissue":
            made = slips.reissue_slips(service, viewer(), slug, request_key=key)
            return render_template("teaching/slips.html", course=course, slips=made)
        data = form.roster()
        if request.form.get("action") == "load":
            gone = set((form.gone.data or "").split(",")) if form.remove_gone.data else False
            report = loading.load_roster(
                service, viewer(), slug, data, sheet=sheet, remove=gone, request_key=key
            )
            new = [item for item in report.items if item.password]
            return render_template("teaching/slips.html", course=course, slips=new, report=report)
        context["carried"] = base64.b64encode(data).decode()
        report = loading.preview_roster(service, viewer(), slug, data, sheet=sheet)
    except SeveralSheets as question:
        return render_template("teaching/roster.html", sheets=question.sheets, **context)
    except (Invalid, TooLarge, Conflict) as refusal:
        return form_again(refusal, "teaching/roster.html", **context)
    return render_template("teaching/roster.html", report=report, **context)
