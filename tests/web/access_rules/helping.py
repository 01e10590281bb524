"""Comments, requests for help, and who is stuck. The learner has asked for help."""

from tests.web.access_rules.roles import STAFF, USERS, Rule
from tests.web.access_world import BEFORE_EXAM, COURSE_WORK

THREAD = {"learner", *STAFF}
TEXT = {"text": "Look here.", "line": 1}
OWN_COMMENT = COURSE_WORK | {"comment_id": 1}
AUTHOR = {"learner", "administrator"}

RULES = {
    "GET /submissions/<submission_id>/comments/live": Rule(THREAD, at=COURSE_WORK),
    "POST /submissions/<submission_id>/comments/<comment_id>/remove": Rule(AUTHOR, at=OWN_COMMENT),
    "POST /submissions/<submission_id>/help/<step>": Rule(STAFF, at=COURSE_WORK | {"step": "take"}),
    "POST /api/v1/submissions/<submission_id>/comments/read": Rule(THREAD, at=COURSE_WORK),
    "DELETE /api/v1/submissions/<submission_id>/comments/<comment_id>": Rule(
        AUTHOR, at=OWN_COMMENT
    ),
    "POST /api/v1/submissions/<submission_id>/help": Rule(
        STAFF, at=COURSE_WORK, body={"step": "take"}
    ),
    "POST /api/v1/submissions/<submission_id>/help (close)": Rule(
        THREAD, at=COURSE_WORK, body={"step": "close"}
    ),
    "GET /api/v1/me/inbox": Rule(USERS),
}
for root in ("", "/api/v1"):
    submission = f"{root}/submissions/<submission_id>"
    RULES |= {
        f"GET {submission}/comments": Rule(THREAD, at=COURSE_WORK),
        f"POST {submission}/comments": Rule(THREAD, at=COURSE_WORK, body=TEXT),
        f"GET {submission}/attempts": Rule(THREAD, at=COURSE_WORK),
        f"GET {submission}/attempts (from before an exam)": Rule({"administrator"}, at=BEFORE_EXAM),
        f"GET {root}/courses/<slug>/help": Rule(STAFF),
        f"GET {root}/rounds/<slug>/progress": Rule(STAFF),
    }
