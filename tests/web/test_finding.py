"""The pages for finding a problem, keeping a note on it, and seeing one's progress."""

from playwright.sync_api import expect

from tests.support.browser import assert_accessible, assert_nothing_cut, button, sign_in
from tests.support.pages import Tab, text_of
from tests.support.results import send
from tests.support.shelves import shelve
from tests.support.site import PASSWORD

NOTE = "/problems/tiny/note"


def test_filters_come_with_a_collection_and_the_sites_own_problems_still_lead(site):
    tab = Tab(site)
    assert not tab.get("/").page.select(".filters")
    shelve(site, "a", 1)
    page = tab.get("/?difficulty=x&status=y").page
    assert [it["href"] for it in page.select(".problems a")] == ["/problems/tiny", "/problems/a-1"]
    assert [it["name"] for it in page.select(".filters select")][:2] == ["collection", "difficulty"]
    assert not page.select(".problems .tag")
    assert "neither ships nor fetches" in tab.text("/problems/a-1", "#no-statement")
    assert "sample/1" in tab.text("/problems/a-1", ".sample")
    assert not tab.get("/problems/tiny").page.select("#no-statement")


def test_a_refused_note_stays_on_the_page(course):
    def typed(response):
        return response.status_code, text_of(response, "textarea")

    tab = Tab(course.site, course.ann)
    assert tab.post(NOTE, {"text": "<i>first", "version": 0}).location == "/problems/tiny"
    assert tab.text("/problems/tiny", ".typed") == tab.text("/notes", ".typed") == "<i>first"
    stale = tab.post(NOTE, {"text": "second", "version": 0})
    assert (*typed(stale), text_of(stale, "pre")) == (409, "second", "<i>first")
    assert stale.page.select_one("#version")["value"] == "1"
    by_ann = {"text": "third", "writer": course.ann.viewer.id}
    for other in (None, course.bob):
        assert typed(Tab(course.site, other).post(NOTE, by_ann)) == (401, "third")

    course.round("final", "exam")
    in_exam = tab.post(NOTE, {"text": "late", "version": 0})
    assert typed(in_exam) == (403, "late")
    assert "<i>first" not in text_of(in_exam) + tab.text("/problems/tiny")


def test_refused_tags_stay_on_the_page(site, admin):
    tab, path = Tab(site, admin), "/admin/problems/tiny/labels"
    stamp = tab.get(path).page.select_one("#stamp")["value"]
    tab.post(path, {"tags": "sums\r\na, b", "difficulty": "2", "stamp": stamp})
    assert tab.text("/problems/tiny", "#tags .tag").count("a, b") == 1
    stale = tab.post(path, {"tags": "loops", "stamp": stamp})
    assert (stale.status_code, text_of(stale, "textarea")) == (409, "loops")
    assert "sums" in text_of(stale, ".notice.warn")


def test_a_learner_on_a_phone_finds_a_problem_and_keeps_a_note(site, clock, open_page):
    shelve(site, "a", 1, "구간 합", "prefix sums", "difficulty: 2")
    ada = site.user("ada", password=PASSWORD)
    send(ada, hours=-12)
    send(ada, ("TLE", 0, 100), hours=-50, problem="a-1")
    page = open_page(viewport={"width": 320, "height": 568}, timezone_id="Asia/Seoul")
    sign_in(page, "ada")
    page.select_option("#status", "unsolved")
    button(page, "Filter").click()
    expect(page.locator(".problems li")).to_have_count(1)
    assert_nothing_cut(page)
    page.click(".problems a")
    page.get_by_role("link", name="Keep a private note").click()
    page.wait_for_load_state()
    page.fill("#text", "누적 합")
    page.reload()
    expect(page.locator("#unsaved")).to_be_visible()
    button(page, "Save").click()
    expect(page.locator(".typed")).to_have_text("누적 합")
    assert_nothing_cut(page)

    page.goto("/users/ada?lang=ko")
    expect(page.locator(".day.good")).to_have_attribute("title", "2030-03-04: 제출 1회, 정답 1회")
    assert_nothing_cut(page)
    assert_accessible(page)
