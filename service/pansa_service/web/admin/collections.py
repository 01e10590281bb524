"""Collections, what their imports skipped, and their problems whose builds failed."""

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from pansa_service.collections import failed_builds, managing
from pansa_service.collections.removing import remove_collection
from pansa_service.http.context import current_service
from pansa_service.web.addresses import see_other
from pansa_service.web.admin.buttons import refusal_flashed
from pansa_service.web.identity import viewer
from pansa_service.web.translation import _

routes = Blueprint("collections", __name__, url_prefix="/collections")


@routes.get("")
def index() -> ResponseReturnValue:
    service, cursor = current_service(), request.args.get("cursor")
    return render_template(
        "admin/collections.html",
        collections=managing.list_collections(service, viewer()).items,
        failures=failed_builds.list_failed_builds(service, viewer(), cursor=cursor),
        trouble=failed_builds.build_trouble(service, viewer()),
    )


@routes.post("")
def retry() -> ResponseReturnValue:
    with refusal_flashed():
        count = failed_builds.retry_failed_builds(current_service(), viewer())
        flash(_("Problems to be built again: %(count)s", count=count))
    return see_other(url_for(".index"))


@routes.get("/<slug>")
def remarks(slug: str) -> ResponseReturnValue:
    service, cursor = current_service(), request.args.get("cursor")
    return render_template(
        "admin/collection_remarks.html",
        collection=managing.get_collection(service, viewer(), slug),
        page=managing.list_remarks(service, viewer(), slug, cursor=cursor),
    )


@routes.post("/<slug>")
def change(slug: str) -> ResponseReturnValue:
    service, action = current_service(), request.form.get("action")
    with refusal_flashed():
        if action == "remove":
            removed = dict(remove_collection(service, viewer(), slug))
            flash(
                _("Problems deleted: %(deleted)s. Kept, as they are in use: %(kept)s.", **removed)
            )
        elif action in ("hide", "show"):
            managing.set_hidden(service, viewer(), slug, action == "hide")
    return see_other(url_for(".index"))
