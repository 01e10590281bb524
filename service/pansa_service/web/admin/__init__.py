"""The pages under `/admin`, for administrators and for teachers who manage problems."""

from apiflask import APIBlueprint
from flask import request

from pansa_service.access.permissions import AUTHOR, REJUDGE, SITE, require
from pansa_service.web.admin import (
    authoring,
    collections,
    disputes,
    editor,
    labels,
    overview,
    people,
    rejudges,
    testsets,
    words,
)
from pansa_service.web.identity import viewer


def _admit() -> None:
    """A course's teacher may grade its work again, even one who may not make problems."""
    regrades = request.blueprint == "admin.rejudges" or request.endpoint == "admin.overview.retry"
    require(viewer(), REJUDGE if regrades else AUTHOR, SITE)


routes = APIBlueprint(
    "admin", __name__, url_prefix="/admin", template_folder="templates", enable_openapi=False
)
routes.before_request(_admit)
for _module in (
    overview,
    testsets,
    disputes,
    words,
    labels,
    authoring,
    editor,
    collections,
    rejudges,
    people,
):
    routes.register_blueprint(_module.routes)
