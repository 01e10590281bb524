"""What learners and staff are told of a failed hidden test, and of solutions that disagree."""

import io

import pytest
from sqlalchemy import select, update

from pansa_problems.diagnoses import Diagnosis, GrowthPoint, HotLine, Profile
from pansa_problems.reports import Disagreement, Side
from pansa_service.access.viewer import HOST
from pansa_service.operations import audit
from pansa_service.queue.jobs import Priority
from pansa_service.storage.models import DisagreementRow, Job, Problem
from pansa_service.testsets.disagreements import MOST_KEPT, record_disagreement
from pansa_worker.jobs import diagnoses, failed_tests
from tests.support.courses import Class, at
from tests.support.packages import package_files, zipped
from tests.support.pages import Tab
from tests.support.site import RIGHT, WRONG, quick_version

NOTHING_FOUND = Diagnosis(inputs_tried=7)


@pytest.fixture
def fresh_search(monkeypatch):
    """Stands in for the search of fresh inputs, which other tests cover. It finds nothing."""
    results = [NOTHING_FOUND]
    monkeypatch.setattr(diagnoses, "diagnose", lambda *given, **options: results[-1])
    return results


def allow(admin, choice):
    reply = admin.call("PATCH", "/problems/tiny/state", json={"hidden_tests": choice})
    assert reply.json["hidden_tests"] == choice


def told(caller, submission_id, part="diagnosis"):
    """What the route gives once the work that it asks for is done."""
    for _ in range(3):
        found = caller.get(f"/submissions/{submission_id}/{part}").json
        if found["status"] == "finished":
            return found
        caller.site.work()
    raise AssertionError(found)


def from_the_test(found):
    return bool(found["counterexample"]), bool(found["failed_test"])


def waiting(site):
    with site.service.database.read() as session:
        return list(session.scalars(select(Job.priority)))


def test_the_setting_decides_at_each_reading_what_a_learner_sees(
    site, learner, admin, fresh_search
):
    submission = learner.judged(WRONG)
    id_, failed = submission["id"], next(t for t in submission["tests"] if t["verdict"] == "WA")
    secret = told(learner, id_)
    assert (from_the_test(secret), secret["inputs_tried"]) == ((False, False), 7)

    allow(admin, "shrunk")
    shrunk = told(learner, id_)
    assert (from_the_test(shrunk), shrunk["from_hidden_test"]) == ((True, False), True)
    assert shrunk["counterexample"]["input"] == "1\n-1\n"
    assert learner.get(f"/submissions/{id_}/trace").json["trace"]["input"] == "1\n-1\n"

    allow(admin, "shown")
    test = told(learner, id_)["failed_test"]
    values = [int(value) for value in test["input"].split()[1:]]
    assert (test["number"], test["verdict"], test["is_cut"]) == (failed["number"], "WA", False)
    assert (int(test["expected"]), int(test["actual"])) == (sum(values), sum(map(abs, values)))
    assert test["actual"].strip() in Tab(site, learner).text(f"/submissions/{id_}", "#diagnosis")

    allow(admin, "secret")
    assert learner.get(f"/submissions/{id_}/diagnosis").json == secret
    assert learner.get(f"/submissions/{id_}/trace").json["trace"] is None
    assert [entry.action for entry in audit.list_entries(site.service, HOST).items[:3]] == [
        *("keep failed tests secret", "show failed tests", "show failed tests shrunk")
    ]
    refused = admin.call("PATCH", "/problems/tiny/state", json={"hidden_tests": "all"})
    assert refused.status_code == 422


def test_lines_that_take_a_tests_memory_are_not_said_to_take_time(
    site, learner, admin, fresh_search, monkeypatch
):
    growth = (GrowthPoint(5, yours=10, reference=10),)
    fresh_search.append(Diagnosis(profile=Profile("time", (), growth, "N", 1000)))
    on_test = Diagnosis(profile=Profile("memory", (HotLine(1, 1.0),), (), "", 1024))
    monkeypatch.setattr(failed_tests, "shrink_test", lambda *given: on_test)
    allow(admin, "shrunk")

    profile = told(learner, learner.judged(WRONG)["id"])["profile"]

    assert (profile["measure"], profile["hot_lines"][0]["line"]) == ("memory", 1)


def test_a_test_is_left_alone_where_a_fresh_input_explains_the_failure(site, learner, admin):
    allow(admin, "shrunk")

    found = told(learner, learner.judged(WRONG)["id"])

    assert (found["counterexample"]["input"], found["from_hidden_test"]) == ("1\n-1\n", False)
    assert waiting(site) == []


@pytest.mark.parametrize("kind", ["exam", "contest", "the problem's own switch"])
def test_a_running_exam_or_contest_keeps_tests_from_everyone(make_site, clock, fresh_search, kind):
    course = Class(make_site())
    outsider = course.site.user("outsider")
    allow(course.admin, "shown")
    course.round("hw")
    id_ = outsider.judged(WRONG)["id"]
    if kind in ("exam", "contest"):
        course.round("mid", kind, opens_at=at(hours=1), due_at=at(hours=2))
        course.extend("mid", "bob", 30)
    assert from_the_test(told(outsider, id_)) == (True, True)

    for minutes, is_running in ((60, True), (149, True), (151, False)):
        clock.set(minutes=minutes)
        if kind not in ("exam", "contest"):
            course.admin.call("PATCH", "/problems/tiny/state", json={"exam": is_running})
        assert from_the_test(told(outsider, id_)) == (not is_running, not is_running)
        page = Tab(course.site, outsider).text(f"/submissions/{id_}")
        assert ("Expected output" in page) != is_running
        assert told(course.admin, id_, "failed-test")["test"]["verdict"] == "WA"


