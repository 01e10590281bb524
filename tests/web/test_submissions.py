from dataclasses import replace
from decimal import Decimal

import pytest
from sqlalchemy import event, select, update

from pansa_problems.diagnoses import Counterexample, Diagnosis, GrowthPoint, HotLine, Profile
from pansa_problems.messages import Message
from pansa_problems.results import Subtask, TestResult
from pansa_problems.verdicts import Verdict
from pansa_service.diagnoses import explanations
from pansa_service.storage.models import Job, TestSetRow
from pansa_service.storage.progress import JudgingProgress
from pansa_service.web import submissions
from tests.support.pages import Tab, build_quickly, change_result, text_of
from tests.support.site import RIGHT, WRONG


@pytest.fixture
def tab(site, learner):
    site.service.wakeups.close()  # so that live parts answer at once
    return Tab(site, learner)


def listed(response):
    return [int(cell.text) for cell in response.page.select(".results tbody th")]


def test_a_waiting_submission_shows_its_place_and_can_be_cancelled(learner, tab):
    learner.submit(RIGHT)
    learner.submit(RIGHT)
    waiting = tab.get("/submissions/2")
    assert "Place in the queue: 2" in text_of(waiting)
    assert waiting.page.select("noscript meta[http-equiv=refresh]")
    assert len(tab.get(waiting.page.select_one("#result")["data-live"]).data) < 1500
    cancelled = tab.post("/submissions/2/cancel", follow_redirects=True)
    assert text_of(cancelled, "#result h2") == "Cancelled"
    assert not cancelled.page.select("[data-live], meta[http-equiv=refresh]")


def test_far_back_in_the_queue_a_source_is_shown_without_colours(site, learner, tab, monkeypatch):
    monkeypatch.setattr(submissions, "_PLAIN_FROM_POSITION", 2)
    source = "import sys\n" + RIGHT
    learner.submit(source)
    learner.submit(source)
    assert tab.get("/submissions/1").page.select("#source .keyword")
    waiting = tab.get("/submissions/2")
    assert "import sys" in text_of(waiting, "#source")
    assert not waiting.page.select("#source .keyword")
    site.work()
    assert tab.get("/submissions/2").page.select("#source .keyword")


def test_outside_courses_a_waiting_page_takes_three_queries(site, learner, tab):
    learner.submit(RIGHT)
    queries, engine = [], site.service.database.engine
    event.listen(engine, "before_cursor_execute", lambda *call: queries.append(call))
    assert text_of(tab.get("/submissions/1"), "#result h2") == "In the queue"
    assert len(queries) == 3


def test_tests_fill_in_while_it_is_judged(site, learner, tab):
    learner.submit(RIGHT)
    passed = (TestResult(Verdict.AC, 12, 9000),) * 3
    with site.service.database.write() as session:
        progress = JudgingProgress(session.scalar(select(TestSetRow.id)), passed)
        session.execute(update(Job).values(progress=progress, lease_ends_ms=2**62))
    live = tab.get("/submissions/1/live")
    assert "3 of 10 tests run" in text_of(live, "#result")
    assert len(live.page.select(".test .AC")) == 3


def test_cancelling_too_late_shows_the_verdict(learner, tab):
    learner.judged(RIGHT)
    response = tab.post("/submissions/1/cancel", follow_redirects=True)
    assert "has its verdict already" in text_of(response)
    assert "All 10 tests passed" in text_of(response)
    assert len(response.page.select("tr.test")) == 10


def test_tests_that_were_not_run_share_a_row_in_each_group(learner, tab):
    def numbers(source):
        page = tab.get(f"/submissions/{learner.judged(source)['id']}").page
        return [cell.text for cell in page.select("tr.test th")]

    assert numbers(WRONG) == ["1", "2", "3", "4\N{EN DASH}10"]
    assert numbers("print(") == ["1\N{EN DASH}2", "3\N{EN DASH}10"]


