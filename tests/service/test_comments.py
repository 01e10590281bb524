import pytest
from sqlalchemy import delete, func, select

from pansa_service.comments import writing
from pansa_service.storage.models import Comment, Submission, Thread
from tests.support.bugs import store_bug
from tests.support.courses import at
from tests.support.pages import Tab
from tests.support.results import send

WA = ("WA", 0, 100)


@pytest.fixture
def sent(course, clock):
    course.round()
    clock.set(hours=2)
    return send(course.ann, WA, round="hw", source="input()\n  print(0)\n")


def say(caller, sent, text, key="", **fields):
    path, headers = f"/submissions/{sent}/comments", {"Idempotency-Key": key}
    return caller.post(path, json={"text": text, **fields}, headers=headers)


def move(caller, sent, step, **fields):
    return caller.post(f"/submissions/{sent}/help", json={"step": step, **fields})


def thread(caller, sent):
    return caller.get(f"/submissions/{sent}/comments").json


def waiting(course):
    return [
        (it["user"], it["helper"]) for it in course.teacher.get("/courses/cs1/help").json["items"]
    ]


def inbox(caller):
    return [(it["text"], it["unread"]) for it in caller.get("/me/inbox").json["items"]]


def test_a_comment_is_unread_until_its_learner_reads_it_and_a_reply_joins_the_queue(course, sent):
    for _ in range(2):
        say(course.assistant, sent, " Why\x00 0?\r\n왜요? ", key="click", line=2)
    course.teacher.post(f"/submissions/{sent}/comments/read")
    assert (inbox(course.ann), inbox(course.bob)) == ([("Why 0? 왜요?", True)], [])
    assert waiting(course) == []

    (comment,) = course.ann.post(f"/submissions/{sent}/comments/read").json["items"]
    assert (comment["text"], comment["quote"]) == ("Why 0?\n왜요?", "print(0)")
    assert comment["author"] is None
    assert inbox(course.ann) == [("Why 0? 왜요?", False)]

    say(course.ann, sent, "I do not know.")
    assert waiting(course) == [("ann", None)]
    assert course.assistant.get("/me/inbox").json["queues"][0]["waiting"] == 1
    assert move(course.ann, sent, "close").json["request"] is None


def test_a_note_on_a_bug_joins_the_front_page(course, sent):
    store_bug(course.site, course.teacher, sent)
    tab = Tab(course.site, course.ann)
    assert "Unread" in tab.text("/", "#inbox") and inbox(course.bob) == []
    tab.get(tab.get("/").page.select_one("#inbox a")["href"].partition("#")[0])
    assert inbox(course.ann) == [("Try -1.", False)]


def test_two_assistants_do_not_both_answer(course, clock, sent):
    say(course.bob, send(course.bob, WA, round="hw"), "First.")
    clock.set(hours=3)
    seen = say(course.ann, sent, "Second.").json["version"]
    clock.set(hours=4)
    send(course.ann, hours=4)  # from the problem's own page
    send(course.bob, hours=-1)

    assert move(course.assistant, sent, "take", based_on=seen).json["request"]["helper"] == "lee"
    assert move(course.assistant, sent, "take", based_on=seen).status_code == 200
    assert move(course.teacher, sent, "take", based_on=seen).status_code == 409
    assert say(course.teacher, sent, "Mine.", based_on=seen).status_code == 409
    assert waiting(course) == [("bob", None), ("ann", "lee")]

    answer = say(course.assistant, sent, "Add them.", based_on=seen).json["items"][-1]
    (answered,) = course.teacher.get("/courses/cs1/help").json["answered"]
    assert (answered["helper"], answered["question"]) == ("lee", "Second.")
    assert answered["solved_since"]
    assert not course.teacher.get("/courses/cs1/help").json["items"][0]["solved_since"]
    assert move(course.teacher, sent, "take").status_code == 409

    for _ in range(2):
        removal = course.assistant.call("DELETE", f"/submissions/{sent}/comments/{answer['id']}")
        assert removal.status_code == 204
    assert waiting(course) == [("bob", None), ("ann", None)] and inbox(course.ann) == []
    course.ann.call("DELETE", f"/submissions/{sent}/comments/{answer['id'] - 1}")
    assert waiting(course) == [("bob", None)]


