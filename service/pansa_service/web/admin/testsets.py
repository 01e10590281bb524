"""A problem's page: its versions and their reports, its added tests and its hunts."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from pansa_service.authoring.words import get_words, passed_over_words
from pansa_service.errors import Invalid, Refusal
from pansa_service.http.context import current_service
from pansa_service.http.downloads import zip_download
from pansa_service.problems.states import ProblemState, coming_rounds, get_state
from pansa_service.testsets import added, building, disagreements, hunts, versions
from pansa_service.web.addresses import query_id, see_other
from pansa_service.web.admin.buttons import refusal_flashed
from pansa_service.web.admin.forms import AddedTestForm, KeyedForm, RegenerateForm
from pansa_service.web.errors import form_again
from pansa_service.web.identity import viewer
from pansa_service.web.translation import _

routes = Blueprint("testsets", __name__, url_prefix="/problems/<slug>")
_VERSIONS_LISTED = 10
_PROBLEM = "admin/problem.html"


def to_problem(slug: str, anchor: str | None = None) -> Response:
    return see_other(url_for("admin.testsets.problem", slug=slug, _anchor=anchor))


def to_version(view: versions.TestSetView) -> Response:
    return see_other(url_for("admin.testsets.version", slug=view.problem, version=view.version))


@routes.get("")
def problem(slug: str) -> ResponseReturnValue:
    return render_template(_PROBLEM, **_problem_context(slug))


# A refused form is shown at its own address, where the page's links and scripts then GET.
@routes.route("/regenerate", methods=["GET", "POST"])
def regenerate(slug: str) -> ResponseReturnValue:
    if request.method != "POST":
        return problem(slug)
    form = RegenerateForm()
    try:
        form.check()
        view = building.regenerate(
            current_service(),
            viewer(),
            slug,
            seed=form.seed.data,
            activate=form.activate.data,
            mutants=form.mutants.data,
            idempotency_key=form.idempotency_key(),
        )
    except Refusal as refusal:
        return form_again(refusal, _PROBLEM, **_problem_context(slug) | {"regenerate_form": form})
    return to_version(view)


@routes.get("/versions/<int:version>")
def version(slug: str, version: int) -> ResponseReturnValue:
    view = versions.get_test_set(current_service(), viewer(), slug, version)
    state = get_state(current_service(), viewer(), slug)
    return render_template("admin/version.html", version=view, **_with_notes(state))


@routes.post("/versions/<int:version>/cancel")
def cancel(slug: str, version: int) -> ResponseReturnValue:
    with refusal_flashed():
        building.cancel_build(current_service(), viewer(), slug, version)
    return see_other(url_for(".version", slug=slug, version=version))


@routes.post("/versions/<int:version>/confirm")
def confirm(slug: str, version: int) -> ResponseReturnValue:
    service, key = current_service(), KeyedForm().idempotency_key()
    with refusal_flashed():
        return to_version(
            building.confirm_empty_output(service, viewer(), slug, version, idempotency_key=key)
        )
    return see_other(url_for(".version", slug=slug, version=version))


@routes.post("/versions/<int:version>/activate")
def activate(slug: str, version: int) -> ResponseReturnValue:
    with refusal_flashed():
        versions.activate(current_service(), viewer(), slug, version)
        flash(
            _("Version %(version)s is active. A rejudge shows what that changes.", version=version)
        )
    return to_problem(slug)


@routes.post("/versions/<int:version>/prune")
def prune(slug: str, version: int) -> ResponseReturnValue:
    with refusal_flashed():
        versions.prune(current_service(), viewer(), slug, version)
    return to_problem(slug)


@routes.get("/versions/<int:version>/archive")
def archive(slug: str, version: int) -> ResponseReturnValue:
    return zip_download(*versions.archive(current_service(), viewer(), slug, version))


@routes.route("/added-tests", methods=["GET", "POST"])
def add_test(slug: str) -> ResponseReturnValue:
    if request.method != "POST":
        return problem(slug)
    form = AddedTestForm()
    try:
        form.check()
        file, typed = form.file.data, form.input.data or ""
        if file and typed.strip():
            raise Invalid("Type an input or choose a file, not both.")
        data = file.read(added.MAX_INPUT_BYTES + 1) if file else typed.encode()
        test = added.add_test(current_service(), viewer(), slug, data)
    except Refusal as refusal:
        return form_again(refusal, _PROBLEM, **_problem_context(slug) | {"added_form": form})
    if test.encoding:
        said = _(
            "The file was not Unicode, and was read as %(encoding)s. If its text looks wrong, "
            "remove the test, save the file as UTF-8 and add it again.",
            encoding=test.encoding.upper(),
        )
        flash(said, "added")
    return to_problem(slug, "added")


@routes.post("/added-tests/<int:test_id>/remove")
def remove_test(slug: str, test_id: int) -> ResponseReturnValue:
    with refusal_flashed():
        added.remove_added_test(current_service(), viewer(), slug, test_id)
    return to_problem(slug, "added")


@routes.post("/hunt")
def hunt(slug: str) -> ResponseReturnValue:
    with refusal_flashed():
        hunts.start_hunt(current_service(), viewer(), slug)
        return to_problem(slug, "hunt")
    return to_problem(slug)


@routes.post("/hunts/<int:hunt_id>/cancel")
def cancel_hunt(slug: str, hunt_id: int) -> ResponseReturnValue:
    with refusal_flashed():
        hunts.cancel_hunt(current_service(), viewer(), slug, hunt_id)
        return to_problem(slug, "hunt")
    return to_problem(slug)


def _problem_context(slug: str) -> dict[str, object]:
    service, cursor = current_service(), query_id("cursor")
    state = get_state(service, viewer(), slug)
    return _with_notes(state) | {
        "versions": versions.list_test_sets(
            service, viewer(), slug, cursor=cursor, limit=_VERSIONS_LISTED
        ),
        "coming_rounds": coming_rounds(service, viewer(), slug),
        "disagreements": disagreements.list_disagreements(service, viewer(), slug).items,
        "added": added.list_added_tests(service, viewer(), slug).items,
        "active_seed": state.active_version and versions.active_seed(service, viewer(), slug),
        "hunt": next(iter(hunts.list_hunts(service, viewer(), slug, limit=1).items), None),
        "hunt_obstacle": state.active_version and hunts.hunt_obstacle(service, viewer(), slug),
        "regenerate_form": RegenerateForm(formdata=None),
        "added_form": AddedTestForm(formdata=None),
    }


def _with_notes(state: ProblemState) -> dict[str, object]:
    """A problem, and what its published statements hold that readers will not see."""
    published = get_words(current_service(), viewer(), state.slug, state.words_version)
    passed_over = passed_over_words(current_service(), viewer(), state.slug)
    return {"problem": state, "statement_notes": published.notes, "passed_over": passed_over}
