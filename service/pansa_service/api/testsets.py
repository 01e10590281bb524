"""Versions of a problem's tests, added tests, and hunts for tests that are missing."""

from apiflask import APIBlueprint, FileSchema
from flask import Response, url_for
from pydantic import Field

from pansa_service.api.access import caller, for_authors
from pansa_service.api.inputs import Body, Paging, Wait, idempotency_key, read_body
from pansa_service.authoring import limits
from pansa_service.http.context import current_service
from pansa_service.http.downloads import zip_download
from pansa_service.storage.columns import MAX_ID
from pansa_service.testsets import added, building, disagreements, hunts, versions
from pansa_service.testsets.added import AddedTestView
from pansa_service.testsets.building import MAX_SEED
from pansa_service.testsets.disagreements import DisagreementView
from pansa_service.testsets.hunts import HuntView
from pansa_service.testsets.versions import TestSetView
from pansa_service.views import Page

routes = APIBlueprint("testsets", __name__, url_prefix="/problems/<slug>", tag="Tests")


class NewTestSet(Body):
    seed: int | None = Field(default=None, ge=-MAX_SEED, le=MAX_SEED, description="Else random")
    activate: bool = Field(default=False, description="As soon as it has passed the gate")
    mutants: bool = Field(default=False, description="Measure the mutation score too")
    empty_output_ok: bool = Field(
        default=False, description="Confirm that a program which prints nothing may pass"
    )


class NewLimits(Body):
    time_ms: int | None = Field(ge=1, le=MAX_ID, description="Null derives it from the solutions")
    memory_mib: int = Field(ge=1, le=MAX_ID)
    based_on: int | None = Field(
        default=None,
        ge=1,
        le=MAX_ID,
        description="Refuse if the package or its limits have changed since this version",
    )


class NewAddedTest(Body):
    input: bytes = Field(description="At most 4 MiB")


class DisagreementPage(Page[DisagreementView]):
    pass


class TestSetPage(Page[TestSetView]):
    pass


class AddedTestPage(Page[AddedTestView]):
    pass


class HuntPage(Page[HuntView]):
    pass


@routes.post("/test-sets")
@for_authors
@routes.input(NewTestSet, arg_name="body")
@routes.output(TestSetView, status_code=202)
def regenerate(slug: str, body: NewTestSet) -> tuple[TestSetView, dict[str, str]]:
    """Build and check a new version of the tests"""
    return _located(
        building.regenerate(
            current_service(), caller(), slug, **dict(body), idempotency_key=idempotency_key()
        )
    )


@routes.put("/limits")
@for_authors
@routes.input(NewLimits, arg_name="body")
@routes.output(TestSetView, status_code=202)
def edit_limits(slug: str, body: NewLimits) -> tuple[TestSetView, dict[str, str]]:
    """Check the same tests under new limits, as a version that is activated if it passes"""
    view = limits.edit_limits(
        current_service(),
        caller(),
        slug,
        body.time_ms,
        body.memory_mib,
        based_on=body.based_on,
        idempotency_key=idempotency_key(),
    )
    return _located(view)


@routes.get("/test-sets")
@for_authors
@routes.input(Paging, location="query", arg_name="query")
@routes.output(TestSetPage)
def index(slug: str, query: Paging) -> Page[TestSetView]:
    """List the versions, newest first"""
    return versions.list_test_sets(current_service(), caller(), slug, **dict(query))


@routes.get("/test-sets/<int:version>")
@for_authors
@routes.input(Wait, location="query", arg_name="query")
@routes.output(TestSetView)
def show(slug: str, version: int, query: Wait) -> TestSetView:
    """Read a version and its report"""
    return versions.get_test_set(current_service(), caller(), slug, version, wait_s=query.wait)


@routes.post("/test-sets/<int:version>/activate")
@for_authors
@routes.output(TestSetView)
def activate(slug: str, version: int) -> TestSetView:
    """Grade from now on with this version"""
    return versions.activate(current_service(), caller(), slug, version)


@routes.post("/test-sets/<int:version>/cancel")
@for_authors
@routes.output(TestSetView)
def cancel(slug: str, version: int) -> TestSetView:
    """Stop building a version"""
    return building.cancel_build(current_service(), caller(), slug, version)


