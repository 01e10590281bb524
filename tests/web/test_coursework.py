"""A learner's pages: what is due, sending work to a round, and sitting an exam."""

import random
from datetime import timedelta
from decimal import Decimal

from playwright.sync_api import expect
from sqlalchemy import event, select

from pansa_problems.verdicts import Verdict
from pansa_service.rounds.marks import marks_of, windows_of
from pansa_service.rounds.own_marks import own_marks
from pansa_service.storage.models import Override, Problem, Round, Submission
from pansa_service.storage.states import Status
from tests.support.browser import (
    assert_accessible,
    assert_nothing_cut,
    button,
    enter_as,
    opened_page,
    serving,
)
from tests.support.courses import START, at
from tests.support.pages import Tab, text_of
from tests.support.site import RIGHT, WRONG


def solve(tab, path, source=RIGHT, *, before=lambda: None, **fields):
    """Open the problem's page, and send its form."""
    form = tab.get(path).page.select_one("#solution")
    hidden = {found["name"]: found["value"] for found in form.select("[type=hidden]")}
    before()
    return tab.post(form["action"], hidden | {"source": source, "language": "python3", **fields})


def test_a_site_with_no_round_shows_nothing_of_them(site, learner):
    for tab in (Tab(site), Tab(site, learner)):
        for path in ("/", "/problems/tiny", "/submissions"):
            page = tab.get(path).text
            assert "teaching.css" not in page
            assert "/courses" not in page


def test_the_front_page_shows_what_is_due_and_what_was_earned(course, clock):
    course.round("later", due_at=at(days=9))
    course.round("over")
    course.round("endless", late_percent_per_day=10)
    course.round("far", opens_at=at(days=60), due_at=at(days=61))
    course.round("open", "contest", by=course.admin, course=None, due_at=at(days=5))
    course.ann.judged(RIGHT)
    clock.set(days=2)

    def listed(caller):
        return {part: [it["slug"] for it in of] for part, of in caller.get("/agenda").json.items()}

    assert listed(course.ann) == {
        "due": ["later"],
        "done": ["endless", "over"],
        "to_join": ["open"],
    }
    assert listed(course.bob)["due"] == ["later", "endless"]
    assert listed(course.site.visitor) == {"due": [], "done": [], "to_join": ["open"]}
    tab = Tab(course.site, course.ann)
    assert "Due Wed, Mar 13, 2030 18:00 KST Open now Earned 10 / 10 points" in tab.text("/", "#due")
    assert tab.get("/account").page.select_one("[href='/account/sources']")
    assert "Courses" in tab.text("/", ".sections")


def test_more_rounds_cost_the_front_page_no_more_queries(course):
    tab, queries, counts = Tab(course.site, course.ann), [], []
    engine = course.site.service.database.engine
    event.listen(engine, "before_cursor_execute", lambda *call: queries.append(call))
    for numbers in (range(1), range(1, 50)):
        for number in numbers:
            course.round(f"hw{number}")
        queries.clear()
        assert len(tab.get("/").page.select("#due li")) == numbers.stop
        counts.append(len(queries))
    assert counts[0] == counts[1] > 0


def test_a_learners_own_marks_are_the_gradebooks(course):
    chance, ann = random.Random(14), course.ann.viewer.id
    for number in range(6):
        times = {"opens_at": at(days=number), "due_at": at(days=number + 1)}
        course.round(f"r{number}", late_percent_per_day=number % 3 * 15, **times)
    course.extend("r3", "ann", 600)
    with course.site.service.database.write() as session:
        rounds, tiny = session.scalars(select(Round)).all(), session.scalar(select(Problem.id))
        for _ in range(40):
            sent = Submission(
                user_id=chance.choice([ann, course.bob.viewer.id]),
                problem_id=tiny,
                round_id=chance.choice([None, chance.choice(rounds).id]),
                status=chance.choice([Status.FINISHED] * 4 + [Status.CANCELLED]),
                verdict=chance.choice([Verdict.WA] * 4 + [Verdict.JE, None]),
                score=Decimal(chance.randrange(4)),
                max_score=Decimal(3),
                created_at=START + timedelta(hours=chance.randrange(200)),
                language="python3",
                source="",
            )
            session.add(sent)
        given = {"points": Decimal(4), "reason": "", "author": ""}
        session.add(Override(round_id=rounds[0].id, user_id=ann, problem_id=tiny, **given))
        session.flush()

        found = own_marks(session, ann, {it: windows_of(session, it, [ann])[ann] for it in rounds})

        each = {(it.id, tiny): marks_of(session, it, [ann]).get((ann, tiny)) for it in rounds}
    assert found == {cell: mark for cell, mark in each.items() if mark}
    assert len({mark.points for mark in found.values()}) > 2


