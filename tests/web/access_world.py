"""A site with one user in each role, and something real behind every address."""

import io
import sqlite3
import zipfile
from contextlib import closing, contextmanager
from unittest.mock import patch

from sqlalchemy import update

from pansa_problems.reports import Disagreement, Side
from pansa_service.access.viewer import HOST, Viewer
from pansa_service.accounts.tokens import create_token
from pansa_service.accounts.users import find_user
from pansa_service.authoring.packages import import_problem
from pansa_service.collections.importing import import_collection
from pansa_service.copies import comparing
from pansa_service.problems.finding import active_set, find_problem
from pansa_service.storage.database import DATABASE_FILE
from pansa_service.storage.models import Course, Problem, User
from pansa_service.testsets.disagreements import record_disagreement
from pansa_worker.jobs import grading
from tests.support.bugs import store_bug
from tests.support.courses import at
from tests.support.pages import build_quickly
from tests.support.results import send
from tests.support.rosters import load
from tests.support.site import PASSWORD, RIGHT, WRONG, Caller, quick_version
from tests.support.testcase_ac import write_checkout

EXAM_CODE, JOIN_CODE = "walnut", "c0ffee"
ROSTER_LOGIN = "S20309931"  # an account that a roster made is named for its student number
# What outsiders must never be shown. No page's own text or random value holds any of these.
DISPLAY_NAMES = {
    "learner": "남궁누리",
    "classmate": "선우가람",
    "examinee": "독고마루",
    "assistant": "황보미르",
}
STUDENT_IDS = {
    "learner": "S20309911",
    "classmate": "S20309921",
    "examinee": ROSTER_LOGIN,
    "assistant": "S20259941",
}
SOURCE_MARKS = {"learner": "# quinceharbour", "examinee": "# medlarlantern"}

BEFORE_EXAM, COURSE_WORK = {"submission_id": 2}, {"submission_id": 3}
JUDGE_ERROR, WRONG_ANSWER, WAITING = ({"submission_id": id_} for id_ in (5, 6, 7))
# What `<slug>` stands for, by the part of the address before it.
SLUGS = {"problems": "tiny", "courses": "cs1", "rounds": "hw", "collections": "testcase-ac"}
ADDRESS_PARTS = {
    "version": 1,
    "test_id": 1,
    "hunt_id": 1,
    "disagreement_id": 1,
    "switch": "hide",
    "submission_id": 1,
    "run_id": 1,
    "token_id": 6,  # the outsider's, after those of the five users that `Class` makes
    "rejudge_id": 1,
    "decision": "apply",
    "filename": "base.css",
    "path": "problem_statement/dot.svg",
    "name": "ann",
    "problem": "tiny",
    "announcement_id": 1,
    "code": JOIN_CODE,
    "draft_id": 1,
    "bug_id": 1,
    "input_id": 1,
    "first": 101,
    "second": 102,
    "test": "a",
    "column": "input",
    "example": "parking-fee",
}
PROBLEMS_DRAFT = {"draft_id": 2}  # the first is of no problem yet

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><circle r="1"/></svg>'

# A problem with a figure and no submissions, whose tests a program passes by printing nothing.
SPARE = {
    "problem.yaml": b"name: Spare\n",
    ".timelimit": b"0.3\n",
    "problem_statement/problem.en.md": b"Print nothing. ![A dot](dot.svg)\n",
    "problem_statement/dot.svg": SVG,
    "data/secret/1.in": b"1\n",
    "data/secret/1.ans": b"",
}


