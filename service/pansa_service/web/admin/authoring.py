"""Adding, exporting, hiding and deleting problems."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from pansa_problems.examples import examples
from pansa_problems.files import read_upload
from pansa_problems.sources import MAX_SOURCE_BYTES
from pansa_problems.zips.packaging import package_of_form
from pansa_service.authoring import exporting, packages
from pansa_service.authoring.drafts import starting
from pansa_service.authoring.drafts.uploads import plain_refusals
from pansa_service.errors import Conflict, NotFound, Refusal, TooLarge
from pansa_service.http.context import current_service
from pansa_service.http.downloads import zip_download
from pansa_service.problems import states
from pansa_service.problems.revisions import package_refusals
from pansa_service.problems.texts import read_source
from pansa_service.web.addresses import see_other
from pansa_service.web.admin import forms
from pansa_service.web.admin.editor import to_draft
from pansa_service.web.admin.testsets import to_problem, to_version
from pansa_service.web.errors import explain, form_again
from pansa_service.web.identity import viewer
from pansa_service.web.preferences import language
from pansa_service.web.translation import _

routes = Blueprint("authoring", __name__)
_NEW = "admin/new.html"


@routes.route("/new", methods=["GET", "POST"])
def new() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template(_NEW, form=forms.FunctionForm(), examples=examples())
    is_function = "source" in request.form or "file" in request.files
    return _new_function() if is_function else _new_in_one_step()


@routes.post("/examples/<example>")
def add_example(example: str) -> ResponseReturnValue:
    key = forms.KeyedForm().idempotency_key()
    return to_draft(starting.add_example(current_service(), viewer(), example, idempotency_key=key))


@routes.route("/import", methods=["GET", "POST"])
def import_package() -> ResponseReturnValue:
    form = forms.ImportForm()
    if request.method != "POST":
        return render_template("admin/import.html", form=form)
    try:
        form.check()
        key, upload = form.idempotency_key(), form.package.data
        name = PurePosixPath(upload.filename).stem
        with package_refusals():
            files = read_upload(name, upload.stream, **form.reading_options())
        return _import(form, form.slug.data or name, files, key)
    except Refusal as refusal:
        return form_again(refusal, "admin/import.html", form=form)


@routes.post("/problems/<slug>/<any(hide, publish, 'start-exam', 'end-exam'):switch>")
def configure(slug: str, switch: str) -> ResponseReturnValue:
    hidden = {"hide": True, "publish": False}.get(switch)
    exam = {"start-exam": True, "end-exam": False}.get(switch)
    is_confirmed = "despite_rounds" in request.form  # a page from before the round has not asked
    try:
        states.configure_problem(
            current_service(), viewer(), slug, hidden=hidden, exam=exam, despite_rounds=is_confirmed
        )
    except Conflict as refusal:
        flash(explain(refusal), "error")
    return to_problem(slug)


@routes.post("/problems/<slug>/hidden-tests")
def set_hidden_tests(slug: str) -> ResponseReturnValue:
    form = forms.HiddenTestsForm()
    form.check()
    chosen = form.hidden_tests_chosen()
    states.configure_problem(current_service(), viewer(), slug, hidden_tests=chosen)
    flash(_("Saved"))
    return to_problem(slug)


@routes.get("/problems/<slug>/export")
def export(slug: str) -> ResponseReturnValue:
    return zip_download(*exporting.export_problem(current_service(), viewer(), slug))


@routes.post("/problems/<slug>/delete")
def delete(slug: str) -> ResponseReturnValue:
    try:
        states.delete_problem(current_service(), viewer(), slug)
        flash(_("The problem is deleted."))
    except NotFound as refusal:  # as after a double click; there is no page to go back to
        flash(explain(refusal), "error")
    except Conflict as refusal:
        flash(explain(refusal), "error")
        return to_problem(slug)
    return see_other(url_for("admin.overview.index"))


def _new_function() -> ResponseReturnValue:
    form = forms.FunctionForm()
    try:
        form.check()
        key, typed = form.idempotency_key(), form.source.data or ""
        if form.file.data:  # its text takes the box's place, where a refusal shows it again
            form.source.data = typed = read_source(_source(form.file.data)).text
            form.source.raw_data = None
        draft_id = starting.add_exercise(
            current_service(),
            viewer(),
            typed,
            slug=form.slug.data or "",
            hidden=form.hidden.data,
            idempotency_key=key,
        )
    except Refusal as refusal:
        line = refusal.message.values.get("line")
        return form_again(refusal, _NEW, form=form, examples=examples(), line=line)
    return to_draft(draft_id)


def _new_in_one_step() -> ResponseReturnValue:
    """No page has this form, but scripts send it. A refusal offers to go on in the editor."""
    form = forms.OneStepForm(language=language())
    try:
        form.check()
        key, solution = form.idempotency_key(), form.solution.data
        with plain_refusals():
            files = package_of_form(
                form.details(),
                form.tests.data.stream,
                samples=form.samples.data or 0,
                solution=_source(solution) if solution else None,
                solution_name=solution.filename if solution else "",
                ignore_prompts=True,
                **form.reading_options(),
            )
        return _import(form, form.slug.data or "", files, key)
    except Refusal as refusal:
        return form_again(refusal, "admin/refused.html", form=form)


def _import(
    form: forms.ImportForm | forms.OneStepForm,
    slug: str,
    files: Mapping[str, bytes],
    key: str | None,
) -> ResponseReturnValue:
    view = packages.import_problem(
        current_service(),
        viewer(),
        slug.strip(),
        files,
        hidden=form.hidden.data,
        hidden_tests=form.hidden_tests_chosen(),
        replace=form.replace.data,
        idempotency_key=key,
    )
    return to_version(view)


def _source(upload: FileStorage) -> bytes:
    source: bytes = upload.read(MAX_SOURCE_BYTES + 1)
    if len(source) > MAX_SOURCE_BYTES:
        raise TooLarge("A source has at most %(most)s KiB.", most=MAX_SOURCE_BYTES // 1024)
    return source
