"""The trace of a submission's failed run."""

from apiflask import APIBlueprint

from pansa_service.api.access import caller, for_users
from pansa_service.api.inputs import Wait
from pansa_service.diagnoses.traces import TraceView, get_trace
from pansa_service.http.context import current_service

routes = APIBlueprint("traces", __name__, tag="Submissions")


@routes.get("/submissions/<int:submission_id>/trace")
@for_users
@routes.input(Wait, location="query", arg_name="query")
@routes.output(TraceView)
def show(submission_id: int, query: Wait) -> TraceView:
    """Read what a Python program did on its counterexample, step by step"""
    return get_trace(current_service(), caller(), submission_id, wait_s=query.wait)
