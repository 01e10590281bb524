import pytest
from sqlalchemy import func, select

from pansa_grader.diagnosis.budget import Effort
from pansa_grader.diagnosis.surveys import Surveyor
from pansa_problems.functions.packaging import function_package
from pansa_service.access.viewer import HOST
from pansa_service.authoring.packages import import_problem
from pansa_service.storage.models import Job
from pansa_worker.jobs import surveys
from tests.support.bugs import BUGS, store_bug
from tests.support.courses import Class, at
from tests.support.pages import Tab, build_quickly
from tests.support.results import send
from tests.support.site import RIGHT, WRONG

WA = ("WA", 0, 100)
ABS_IN_C = """#include <stdio.h>
int main(void) {
    long long x, sum = 0;
    for (scanf("%*d"); scanf("%lld", &x) == 1; ) sum += x < 0 ? -x : x;
    printf("%lld", sum);
}
"""
DROPS_NEGATIVES = "input()\nprint(sum(max(int(x), 0) for x in input().split()))\n"
ARRANGE_BUGS = "/rounds/hw/problems/arrange/bugs"
ARRANGE = '''"""Sort them.

>>> arrange([2, 3, 1])
{}
"""
def arrange(items: list[int]) -> list[int]:
    return sorted(items, reverse={})
'''


@pytest.fixture
def course(undiagnosed_site, clock):
    course = Class(undiagnosed_site)
    course.cy = course.site.user("cy")
    course.add("cy", "learner")
    return course


def surveyed(course, path=BUGS):
    course.assistant.get(path)
    course.site.work()
    found = course.assistant.get(path).json
    assert (found["status"], found["error"]) == ("finished", None)
    return found


def notes(learner, submission_id):
    return learner.get(f"/submissions/{submission_id}/bug-notes").json["items"]


def inbox(learner):
    return [it["submission"] for it in learner.get("/me/inbox").json["items"]]


def test_a_note_reaches_its_group_and_whoever_makes_the_mistake_later(course, monkeypatch):
    course.round()
    site, examined = course.site, []
    first = course.ann.judged(WRONG, round="hw")["id"]
    with site.service.database.read() as session:  # nobody has looked yet
        assert session.scalar(select(func.count(Job.id))) == 0
    send(course.bob, WA, round="hw", source=ABS_IN_C, language="c")
    other = send(course.cy, WA, round="hw", source=DROPS_NEGATIVES)
    monkeypatch.setattr(surveys, "SLICE_S", 0)  # so each job stops after one program

    shared, lone = surveyed(course)["items"]
    assert (shared["users"], lone["users"]) == (["ann", "bob"], ["cy"])
    assert (shared["input"], shared["expected"], shared["actual"]) == ("1\n-1\n", "-1\n", "1\n")
    assert (lone["input"], lone["actual"]) == ("1\n-1\n", "0\n")
    assert shared["typical"]["source"] == WRONG

    path = f"{BUGS}/{shared['id']}/note"
    course.assistant.call("PUT", path, json={"text": "Keep the sign."})
    assert inbox(course.ann) == [first]
    assert [it["text"] for it in notes(course.ann, first)] == ["Keep the sign."]
    assert notes(course.cy, other) == []

    examine = Surveyor._examine

    def counted(self, specimen):
        examined.append(specimen.source)
        examine(self, specimen)

    monkeypatch.setattr(Surveyor, "_examine", counted)
    later = course.cy.submit(WRONG)  # names no round, and no staff page is open
    assert course.cy.get(f"/submissions/{later}/bug-notes").json["pending"]
    site.work()
    assert [it["input"] for it in notes(course.cy, later)] == ["1\n-1\n"]
    assert examined == []  # that source had been run already
    (only,) = surveyed(course)["items"]
    assert (only["id"], only["users"]) == (shared["id"], ["ann", "bob", "cy"])

    replaced = course.cy.submit(WRONG + "# again\n")
    course.cy.submit(RIGHT)  # both are judged before the survey's turn comes
    site.work()
    assert inbox(course.cy) == [replaced]
    assert surveyed(course)["items"][0]["users"] == ["ann", "bob"]

    stale = course.teacher.call("PUT", path, json={"text": "Mine.", "based_on": 0})
    assert stale.status_code == 409
    course.teacher.call("DELETE", path)
    assert notes(course.cy, later) == inbox(course.ann) == []


