import re

import pytest
from playwright.sync_api import expect

from pansa_service.web.templating import asset
from tests.support.browser import assert_accessible, button, sign_in, working, write
from tests.support.pages import COMMENTED, stored_source
from tests.support.site import PASSWORD, RIGHT, WRONG


@pytest.fixture(autouse=True)
def learner(site):
    site.announce_worker()
    return site.user("민지", password=PASSWORD)


def test_a_newcomer_goes_from_a_wrong_answer_by_its_counterexample_to_accepted(site, page, editor):
    page.goto("/")
    assert_accessible(page)
    page.get_by_role("link", name="Sum").click()
    write(editor, WRONG)
    page.get_by_role("link", name="Sign in to submit").click()
    page.get_by_role("link", name="Make an account").click()
    for field, value in (("#name", "서준"), ("#password", PASSWORD), ("#again", PASSWORD)):
        page.fill(field, value)
    assert_accessible(page)
    button(page, "Sign up").dblclick()

    expect(editor).to_contain_text("abs(int(x))")  # written before signing up
    editor.press("Control+Enter")
    expect(page.locator("#result")).to_contain_text("Place in the queue: 1")
    site.work(1)
    expect(page.locator("#result h2")).to_have_text("Wrong answer")
    expect(page.locator("tr.test")).to_have_count(4)
    expect(page.locator("#diagnosis")).to_contain_text("Working out")
    site.work(1)
    expect(page.locator("#counterexample code")).to_have_text(["1 -1", "-1", "1"])
    expect(page.locator("#counterexample mark")).to_have_text(["-", "1"])
    assert_accessible(page)

    page.get_by_role("link", name="Edit and resubmit").click()
    expect(editor).to_contain_text("abs(int(x))")
    write(editor, RIGHT)
    button(page, "Submit").dblclick()
    page.wait_for_url("**/submissions/2")
    page.get_by_role("link", name="Results", exact=True).click()
    expect(page.locator(".results .verdict")).to_have_text(["In the queue", "WA Wrong answer"])
    site.work()
    expect(page.locator(".results .verdict")).to_have_text(["AC Accepted", "WA Wrong answer"])
    assert_accessible(page)


def test_the_editor_indents_keeps_its_draft_and_runs_it(site, page, editor):
    sign_in(page, "민지", then="/problems/1000")
    editor.click()
    page.keyboard.type("if 1:\nprint(7)")
    expect(editor.locator(".keyword")).to_have_text("if")
    page.keyboard.press("Escape")  # closes the completions, if they are open
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.locator(".own-input summary")).to_be_focused()
    last = page.locator("option[data-written-in=python3]").last.get_attribute("value")
    page.select_option("[name=language]", last)
    page.reload()
    expect(editor).to_contain_text("print(7)")
    expect(page.locator("#source")).to_have_value("if 1:\n    print(7)")
    expect(page.locator("[name=language]")).to_have_value(last)
    page.select_option("[name=language]", "python3")

    with working(site):
        write(editor, WRONG)
        button(page, "Run samples").click()
        expect(page.locator("#run .verdict")).to_have_text(["✓ Output matches"] * 2)
        page.locator(".own-input summary").click()
        page.fill("[name=stdin]", "2\n5 -3")
        page.press("[name=stdin]", "Control+Enter")
        expect(page.locator("#run code")).to_have_text(["2 5 -3", "2", "8"])
    assert_accessible(page)


def test_over_plain_http_a_sample_is_copied_and_a_file_is_sent_as_saved(site, page, editor):
    sign_in(page, "민지", then="/problems/tiny")
    assert page.evaluate("[isSecureContext, navigator.clipboard]") == [False, None]
    sample = page.locator(".sample").first
    sample.get_by_role("button").click()
    expect(sample.get_by_role("button")).to_contain_text("Copied")
    editor.press("Control+v")
    expect(page.locator("#source")).to_have_value(sample.locator("code").text_content())

    saved = COMMENTED.encode("cp949")
    page.set_input_files(
        "[name=file]", {"name": "합.py", "mimeType": "text/plain", "buffer": saved}
    )
    expect(editor).to_contain_text("합을 구한다")
    button(page, "Submit").click()
    page.wait_for_url("**/submissions/1")
    assert stored_source(site) == COMMENTED
    expect(page.locator("#result")).to_contain_text("read as CP949")


def test_without_the_bundle_the_text_area_still_indents(site, page, monkeypatch):
    monkeypatch.setitem(
        site.app.jinja_env.globals, "asset", lambda name: name != "codemirror.js" and asset(name)
    )
    sign_in(page, "민지", then="/problems/tiny")
    page.click("#source")
    page.keyboard.type("if 1:\na\nb")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    page.reload()
    expect(page.locator("#source")).to_have_value("if 1:\n    a\nb    ")
    expect(page.locator(".cm-editor")).to_have_count(0)


def test_without_javascript_a_source_is_run_and_judged(site, open_page):
    page = open_page(java_script_enabled=False)
    sign_in(page, "민지", then="/problems/tiny")
    expect(page.get_by_role("button", name="Copy")).to_have_count(0)
    page.fill("#source", RIGHT)
    button(page, "Run samples").click()
    expect(page.locator("#run")).to_contain_text("In the queue")
    site.work()
    expect(page.locator("#run")).to_contain_text("Output matches")
    expect(page.locator("#source")).to_have_value(RIGHT)
    button(page, "Submit").click()
    expect(page.locator("#result h2")).to_have_text("In the queue")
    site.work()
    expect(page.locator("#result h2")).to_have_text("Accepted")


def test_pages_suit_a_dark_korean_phone_and_show_its_time(learner, open_page):
    hour_utc = int(learner.judged("print(\n")["created_at"][11:13])
    page = open_page(
        locale="ko-KR",
        timezone_id="Asia/Seoul",
        color_scheme="dark",
        viewport={"width": 360, "height": 720},
    )
    sign_in(page, "민지", then="/submissions/1")
    expect(page.locator("#result h2")).to_have_text("컴파일 에러")
    expect(page.locator("time")).to_have_text(re.compile(rf" {(hour_utc + 8) % 12 + 1}:\d\d$"))
    for path in ("/submissions/1", "/problems/tiny", "/problems/tiny/statistics", "/account"):
        page.goto(path)
        assert_accessible(page)
