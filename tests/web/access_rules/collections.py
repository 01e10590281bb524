"""Collections are the administrators' alone."""

from tests.web.access_rules.roles import ADMINS, Rule

RULES = {
    "GET /admin/collections": Rule(ADMINS),
    "POST /admin/collections": Rule(ADMINS),
    "GET /admin/collections/<slug>": Rule(ADMINS),
    "POST /admin/collections/<slug>": Rule(ADMINS, body={"action": "hide"}),
    "POST /admin/collections/<slug> (removing)": Rule(ADMINS, body={"action": "remove"}),
    "GET /api/v1/collections": Rule(ADMINS),
    "GET /api/v1/collections/<slug>": Rule(ADMINS),
    "PATCH /api/v1/collections/<slug>": Rule(ADMINS, body={"hidden": True}),
    "DELETE /api/v1/collections/<slug>": Rule(ADMINS),
    "GET /api/v1/collections/<slug>/remarks": Rule(ADMINS),
    "GET /api/v1/failed-builds": Rule(ADMINS),
    "POST /api/v1/failed-builds/retry": Rule(ADMINS),
}
