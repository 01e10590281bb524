import csv
import io
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from pansa_service.gradebook.sources import folder_names
from pansa_service.gradebook.spreadsheets import as_csv, as_workbook
from pansa_service.rounds.finding import Participant
from pansa_service.web.teaching import gradebook
from tests.support.courses import at
from tests.support.pages import Tab, text_of
from tests.support.results import copy_tiny, send

CELL = "/rounds/hw/scores/ann/tiny"


@pytest.fixture
def graded(course):
    """Ann was a day late with `tiny` and met a judge error on `two`; Bob sent nothing."""
    copy_tiny(course.site, "two")
    problems = [{"problem": "tiny", "points": 10}, {"problem": "two", "points": 5}]
    course.round(problems=problems, late_percent_per_day=25, closes_at=at(days=3))
    send(course.ann, ("WA", 40, 100), source="# first\n")
    send(course.ann, hours=25, round="hw", source="# coding: cp949\n# 둘째\n")
    send(course.ann, "JE", problem="two")
    return course


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def override(caller, points, reason="Appeal", **more):
    return caller.call("PUT", CELL + "/override", json={"points": points, "reason": reason, **more})


def changes(course):
    log = course.assistant.get("/courses/cs1/gradebook/changes").json["items"]
    return [(entry["actor"], entry["subject"]) for entry in log]


def test_grades_are_for_the_staff_and_overrides_for_teachers(graded):
    outsider = graded.site.user("eve")
    for path in (
        *("/rounds/hw/scores", "/rounds/hw/sources", CELL, "/courses/cs1/sources"),
        *("/courses/cs1/gradebook?format=csv", "/courses/cs1/gradebook/changes"),
    ):
        callers = (graded.assistant, graded.ann, outsider)
        assert [who.get(path).status_code for who in callers] == [200, 403, 404], path
    assert override(graded.teacher, 9).status_code == 200
    assert override(graded.assistant, 10).status_code == 403
    assert graded.assistant.call("DELETE", CELL + "/override").status_code == 403
    assert Tab(graded.site, graded.assistant).get(CELL).page.select("main form") == []


def test_the_grid_marks_its_cells_and_finds_a_learner(graded, monkeypatch):
    graded.add("bob", "learner", display_name="<b>박</b>")
    graded.teacher.call(
        "PUT", "/rounds/hw/scores/bob/two/override", json={"points": 2, "reason": "On paper"}
    )
    tab = Tab(graded.site, graded.assistant)

    def rows(path):
        found = tab.get(path).page.select("tbody tr")
        return [[cell.get_text() for cell in row.select("th, td")] for row in found]

    ann, bob = ["김민지0012", "◷7.5", "!", "7.5"], ["<b>박</b>0034", "–", "✎2", "2"]
    assert rows("/rounds/hw/scores") == [ann, bob]
    assert rows("/courses/cs1/gradebook?search=민 지") == [[ann[0], "7.5", *ann[1:]]]
    assert rows("/rounds/hw/scores?search=34") == [bob]
    page = tab.get("/courses/cs1/gradebook")
    assert page.page.select_one("tbody td a")["href"] == CELL
    assert text_of(page, ".notice").startswith("1 score here is not final")
    monkeypatch.setattr(gradebook, "ROWS_A_PAGE", 1)
    assert rows(tab.get("/rounds/hw/scores").page.select_one("[rel=next]")["href"]) == [bob]


def test_a_cell_says_what_each_submission_earned_or_why_it_does_not_count(graded):
    graded.round("other", opens_at=at(days=-1), due_at=at(days=9))
    for result in ("cancelled", "queued", "JE"):
        send(graded.ann, result)
    for more in ({"hours": -1}, {"hours": 73}, {"round": "other"}):
        send(graded.ann, **more)

    listed = graded.assistant.get(CELL).json["submissions"]

    assert [(it["standing"], it["earned"]) for it in reversed(listed)] == [
        *(("not_best", 4), ("counted", 7.5), ("cancelled", None), ("waiting", None)),
        *(("judge_error", None), ("too_early", None), ("too_late", None), ("sent_elsewhere", None)),
    ]
    assert "7.5 Late −25% Counted" in Tab(graded.site, graded.assistant).text(CELL)


def test_a_cell_gives_no_points_to_work_that_was_sent_for_another_course(graded):
    send(graded.ann, courses="[999]")

    newest = graded.admin.get(CELL).json["submissions"][0]

    assert (newest["standing"], newest["earned"]) == ("sent_elsewhere", None)


def test_practice_outside_a_round_is_not_its_last_submission(graded):
    send(graded.ann, hours=73)
    send(graded.bob, hours=-1)

    people = graded.assistant.get("/rounds/hw/participants").json["items"]

    assert [it["last_submission_at"] for it in people] == ["2030-03-05T10:00:00Z", None]


def test_the_log_has_both_values_and_the_whole_reason_once(graded):
    reason = "이의 신청 " * 150 + "end"
    for _ in range(2):
        assert override(graded.teacher, 9, reason).json["points"] == 9
    for _ in range(2):
        assert graded.teacher.call("DELETE", CELL + "/override?reason=Oops").status_code == 204

    assert changes(graded) == [
        ("kim", "hw: ann: tiny: 9 → 7.5: Oops"),
        ("kim", f"hw: ann: tiny: 7.5 → 9: {reason}"),
    ]
    assert reason in Tab(graded.site, graded.assistant).text("/courses/cs1/gradebook/changes")


