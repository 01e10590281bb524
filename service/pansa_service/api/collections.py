"""Collections of problems. Importing one reads the host's disk, so only a command does that."""

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from pansa_service.api.access import caller, for_users
from pansa_service.api.inputs import Body
from pansa_service.collections import managing
from pansa_service.collections.failed_builds import (
    FailedBuild,
    list_failed_builds,
    retry_failed_builds,
)
from pansa_service.collections.managing import CollectionView, Remark
from pansa_service.collections.removing import Removed, remove_collection
from pansa_service.http.context import current_service
from pansa_service.views import MAX_PAGE_SIZE, PAGE_SIZE, Page, View

routes = APIBlueprint("collections", __name__, tag="Collections")


class NamePaging(BaseModel):
    cursor: str | None = Field(default=None, description="`next` of the page before")
    limit: int = Field(default=PAGE_SIZE, ge=1, le=MAX_PAGE_SIZE)


class CollectionChange(Body):
    hidden: bool


class CollectionPage(Page[CollectionView]):
    pass


class RemarkPage(Page[Remark]):
    pass


class FailedBuildPage(Page[FailedBuild]):
    pass


class Retried(View):
    count: int


@routes.get("/collections")
@for_users
@routes.output(CollectionPage)
def index() -> Page[CollectionView]:
    """List the collections, for an administrator"""
    return managing.list_collections(current_service(), caller())


@routes.get("/collections/<slug>")
@for_users
@routes.output(CollectionView)
def show(slug: str) -> CollectionView:
    """Count a collection's problems, built and failed"""
    return managing.get_collection(current_service(), caller(), slug)


@routes.patch("/collections/<slug>")
@for_users
@routes.input(CollectionChange, arg_name="body")
@routes.output(CollectionView)
def change(slug: str, body: CollectionChange) -> CollectionView:
    """Hide a collection, or show it again"""
    return managing.set_hidden(current_service(), caller(), slug, body.hidden)


@routes.delete("/collections/<slug>")
@for_users
@routes.output(Removed)
def remove(slug: str) -> Removed:
    """Delete a collection's problems, but for those that anybody has used or edited"""
    return remove_collection(current_service(), caller(), slug)


@routes.get("/collections/<slug>/remarks")
@for_users
@routes.input(NamePaging, location="query", arg_name="query")
@routes.output(RemarkPage)
def remarks(slug: str, query: NamePaging) -> Page[Remark]:
    """List the folders that an import skipped, or did not take whole"""
    return managing.list_remarks(current_service(), caller(), slug, **dict(query))


@routes.get("/failed-builds")
@for_users
@routes.input(NamePaging, location="query", arg_name="query")
@routes.output(FailedBuildPage)
def failed_builds(query: NamePaging) -> Page[FailedBuild]:
    """List the problems from collections whose first tests or update could not be built"""
    return list_failed_builds(current_service(), caller(), **dict(query))


@routes.post("/failed-builds/retry")
@for_users
@routes.output(Retried)
def retry() -> Retried:
    """Let all of those be built again"""
    return Retried(count=retry_failed_builds(current_service(), caller()))
