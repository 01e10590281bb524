"""The trace that a submission's page fetches when its owner asks to step through it."""

from typing import Any

from flask import Blueprint

from pansa_service.diagnoses import traces
from pansa_service.diagnoses.explanations import DiagnosisView
from pansa_service.http.context import current_service
from pansa_service.web.identity import viewer

routes = Blueprint("traces", __name__)


@routes.get("/submissions/<int:submission_id>/trace")
def show(submission_id: int) -> dict[str, Any]:
    return traces.get_trace(current_service(), viewer(), submission_id).model_dump(mode="json")


@routes.app_template_global()
def has_trace(submission_id: int, diagnosis: DiagnosisView) -> bool:
    return traces.has_trace(current_service(), viewer(), submission_id, diagnosis)