def test_bad_overrides_change_nothing(graded):
    bad = [(-1, "x"), (1.234, "x"), ("NaN", "x"), ("1e999999", "x"), (1, " "), (1, "x" * 1001)]
    assert {override(graded.teacher, *it).status_code for it in bad} == {422}
    tab = Tab(graded.site, graded.teacher)
    for points in ("", "7,5", "sNaN", "inf"):
        refused = tab.post(CELL, {"points": points, "reason": "Typed", "based_on": "none"})
        assert (refused.status_code, text_of(refused, "textarea")) == (422, "Typed")
    assert changes(graded) == []


def test_a_second_teacher_is_told_of_the_first_ones_override(graded):
    graded.add("lee", "teacher")
    tab = Tab(graded.site, graded.assistant)
    form = {"points": "3", "reason": "Copied"}
    form["based_on"] = tab.get(CELL).page.select_one("#based_on")["value"]
    override(graded.teacher, 9)

    assert override(graded.assistant, 3).status_code == 409
    assert graded.assistant.call("DELETE", CELL + "/override").status_code == 409
    refused = tab.post(CELL, form)
    assert refused.status_code == 409
    assert "kim has set this score to 9" in text_of(refused, "[role=alert]")
    assert (text_of(refused, "#score"), text_of(refused, "textarea")) == ("9 / 10", "Copied")

    form["based_on"] = refused.page.select_one("#based_on")["value"]
    assert text_of(tab.post(CELL, form, follow_redirects=True), "#score") == "3 / 10"
    assert tab.post(CELL, {**form, "remove": "yes"}).status_code == 409
    form["based_on"] = graded.teacher.get(CELL).json["version"]
    removed = tab.post(CELL, {**form, "remove": "yes"}, follow_redirects=True)
    assert text_of(removed, "#score") == "7.5 / 10"


def test_exports_have_a_row_for_each_learner_and_say_what_is_not_final(graded):
    graded.add("bob", "learner", display_name="=1+1")

    text = graded.assistant.get("/courses/cs1/gradebook?format=csv").data
    book = Tab(graded.site, graded.assistant, "ko").get("/rounds/hw/scores?format=xlsx").data

    headings, *rows = rows_of(text)
    assert text.startswith(b"\xef\xbb\xbfStudent number,Name,Login name,E-mail,HW: A. ")
    assert headings[6:] == ["HW: Total (15)", "Total (15)", "Not final"]
    assert rows == [
        ["0012", "김민지", "ann", "", "7.5", "", "7.5", "7.5", "Judge error: hw B"],
        ["0034", "'=1+1", "bob", "", "", "", "0", "0", ""],
    ]
    headings, ann, bob = load_workbook(io.BytesIO(book)).active.values
    assert (headings[0], ann[:7]) == ("학번", ("0012", "김민지", "ann", None, 7.5, None, 7.5))
    assert bob == ("0034", "=1+1", "bob", None, None, None, 0, None)


def test_text_stays_text_in_a_spreadsheet():
    texts = ["=1+1", " @SUM(A1)", "-2", "＝1", "#N/A", "a\x00b\uffff\ud800", "a,b\\", "007"]
    cleaned = "a\ufffdb\ufffd\ufffd"

    sheet = load_workbook(io.BytesIO(as_workbook([texts, texts], "Sheet", 1))).active

    assert {cell.data_type for row in sheet for cell in row} == {"s"}
    assert [cell.value for cell in sheet[2]] == [*texts[:5], cleaned, *texts[6:]]
    guarded = ["'" + text for text in texts[:4]]
    assert rows_of(as_csv([texts])) == [[*guarded, "#N/A", cleaned, "a,b\\ ", "007"]]


def test_a_zip_holds_each_counted_source_once_for_each_round(graded):
    graded.round("extra")
    send(graded.bob, source="# bob\n")

    archive = ZipFile(io.BytesIO(graded.assistant.get("/courses/cs1/sources").data))

    assert {name: archive.read(name).decode() for name in archive.namelist()[1:]} == {
        "hw/0012_김민지_ann/A-tiny.py": "# coding: utf-8\n# 둘째\n",
        "extra/0012_김민지_ann/A-tiny.py": "# first\n",
        "hw/0034_김민지_bob/A-tiny.py": "# bob\n",
        "extra/0034_김민지_bob/A-tiny.py": "# bob\n",
    }
    assert rows_of(archive.read("index.csv"))[2][4:] == ["B-two", "", "", "", "Judge error"]


def test_folders_are_safe_and_distinct():
    people = [("a b", None), ("A.b", None), ("con", None), ("x", "../..\\y:"), ("z", "가" * 200)]
    learners = [Participant(id_, *person) for id_, person in enumerate(people)]
    expected = ["a_b", "A_b~2", "con_", "_y__x", "가" * 20 + "_z"]
    assert list(folder_names(learners).values()) == expected


def test_a_learner_downloads_their_own_sources_but_not_in_an_exam(graded, clock):
    graded.round("final", "exam", opens_at=at(days=5), due_at=at(days=6))
    send(graded.bob)

    def names(reply):
        archive = ZipFile(io.BytesIO(reply.data))
        assert len(rows_of(archive.read("index.csv"))) == len(archive.namelist())
        return archive.namelist()[1:]

    assert names(graded.ann.get("/me/sources")) == ["tiny/1.py", "tiny/2.py", "two/3.py"]
    clock.set(days=5, hours=1)
    sent = send(graded.ann, round="final", hours=121)
    assert names(Tab(graded.site, graded.ann).get("/account/sources")) == [f"tiny/{sent}.py"]
