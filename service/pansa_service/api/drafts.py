"""The editor's drafts, and function exercises."""

from typing import IO
from urllib.parse import quote

from apiflask import APIBlueprint, FileSchema
from flask import Response, request, url_for
from pydantic import BaseModel, Field

from pansa_problems.drafting.fields import TEST
from pansa_problems.examples import examples
from pansa_problems.messages.documents import Text
from pansa_problems.statements.assets import DOWNLOAD_TYPE
from pansa_service.api.access import caller, for_authors
from pansa_service.api.inputs import Body, Wait, idempotency_key, read_body
from pansa_service.authoring.changes import Stale
from pansa_service.authoring.drafts import previews, reading, saving, starting, uploads, zips
from pansa_service.authoring.drafts.previews import Preview
from pansa_service.authoring.drafts.publishing import publish_draft
from pansa_service.authoring.drafts.reading import DraftSummary, DraftView
from pansa_service.errors import Invalid
from pansa_service.http.context import current_service
from pansa_service.http.requests import MAX_UPLOAD_BYTES
from pansa_service.testsets.versions import get_test_set
from pansa_service.views import Page, View

routes = APIBlueprint("drafts", __name__, tag="Drafts")
Located = tuple[DraftView, dict[str, str]]


class NewDraft(Body):
    problem: str | None = Field(
        default=None, description="Give this problem's draft; else a new one"
    )


class Changes(Body):
    fields: dict[str, str] = Field(
        default_factory=dict,
        description="By name, as in the draft's `fields`. A test has `test.ID.input`, `.output`, "
        "`.silent`, `.sample`, `.points` and `.removed`; a new ID of letters and digits adds one.",
    )
    seen: dict[str, str] = Field(
        default_factory=dict,
        description="The `marks` that were read; 409 if others have saved since",
    )
    keep: list[str] = Field(default_factory=list, description="`outdated` edits that are to stay")
    revert: list[str] = Field(default_factory=list, description="Edits to give up")


class Publication(Body):
    hidden: bool = Field(default=False, description="Of a new problem, so that it can be tried")
    empty_output_ok: bool = Field(
        default=False, description="Confirm that a program which prints nothing may pass"
    )


class NewExercise(Body):
    source: str | bytes | None = Field(
        default=None, description="One Python file, as text or an upload"
    )
    example: str | None = Field(default=None, description="An example's slug, in place of `source`")
    slug: str = Field(default="", description="Else one is made of the title")
    hidden: bool = False


class Reading(Wait):
    page: int = Field(default=1, ge=1, description="Of the tests")


class Upload(BaseModel):
    encoding: str | None = Field(default=None, description="Of files that are not Unicode")
    keep_data: bool = Field(default=False, description="Keep the test data byte for byte")


class Notes(View):
    notes: list[Text]


class Picture(View):
    name: str


class ExampleView(View):
    slug: str
    titles: dict[str, str]
    source: str


class DraftPage(Page[DraftSummary]):
    pass


class ExamplePage(Page[ExampleView]):
    pass


@routes.get("/drafts")
@for_authors
@routes.output(DraftPage)
def index() -> Page[DraftSummary]:
    """List the drafts that hold something unpublished"""
    return Page(items=reading.list_drafts(current_service(), caller()))


@routes.post("/drafts")
@for_authors
@routes.input(NewDraft, arg_name="body")
@routes.output(DraftView, status_code=201)
def start(body: NewDraft) -> Located:
    """Start a new problem, or open a problem's draft"""
    if body.problem is not None:
        return _located(starting.draft_of(current_service(), caller(), body.problem))
    return _located(
        starting.start_draft(current_service(), caller(), idempotency_key=idempotency_key())
    )


@routes.get("/drafts/<int:draft_id>")
@for_authors
@routes.input(Reading, location="query", arg_name="query")
@routes.output(DraftView)
def show(draft_id: int, query: Reading) -> DraftView:
    """Read a draft; `wait` waits for its build"""
    draft = _read(draft_id, query.page)
    if not (query.wait and draft.problem and draft.build):
        return draft
    get_test_set(current_service(), caller(), draft.problem, draft.build.version, wait_s=query.wait)
    return _read(draft_id, query.page)


@routes.patch("/drafts/<int:draft_id>")
@for_authors
@routes.input(Changes, arg_name="body")
@routes.output(DraftView)
def change(draft_id: int, body: Changes) -> DraftView:
    """Change some fields, and keep all the rest"""
    at = (current_service(), caller(), draft_id)
    if body.keep or body.revert:
        saving.settle(*at, keep=body.keep, revert=body.revert)
    if clashes := saving.save_draft(*at, body.fields, body.seen).clashes:
        raise Stale(
            "These were changed elsewhere meanwhile, and are not saved: %(names)s",
            names=", ".join(clashes),
        )
    return _read(draft_id)