def test_staff_do_not_close_a_question_that_they_have_not_read(course, sent):
    seen = say(course.ann, sent, "Why?").json["version"]
    latest = say(course.ann, sent, "And line 2?").json["version"]
    assert say(course.assistant, sent, "Because.", based_on=seen).status_code == 409
    assert move(course.assistant, sent, "close", based_on=seen).status_code == 409
    assert "Why? Waits for help 1 more comment" in Tab(course.site, course.assistant).text(
        "/courses/cs1/help", "#queue"
    )
    assert say(course.assistant, sent, "Because.", based_on=latest).status_code == 201
    assert waiting(course) == []


def test_comments_are_bounded_and_removing_them_lifts_no_limit(course, clock, sent, monkeypatch):
    for text, line in [(" \n", None), ("x" * 2001, None), ("x", 0), ("x", 3), ("x", 10**30)]:
        assert say(course.ann, sent, text, line=line).status_code == 422
    assert say(course.teacher, send(course.teacher, round="hw"), "Mine.").status_code == 409

    monkeypatch.setattr(writing, "_SENDERS_RATE", (2, writing._SENDERS_RATE[1]))
    for id_ in (1, 2):
        say(course.ann, sent, "x" * 2000)
        course.ann.call("DELETE", f"/submissions/{sent}/comments/{id_}")
    assert say(course.ann, sent, "More.").headers["Retry-After"] == "3600"

    clock.set(hours=3)
    monkeypatch.setattr(writing, "MAX_COMMENTS", 1)
    assert [say(course.ann, sent, "More.").status_code for _ in range(2)] == [201, 409]


@pytest.mark.parametrize("kind", ["exam", "contest"])
def test_no_advice_reaches_a_learner_until_the_round_has_ended_for_all(course, clock, sent, kind):
    say(course.teacher, sent, "Earlier.")
    course.round("final", kind, opens_at=at(hours=3), due_at=at(hours=5))
    clock.set(hours=4)
    within = send(course.ann, WA, round="final", hours=4)
    assert say(course.teacher, within, "Meanwhile.").status_code == 201

    for has_handed_in in (False, True):
        assert "Meanwhile." not in dict(inbox(course.ann))
        assert thread(course.ann, within)["items"] == []
        assert say(course.ann, within, "Help!").status_code == 409
        if not has_handed_in:
            assert inbox(course.ann) == [] and not thread(course.ann, sent).get("items")
        course.ann.post("/rounds/final/hand-in")

    clock.set(hours=6)
    assert inbox(course.ann) == [("Meanwhile.", True), ("Earlier.", True)]


def test_threads_outlast_members_and_go_with_their_submission(course, sent):
    say(course.ann, sent, "Help!")
    move(course.assistant, sent, "take")
    course.teacher.call("DELETE", "/courses/cs1/members/lee")
    version = thread(course.teacher, sent)["version"]
    assert move(course.teacher, sent, "take", based_on=version).json["request"]["helper"] == "kim"

    course.teacher.call("DELETE", "/courses/cs1/members/ann")
    assert waiting(course) == [] and len(thread(course.ann, sent)["items"]) == 1
    assert say(course.ann, sent, "Anyone?").status_code == 409
    course.add("ann", "learner")
    assert waiting(course) == [("ann", "kim")]

    with course.site.service.database.write() as session:
        session.execute(delete(Submission))  # as deleting a problem does
        assert [session.scalar(select(func.count()).select_from(t)) for t in (Thread, Comment)] == [
            0,
            0,
        ]