def test_others_see_the_verdict_but_neither_source_nor_diagnosis(site, learner, admin, tab):
    learner.submit(WRONG)
    site.work()
    for allowed in (tab, Tab(site, admin)):
        assert "abs(" in allowed.text("/submissions/1", "#source")
        assert allowed.get("/submissions/1").page.select("#counterexample mark")
    for other in (Tab(site), Tab(site, site.user("other"))):
        assert other.text("/submissions/1", "#result h2") == "Wrong answer"
        for path in ("/submissions/1", "/submissions/1/live", "/problems/tiny?edit=1"):
            response = other.get(path)
            assert "abs" not in response.page.get_text()
            assert not response.page.select("#counterexample")


def test_a_shared_source_comes_with_its_verdict(make_site):
    site = make_site(share_accepted=True)
    ann, bob = site.user("ann"), site.user("bob")
    bob.judged(RIGHT)
    live = Tab(site, bob).get(f"/submissions/{ann.judged(RIGHT)['id']}/live")
    assert "print(sum" in live.page.select_one("#source[data-part]").text


def test_a_compile_error_marks_its_line(learner, tab):
    learner.judged("n = 1\nprint(n +\n")
    page = tab.get("/submissions/1").page
    assert "never closed" in page.select_one("#failure").text
    assert page.select_one("#failure a")["href"] == "#L2"
    assert [line["id"] for line in page.select(".line[data-note]")] == ["L2"]


def test_a_failed_sample_shows_its_output_beside_the_expected_one(learner, tab):
    learner.judged("print('so far')\n1 / 0\n")
    sample = learner.get("/problems/tiny").json["samples"][0]
    *boxes, stderr = [box.text for box in tab.get("/submissions/1").page.select("#failure code")]
    assert boxes == [sample["input"], sample["output"], "so far\n"]
    assert "ZeroDivisionError" in stderr


def test_nothing_that_a_program_says_on_a_hidden_test_reaches_a_page(site, learner, admin, tab):
    learner.judged(
        "import sys\n"
        "input(); values = input()\n"
        "if '-' not in values: sys.exit(print(sum(map(int, values.split()))))\n"
        "leak = 'LE' + 'AK' + values\n"
        "print(leak); print(leak, file=sys.stderr)\n"
        "raise type(leak, (ValueError,), {})(leak)\n"
    )
    assert tab.text("/submissions/1", "#result h2") == "Runtime error"
    paths = ("/submissions", "/submissions/1", "/submissions/1/live", "/problems/tiny/statistics")
    for viewer in (tab, Tab(site), Tab(site, admin)):
        assert not any("LEAK" in viewer.get(path).text for path in paths)
    for row in tab.get("/submissions/1").page.select("tr.test:has(.verdict)"):
        assert row.select(".number")[0].text.endswith("0\xa0ms")


def test_a_profile_puts_shares_beside_the_source_and_plots_growth(site, learner, tab):
    learner.judged(WRONG)
    growth = (GrowthPoint(1, 0, 0), GrowthPoint(10, 40, 2), GrowthPoint(20, 900, None, True))
    profile = Profile(
        "time",
        (HotLine(2, 0.97),),
        growth,
        "N",
        300,
        Message("Slower.", wordings={"ko": "느립니다."}),
    )
    with site.service.database.write() as session:
        explanations.record_diagnosis(
            site.service, session, 1, Diagnosis(profile=profile), exam=False
        )
    response = tab.get("/submissions/1/diagnosis/live?lang=ko")
    page = response.page
    assert "느립니다." in text_of(response, "#profile")
    assert page.select_one("#L2")["data-note"] == "97%"
    heights = [float(dot["cy"]) for dot in page.select("svg .yours circle")]
    assert heights[0] > heights[1] > float(page.select_one(".limit text")["y"])
    assert len(page.select("svg .reference circle")) == 2
    assert len(page.select("svg .stopped")) == 1
    assert "≥ 900 ms" in text_of(response, ".growth table")


def test_a_learner_out_of_diagnoses_still_sees_the_verdict(make_site):
    site = make_site(diagnoses_per_hour=1)
    learner = site.user("민지")
    learner.judged("(")
    learner.judged("(")
    response = Tab(site, learner).get("/submissions/2")
    assert text_of(response, "#result h2") == "Compile error"
    assert "for this hour" in text_of(response, "#diagnosis")
    assert not response.page.select("[data-live]")


