"""A course in the middle of its term, with a row in every table that courses have."""

from tests.support.courses import at
from tests.support.rosters import TWO_NAMESAKES, load
from tests.support.site import RIGHT

LATE_POINTS, OVERRIDDEN_POINTS = 8.75, 2.25


def run_term(course, clock):
    """Ann's work on `hw` was late, and Bob's is overridden. He is now sitting `exam`.

    The contest `cup` is over and still frozen. Gives the code of the course's link.
    """
    teacher = course.teacher
    course.round("hw", late_percent_per_day=12.5, closes_at=at(days=9))
    course.round("cup", "contest", freeze_minutes=30)
    course.round("exam", "exam", due_at=at(days=2), duration_minutes=90, code="호두")
    clock.set(days=1, minutes=1)
    sent = course.ann.judged(RIGHT, round="hw")["id"]
    override = {"points": OVERRIDDEN_POINTS, "reason": "종이로 제출"}
    replies = [
        load(teacher, TWO_NAMESAKES),
        course.ann.post(f"/submissions/{sent}/comments", json={"text": "늦었나요?", "line": 1}),
        course.assistant.post(f"/submissions/{sent}/help", json={"step": "take"}),
        course.extend("hw", "bob", 60),
        teacher.get("/rounds/hw/problems/tiny/similarity"),
        teacher.call("PUT", "/rounds/hw/scores/bob/tiny/override", json=override),
        teacher.post("/rounds/cup/announcements", json={"text": "B번을 다시 읽으세요."}),
        course.bob.post("/rounds/exam/start", json={"code": "호두"}),
        course.bob.get("/rounds/exam"),  # which notes where he sits it
        teacher.call("PATCH", "/courses/cs1", json={"open_to_link": True}),
    ]
    assert [reply.text for reply in replies if reply.status_code >= 300] == []
    return replies[-1].json["join_code"]