def test_late_work_is_told_its_cost_before_and_after(course, clock):
    course.round(late_percent_per_day=10)
    course.round("other", due_at=at(days=9))
    tab = Tab(course.site, course.ann)
    assert "counts for these assignments: HW is due on" in tab.text("/problems/tiny", ".desk")
    clock.set(days=1, seconds=-5)
    assert tab.get("/rounds/hw/status").page.div["data-pause"] == "6"
    clock.set(days=2, seconds=1)
    assert "A submission now loses 20%" in tab.text("/rounds/hw/status", ".status")
    assert "A submission now loses 20%" in tab.text("/problems/tiny?round=hw", ".desk")

    sent = solve(tab, "/problems/tiny?round=hw").location
    course.site.work()

    credit = "This earned 8 of 10 points in HW. It was late, which costs 20% of what it earns."
    assert tab.text(sent, "#credits") == tab.text(f"{sent}/live", "#credits") == credit
    assert "8 Late, −20% 10" in tab.text("/rounds/hw", "#round-problems")
    staff = Tab(course.site, course.assistant)
    assert staff.text(sent, "#credits") == credit
    assert "김민지 ann" in staff.text("/submissions?round=hw")
    assert "Wed, Mar 6, 2030 18:00:01 KST" in staff.text("/submissions/live?round=hw", "td")
    assert "김민지" not in tab.text("/submissions?round=hw")
    assert "No submissions yet" in staff.text("/submissions?round=other")
    trial = solve(staff, "/problems/tiny?round=hw").location
    assert staff.text(trial, "#credits") == "This does not count for HW."


def test_the_round_is_kept_on_the_way(course):
    course.round()
    course.hide_tiny()
    tab, path = Tab(course.site, course.ann), "/problems/tiny?round=hw"

    assert Tab(course.site).get(path).location == "/sign-in?next=/problems/tiny?round%3Dhw"
    assert tab.get(path).page.select_one("[hreflang]")["href"] == f"{path}&lang=ko"
    assert solve(tab, path, action="samples").location == f"{path}&run=1"
    again = tab.get(solve(tab, path).location).page.select_one("main .primary")
    assert again["href"] == f"{path}&edit=1"


def test_a_refusal_after_the_close_loses_no_code(course, clock):
    course.round()
    tab, path = Tab(course.site, course.ann), "/problems/tiny?round=hw"
    refused = solve(tab, path, before=lambda: clock.set(days=2))
    assert "HW has closed" in text_of(refused, "#run")
    assert refused.page.select_one("#source").text.strip() == RIGHT.strip()
    assert course.ann.read(solve(tab, path).location.split("/")[-1])["round"] is None  # practice

    course.round("quiz", "exam", opens_at=at(days=2), due_at=at(days=3))
    course.extend("quiz", "bob", 60)
    course.admin.call("PATCH", "/rounds/hw", json={"problems": []})
    course.hide_tiny()
    refused = solve(tab, "/problems/tiny", before=lambda: clock.set(days=3, seconds=1))
    assert (refused.status_code, refused.page.select_one("pre code").text) == (409, RIGHT)
    assert tab.get("/problems/tiny?round=quiz").location == "/rounds/quiz"


def test_sending_joins_a_contest_of_the_site_and_is_sealed(course):
    course.round("open", "contest", by=course.admin, course=None)
    tab = Tab(course.site, course.ann)
    assert "Sign in to take part" in Tab(course.site).text("/rounds/open")
    assert "By submitting, you join OPEN." in tab.text("/problems/tiny?round=open")

    sent = solve(tab, "/problems/tiny?round=open").location
    course.site.work()

    assert "only the overall result and the samples" in (result := tab.text(sent, "#result"))
    assert "passed" not in result
    assert "You are taking part in OPEN." in tab.text("/rounds/open")