def test_staff_get_the_test_behind_diagnoses_until_a_learner_needs_it(
    site, learner, admin, fresh_search
):
    id_ = learner.judged(WRONG)["id"]
    site.work()
    assert "Show the failed test" in Tab(site, admin).text(f"/submissions/{id_}")
    assert "Show the failed test" not in Tab(site, learner).text(f"/submissions/{id_}")

    for _ in range(2):
        assert admin.get(f"/submissions/{id_}/failed-test").json["status"] == "queued"
    assert waiting(site) == [Priority.UPKEEP]
    allow(admin, "shrunk")
    learner.get(f"/submissions/{id_}/diagnosis")
    assert waiting(site) == [Priority.DIAGNOSIS]

    found = told(admin, id_, "failed-test")
    assert found["name"].startswith("secret/")
    assert found["shrunk"]["input"] == "1\n-1\n"
    assert found["name"] in Tab(site, admin).text(f"/submissions/{id_}/failed-test")
    assert learner.get(f"/submissions/{id_}/failed-test").status_code == 403
    assert admin.get(f"/submissions/{learner.judged(RIGHT)['id']}/failed-test").status_code == 404


def test_an_owner_who_may_not_read_the_source_gets_no_output(site, learner, admin, fresh_search):
    owner = site.user("owner")
    admin.call("PATCH", "/users/owner", json={"is_teacher": True})
    with site.service.database.write() as session:
        session.execute(update(Problem).values(owner_id=owner.viewer.id))
    quoting = "input()\nv = input()\nassert '-' not in v, 'my own words'\n"
    id_ = learner.judged(quoting + "print(sum(map(int, v.split())))")["id"]

    assert "my own words" in str(told(admin, id_, "failed-test"))
    found = told(owner, id_, "failed-test")
    assert "-" in found["test"]["input"] and "my own words" not in str(found)
    assert "my own words" not in Tab(site, owner).text(f"/submissions/{id_}/failed-test")


def test_a_pruned_test_is_not_waited_for(site, learner, admin, fresh_search):
    allow(admin, "shown")
    id_ = learner.judged(WRONG)["id"]
    quick_version(site)
    admin.post("/problems/tiny/test-sets/1/prune")

    assert from_the_test(told(learner, id_)) == (False, False)
    assert admin.get(f"/submissions/{id_}/failed-test").status_code == 409


def test_a_disagreement_reaches_the_staff_once_and_never_a_learner(
    site, learner, admin, fresh_search
):
    sides = (Side("accepted/a.py", "first side\n"), Side("accepted/b.py", "second side\n"))
    fresh_search.append(Diagnosis(disagreement=Disagreement("1\n<77>\n", sides)))
    for _ in range(2):
        assert "77" not in str(told(learner, learner.judged(WRONG)["id"]))

    (found,) = admin.get("/problems/tiny/disagreements").json["items"]
    assert (found["input"], found["sides"][1]["output"]) == ("1\n<77>\n", "second side\n")
    assert "tiny is in doubt" in Tab(site, admin).text("/admin/")
    shown = Tab(site, admin).text("/admin/problems/tiny", "#disagreements")
    assert all(part in shown for part in ("<77>", "accepted/b.py", "first side"))

    with site.service.database.write() as session:
        test_set_id = session.scalar(select(DisagreementRow.test_set_id))
        for number in range(2 * MOST_KEPT):
            record_disagreement(session, test_set_id, Disagreement(str(number), sides))
    assert len(admin.get("/problems/tiny/disagreements").json["items"]) == MOST_KEPT
    quick_version(site)
    assert admin.get("/problems/tiny/disagreements").json["items"] == []


def test_the_editor_publishes_the_choice_without_a_build(site, admin):
    tab = Tab(site, admin)
    draft = tab.get("/admin/problems/tiny/edit").location

    tab.post(draft, {"hidden_tests": "shrunk", "action": "save"})
    assert admin.get("/problems/tiny/state").json["hidden_tests"] == "secret"
    tab.post(draft, {"hidden_tests": "shrunk", "action": "publish"})

    state = admin.get("/problems/tiny/state").json
    assert (state["hidden_tests"], state["latest_version"]) == ("shrunk", 1)
    tab.post("/admin/problems/tiny/hidden-tests", {"hidden_tests": "secret"})
    edited = admin.get("/drafts/1").json
    assert (edited["fields"]["hidden_tests"], edited["changed"]) == ("secret", [])


def test_a_new_draft_says_what_it_lacks_and_its_choice_reaches_the_problem(site, admin):
    def additions():
        return " ".join(each["en"] for each in admin.get("/drafts/1").json["additions"])

    admin.post("/drafts")
    assert all(it in additions() for it in ("made small”", "accepted solution", "validator"))
    fields = {"title.en": "Echo", "statement.en": "Echo.", "test.a.input": "1"}
    fields |= {"solution": "print(input())", "hidden_tests": "shown"}
    admin.call("PATCH", "/drafts/1", json={"fields": fields})
    assert "made small”" not in additions() and "accepted solution" not in additions()

    admin.post("/drafts/1/publish")

    assert admin.get("/problems/echo/state").json["hidden_tests"] == "shown"


def test_the_import_form_takes_the_choice_and_a_script_that_sends_none_changes_none(site, admin):
    def sent(**fields):
        upload = {"package": (io.BytesIO(zipped(package_files())), "echo.zip"), "replace": "on"}
        status = Tab(site, admin).post("/admin/import", upload | fields).status_code
        return status, admin.get("/problems/echo/state").json["hidden_tests"]

    assert sent(hidden_tests="shrunk") == (303, "shrunk")
    assert sent() == (303, "shrunk")
    assert sent(hidden_tests="everything") == (422, "shrunk")
