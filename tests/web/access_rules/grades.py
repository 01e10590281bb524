"""The gradebook. A course's staff read its scores and sources; only its teachers change a score."""

from tests.web.access_rules.roles import ADMINS, STAFF, TEACHERS, USERS, Rule

CELL = "/rounds/<slug>/scores/<name>/<problem>"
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
    "GET /account/sources": Rule(USERS),
    "GET /api/v1/me/sources": Rule(USERS),
}
