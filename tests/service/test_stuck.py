import random
from datetime import timedelta
from difflib import SequenceMatcher

import pytest

from pansa_problems.verdicts import Verdict
from pansa_service.stuck import diffs
from pansa_service.stuck.diffs import diff_of
from pansa_service.stuck.efforts import Sent, effort_of
from pansa_service.stuck.failures import Failure, sameness
from tests.support.bugs import place_in_bug, store_bug
from tests.support.courses import START, at
from tests.support.results import send

WA = ("WA", 0, 100)
ON_ONE, ON_TWO = ((1, place, Verdict.WA) for place in (1, 2))


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (Failure(bug=1, test=ON_ONE), Failure(bug=1, test=ON_TWO), "bug"),
        (Failure(bug=1, test=ON_ONE), Failure(bug=2, test=ON_ONE), None),
        (Failure(bug=1, shown_bugs=(1, 2)), Failure(bug=2), "bug"),
        (Failure(bug=1, counterexample=7), Failure(counterexample=7), "counterexample"),
        (Failure(bug=1, test=ON_ONE), Failure(test=ON_ONE), "test"),
        (Failure(test=ON_ONE), Failure(test=ON_TWO), None),
        (Failure(compiles=False), Failure(compiles=False), "compiling"),
        (Failure(), Failure(), None),
    ],
)
def test_failures_are_alike_by_the_best_evidence_that_both_have(one, other, same):
    assert sameness(one, other) == same


@pytest.mark.parametrize(
    ("bugs", "now", "expected"),
    [
        ([1, 1], 5, (2, 2, 5, False)),
        ([2, 1, 1, 1], 5, (4, 3, 4, True)),
        ([1, 1, 1, 2], 5, (4, 1, 2, False)),
        ([1, 2, 3, 4, 5, 6], 5, (6, 1, 0, True)),
        ([1], 20, (1, 1, 20, True)),
        ([1, "JE", 1, None], 5, (2, 2, 5, False)),
        ([1, 1, 1, "AC", 1], 99, (3, 0, 0, False)),
    ],
)
def test_a_learner_is_stuck_after_many_failures_or_a_long_one(bugs, now, expected):
    attempts = [
        Sent(place, "WA" if isinstance(bug, int) else bug, START + timedelta(minutes=place))
        for place, bug in enumerate(bugs)
    ]
    known = {place: Failure(bug=bug) for place, bug in enumerate(bugs)}
    effort = effort_of(attempts, known, START + timedelta(minutes=now))
    assert (effort.failures, effort.alike, effort.minutes, effort.stuck) == expected


@pytest.mark.parametrize("steps", [0, 60, diffs.MAX_STEPS])
def test_a_diff_is_true_however_few_steps_it_may_take(steps, monkeypatch):
    monkeypatch.setattr(diffs, "MAX_STEPS", steps)
    chance = random.Random(1)
    for _ in range(50):
        before, after = (chance.choices("abcdef", k=chance.randrange(20)) for _ in range(2))
        diff = diff_of("\r\n".join(before), "\n".join(after))
        lines = [line for hunk in diff.hunks for line in hunk]
        gone = {line.number for line in lines if line.change == "removed"}
        patched = [line for number, line in enumerate(before, 1) if number not in gone]
        for line in lines:
            if line.change == "added":
                patched.insert(line.number - 1, line.text)
        assert patched == after and not diff.cut


def test_a_huge_diff_is_bounded(monkeypatch):
    searched, search = [], SequenceMatcher.find_longest_match

    def counted(matcher, alo, ahi, *rest):
        searched.append(ahi - alo)
        return search(matcher, alo, ahi, *rest)

    monkeypatch.setattr(SequenceMatcher, "find_longest_match", counted)
    diff = diff_of(
        "".join(f"{n}\na\n" for n in range(5000)), "".join(f"{n}\nb\n" for n in range(5000))
    )
    assert 0 < sum(searched) <= diffs.MAX_STEPS
    assert diff.cut and sum(map(len, diff.hunks)) == diffs.MAX_SHOWN_LINES


def test_staff_see_who_asked_then_the_most_stuck_then_the_rest(course, clock):
    course.round()
    others = {name: course.site.user(name) for name in ("cho", "dan", "eve", "fay")}
    for name in others:
        course.add(name, "learner")
    clock.set(hours=2)
    for _ in range(3):
        course.bob.judged("print(", round="hw")
    send(course.ann, WA, round="hw", hours=1.65)
    send(others["cho"], round="hw")
    send(others["dan"], round="hw", hours=-1)  # before it opened
    send(others["eve"], WA, round="hw", hours=1.9)
    asked = send(others["fay"], WA, round="hw", hours=1.9)
    others["fay"].post(f"/submissions/{asked}/comments", json={"text": "Help!"})

    for _ in ("read", "remembered"):
        items = course.assistant.get("/rounds/hw/progress").json["items"]
        assert [(it["user"], it["standing"]) for it in items] == [
            *(("fay", "asked"), ("ann", "stuck"), ("bob", "stuck")),
            *(("dan", "not_started"), ("eve", "working"), ("cho", "done")),
        ]
        assert (items[2]["problems"][0]["alike"], items[2]["problems"][0]["same"]) == (
            3,
            "compiling",
        )


def test_failures_on_one_test_are_of_one_bug_once_they_are_sorted(course):
    course.round()
    course.add("bob", "assistant")  # which leaves one learner
    first, second = (course.ann.judged("print(-9)", round="hw")["id"] for _ in range(2))

    def same():
        return course.teacher.get("/rounds/hw/progress").json["items"][0]["problems"][0]["same"]

    assert same() == "test"
    store_bug(course.site, course.teacher, first)
    place_in_bug(course.site, second)
    assert same() == "bug"


def test_attempts_are_diffs_of_only_what_the_viewer_may_read(course, clock):
    course.round()
    send(course.ann, WA, hours=-5, source="private\n", closed=False)
    ids = [send(course.ann, WA, round="hw", source=f"a\n{n}\n") for n in range(21)]
    path = f"/submissions/{ids[0]}/attempts"

    first = course.assistant.get(path).json
    (oldest,) = course.assistant.get(f"{path}?cursor={first['next']}").json["items"]
    assert (oldest["previous"], oldest["diff"]["added"]) == (None, 2)
    assert [
        tuple(map(line.get, ("change", "number", "text")))
        for line in first["items"][-1]["diff"]["hunks"][0]
    ] == [*(("same", 1, "a"), ("removed", 2, "0"), ("added", 2, "1"))]
    assert "private" in course.ann.get(f"{path}?cursor={first['next']}").text

    course.round("exam", "exam", opens_at=at(hours=3))
    clock.set(hours=4)
    within = send(course.ann, WA, round="exam", hours=4)
    (only,) = course.ann.get(f"/submissions/{within}/attempts").json["items"]
    assert (only["previous"], only["score"]) == (None, None)
