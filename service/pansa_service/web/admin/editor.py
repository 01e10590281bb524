"""The editor: one page with one form, in which a problem is written and published.

Every button sends the whole form, so the page works without JavaScript. With it, `editor.js` also
saves each change as it is typed.
"""

import io
import json
import posixpath
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from flask import Blueprint, Response, flash, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response as BaseResponse

from pansa_problems.drafting.fields import TEST
from pansa_problems.drafting.words import FORMATS, PICTURE_ENDINGS, language_name
from pansa_problems.messages import Message
from pansa_problems.statements.assets import DOWNLOAD_TYPE
from pansa_service.authoring.changes import Stale
from pansa_service.authoring.drafts import previews, reading, saving, starting, uploads, zips
from pansa_service.authoring.drafts.entries import mark_of, test_column
from pansa_service.authoring.drafts.labels import entry_labels
from pansa_service.authoring.drafts.publishing import publish_draft
from pansa_service.errors import NotFound, Refusal
from pansa_service.http.context import current_service
from pansa_service.problems.states import configure_problem
from pansa_service.testsets.building import cancel_build
from pansa_service.web.addresses import query_id, see_other
from pansa_service.web.admin.forms import KeyedForm, ZipForm
from pansa_service.web.errors import explain, form_again
from pansa_service.web.formats import in_language
from pansa_service.web.identity import viewer
from pansa_service.web.problems import FILE_POLICY
from pansa_service.web.translation import _

routes = Blueprint("editor", __name__)
_PAGE = "editor/page.html"
_NOT_ENTRIES = ("csrf_token", "key", "action", "seen", "seen_now", "saves", "encoding", "keep_data")
_NOTES_SHOWN, _NOTE_LENGTH = 10, 250  # they travel in the session's cookie
_FILE_OF = "file."  # before the name of the entry that a file replaces


@dataclass
class _Sent:
    """What a form holds that is not saved, with the marks of what its page had shown."""

    typed: dict[str, str] = field(default_factory=dict)
    seen: dict[str, str] = field(default_factory=dict)
    clashes: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls) -> "_Sent":
        # A checkbox follows an empty hidden input of its name, so the last value counts.
        typed = {
            name: texts[-1] for name, texts in request.form.lists() if name not in _NOT_ENTRIES
        }
        overruled = _marks("seen_now") if request.form.get("action") == "overrule" else {}
        return cls(typed, _marks("seen") | overruled)

    def save(self, draft_id: int) -> saving.Saved:
        saved = saving.save_draft(current_service(), viewer(), draft_id, self.typed, self.seen)
        self.typed, self.clashes = {name: self.typed[name] for name in saved.clashes}, saved.clashes
        return saved

    def unsaved(self) -> dict[str, str]:
        return {n: text for n, text in self.typed.items() if mark_of(n, text) != self.seen.get(n)}


def to_draft(draft_id: int, anchor: str | None = None, page: int | None = None) -> BaseResponse:
    query = {"page": page if page and page > 1 else None, "_anchor": anchor}
    return see_other(url_for("admin.editor.show", draft_id=draft_id, **query))  # type: ignore[arg-type]


@routes.post("/drafts")
def start() -> ResponseReturnValue:
    key = KeyedForm().idempotency_key()
    return send(starting.start_draft(current_service(), viewer(), idempotency_key=key))


@routes.get("/problems/<slug>/edit")
def of_problem(slug: str) -> ResponseReturnValue:
    return to_draft(starting.draft_of(current_service(), viewer(), slug))


@routes.get("/drafts/<int:draft_id>")
def show(draft_id: int) -> ResponseReturnValue:
    return render_template(_PAGE, **_context(draft_id, _Sent()))


@routes.post("/drafts/<int:draft_id>")
def send(draft_id: int) -> ResponseReturnValue:
    """Save the form and its files, then do what its button asks."""
    sent = _Sent.read()
    try:
        sent.save(draft_id)
        anchor = _take_files(draft_id)
        if sent.clashes:
            raise Stale("Some of this was changed elsewhere meanwhile. The rest is saved.")
        return _act(draft_id, request.form.get("action", ""), anchor)
    except Refusal as refusal:
        wrong = refusal.entry if isinstance(refusal, saving.InvalidEntry) else ""
        return form_again(refusal, _PAGE, **_context(draft_id, sent, wrong))


@routes.post("/drafts/<int:draft_id>/save")
def save(draft_id: int) -> ResponseReturnValue:
    """Save what the page's script sends, and give the parts of the page that this changes."""
    sent = _Sent.read()
    try:
        saved = sent.save(draft_id)
    except Refusal as refusal:
        return {"refusal": explain(refusal)}, refusal.status
    parts = render_template("editor/changed.html", **_context(draft_id, sent))
    return {"saves": saved.saves, "marks": saved.marks, "clashes": [*saved.clashes], "parts": parts}


@routes.get("/drafts/<int:draft_id>/status")
def status(draft_id: int) -> ResponseReturnValue:
    draft = reading.get_draft(current_service(), viewer(), draft_id)
    return render_template("editor/status.html", draft=draft)