def test_an_accepted_program_that_an_input_breaks_is_rejudged_in_one_request(course):
    course.round()
    site = course.site
    wrong_on_one = "input()\nv = input().split()\nprint(sum(map(int, v)) + (v == ['-1']))\n"
    send(course.ann, WA, round="hw", source=WRONG)
    lucky = course.bob.judged(wrong_on_one, round="hw")
    assert lucky["verdict"] == "AC"
    send(course.cy, ("CE", 0, 100), round="hw", source="print(")

    found = surveyed(course)
    (left_out,) = found["ungrouped"]
    assert (left_out["reason"], left_out["members"][0]["user"]) == ("compile_error", "cy")
    (breach,) = found["accepted"]
    assert (breach["input"], breach["members"][0]["submission"]) == ("1\n-1\n", lucky["id"])

    path = f"{BUGS}/inputs/{breach['id']}/test"
    assert course.teacher.post(path).status_code == 403  # who does not own the problem
    assert course.admin.post(path).json == course.admin.post(path).json
    site.work()
    adoption = course.admin.get(BUGS).json["adoption"]
    assert (adoption["status"], adoption["version"]) == ("preview", 2)
    assert course.bob.read(lucky["id"])["verdict"] == "AC"
    course.admin.post(f"/rejudges/{adoption['rejudge']}/apply")
    site.work()
    found = course.admin.get(BUGS).json
    assert [it["users"] for it in found["items"]] == [["ann"], ["bob"]]
    assert (found["status"], found["accepted"], found["adoption"]) == ("finished", [], None)


def publish(site, *, falling):
    exercise = ARRANGE.format(sorted([1, 2, 3], reverse=falling), falling)
    import_problem(site.service, HOST, "arrange", function_package(exercise))
    build_quickly(site)


def sending(learner, result, verdict=WA):
    source = f"def arrange(a):\n    return {result}\n"
    return send(learner, verdict, round="hw", problem="arrange", source=source)


def test_different_results_that_deviate_alike_are_one_group_that_lists_each(course):
    publish(course.site, falling=True)
    course.round(problems=[{"problem": "arrange"}])
    sending(course.ann, "tuple(sorted(a))[::-1]")
    sending(course.bob, "reversed(sorted(a))")
    (bug,) = surveyed(course, ARRANGE_BUGS)["items"]
    assert (bug["input"], bug["deviation"], bug["actual"]) == ("arrange([])", "type", None)
    results = {it["actual"]: it["members"][0]["user"] for it in bug["results"]}
    assert results == {"()": "ann", "<list_reverseiterator object>": "bob"}
    assert "wrong type" in Tab(course.site, course.assistant).text(ARRANGE_BUGS, ".bug h2")


