from playwright.sync_api import expect
from sqlalchemy import func, select

from pansa_problems.diagnoses import Diagnosis
from pansa_service.storage.models import TraceRow
from tests.support.browser import assert_accessible, assert_nothing_cut, button, sign_in
from tests.support.courses import Class
from tests.support.pages import Tab
from tests.support.site import PASSWORD, WRONG

STEPPED = """\
def size(x):
    return abs(x)
input()
total, tag = 0, "<b>😀"
for word in input().split():
    total += size(int(word))
print(total)
"""


def traced(caller, submission_id):
    path = f"/submissions/{submission_id}/trace"
    caller.get(path)  # which queues a diagnosis that is out of date
    caller.site.work()
    return caller.get(path).json["trace"]


def stored(site):
    with site.service.database.read() as session:
        return session.scalar(select(func.count()).select_from(TraceRow))


def test_a_trace_comes_with_the_counterexample_and_goes_with_it_in_an_exam(site, learner, admin):
    wrong = learner.submit(WRONG)
    assert learner.get(f"/submissions/{wrong}/trace").json == {"status": "queued", "trace": None}
    trace, diagnosis = traced(learner, wrong), learner.get(f"/submissions/{wrong}/diagnosis").json
    example = diagnosis["counterexample"]
    assert (trace["input"], trace["output"]) == (example["input"], example["actual"])
    assert "steps" not in str(diagnosis)

    admin.call("PATCH", "/problems/tiny/state", json={"exam": True})
    assert learner.get(f"/submissions/{wrong}/trace").json["trace"] is None
    assert traced(learner, wrong) is None and stored(site) == 0


def test_a_contest_holds_a_trace_back_until_it_has_ended(site, clock):
    course = Class(site)
    course.round(kind="contest")
    failed = course.ann.submit("print(1 // 0)\n")
    assert traced(course.ann, failed) is None
    assert Tab(site, course.ann).get(f"/submissions/{failed}").page.select("#trace[hidden]")
    assert traced(course.teacher, failed)["steps"][-1]["event"] == "crash"
    clock.set(days=2)
    assert traced(course.ann, failed)["steps"][-1]["event"] == "crash"


def test_a_secret_test_is_never_traced(site, learner, admin, monkeypatch):
    # With no counterexample from fresh inputs, only the samples and the hidden tests are left.
    monkeypatch.setattr("pansa_worker.jobs.diagnoses.diagnose", lambda *_, **__: Diagnosis())
    on_sample, on_hidden = learner.submit("print(-5)\n"), learner.submit(WRONG)
    assert traced(learner, on_sample)["sample"] == 1
    assert admin.get(f"/submissions/{on_hidden}/failed-test").status_code == 200
    assert traced(learner, on_hidden) is None and stored(site) == 1

    admin.call("PATCH", "/problems/tiny/state", json={"hidden_tests": "shrunk"})
    allowed = learner.judged(WRONG)["id"]
    site.work()
    assert traced(learner, allowed)["sample"] is None
    admin.call("PATCH", "/problems/tiny/state", json={"hidden_tests": "secret"})
    assert traced(learner, allowed) is None


def test_a_learner_steps_through_a_run_on_a_phone_and_by_keyboard(site, open_page):
    wrong = site.user("민지", password=PASSWORD).submit(STEPPED)
    page = open_page(viewport={"width": 320, "height": 640})
    sign_in(page, "민지", then=f"/submissions/{wrong}")
    site.work()
    page.get_by_text("Show what the program did").click()
    event, stack = page.locator("[data-role=event]"), page.locator("[data-role=stack]")
    expect(event).to_have_text("Line 1 is about to run.")
    button(page, "Step on").click()
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    expect(event).to_have_text("size returns 1.")
    expect(stack.locator("h3")).to_have_text(["size, line 2", "Top level, line 6"])
    expect(stack.locator("dd")).to_have_text(["-1", "0", "'<b>😀'", "'-1'"])
    expect(page.locator("#trace [aria-current]")).to_have_text("return abs(x)")
    page.keyboard.press("ArrowRight")
    expect(stack.locator(".changed")).to_have_text("total1 (changed)")
    assert_accessible(page)
    assert_nothing_cut(page)
    page.keyboard.press("End")
    expect(page.locator("[data-role=output] code")).to_have_text("1")
    page.get_by_role("slider").fill("2")
    expect(page.locator("[data-role=output] code")).to_be_empty()
    expect(page.locator("[data-role=position]")).to_have_text("Step 2 of 10")
