"""A teacher's pages: making and copying courses, and planning rounds."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import select, update

from pansa_service.rounds.copying import moved
from pansa_service.storage.models import Round, TestSetRow
from pansa_service.storage.states import TestSetStatus
from tests.support.courses import at
from tests.support.pages import Tab, text_of
from tests.support.site import RIGHT

NEW = "/courses/cs1/new-round"
HOMEWORK = {
    "title": "Sums <b>",
    "opens_at": "2030-03-04T18:00",
    "due_at": "2030-03-11T23:59",
    "problems-0-problem": "tiny",
    "problems-0-points": "7.5",
}


def typed(response):
    """What a browser would send of the round's form, as it stands."""
    form = response.page.select_one("#plan")
    inputs = form.select("input[name]:not([type=radio], [name=csrf_token]), [type=radio][checked]")
    fields = {found["name"]: found.get("value", "") for found in inputs}
    for menu in form.select("select"):
        option = menu.select_one("[selected]") or menu.option
        fields[menu["name"]] = option.get("value", option.text)
    return fields


def send(tab, path, **changes):
    return tab.post(path, typed(tab.get(path)) | changes)


def set_zone(course, zone):
    course.teacher.call("PATCH", "/courses/cs1", json={"timezone": zone})


def test_a_teacher_makes_changes_and_deletes_a_course(course):
    tab = Tab(course.site, course.teacher)
    fields = {"slug": "CS2", "title": "자료 구조", "timezone": "Europe/Paris"}

    assert [tab.post("/courses", fields).location for _ in "12"] == ["/courses/cs2"] * 2
    assert (
        tab.text("/courses/cs2", ".tabs")
        == "Rounds Requests for help People Roster Gradebook Settings"
    )
    assert "First steps" in tab.text("/courses/cs2")
    refused = tab.post("/courses", fields | {"title": "Another"})
    assert "The slug cs2 is taken." in text_of(refused)
    assert refused.page.select_one("#title")["value"] == "Another"
    assert refused.page.select_one("option[selected]").text == "Europe/Paris"

    tab.post("/courses/cs2/settings", {"title": "DS", "timezone": "Asia/Tokyo"})
    assert course.teacher.get("/courses/cs2").json["timezone"] == "Asia/Tokyo"
    assert tab.post("/courses/cs2/delete").location == "/courses"
    assert course.teacher.get("/courses/cs2").status_code == 404


def test_only_teachers_reach_the_forms(course):
    course.round()
    paths = (NEW, "/courses/cs1/settings", "/courses/cs1/settings/copy", "/rounds/hw/edit")
    for caller, status in ((course.assistant, 403), (course.site.user("eve"), 404)):
        tab = Tab(course.site, caller)
        assert {tab.get(path).status_code for path in paths} == {status}
        sent = (*paths, "/rounds/hw/delete", "/courses/cs1/delete")
        assert {tab.post(path).status_code for path in sent} == {status}
    assert Tab(course.site, course.teacher).get("/new-round").status_code == 403


def test_a_double_click_makes_one_round_in_the_courses_zone(course):
    tab = Tab(course.site, course.teacher)
    fields = typed(tab.get(NEW)) | HOMEWORK | {"code": "left over", "duration_minutes": "x"}

    assert [tab.post(NEW, fields).location for _ in "12"] == ["/rounds/cs1-1"] * 2

    (made,) = course.teacher.get("/rounds").json["items"]
    assert (made["opens_at"], made["due_at"]) == ("2030-03-04T09:00:00Z", "2030-03-11T14:59:00Z")
    assert (made["max_points"], made["code"], made["edits"]) == (7.5, None, 0)
    assert "Sums <b>" in (listed := tab.text("/courses/cs1"))
    assert "Due Mon, Mar 11, 2030 23:59 KST" in listed
    assert "The slug cs1-1 is taken." in text_of(tab.post(NEW, fields | {"title": "Other"}))
    assert course.teacher.get("/rounds/cs1-1").json["title"] == "Sums <b>"