def test_an_exam_from_its_code_to_handing_in(course, clock):
    earlier = course.ann.submit(RIGHT)
    course.round("quiz", "exam", code="Owl", duration_minutes=30)
    tab = Tab(course.site, course.ann)
    assert not tab.get("/problems/tiny?round=quiz").page.select("[name=round]")
    refused = tab.post("/rounds/quiz", {"code": "cat"})
    assert "That code is wrong." in text_of(refused)
    assert refused.page.select_one("#code")["value"] == "cat"
    assert "Owl" not in refused.text

    tab.post("/rounds/quiz", {"code": "owl"})
    clock.set(minutes=10)
    for path in ("/", "/account", "/nowhere"):
        assert tab.get(path).page.select_one(".exam-bar [role=timer]")["data-left-ms"] == "1200000"
    assert "While you sit an exam" in text_of(tab.get(f"/submissions/{earlier}"))
    assert "You have submitted nothing for: A" in tab.text("/rounds/quiz/hand-in")
    sent = solve(tab, "/problems/tiny", WRONG).location
    course.site.work()
    assert tab.text(sent, "#credits") == "This counts for QUIZ."
    for path in (sent, "/submissions", "/rounds/quiz", "/", "/problems/tiny/statistics"):
        assert not {"None", "Hidden"} & set(tab.text(path).split())
    assert "Score" not in tab.text(sent, "#result")

    assert [tab.post("/rounds/quiz/hand-in").location for _ in "12"] == ["/rounds/quiz"] * 2
    clock.set(minutes=11)
    assert "You have handed in QUIZ." in tab.text("/rounds/quiz")
    assert not tab.get("/").page.select(".exam-bar")


def test_an_exam_is_planned_and_sat_in_a_browser(course, clock, chromium):
    phone = {"viewport": {"width": 320, "height": 700}, "timezone_id": "Europe/Paris"}
    with serving(course.site) as address, opened_page(chromium, address, **phone) as page:
        enter_as(page, course.teacher)
        page.goto("/courses")
        expect(page.locator("#timezone")).to_have_value("Europe/Paris")
        page.goto("/courses/cs1/new-round")
        expect(page.locator("#duration_minutes")).to_be_hidden()
        page.check("[value=exam]")
        page.fill("#title", "Quiz")
        page.fill("#duration_minutes", "30")
        page.click("[value='add:tiny']")
        expect(page.locator("#chosen .caution")).to_be_visible()
        assert_nothing_cut(page)
        assert_accessible(page)
        page.press("#title", "Enter")
        expect(page.locator(".facts")).to_contain_text("18:00 KST")

        enter_as(page, course.ann)
        page.clock.install(time=0)  # the browser's date is sixty years out
        page.goto("/problems/tiny")
        drafts = {f"pansa:draft:{course.ann.viewer.id}:tiny": "mine", "pansa:draft::tiny": "theirs"}
        drafts[f"{next(iter(drafts))}:replaced"] = '[{"text": "older", "at": 0}]'
        page.evaluate("drafts => Object.assign(localStorage, drafts)", drafts)
        page.reload()
        timer, source = page.get_by_role("timer"), page.locator("textarea#source")
        expect(source).to_have_value("mine")
        with page.context.new_page() as other_tab:
            other_tab.goto("/rounds/cs1-1")
            button(other_tab, "Start the exam").click()
            expect(timer).to_contain_text("0:29:")
            other_tab.context.clear_cookies()
            other_tab.goto("/")  # a visitor's page does not say that the exam is over
            assert other_tab.evaluate("localStorage['pansa:exam']")
        enter_as(page, course.ann)
        page.goto("/problems/tiny", referer=f"{address}/sign-in", wait_until="networkidle")
        expect(source).to_have_value("")
        expect(page.locator("#replaced")).to_be_hidden()
        page.get_by_role("textbox", name="Source").fill("typed")
        page.reload()
        expect(source).to_have_value("typed")
        assert_nothing_cut(page)

        course.extend("cs1-1", "ann", 15)
        page.clock.fast_forward(11_000)
        expect(timer).to_contain_text("0:44:")
        clock.set(minutes=46)
        page.clock.fast_forward(11_000)
        expect(page.locator(".exam-bar")).to_contain_text("Time is up.")
        expect(source).to_have_value("typed")
