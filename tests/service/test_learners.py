"""A learner's progress, and their private notes."""

import pytest

from pansa_service.errors import Conflict
from pansa_service.problems import notes
from pansa_service.problems.states import delete_problem
from tests.support.pages import Tab
from tests.support.results import copy_tiny, send

WA = ("WA", 0, 100)


def save(caller, text, problem="tiny", **more):
    return caller.call("PUT", f"/problems/{problem}/note", json={"text": text, **more})


def reached(caller, name="ann"):
    reply = caller.get(f"/users/{name}/progress")
    if reply.status_code == 404:
        return None
    lists = [[it["problem"] for it in reply.json[key]["items"]] for key in ("solved", "failing")]
    return *lists, sum(day["submissions"] for day in reply.json["activity"])


def test_a_note_is_its_writers_alone_and_a_second_tab_cannot_undo_it(site, learner, admin):
    text = "<b>합</b>\0\n  둘째 줄"
    for _ in range(2):
        assert save(learner, text, based_on=0).json["version"] == 1
    assert save(learner, "from another tab", based_on=0).status_code == 409
    assert learner.get("/problems/1000/note").json["text"] == text
    assert admin.get("/problems/tiny/note").json["text"] == ""
    assert admin.get("/notes").json["items"] == []

    admin.call("PATCH", "/problems/tiny/state", json={"hidden": True})
    (kept,) = learner.get("/notes").json["items"]
    assert (kept["text"], kept["titles"]) == (text, {})
    assert save(site.user("other"), "").status_code == 404
    assert learner.get("/problems/1000/note").status_code == 404  # an alias tells of the problem
    tab = Tab(site, learner)
    address = tab.get("/notes").page.select_one("section a.button")["href"]
    assert tab.text(address, ".eyebrow").strip("← \u2068\u2069") == "tiny"
    for _ in range(2):
        assert tab.post(address, {"text": "", "version": 1}).location == "/notes"
    assert learner.get("/notes").json["items"] == []


def test_notes_are_bounded(site, learner, monkeypatch):
    copy_tiny(site, "other")
    longest = "가" * notes.MAX_NOTE_LENGTH
    assert save(learner, longest + "!").status_code == 413
    assert save(learner, "\ud800").status_code == 422
    monkeypatch.setattr(notes, "MAX_NOTES_MIB", 0.1)
    assert [save(learner, longest, it).status_code for it in ("tiny", "other")] == [200, 413]
    assert save(learner, " \n").json["text"] == ""
    assert save(learner, longest, "other").status_code == 200
    assert [it["problem"] for it in learner.get("/notes").json["items"]] == ["other"]


def test_an_exam_puts_notes_and_earlier_work_away_until_it_ends(course, clock):
    ann = course.ann
    save(ann, "use sum")
    send(ann, hours=-1, closed=False)
    send(course.bob, hours=-1, closed=False)
    course.round("final", "exam")
    send(ann, WA, hours=0, round="final")

    for refused in (ann.get("/notes"), ann.get("/problems/tiny/note"), save(ann, "")):
        assert refused.status_code == 403
    assert reached(ann) == ([], ["tiny"], 1)
    assert reached(ann, "bob") is None
    assert ann.get("/problems?status=solved").json["items"] == []
    clock.set(days=2)
    assert ann.get("/problems/tiny/note").json["text"] == "use sum"
    assert reached(ann) == (["tiny"], [], 2)


@pytest.mark.parametrize("results", ["public", "owner"])
def test_progress_counts_only_what_the_viewer_may_see(course, clock, make_site, results):
    copy_tiny(course.site, "open", "hidden")
    course.admin.call("PATCH", "/problems/hidden/state", json={"hidden": True})
    course.round("cup", "contest")
    send(course.ann, hours=0, round="cup")
    send(course.ann, WA, hours=0, problem="open", closed=False)
    send(course.ann, hours=0, problem="hidden", closed=False)
    course.bob.site = make_site(results=results)

    assert reached(course.ann) == reached(course.admin) == (["hidden", "tiny"], ["open"], 3)
    assert reached(course.assistant) == (["tiny"], ["open"], 2)
    assert reached(course.bob) == (([], ["open"], 1) if results == "public" else None)
    assert reached(course.ann, "bob") is reached(course.ann, "nobody") is None
    assert reached(course.bob, "BOB") == ([], [], 0)


def test_the_calendar_goes_by_a_time_zone_and_the_lists_by_pages(site, learner, clock):
    copy_tiny(site, "other")
    send(learner, WA, hours=-24 * 400)
    first = send(learner, hours=5)  # 23:00 in Seoul
    send(learner, WA, hours=7)
    send(learner, hours=8, problem="other")
    clock.set(days=3)

    path = "/users/민지/progress?limit=1&timezone="
    progress = learner.get(path + "Asia/Seoul").json
    assert progress["first_day"] == "2029-04-01"
    assert progress["activity"] == [
        {"day": "2030-03-04", "submissions": 1, "accepted": 1},
        {"day": "2030-03-05", "submissions": 2, "accepted": 1},
    ]
    rest = learner.get(f"{path}UTC&solved_cursor={progress['solved']['next']}").json["solved"]
    assert (rest["total"], rest["items"][0]["submission"], rest["next"]) == (2, first, None)
    assert learner.get(path + "../UTC").status_code == 422


def test_a_problem_with_anothers_note_is_not_deleted(site, learner, admin):
    save(learner, "use sum")
    with pytest.raises(Conflict, match="note"):
        delete_problem(site.service, admin.viewer, "tiny")
    save(learner, "")
    delete_problem(site.service, admin.viewer, "tiny")
    assert learner.get("/problems/tiny").status_code == 404