def test_a_refusal_names_its_cause_and_keeps_what_was_typed(course):
    set_zone(course, "America/New_York")
    tab = Tab(course.site, course.teacher)
    blank = typed(tab.get(NEW))
    for change, cause in (
        ({"due_at": "2030-03-10T02:30"}, "2030-03-10 02:30 does not exist in America/New_York"),
        ({"closes_at": "2030-11-03T01:30"}, "2030-11-03 01:30 comes twice in America/New_York"),
        ({"due_at": "0001-01-01T00:00"}, "between the years 2000 and 2199"),
        ({"due_at": "2030-03-01T00:00"}, "must open before it is due"),
        ({"late_percent_per_day": "NaN"}, "NaN is not a number"),
        ({"problems-0-points": "1.005"}, "in hundredths"),
        ({"problems-0-points": "1" * 21}, "longer than 20"),
        ({"problems-0-problem": "gone"}, "No problem is called gone."),
        ({"kind": "exam", "duration_minutes": "1.5"}, "1.5 is not a whole number."),
        ({"slug": "과제"}, "cannot be a slug"),
    ):
        fields = blank | HOMEWORK | change
        refused = tab.post(NEW, fields)
        assert (refused.status_code, typed(refused)) == (422, fields)
        assert cause in text_of(refused, "[role=alert]")
    assert course.teacher.get("/rounds").json["items"] == []


def test_problems_are_picked_without_scripts_and_warned_of(course):
    tab = Tab(course.site, course.teacher)
    assert not send(tab, NEW, action="search", search="zzz").page.select("#found button")
    found = send(tab, NEW, action="search", search="TIN", title="Kept")
    assert [button["value"] for button in found.page.select("#found button")] == ["add:tiny"]

    page = found
    for action in ("add:tiny", "add:tiny", "add:b", "add:c", "up:c", "down:tiny", "remove:b"):
        page = tab.post(NEW, typed(page) | {"action": action})

    chosen = [value for name, value in typed(page).items() if name.endswith("-problem")]
    assert (chosen, typed(page)["title"]) == (["c", "tiny"], "Kept")
    course.round("quiz", "exam")
    assert "It is public" in tab.text("/rounds/quiz")
    course.hide_tiny()
    with course.site.service.database.write() as session:
        session.execute(update(TestSetRow).values(status=TestSetStatus.BUILDING))
    assert tab.text("/rounds/quiz/edit", ".caution").startswith("It has no tests yet")
    assert "It is public" not in tab.text("/rounds/quiz")


def test_saving_moves_no_time_that_was_not_touched(course):
    set_zone(course, "America/New_York")
    repeated = datetime(2030, 11, 3, 6, 30, 59, 999, UTC)  # the second 01:30 of that night
    course.round(due_at=repeated.isoformat(), closes_at=at(days=300, seconds=7))
    tab = Tab(course.site, course.teacher)
    fields = typed(tab.get("/rounds/hw/edit"))
    set_zone(course, "Asia/Seoul")

    assert tab.post("/rounds/hw/edit", fields | {"title": "New"}).status_code == 303

    with course.site.service.database.read() as session:
        stored = session.scalars(select(Round)).one()
    assert (stored.title, stored.due_at) == ("New", repeated)
    assert stored.closes_at.isoformat() == at(days=300, seconds=7)


def test_a_stale_form_is_refused_once_and_a_started_round_stays(course):
    course.round()
    tab = Tab(course.site, course.teacher)
    fields = typed(tab.get("/rounds/hw/edit")) | {"title": "Mine"}
    course.admin.call("PATCH", "/rounds/hw", json={"title": "Theirs"})

    refused = tab.post("/rounds/hw/edit", fields)
    assert (refused.status_code, typed(refused)["title"]) == (409, "Mine")
    assert course.teacher.get("/rounds/hw").json["title"] == "Theirs"
    assert [tab.post("/rounds/hw/edit", typed(refused)).status_code for _ in "12"] == [303, 303]

    course.ann.submit(RIGHT)
    assert "cannot be deleted" in text_of(tab.post("/rounds/hw/delete", follow_redirects=True))
    course.round("unused", problems=[])
    assert tab.post("/rounds/unused/delete").location == "/courses/cs1"


