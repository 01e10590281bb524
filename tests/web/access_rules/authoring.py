"""Making and managing problems. Any teacher makes them, and manages their own only."""

from tests.web.access_rules.roles import ALL_TEACHERS, TEACHERS, Rule
from tests.web.access_world import COURSE_WORK, JUDGE_ERROR, SPARE, WRONG_ANSWER, zip_of

READY, BUILDING, UNCONFIRMED = {"version": 2}, {"version": 3}, {"slug": "spare", "version": 2}
WORDS = {"language": "en", "title": "Total", "statement": "Add up."}
DETAILS = WORDS | {"time_limit": "0.3", "memory": "64"}
TESTS = zip_of({"1.in": b"1", "1.out": b"2"})

RULES = {
    "GET /admin/problems/<slug>/labels": Rule(TEACHERS),
    "POST /admin/problems/<slug>/labels": Rule(TEACHERS, body={"tags": "sums"}),
    "POST /admin/problems/<slug>/labels/reset": Rule(TEACHERS),
    "GET /api/v1/problems/<slug>/labels": Rule(TEACHERS),
    "PUT /api/v1/problems/<slug>/labels": Rule(TEACHERS, body={"tags": [], "difficulty": 1}),
    "DELETE /api/v1/problems/<slug>/labels": Rule(TEACHERS),
    "GET /admin/": Rule(ALL_TEACHERS),
    "GET /admin/import": Rule(ALL_TEACHERS),
    "POST /admin/import": Rule(
        ALL_TEACHERS, body={"slug": "new"}, files={"package": zip_of(SPARE)}
    ),
    "GET /admin/new": Rule(ALL_TEACHERS),
    "POST /admin/new": Rule(ALL_TEACHERS, body=DETAILS | {"slug": "new"}, files={"tests": TESTS}),
    "GET /admin/problems/<slug>": Rule(TEACHERS),
    "POST /admin/problems/<slug>/<switch>": Rule(TEACHERS),
    "GET /admin/problems/<slug>/added-tests": Rule(TEACHERS),
    "POST /admin/problems/<slug>/added-tests": Rule(TEACHERS, body={"input": "1\n2\n"}),
    "POST /admin/problems/<slug>/added-tests/<test_id>/remove": Rule(TEACHERS),
    "POST /admin/problems/<slug>/delete": Rule(TEACHERS, at={"slug": "spare"}),
    "GET /admin/problems/<slug>/edit": Rule(TEACHERS),
    "GET /admin/problems/<slug>/export": Rule(TEACHERS),
    "POST /admin/problems/<slug>/hidden-tests": Rule(TEACHERS, body={"hidden_tests": "shown"}),
    "GET /submissions/<submission_id>/failed-test": Rule(TEACHERS, at=WRONG_ANSWER),
    "GET /api/v1/submissions/<submission_id>/failed-test": Rule(TEACHERS, at=WRONG_ANSWER),
    "GET /api/v1/problems/<slug>/disagreements": Rule(TEACHERS),
    "POST /admin/problems/<slug>/hunt": Rule(TEACHERS),
    "POST /admin/problems/<slug>/hunts/<hunt_id>/cancel": Rule(TEACHERS),
    "GET /admin/problems/<slug>/regenerate": Rule(TEACHERS),
    "POST /admin/problems/<slug>/regenerate": Rule(TEACHERS),
    "GET /admin/problems/<slug>/versions/<version>": Rule(TEACHERS),
    "POST /admin/problems/<slug>/versions/<version>/activate": Rule(TEACHERS),
    "GET /admin/problems/<slug>/versions/<version>/archive": Rule(TEACHERS),
    "POST /admin/problems/<slug>/versions/<version>/cancel": Rule(TEACHERS, at=BUILDING),
    "POST /admin/problems/<slug>/versions/<version>/confirm": Rule(TEACHERS, at=UNCONFIRMED),
    "POST /admin/problems/<slug>/versions/<version>/prune": Rule(TEACHERS, at=READY),
    "GET /admin/problems/<slug>/words/<version>": Rule(TEACHERS),
    "POST /admin/problems/<slug>/words/<version>/restore": Rule(TEACHERS),
    "GET /admin/rejudges": Rule(ALL_TEACHERS),
    "POST /admin/rejudges": Rule(ALL_TEACHERS, body={"problem": "tiny"}),
    "GET /admin/rejudges/<rejudge_id>": Rule(TEACHERS),
    "POST /admin/rejudges/<rejudge_id>/<decision>": Rule(TEACHERS),
    "POST /admin/submissions/<submission_id>/retry": Rule(TEACHERS, at=JUDGE_ERROR),
    "GET /api/v1/problems/<slug>/added-tests": Rule(TEACHERS),
    "POST /api/v1/problems/<slug>/added-tests": Rule(TEACHERS, body={"input": "1\n2\n"}),
    "DELETE /api/v1/problems/<slug>/added-tests/<test_id>": Rule(TEACHERS),
    "GET /api/v1/problems/<slug>/added-tests/<test_id>": Rule(TEACHERS),
    "GET /api/v1/problems/<slug>/hunts": Rule(TEACHERS),
    "POST /api/v1/problems/<slug>/hunts": Rule(TEACHERS),
    "GET /api/v1/problems/<slug>/hunts/<hunt_id>": Rule(TEACHERS),
    "POST /api/v1/problems/<slug>/hunts/<hunt_id>/cancel": Rule(TEACHERS),
    "PUT /api/v1/problems/<slug>/limits": Rule(
        TEACHERS, at={"slug": "spare"}, body={"time_ms": 500, "memory_mib": 64}
    ),
    "GET /api/v1/problems/<slug>/state": Rule(TEACHERS),
    "PATCH /api/v1/problems/<slug>/state": Rule(TEACHERS, body={"exam": True}),
    "GET /api/v1/problems/<slug>/test-sets": Rule(TEACHERS),
    "POST /api/v1/problems/<slug>/test-sets": Rule(TEACHERS),
    "GET /api/v1/problems/<slug>/test-sets/<version>": Rule(TEACHERS),
    "POST /api/v1/problems/<slug>/test-sets/<version>/activate": Rule(TEACHERS),
    "GET /api/v1/problems/<slug>/test-sets/<version>/archive": Rule(TEACHERS),
    "POST /api/v1/problems/<slug>/test-sets/<version>/cancel": Rule(TEACHERS, at=BUILDING),
    "POST /api/v1/problems/<slug>/test-sets/<version>/confirm": Rule(TEACHERS, at=UNCONFIRMED),
    "POST /api/v1/problems/<slug>/test-sets/<version>/prune": Rule(TEACHERS, at=READY),
    "GET /api/v1/problems/<slug>/words": Rule(TEACHERS),
    "POST /api/v1/problems/<slug>/words": Rule(TEACHERS, body=WORDS),
    "GET /api/v1/problems/<slug>/words/<version>": Rule(TEACHERS),
    "POST /api/v1/problems/<slug>/words/<version>/restore": Rule(TEACHERS),
    "GET /api/v1/rejudges": Rule(ALL_TEACHERS),
    "POST /api/v1/rejudges": Rule(ALL_TEACHERS, body={"problem": "tiny"}),
    "GET /api/v1/rejudges/<rejudge_id>": Rule(TEACHERS),
    "POST /api/v1/rejudges/<rejudge_id>/apply": Rule(TEACHERS),
    "POST /api/v1/rejudges/<rejudge_id>/discard": Rule(TEACHERS),
    "POST /api/v1/submissions/<submission_id>/retry": Rule(TEACHERS, at=JUDGE_ERROR),
    "POST /admin/import (over a problem)": Rule(
        TEACHERS,
        body={"slug": "spare", "replace": "y"},
        files={"package": zip_of(SPARE)},
        refuses_with=409,
    ),
    # Both courses use `tiny`, so both teachers may rejudge their own learners' work on it.
    "POST /admin/rejudges (of a problem in no round)": Rule(TEACHERS, body={"problem": "spare"}),
    "POST /api/v1/rejudges (of course work)": Rule(
        TEACHERS, body={"submission": COURSE_WORK["submission_id"]}
    ),
}