def zip_of(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def make_users(course):
    """Each role's caller. All have the same password, which is hashed only once."""
    site = course.site
    callers = {
        "outsider": site.user("outsider", password=PASSWORD),
        "other teacher": site.user("park"),
        "administrator": course.admin,
        "teacher": course.teacher,
        "assistant": course.assistant,
        "learner": course.ann,
        "classmate": course.bob,
    }
    done(load(course.teacher, f"학번,성명\n{ROSTER_LOGIN},{DISPLAY_NAMES['examinee']}\n"))
    for role in ("learner", "classmate", "assistant"):
        details = {"display_name": DISPLAY_NAMES[role], "student_id": STUDENT_IDS[role]}
        member_role = "learner" if role == "classmate" else role
        course.add(callers[role].viewer.name, member_role, **details)
    with site.service.database.write() as session:
        shared = session.get_one(User, callers["outsider"].viewer.id).password_hash
        session.execute(update(User).values(password_hash=shared, must_change_password=False))
        examinee = Viewer.of(find_user(session, ROSTER_LOGIN))
    callers["examinee"] = Caller(site, examinee, create_token(site.service, HOST, ROSTER_LOGIN))
    done(course.admin.call("PATCH", "/users/park", json={"is_teacher": True}))
    return callers | {"visitor": site.visitor}


def make_resources(course, clock, callers):
    """Ids and versions count from 1, in the order in which things are made here."""
    site, teacher, outsider = course.site, course.teacher, callers["outsider"]
    for slug, is_confirmed in [("spare", True), ("spare", False), ("secret", True)]:
        import_problem(site.service, HOST, slug, SPARE, empty_output_ok=is_confirmed)
    build_quickly(site)
    with site.service.database.write() as session:
        session.execute(update(Problem).values(owner_id=teacher.viewer.id))
    done(teacher.call("PATCH", "/problems/secret/state", json={"hidden": True}))
    make_drafts(teacher)
    checkout = write_checkout(site.service.settings.data_dir.parent / "checkout")
    import_collection(site.service, HOST, checkout)

    outsider.submit("print(")  # a failure whose diagnosis takes no search
    done(outsider.post("/runs", json={"problem": "tiny", "source": RIGHT}))
    callers["examinee"].submit(RIGHT + SOURCE_MARKS["examinee"])
    clock.set(minutes=1)
    make_rounds(course, clock, callers)
    done(teacher.post("/problems/tiny/added-tests", json={"input": "1\n1\n"}))
    quick_version(site, activate=False)
    done(teacher.post("/rejudges", json={"submission": 1}))
    site.work()
    with patch.object(grading, "judge", side_effect=RuntimeError):
        assert outsider.submit(RIGHT) == JUDGE_ERROR["submission_id"]
        site.work()
    assert outsider.submit(WRONG) == WRONG_ANSWER["submission_id"]
    site.work()
    make_disagreement(site)
    # These three are left waiting.
    assert outsider.submit(RIGHT) == WAITING["submission_id"]
    done(teacher.post("/problems/tiny/test-sets"))
    done(teacher.post("/problems/tiny/hunts"))
    make_copies(course)
    store_bug(site, course.teacher, COURSE_WORK["submission_id"])
    site.service.wakeups.close()  # so that no request waits for them


def make_disagreement(site):
    """With a side whose source is course work, which only that course's staff may read."""
    sides = (Side("submissions/accepted/builtin_sum.py", "1"), Side("", "2", 3))
    found = Disagreement("1\n1\n", sides)
    with site.service.database.write() as session:
        active = active_set(session, find_problem(session, HOST, "tiny").id)
        record_disagreement(session, active.id, found)


def make_copies(course):
    """Two learners send the same source, and it is compared with no worker's help."""
    service = course.site.service
    for part, learner in [("first", course.ann), ("second", course.bob)]:
        send(learner, round="hw", source=RIGHT, id=ADDRESS_PARTS[part])
    done(course.teacher.get("/rounds/hw/problems/tiny/similarity"))
    found = comparing.compare(service, 1, lambda: None)
    with service.database.write() as session:
        comparing.record(service, session, 1, found)


def make_drafts(teacher):
    fields = {
        "title.en": "Echo",
        "statement.en": "Echo.",
        "test.a.input": "1",
        "test.a.output": "1",
    }
    for problem in (None, "secret"):
        path = f"/drafts/{teacher.post('/drafts', json={'problem': problem}).json['id']}"
        done(teacher.call("PATCH", path, json={"fields": fields}))
        done(teacher.post(f"{path}/pictures", data={"file": (io.BytesIO(SVG), "dot.svg")}))


def make_rounds(course, clock, callers):
    """When this ends, `cup` is over and still frozen, and the examinee is sitting `exam`."""
    teacher, other, examinee = course.teacher, callers["other teacher"], callers["examinee"]
    since = {"opens_at": at(minutes=1)}
    course.round("hw", **since)
    sent = course.ann.submit("print(" + SOURCE_MARKS["learner"], round="hw")
    assert sent == COURSE_WORK["submission_id"]
    question = {"text": "Why? " + SOURCE_MARKS["learner"], "line": 1}
    done(course.ann.post(f"/submissions/{sent}/comments", json=question))
    course.round("later", opens_at=at(days=2), due_at=at(days=3))
    course.round("cup", "contest", due_at=at(hours=1), freeze_minutes=30, **since)
    both = [{"problem": "tiny"}, {"problem": "secret"}]
    course.round("exam", "exam", code=EXAM_CODE, problems=both, **since)
    course.round("open", "contest", by=course.admin, course=None, problems=[], **since)
    done(other.post("/courses", json={"slug": "cs2", "title": "CS 2"}))
    course.round("theirs", by=other, course="cs2")
    done(teacher.post("/courses", json={"slug": "unused", "title": "Unused"}))
    for name, role in [("lee", "assistant"), ("ann", "learner")]:
        done(teacher.call("PUT", f"/courses/unused/members/{name}", json={"role": role}))
    with course.site.service.database.write() as session:
        session.execute(update(Course).filter_by(slug="cs1").values(join_code=JOIN_CODE))

    course.ann.submit(RIGHT + SOURCE_MARKS["learner"], round="cup")
    for joining in (course.ann, examinee):
        done(joining.post("/rounds/open/start", json={}))
    done(teacher.post("/rounds/hw/announcements", json={"text": "Start early."}))
    override = {"points": 5, "reason": "Handed in on paper"}
    done(teacher.call("PUT", "/rounds/hw/scores/bob/tiny/override", json=override))
    clock.set(hours=2)
    done(examinee.post("/rounds/exam/start", json={"code": EXAM_CODE}))


def done(response):
    assert response.status_code < 300, response.text


@contextmanager
def snapshot(site):
    """Gives a function that puts the site's SQLite database back as it is now."""
    path = site.service.settings.data_dir / DATABASE_FILE
    with closing(sqlite3.connect(path)) as live, closing(sqlite3.connect(":memory:")) as saved:
        live.execute("PRAGMA synchronous = OFF")
        live.backup(saved)
        yield lambda: saved.backup(live)
