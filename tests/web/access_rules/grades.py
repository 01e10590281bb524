"""The gradebook. A course's staff read its scores and sources; only its teachers change a score."""

from tests.web.access_rules.roles import ADMINS, STAFF, TEACHERS, USERS, Rule
from tests.web.access_world import COURSE_WORK

CELL = "/rounds/<slug>/scores/<name>/<problem>"
BUGS = "/rounds/<slug>/problems/<problem>/bugs"
NOTE = {"text": "Mind the sign."}
OVERRIDE = {"points": 3, "reason": "Shown in class"}

RULES = {
    **{
        f"GET {base}{path}": Rule(STAFF)
        for base in ("", "/api/v1")
        for path in (
            "/courses/<slug>/gradebook",
            "/courses/<slug>/gradebook/changes",
            "/courses/<slug>/sources",
            "/rounds/<slug>/scores",
            "/rounds/<slug>/sources",
            CELL,
            "/rounds/<slug>/problems/<problem>/similarity",
            BUGS,
            f"{BUGS}/<bug_id>",
        )
    },
    "GET /courses/<slug>/gradebook (as a workbook)": Rule(STAFF, query={"format": "xlsx"}),
    "GET /api/v1/courses/<slug>/gradebook (as CSV)": Rule(STAFF, query={"format": "csv"}),
    "GET /api/v1/rounds/<slug>/scores (of the site)": Rule(ADMINS, at={"slug": "open"}),
    f"POST {CELL}": Rule(TEACHERS, body=OVERRIDE),
    f"POST {CELL} (removing)": Rule(TEACHERS, body={"remove": "1"}),
    f"PUT /api/v1{CELL}/override": Rule(TEACHERS, body=OVERRIDE),
    f"DELETE /api/v1{CELL}/override": Rule(TEACHERS),
    "GET /rounds/<slug>/similarity": Rule(STAFF),
    **{
        f"GET {base}/rounds/<slug>/problems/<problem>/similarity/<first>/<second>": Rule(STAFF)
        for base in ("", "/api/v1")
    },
    "GET /rounds/<slug>/bugs": Rule(STAFF),
    f"POST {BUGS}/<bug_id>": Rule(STAFF, body=NOTE),
    f"PUT /api/v1{BUGS}/<bug_id>/note": Rule(STAFF, body=NOTE),
    f"DELETE /api/v1{BUGS}/<bug_id>/note": Rule(STAFF),
    **{f"POST {base}{BUGS}/inputs/<input_id>/test": Rule(TEACHERS) for base in ("", "/api/v1")},
    "GET /submissions/<submission_id>/bug-notes/live": Rule({"learner", *STAFF}, at=COURSE_WORK),
    "GET /api/v1/submissions/<submission_id>/bug-notes": Rule({"learner", *STAFF}, at=COURSE_WORK),
    "GET /account/sources": Rule(USERS),
    "GET /api/v1/me/sources": Rule(USERS),
}
