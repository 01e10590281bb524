"""What the OpenAPI document needs beyond what APIFlask reads from the routes."""

from typing import Any

from apiflask import APIFlask

from pansa_service.api.drafts import NewExercise
from pansa_service.api.errors import MEDIA_TYPE, ProblemDetails
from pansa_service.api.inputs import Body
from pansa_service.api.rosters import RosterFile
from pansa_service.api.submissions import NewRun, NewSubmission
from pansa_service.api.testsets import NewAddedTest
from pansa_service.submissions.sending import MAX_KEY_LENGTH

# These take files as well as JSON, and so read their bodies themselves.
_BODIES: dict[str, type[Body]] = {
    "/api/v1/submissions": NewSubmission,
    "/api/v1/courses/{slug}/roster": RosterFile,
    "/api/v1/runs": NewRun,
    "/api/v1/problems/{slug}/added-tests": NewAddedTest,
    "/api/v1/exercises": NewExercise,
}
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Any text that is new for each submission that you mean to make",
    "schema": {"type": "string", "minLength": 1, "maxLength": MAX_KEY_LENGTH},
}


def install(app: APIFlask) -> None:
    app.config.update(
        OPENAPI_VERSION="3.1.0",
        DESCRIPTION="An online judge that explains failures. Errors are RFC 9457 problem details.",
        SECURITY_SCHEMES={"token": {"type": "http", "scheme": "bearer"}},
        AUTO_SERVERS=False,
        AUTO_404_RESPONSE=False,
        AUTO_AUTH_ERROR_RESPONSE=False,
        AUTO_VALIDATION_ERROR_RESPONSE=False,
    )
    app.spec_processor(_complete)


def _complete(spec: Any) -> Any:
    spec["components"]["schemas"]["ProblemDetails"] = ProblemDetails.model_json_schema()
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/ProblemDetails"}}}
    for operations in spec["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {"description": "Refused", "content": content}
            operation["responses"]["503"] = {"description": "Not now", "content": content}
    for path, shape in _BODIES.items():
        spec["paths"][path]["post"]["requestBody"] = _request_body(shape)
    spec["paths"]["/api/v1/submissions"]["post"]["parameters"] = [_IDEMPOTENCY_KEY]
    return spec


def _request_body(shape: type[Body]) -> dict[str, Any]:
    as_json = shape.model_json_schema()
    for field in as_json["properties"].values():
        for option in field.get("anyOf", [field]):
            option.pop("format", None)  # there a file is plain text
    content = {"application/json": as_json, "multipart/form-data": shape.model_json_schema()}
    return {"required": True, "content": {name: {"schema": s} for name, s in content.items()}}
