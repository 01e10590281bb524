"""Schemathesis holds the API to its own document."""

import re

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from pansa_service.access.viewer import HOST
from pansa_service.collections.importing import import_collection
from pansa_service.storage.states import TestSetStatus
from tests.support.bugs import store_bug
from tests.support.courses import Class, at
from tests.support.results import send
from tests.support.site import RIGHT, WRONG
from tests.support.term import run_term
from tests.support.testcase_ac import write_checkout

DOCUMENT, JSON = "/api/v1/openapi.json", "application/json"
SLUGS = {"problems": "tiny", "courses": "cs1", "rounds": "cup", "collections": "testcase-ac"}
# Random bodies are nearly always refused, so these routes also get one that works.
BODIES = {
    "PATCH /collections/{slug}": {"hidden": True},
    "POST /courses": {"slug": "cs2", "title": "CS 2"},
    "PATCH /courses/{slug}": {"timezone": "UTC"},
    "POST /courses/{slug}/copy": {"slug": "next", "title": "CS 1", "days": 182},
    "PUT /courses/{slug}/members/{name}": {"role": "learner", "email": "ann@example.com"},
    "PATCH /drafts/{draft_id}": {"fields": {"title.en": "Echo"}},
    "POST /exercises": {"example": "parking-fee"},
    "PUT /submissions/{submission_id}/report": {"reason": "By hand it is 3."},
    "POST /join/{code}": {"display_name": "Lee"},
    "PATCH /users/{name}": {"is_teacher": True},
    "PUT /problems/{slug}/labels": {"tags": ["sums"], "difficulty": 2},
    "PUT /problems/{slug}/note": {"text": "Use sum."},
    "POST /rounds": {"slug": "new", "title": "New", "opens_at": at(), "due_at": at(days=9)},
    "PATCH /rounds/{slug}": {"problems": [{"problem": "tiny", "points": 2.5}]},
    "POST /rounds/{slug}/announcements": {"text": "Read B again."},
    "PUT /rounds/{slug}/problems/{problem}/bugs/{bug_id}/note": {"text": "Mind the sign."},
    "PUT /rounds/{slug}/extensions/{name}": {"minutes": 5},
    "POST /submissions/{submission_id}/help": {"step": "close"},
    "POST /rounds/{slug}/extra-time": {"minutes": 5},
    "PUT /rounds/{slug}/scores/{name}/{problem}/override": {"points": 1.25, "reason": "By hand"},
}
CONFORMANCE = [
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
SEEDED = settings(
    max_examples=4,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture
def existing(site, admin, clock, tmp_path):
    """Makes one finished thing of each kind, so that answers are checked and not just 404s.

    Gives a function from a route's path to the parameters that name those things.
    """
    admin.submit(WRONG)
    admin.post("/runs", json={"problem": "tiny", "source": RIGHT})
    admin.post("/problems/tiny/added-tests", json={"input": "1\n1\n"})
    admin.post("/problems/tiny/hunts")
    site.work()
    admin.post("/rejudges", json={"problem": "tiny"})
    site.work()
    admin.post("/drafts")
    admin.call("PATCH", "/drafts/1", json={"fields": {"test.1.input": "1"}})
    named = {"name": "ann", "problem": "tiny", "column": "input"}
    named["code"] = run_term(course := Class(site), clock)
    send(course.bob, round="hw", source=RIGHT)
    site.work()
    (pair,) = admin.get("/rounds/hw/problems/tiny/similarity").json["items"]
    named["first"], named["second"] = pair["submissions"]
    store_bug(site, admin, send(course.bob, ("WA", 0, 100), round="hw", hours=2))
    import_collection(site.service, HOST, write_checkout(tmp_path / "checkout"))
    site.announce_worker()
    site.service.wakeups.close()  # so that no `wait` waits

    def parameters(path):
        known = named | {"slug": SLUGS.get(path.removeprefix("/api/v1/").partition("/")[0])}
        if "/problems/{problem}/" in path:  # its pair and its bug are in the assignment
            known["slug"] = "hw"
        return {name: known.get(name, 1) for name in re.findall(r"{(\w+)}", path)}

    return parameters


def test_the_document_describes_the_api_and_no_page(site):
    document = site.visitor.get(DOCUMENT).json

    schemathesis.openapi.from_dict(document).validate()
    assert {p for p in document["paths"] if not p.startswith("/api/v1/")} == {
        *("/healthz", "/readyz", "/metrics")
    }
    assert document["paths"]["/api/v1/submissions"]["post"]["security"] == [{"token": []}]
    assert all(status in str(document["components"]) for status in TestSetStatus)


def test_answers_keep_to_the_document_and_none_is_a_server_error(site, admin, existing):
    schema = schemathesis.openapi.from_wsgi(DOCUMENT, site.app)

    def attempt(case):
        response = case.call(headers={"Authorization": f"Bearer {admin.token}"})
        server_errors = [] if case.path == "/readyz" else [not_a_server_error]
        case.validate_response(response, checks=[*CONFORMANCE, *server_errors])
        return response.status_code

    def attempt_random(case):
        attempt(case)

    operations = {
        found.ok().label.replace("/api/v1", ""): found.ok() for found in schema.get_all_operations()
    }
    plain = {label: {} for label in operations if label.startswith("GET")}
    plain |= {label: {"body": body, "media_type": JSON} for label, body in BODIES.items()}
    statuses = {}
    for label, content in plain.items():
        operation = operations[label]
        statuses[label] = attempt(
            operation.Case(path_parameters=existing(operation.path), **content)
        )
    assert {label: it for label, it in statuses.items() if it >= 300} == {"GET /readyz": 503}

    # Removing comes last, so that the others find what they name.
    for operation in sorted(operations.values(), key=lambda it: it.method == "delete"):
        valid = operation.as_strategy(path_parameters=existing(operation.path))
        invalid = operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)
        SEEDED(given(valid | invalid)(attempt_random))()