def test_a_group_and_its_note_hold_only_under_the_tests_that_showed_them(course, monkeypatch):
    monkeypatch.setattr("pansa_grader.diagnosis.surveys._SEARCH", Effort(1000, 2000, 20))
    site, path = course.site, ARRANGE_BUGS

    def activate(version):
        assert (
            course.admin.post(f"/problems/arrange/test-sets/{version}/activate").status_code == 200
        )

    publish(site, falling=True)
    course.round(problems=[{"problem": "arrange"}])
    unsorted, rising = sending(course.ann, "a"), sending(course.bob, "sorted(a)")
    sending(course.cy, "sorted(a)[::-1][:2]", ("AC", 100, 100))
    found = surveyed(course, path)
    for bug in found["items"]:
        course.assistant.call("PUT", f"{path}/{bug['id']}/note", json={"text": "Falling!"})
    assert (inbox(course.ann), inbox(course.bob)) == ([unsorted], [rising])
    assert found["accepted"]

    publish(site, falling=False)
    found = surveyed(course, path)
    assert all("bob" not in it["users"] for it in found["items"])
    assert all(it["note_is_outdated"] for it in found["items"] + found["past"] if it["note"])
    assert inbox(course.ann) == inbox(course.bob) == []
    assert "until you send it again" in Tab(site, course.assistant).text(path, "#bugs")

    activate(1)  # and no survey has run since
    found = course.assistant.get(path).json
    assert (found["items"], found["accepted"]) == ([], [])
    assert [it["reason"] for it in found["ungrouped"]] == ["waiting"]
    for bug in surveyed(course, path)["items"]:
        course.assistant.call("PUT", f"{path}/{bug['id']}/note", json={"text": "Falling!"})
    assert (inbox(course.ann), inbox(course.bob)) == ([unsorted], [rising])


def test_a_failure_that_only_a_hidden_test_shows_is_grouped_but_not_shown(
    course, tiny_set, monkeypatch
):
    monkeypatch.setattr("pansa_grader.diagnosis.surveys._SEARCH", Effort(1000, 2000, 5))
    monkeypatch.setattr("pansa_grader.diagnosis.surveys._SHRINKING", Effort(0, 600, 0))
    course.round()
    secret = tiny_set.data[tiny_set.tests[-1].input_hash].decode()
    source = (
        f"import sys\ntext = sys.stdin.read()\n"
        f"print(sum(map(int, text.split()[1:])) + (text == {secret!r}))\n"
    )
    sent = course.ann.judged(source, round="hw")["id"]
    (bug,) = surveyed(course)["items"]
    assert bug["from_hidden_test"] and bug["input"] is bug["expected"] is bug["actual"] is None
    assert course.admin.get(BUGS).json["items"][0]["input"] == secret

    course.assistant.call("PUT", f"{BUGS}/{bug['id']}/note", json={"text": "Odd."})
    assert [(it["input"], it["expected"]) for it in notes(course.ann, sent)] == [(None, None)]
    course.admin.call("PATCH", "/problems/tiny/state", json={"hidden_tests": "shrunk"})
    assert notes(course.ann, sent)[0]["input"] == secret


@pytest.mark.parametrize("kind", ["exam", "contest"])
def test_a_note_waits_for_the_end_of_an_exam_or_a_contest(course, clock, kind):
    course.round("hw", kind, due_at=at(hours=3))
    course.ann.post("/rounds/hw/start", json={})
    sent = send(course.ann, WA, round="hw")
    store_bug(course.site, course.teacher, sent)
    assert notes(course.ann, sent) == inbox(course.ann) == []
    clock.set(hours=4)
    assert len(notes(course.ann, sent)) == len(inbox(course.ann)) == 1


def test_a_note_on_homework_is_held_back_from_one_who_competes_on_its_problem(course, clock):
    course.round()
    sent = send(course.ann, WA, round="hw")
    store_bug(course.site, course.teacher, sent)
    course.round("cup", "contest", opens_at=at(hours=2), due_at=at(hours=3))
    assert len(inbox(course.ann)) == 1
    clock.set(hours=2, minutes=1)
    assert notes(course.ann, sent) == inbox(course.ann) == []


def test_the_exam_switch_holds_back_notes_and_comments_alike(course):
    course.round()
    sent = send(course.ann, WA, round="hw")
    store_bug(course.site, course.teacher, sent)
    course.teacher.post(f"/submissions/{sent}/comments", json={"text": "Close."})
    for is_on, shown in [(True, []), (False, [sent, sent])]:
        course.admin.call("PATCH", "/problems/tiny/state", json={"exam": is_on})
        assert inbox(course.ann) == shown
        assert len(notes(course.teacher, sent)) == 1