@routes.post("/test-sets/<int:version>/confirm")
@for_authors
@routes.output(TestSetView, status_code=202)
def confirm(slug: str, version: int) -> tuple[TestSetView, dict[str, str]]:
    """Build a failed version again, confirming that a program which prints nothing may pass"""
    service = current_service()
    return _located(
        building.confirm_empty_output(
            service, caller(), slug, version, idempotency_key=idempotency_key()
        )
    )


@routes.post("/test-sets/<int:version>/prune")
@for_authors
@routes.output(TestSetView)
def prune(slug: str, version: int) -> TestSetView:
    """Drop a version's data, and keep its results"""
    return versions.prune(current_service(), caller(), slug, version)


@routes.get("/test-sets/<int:version>/archive")
@for_authors
@routes.output(FileSchema(), content_type="application/zip")
def archive(slug: str, version: int) -> Response:
    """Download a version's inputs and answers"""
    return zip_download(*versions.archive(current_service(), caller(), slug, version))


@routes.post("/added-tests")
@for_authors
@routes.output(AddedTestView, status_code=202)
def add_test(slug: str) -> tuple[AddedTestView, dict[str, str]]:
    """Add an input to every later version"""
    view = added.add_test(current_service(), caller(), slug, read_body(NewAddedTest).input)
    return view, {"Location": url_for(".show_added", slug=view.problem, test_id=view.id)}


@routes.get("/added-tests")
@for_authors
@routes.input(Paging, location="query", arg_name="query")
@routes.output(AddedTestPage)
def index_added(slug: str, query: Paging) -> Page[AddedTestView]:
    """List the added tests, newest first"""
    return added.list_added_tests(current_service(), caller(), slug, **dict(query))


@routes.get("/added-tests/<int:test_id>")
@for_authors
@routes.input(Wait, location="query", arg_name="query")
@routes.output(AddedTestView)
def show_added(slug: str, test_id: int, query: Wait) -> AddedTestView:
    """Read an added test: its answer, or the rule that it breaks"""
    return added.get_added_test(current_service(), caller(), slug, test_id, wait_s=query.wait)


@routes.delete("/added-tests/<int:test_id>")
@for_authors
@routes.output({}, status_code=204)
def remove_added(slug: str, test_id: int) -> Response:
    """Leave an added test out of later versions"""
    added.remove_added_test(current_service(), caller(), slug, test_id)
    return Response(status=204)


@routes.post("/hunts")
@for_authors
@routes.output(HuntView, status_code=202)
def start_hunt(slug: str) -> tuple[HuntView, dict[str, str]]:
    """Search accepted submissions for inputs that break them"""
    view = hunts.start_hunt(current_service(), caller(), slug)
    return view, {"Location": url_for(".show_hunt", slug=view.problem, hunt_id=view.id)}


@routes.get("/hunts")
@for_authors
@routes.input(Paging, location="query", arg_name="query")
@routes.output(HuntPage)
def index_hunts(slug: str, query: Paging) -> Page[HuntView]:
    """List the hunts, newest first"""
    return hunts.list_hunts(current_service(), caller(), slug, **dict(query))


@routes.get("/hunts/<int:hunt_id>")
@for_authors
@routes.input(Wait, location="query", arg_name="query")
@routes.output(HuntView)
def show_hunt(slug: str, hunt_id: int, query: Wait) -> HuntView:
    """Read a hunt and what it found"""
    return hunts.get_hunt(current_service(), caller(), slug, hunt_id, wait_s=query.wait)


@routes.post("/hunts/<int:hunt_id>/cancel")
@for_authors
@routes.output(HuntView)
def cancel_hunt(slug: str, hunt_id: int) -> HuntView:
    """Stop a hunt"""
    return hunts.cancel_hunt(current_service(), caller(), slug, hunt_id)


@routes.get("/disagreements")
@for_authors
@routes.output(DisagreementPage)
def list_disagreements(slug: str) -> Page[DisagreementView]:
    """List the inputs whose answer is in doubt"""
    return disagreements.list_disagreements(current_service(), caller(), slug)


def _located(view: TestSetView) -> tuple[TestSetView, dict[str, str]]:
    return view, {"Location": url_for(".show", slug=view.problem, version=view.version)}