def test_newer_tests_are_noted_and_a_rejudge_keeps_the_earlier_result(site, learner, admin, tab):
    learner.judged(RIGHT)
    admin.post("/problems/tiny/test-sets", json={"activate": True})
    build_quickly(site)
    assert "version 2 is now active" in tab.text("/submissions/1", "#result")
    admin.post("/rejudges", json={"problem": "tiny"})
    site.work()
    admin.post("/rejudges/1/apply")
    assert "now active" not in tab.text("/submissions/1", "#result")
    assert "Version 1" in tab.text("/submissions/1", "#history")


def test_results_are_filtered_and_paged_with_their_filters(site, learner, tab, monkeypatch):
    monkeypatch.setattr(submissions, "_ROWS", 2)
    for caller in (learner, site.user("other"), learner, learner):
        caller.judged("(")
    learner.submit(RIGHT)
    first = tab.get("/submissions?problem=1000&user=민지&verdict=ce")
    assert listed(first) == [4, 3]
    live = tab.get(first.page.select_one("#results")["data-live"])
    assert listed(live) == [4, 3]
    assert listed(tab.get(live.page.select_one("a[rel=next]")["href"])) == [1]
    assert listed(tab.get(f"/submissions?cursor={10**30}")) == [5, 4]
    assert "No result matches" in tab.text("/submissions?user=nobody")
    assert tab.get("/submissions?verdict=OK").status_code == 422


def test_results_can_be_for_their_owners_alone(make_site):
    site = make_site(results="owner")
    learner = site.user("민지")
    learner.submit(RIGHT)
    assert listed(Tab(site, learner).get("/submissions")) == [1]
    assert listed(Tab(site).get("/submissions")) == []
    assert Tab(site).get("/submissions/1").status_code == 404


def test_an_accepted_result_admits_a_failed_sample_that_does_not_count(learner, site, tab):
    learner.judged(RIGHT)
    failed = TestResult(Verdict.WA, 10, 9000, stdout="7\n", team_message="Too <b>small")
    change_result(site, 1, lambda result: replace(result, tests=(failed, *result.tests[1:])))
    for path in ("/submissions/1", "/submissions/1/live"):
        assert "9 of 10 tests passed. The others do not count" in tab.text(path, "#result")
        assert "Expected output" in tab.text(path, "#failure")
        assert tab.text(path, "#failure .prose code") == "Too <b>small"


def test_a_checkers_messages_are_shown_to_whom_they_are_for(site, learner, admin, tab):
    learner.judged(WRONG)
    failed = TestResult(Verdict.WA, 10, 9000, judge_message="Expected 41")
    change_result(site, 1, lambda result: replace(result, tests=(*result.tests[:-1], failed)))
    example = Counterexample("1\n", "1\n", "2\n", Verdict.WA, checker_message="Not a sum")
    with site.service.database.write() as session:
        found = Diagnosis(counterexample=example)
        explanations.record_diagnosis(site.service, session, 1, found, exam=False)
    assert tab.text("/submissions/1", ".prose code") == "Not a sum"
    assert Tab(site, admin).text("/submissions/1", ".prose code") == "Not a sum Expected 41"
    assert Tab(site).text("/submissions/1", ".prose code") == ""


@pytest.mark.parametrize(("title", "shown"), [(Message("N ≤ 10"), "N ≤ 10"), (None, "Subtask 1")])
def test_subtasks_and_their_tests_go_by_title(site, learner, tab, monkeypatch, title, shown):
    learner.judged(RIGHT)
    groups = ["sample"] * 2 + ["secret/g1"] * 3 + ["secret/g1/deep"] * 3 + ["secret/g10"] * 2
    monkeypatch.setattr(site.service.library, "groups", lambda _: groups)
    subtask = Subtask("secret/g1", Verdict.AC, Decimal(100), Decimal(100), title)
    change_result(site, 1, lambda result: replace(result, subtasks=(subtask,)))
    assert tab.text("/submissions/1", "#tests .wraps") == f"{shown} Sample {shown} Hidden test"