@routes.post("/drafts/<int:draft_id>/discard")
def discard(draft_id: int) -> ResponseReturnValue:
    service, slug = current_service(), None
    try:
        slug = reading.get_draft(service, viewer(), draft_id).problem
        saving.discard_draft(service, viewer(), draft_id, saves=request.form.get("saves", type=int))
        flash(_("The draft is discarded."))
    except NotFound as refusal:  # as after a double click; there is no page to go back to
        flash(explain(refusal), "error")
    except Stale as refusal:
        flash(explain(refusal), "error")
        return to_draft(draft_id)
    return to_draft(draft_id) if slug else see_other(url_for("admin.overview.index"))


@routes.get("/drafts/<int:draft_id>/files/<path:path>")
def file(draft_id: int, path: str) -> Response:
    data, media_type = previews.draft_file(current_service(), viewer(), draft_id, path)
    name, is_download = posixpath.basename(path), media_type == DOWNLOAD_TYPE
    response = send_file(io.BytesIO(data), media_type, is_download, download_name=name)
    response.headers["Content-Security-Policy"] = FILE_POLICY
    return response


@routes.get("/drafts/<int:draft_id>/tests/<test>/<any(input, output):column>")
def data(draft_id: int, test: str, column: str) -> Response:
    chunks = reading.test_data(current_service(), viewer(), draft_id, TEST + test, column)
    headers = {"Content-Disposition": f"attachment; filename={column}.txt"}
    return Response(chunks, mimetype=DOWNLOAD_TYPE, headers=headers)


def _marks(name: str) -> dict[str, str]:
    with suppress(ValueError, RecursionError):
        if isinstance(marks := json.loads(request.form.get(name, "")), dict):
            return marks
    return {}


def _take_files(draft_id: int) -> str | None:
    """Gives the part of the page that the files went to."""
    anchor, at = None, (current_service(), viewer(), draft_id)
    for name, upload in request.files.items(multi=True):
        notes: list[Message] = []
        if not upload.filename:
            continue
        if name == "pictures":
            uploads.add_picture(*at, upload.filename, upload.stream)
            anchor = "pictures"
        elif name == "zip":
            (options := ZipForm()).check()
            notes, anchor = zips.add_zip(*at, upload.stream, **options.reading_options()), "tests"
        elif found := test_column(name.removeprefix(_FILE_OF)):
            notes, anchor = uploads.replace_data(*at, *found, upload.stream), found[0]
        for note in notes[:_NOTES_SHOWN]:
            flash(in_language(note)[:_NOTE_LENGTH], "tests")
    return anchor


def _act(draft_id: int, action: str, anchor: str | None) -> BaseResponse:
    at, page = (current_service(), viewer(), draft_id), query_id("page")
    verb, _colon, subject = action.partition(":")
    match verb:
        case "publish" | "try" | "confirm":
            publish_draft(*at, hidden=verb == "try", empty_output_ok=verb == "confirm")
            return to_draft(draft_id, None, page)
        case "add":
            anchor, entry = TEST + subject, f"{TEST}{subject}.removed"
            saving.save_draft(*at, {entry: ""}, {})
            page = reading.get_draft(*at, showing=entry).page
        case "page" if subject.isdecimal() and len(subject) < 10:
            anchor, page = "tests", int(subject)
        case "remove":
            uploads.remove_picture(*at, subject)
            anchor = "pictures"
        case "keep":
            saving.settle(*at, keep=[subject])
        case "revert":
            saving.settle(*at, revert=[subject])
        case "open" | "cancel" if (draft := reading.get_draft(*at)).problem:
            if verb == "open":
                configure_problem(*at[:2], draft.problem, hidden=False, despite_rounds=False)
            elif draft.build:
                cancel_build(*at[:2], draft.problem, draft.build.version)
    return to_draft(draft_id, anchor, page)


def _context(draft_id: int, sent: _Sent, wrong: str = "") -> dict[str, object]:
    at, unsaved = (current_service(), viewer(), draft_id), sent.unsaved()
    draft = reading.get_draft(*at, page=query_id("page") or 1, showing=wrong)
    file_url = partial(_file_url, draft_id)
    labels = entry_labels(*at, sent.clashes) if sent.clashes else {}
    return {
        "draft": draft,
        "preview": previews.preview_draft(*at, file_url),
        "file_url": file_url,
        "unsaved": unsaved,
        "seen": draft.marks | {name: sent.seen.get(name, "") for name in unsaved},
        "clashes": [(labels[name], text) for name, text in sent.clashes.items()],
        "seen_now": {name: mark_of(name, text) for name, text in sent.clashes.items()},
        "wrong": wrong,
        "zip_form": ZipForm(formdata=None),
        "language_name": language_name,
        "FORMATS": FORMATS,
        "PICTURE_ENDINGS": PICTURE_ENDINGS,
    }


def _file_url(draft_id: int, path: str) -> str:
    return url_for("admin.editor.file", draft_id=draft_id, path=path)
