"""The sender of a submission reports its answer, and the staff of the problem settle that."""

from tests.web.access_rules.roles import ADMINS, TEACHERS, Rule
from tests.web.access_world import WRONG_ANSWER

REPORT, SETTLING = "/submissions/<submission_id>/report", "/problems/<slug>/disagreements"
REASON, SOLUTION = {"reason": "By hand it is 3."}, {"solution": "submissions/accepted/counting.py"}

RULES = {
    f"GET {REPORT}": Rule({"outsider", *ADMINS}, at=WRONG_ANSWER),
    f"GET /api/v1{REPORT}": Rule({"outsider", *ADMINS}, at=WRONG_ANSWER),
    f"POST {REPORT}": Rule({"outsider"}, at=WRONG_ANSWER, body=REASON, refuses_with=409),
    f"PUT /api/v1{REPORT}": Rule({"outsider"}, at=WRONG_ANSWER, body=REASON, refuses_with=409),
    f"POST /admin{SETTLING}/<disagreement_id>/dismiss": Rule(TEACHERS),
    f"POST /api/v1{SETTLING}/<disagreement_id>/dismiss": Rule(TEACHERS),
    # A version of `tiny` is being built, so those who may choose are told to wait for it.
    f"POST /admin{SETTLING}/<disagreement_id>/reference": Rule(set(), body=SOLUTION),
    f"POST /api/v1{SETTLING}/<disagreement_id>/reference": Rule(
        TEACHERS, body=SOLUTION, works_with=409
    ),
}
