"""Reading problems, sending programs, and reading results."""

from tests.support.site import RIGHT
from tests.web.access_rules.roles import ADMINS, ANYONE, MEMBERS, OUTSIDE_EXAM, STAFF, USERS, Rule
from tests.web.access_world import BEFORE_EXAM, COURSE_WORK, WAITING

SENDERS = {"outsider", *ADMINS}  # of the public submissions and the run
PROGRAM = {"problem": "tiny", "source": RIGHT}
OF_EXAM = {"slug": "secret"}

RULES = {
    "GET /problems/<slug>": Rule(ANYONE),
    "POST /problems/<slug>": Rule(USERS, body={"source": RIGHT}),
    "GET /problems/<slug>/files/<path>": Rule(ANYONE, at={"slug": "spare"}),
    "GET /problems/<slug>/statistics": Rule(ANYONE),
    "GET /problems/<slug>/note": Rule(USERS & OUTSIDE_EXAM),
    "POST /problems/<slug>/note": Rule(USERS & OUTSIDE_EXAM, body={"text": "Use sum."}),
    "GET /notes": Rule(USERS & OUTSIDE_EXAM),
    "GET /users/<name>": Rule(OUTSIDE_EXAM, at={"name": "outsider"}),
    "GET /runs/<run_id>/live": Rule(SENDERS),
    "POST /source-text": Rule(ANYONE, files={"file": RIGHT.encode()}),
    "GET /submissions": Rule(ANYONE),
    "GET /submissions/<submission_id>": Rule(OUTSIDE_EXAM),
    "POST /submissions/<submission_id>/cancel": Rule(SENDERS, at=WAITING),
    "GET /submissions/<submission_id>/diagnosis/live": Rule(SENDERS),
    "GET /submissions/<submission_id>/live": Rule(OUTSIDE_EXAM),
    "GET /submissions/<submission_id>/trace": Rule(SENDERS),
    "GET /submissions/live": Rule(ANYONE),
    "GET /api/v1/problems": Rule(ANYONE),
    "GET /api/v1/problems/<slug>": Rule(ANYONE),
    "GET /api/v1/problems/<slug>/statistics": Rule(ANYONE),
    "GET /api/v1/problem-filters": Rule(ANYONE),
    "GET /api/v1/problems/<slug>/note": Rule(USERS & OUTSIDE_EXAM),
    "PUT /api/v1/problems/<slug>/note": Rule(USERS & OUTSIDE_EXAM, body={"text": "Use sum."}),
    "GET /api/v1/notes": Rule(USERS & OUTSIDE_EXAM),
    "GET /api/v1/users/<name>/progress": Rule(OUTSIDE_EXAM, at={"name": "outsider"}),
    "POST /api/v1/runs": Rule(USERS, body=PROGRAM),
    "GET /api/v1/runs/<run_id>": Rule(SENDERS),
    "GET /api/v1/submissions": Rule(ANYONE),
    "POST /api/v1/submissions": Rule(USERS, body=PROGRAM),
    "GET /api/v1/submissions/<submission_id>": Rule(OUTSIDE_EXAM),
    "POST /api/v1/submissions/<submission_id>/cancel": Rule(SENDERS, at=WAITING),
    "GET /api/v1/submissions/<submission_id>/diagnosis": Rule(SENDERS),
    "GET /api/v1/submissions/<submission_id>/trace": Rule(SENDERS),
    **{
        f"GET {path} (of course work)": Rule({"learner", *STAFF}, at=COURSE_WORK)
        for path in (
            "/submissions/<submission_id>",
            "/submissions/<submission_id>/live",
            "/submissions/<submission_id>/diagnosis/live",
            "/api/v1/submissions/<submission_id>",
            "/api/v1/submissions/<submission_id>/diagnosis",
            "/api/v1/submissions/<submission_id>/trace",
        )
    },
    **{
        f"GET {path} (sent before the exam and to no round)": Rule(ADMINS, at=BEFORE_EXAM)
        for path in ("/submissions/<submission_id>", "/api/v1/submissions/<submission_id>")
    },
    **{
        f"GET {path} (of an exam's hidden problem)": Rule({"examinee", *STAFF}, at=OF_EXAM)
        for path in (
            "/problems/<slug>",
            "/problems/<slug>/files/<path>",
            "/problems/<slug>/statistics",
            "/api/v1/problems/<slug>",
            "/api/v1/problems/<slug>/statistics",
        )
    },
    "POST /api/v1/submissions (to an assignment)": Rule(
        MEMBERS - {"examinee"}, body=PROGRAM | {"round": "hw"}, refuses_with=422
    ),
}
