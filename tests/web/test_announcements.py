from playwright.sync_api import expect

from pansa_service.rounds import announcements
from tests.support.browser import enter_as
from tests.support.courses import at
from tests.support.pages import Tab, text_of

PATH = "/rounds/hw/announcements"


def texts(caller, path=PATH):
    return [item["text"] for item in caller.get(path).json["items"]]


def test_staff_post_and_remove_plain_text_and_a_double_click_is_harmless(course):
    course.round()
    staff, ann = Tab(course.site, course.assistant), Tab(course.site, course.ann)
    assert ann.get(PATH + "/latest").page.select_one("[data-live][hidden]")

    for _ in range(2):
        assert staff.post(PATH, {"text": " <b>N</b>\r\nis\0 5\x1b "}).status_code == 303

    assert texts(course.ann) == ["<b>N</b>\nis 5"]
    assert "&lt;b&gt;N&lt;/b&gt;\nis 5" in ann.get(PATH + "/latest").text
    assert ann.text(PATH, ".typed") == "<b>N</b> is 5"
    assert "lee" not in ann.text(PATH)
    remove = staff.get(PATH).page.select_one("#announcements form")["action"]
    assert [ann.post(path, {"text": "x"}).status_code for path in (PATH, remove)] == [403, 403]
    course.round("other")
    assert course.teacher.call("DELETE", "/rounds/other/announcements/1").status_code == 404
    assert [staff.post(remove).status_code for _ in range(2)] == [303, 303]
    assert texts(course.ann) == []


def test_a_refused_announcement_names_its_limit_and_stays_in_the_form(course, monkeypatch):
    monkeypatch.setattr(announcements, "MAX_ANNOUNCEMENTS", 1)
    course.round()
    assert course.teacher.post(PATH, json={"text": "가" * 2000}).status_code == 201
    tab = Tab(course.site, course.teacher)

    for text, cause in (("가" * 2001, "2000 characters"), ("", "Write"), ("More", "at most 1 ")):
        refused = tab.post(PATH, {"text": text})
        assert cause in text_of(refused, "[role=alert]")
        assert text_of(refused, "textarea") == text


def test_what_is_posted_during_an_exam_is_for_those_who_have_started_it(course, clock):
    course.round()
    course.round("mid", "exam", opens_at=at(hours=1), duration_minutes=60)
    exam, ann = "/rounds/mid/announcements", course.ann
    course.teacher.post(PATH, json={"text": "A model answer"})
    course.teacher.post(exam, json={"text": "Room 301"})
    clock.set(hours=1)
    course.teacher.post(exam, json={"text": "In A, N is even"})

    ann.post("/rounds/mid/start")

    assert (texts(ann, exam), texts(ann)) == (["In A, N is even", "Room 301"], [])
    assert (texts(course.bob, exam), texts(course.bob)) == (["Room 301"], ["A model answer"])
    assert course.site.user("outsider").get(exam).status_code == 404


def test_a_round_of_the_site_leaves_its_times_to_the_browsers_zone(course):
    course.round("open", "contest", by=course.admin, course=None)
    course.round()
    for slug, keeps_zone in (("open", False), ("hw", True)):
        path = f"/rounds/{slug}/announcements"
        course.admin.post(path, json={"text": "Hello"})
        time = Tab(course.site, course.admin).get(path).page.select_one("#announcements time")
        assert time.has_attr("data-zone") == keeps_zone


def test_a_poll_keeps_the_focus_on_its_row_and_never_reloads_over_typed_text(course, open_page):
    course.round()
    for text in ("First", "Second"):
        course.teacher.post(PATH, json={"text": text})
    page = open_page()
    enter_as(page, course.teacher)
    page.goto(PATH)

    def poll():
        with page.expect_request(f"**{PATH}/live"):
            page.evaluate("dispatchEvent(new Event('online'))")

    page.fill("textarea", "Half an ann")
    of_first = page.locator("#announcements article", has_text="First").get_by_role("button")
    of_first.focus()
    course.teacher.post(PATH, json={"text": "Third"})
    poll()
    expect(page.locator("#announcements article")).to_have_count(3)
    expect(of_first).to_be_focused()

    page.context.clear_cookies()
    poll()
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator("textarea")).to_have_value("Half an ann")