def test_an_administrator_plans_a_contest_of_the_site(course):
    contest = HOMEWORK | {"zone": "Asia/Seoul", "freeze_minutes": "60", "penalty_minutes": "5"}
    assert send(Tab(course.site, course.admin), "/new-round", **contest).status_code == 303
    made = course.ann.get("/rounds/contest-1").json
    expected = {"course": None, "scoring": "icpc", "freeze_minutes": 60, "penalty_minutes": 5}
    assert {name: made[name] for name in expected} == expected
    assert made["opens_at"] == "2030-03-04T09:00:00Z"


@pytest.mark.parametrize(
    ("before", "days", "after"),
    [
        ("2030-03-04T23:59-05:00", 182, "2030-09-02T23:59-04:00"),
        ("2030-09-02T23:59-04:00", -182, "2030-03-04T23:59-05:00"),
        ("2030-03-03T02:30-05:00", 7, "2030-03-10T03:30-04:00"),
        ("2030-10-27T01:30-04:00", 7, "2030-11-03T01:30-04:00"),
        ("2030-11-03T01:30-05:00", 0, "2030-11-03T01:30-05:00"),
    ],
)
def test_a_moved_date_keeps_its_time_of_day(before, days, after):
    result = moved(datetime.fromisoformat(before), days, "America/New_York")
    assert result == datetime.fromisoformat(after)


def test_a_copy_has_the_rounds_and_staff_and_nothing_of_the_learners(course):
    set_zone(course, "America/New_York")
    course.round("cs1-hw", closes_at=at(days=3), late_percent_per_day=10)
    course.round("final", "exam", code="owl", opens_at=at(days=30), due_at=at(days=31))
    course.extend("cs1-hw", "ann", 60)
    course.hide_tiny()
    course.ann.submit(RIGHT)
    term = {"slug": "fall", "title": "Fall", "first_day": "2030-09-02"}

    assert course.assistant.post("/courses/cs1/copy", json=term).status_code == 403
    assert course.teacher.post("/courses/cs1/copy", json=term).json["role"] == "teacher"

    final, homework = course.assistant.get("/rounds?course=fall").json["items"]
    assert (homework["slug"], homework["closes_at"]) == ("fall-hw", "2030-09-05T08:00:00Z")
    assert (homework["late_percent_per_day"], homework["max_points"]) == (10, 10)
    assert (final["opens_at"], final["has_code"]) == ("2030-10-02T09:00:00Z", True)
    assert course.assistant.get("/courses/fall").json["role"] == "assistant"
    assert course.ann.get("/courses/fall").status_code == 404
    assert course.teacher.get("/submissions?round=fall-hw").json["items"] == []


def test_a_copy_is_made_whole_and_once_or_not_at_all(course):
    course.round()
    course.round("last", due_at="2199-12-01T00:00:00Z")
    tab, path = Tab(course.site, course.teacher), "/courses/cs1/settings/copy"
    fields = {"slug": "next", "title": "Next", "key": "k"}

    assert "Nothing was copied, because of LAST" in text_of(tab.post(path, fields | {"days": "70"}))
    assert "either a new first day or" in text_of(tab.post(path, fields))
    assert course.admin.get("/courses/next").status_code == 404
    assert course.admin.get("/rounds/next-hw").status_code == 404

    assert [tab.post(path, fields | {"days": "7"}).location for _ in "12"] == ["/courses/next"] * 2
    assert len(course.teacher.get("/rounds?course=next").json["items"]) == 2
