from playwright.sync_api import expect

from tests.support.browser import assert_nothing_cut, button, enter_as
from tests.support.courses import Class
from tests.support.pages import Tab, text_of
from tests.support.results import send
from tests.support.site import WRONG

WA = ("WA", 0, 100)
MARKUP = "<img src=x> 왜 틀리나요?"


def test_a_refused_comment_comes_back_and_can_be_sent_again(course):
    course.round()
    sent = send(course.ann, round="hw")
    path = f"/submissions/{sent}/comments"
    refused = Tab(course.site, course.ann).post(path, {"text": MARKUP, "line": "two"})
    assert refused.status_code == 422 and "from 1 to 1" in text_of(refused, "[role=alert]")
    assert text_of(refused, "textarea") == MARKUP

    course.assistant.post(path, json={"text": "Mine."})
    tab = Tab(course.site, course.teacher)
    late = tab.post(path, {"text": MARKUP, "based_on": 0})
    assert late.status_code == 409 and "Mine." in text_of(late, "#thread")
    fields = {it["name"]: it.get("value", "") for it in late.page.select("#commenting input")}
    for _ in range(2):
        assert tab.post(path, fields | {"text": MARKUP}).status_code == 303
    assert tab.text(path, ".typed") == f"Mine. {MARKUP}"


def test_work_outside_a_course_has_no_comments(site, learner):
    tab = Tab(site, learner)
    assert not tab.get(f"/submissions/{send(learner, closed=False)}").page.select("#comments")


def test_a_learner_who_has_left_every_course_still_reads_their_comments(course):
    course.round()
    path = f"/submissions/{send(course.ann, round='hw')}"
    course.assistant.post(f"{path}/comments", json={"text": "Well done."})
    assert course.teacher.call("DELETE", "/courses/cs1/members/ann").status_code == 204
    assert Tab(course.site, course.ann).text(path, ".typed") == "Well done."


def test_a_question_goes_from_a_line_to_the_queue_and_its_answer_to_the_front_page(
    site, clock, open_page
):
    course = Class(site)
    course.round()
    clock.set(hours=2)
    send(course.ann, WA, round="hw", source="input()\nprint(0)\n")
    sent = course.ann.judged(WRONG, round="hw")["id"]

    def page_of(caller):
        page = open_page(viewport={"width": 320, "height": 640})
        enter_as(page, caller)
        return page

    ann, lee = page_of(course.ann), page_of(course.assistant)
    ann.goto(f"/submissions/{sent}")
    ann.click("#L2", position={"x": 20, "y": 8})
    ann.keyboard.insert_text(MARKUP)
    site.work()  # the diagnosis comes, and replaces the source
    expect(ann.locator("#diagnosis[data-live]")).to_have_count(0)
    ann.reload()
    button(ann, "Ask for help").dblclick()
    expect(ann.locator("#L2 + .remark")).to_have_attribute("data-text", MARKUP)
    expect(ann.locator(".typed")).to_have_text([MARKUP])
    expect(ann.locator("textarea")).to_be_empty()
    ann.wait_for_load_state()
    assert ann.text_content("#source code") == WRONG
    assert_nothing_cut(ann)

    lee.goto("/rounds/hw/progress")
    expect(lee.locator("#asked")).to_contain_text("2 failures")
    assert_nothing_cut(lee)
    lee.goto(f"/submissions/{sent}/attempts")
    expect(lee.locator("del")).to_have_text("print(0)")
    lee.goto("/")
    lee.get_by_text("1 request for help waits").click()
    lee.wait_for_url("**/help")  # and for its styles, which the next line measures
    assert_nothing_cut(lee)
    button(lee, "Take it").click()
    expect(lee.locator("#thread")).to_contain_text("Taken by lee")
    lee.fill("textarea", "Drop abs.")
    button(lee, "Post the comment").click()
    expect(lee.locator("#thread")).to_contain_text("Answered by lee")

    ann.goto("/")
    expect(ann.locator("#inbox")).to_contain_text("Unread")
    ann.click("#inbox a")
    expect(ann.locator("#thread .typed").last).to_have_text("Drop abs.")
    ann.goto("/")
    expect(ann.locator("#inbox")).not_to_contain_text("Unread")