@routes.delete("/drafts/<int:draft_id>")
@for_authors
@routes.output({}, status_code=204)
def discard(draft_id: int) -> None:
    """Drop all that is not published"""
    saving.discard_draft(current_service(), caller(), draft_id)


@routes.post("/drafts/<int:draft_id>/publish")
@for_authors
@routes.input(Publication, arg_name="body")
@routes.output(DraftView, status_code=202)
def publish(draft_id: int, body: Publication) -> Located:
    """Publish new words at once, or send a new version to the gate"""
    publish_draft(current_service(), caller(), draft_id, **dict(body))
    return _located(draft_id)


@routes.get("/drafts/<int:draft_id>/preview")
@for_authors
@routes.output(Preview)
def preview(draft_id: int) -> Preview:
    """Read the words as learners would"""

    def file_url(path: str) -> str:
        return f"/admin/drafts/{draft_id}/files/{quote(path)}"

    return previews.preview_draft(current_service(), caller(), draft_id, file_url)


@routes.post("/drafts/<int:draft_id>/pictures")
@for_authors
@routes.output(Picture, status_code=201)
def add_picture(draft_id: int) -> Picture:
    """Add the picture in the multipart `file`"""
    return Picture(name=uploads.add_picture(current_service(), caller(), draft_id, *_file()))


@routes.delete("/drafts/<int:draft_id>/pictures/<path:name>")
@for_authors
@routes.output({}, status_code=204)
def remove_picture(draft_id: int, name: str) -> None:
    """Remove a picture"""
    uploads.remove_picture(current_service(), caller(), draft_id, name)


@routes.post("/drafts/<int:draft_id>/tests")
@for_authors
@routes.input(Upload, location="query", arg_name="query")
@routes.output(Notes)
def add_zip(draft_id: int, query: Upload) -> Notes:
    """Add the tests of the zip in the multipart `file`"""
    return Notes(
        notes=zips.add_zip(current_service(), caller(), draft_id, _file()[1], **dict(query))
    )


@routes.get("/drafts/<int:draft_id>/tests/<test>/<any(input, output):column>")
@for_authors
@routes.output(FileSchema(), content_type=DOWNLOAD_TYPE)
def data(draft_id: int, test: str, column: str) -> Response:
    """Download a test's input or output"""
    chunks = reading.test_data(current_service(), caller(), draft_id, TEST + test, column)
    return Response(chunks, mimetype=DOWNLOAD_TYPE)


@routes.put("/drafts/<int:draft_id>/tests/<test>/<any(input, output):column>")
@for_authors
@routes.output(Notes)
def replace_data(draft_id: int, test: str, column: str) -> Notes:
    """Replace a test's input or output by the multipart `file`"""
    at = (current_service(), caller(), draft_id)
    return Notes(notes=uploads.replace_data(*at, TEST + test, column, _file()[1]))


@routes.post("/exercises")
@for_authors
@routes.output(DraftView, status_code=202)
def add_exercise() -> Located:
    """Make a problem of one Python function, or of an example"""
    body, at = read_body(NewExercise), (current_service(), caller())
    if body.example and body.source is None and not body.slug:
        made = starting.add_example(
            *at, body.example, hidden=body.hidden, idempotency_key=idempotency_key()
        )
    elif body.source is not None and not body.example:
        made = starting.add_exercise(
            *at, body.source, slug=body.slug, hidden=body.hidden, idempotency_key=idempotency_key()
        )
    else:
        raise Invalid("Give either `source`, with a `slug` if you like, or `example`.")
    return _located(made)


@routes.get("/examples")
@for_authors
@routes.output(ExamplePage)
def list_examples() -> Page[ExampleView]:
    """List the example exercises"""
    return Page(items=[ExampleView.model_validate(example) for example in examples()])


def _read(draft_id: int, page: int = 1) -> DraftView:
    return reading.get_draft(current_service(), caller(), draft_id, page=page)


def _located(draft_id: int) -> Located:
    return _read(draft_id), {"Location": url_for(".show", draft_id=draft_id)}


def _file() -> tuple[str, IO[bytes]]:
    request.max_content_length = MAX_UPLOAD_BYTES
    if (upload := request.files.get("file")) is None:
        raise Invalid("Send the file as the multipart field `file`.")
    return upload.filename or "", upload.stream
