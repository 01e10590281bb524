import io
import json

import pytest
from playwright.sync_api import expect
from sqlalchemy import func, select, update

from pansa_problems.files import read_folder
from pansa_service.access.viewer import HOST
from pansa_service.authoring.drafts import reading
from pansa_service.authoring.packages import import_problem
from pansa_service.storage import blobs
from pansa_service.storage.models import Blob, User
from pansa_service.storage.models.files import BlobReview
from tests.support.browser import assert_accessible, assert_nothing_cut, button, sign_in, working
from tests.support.packages import zipped
from tests.support.pages import Tab, build_quickly, text_of
from tests.support.site import PASSWORD
from tests.support.stores import TINY
from tests.web.test_admin import filled

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'
DOUBLE = {
    "title.en": "Double",
    "statement.en": "Print $2x$.",
    "solution": 'print(2 * int(input("x? ")))',
    "test.a.input": "1",
    "test.a.sample": "on",
    "test.b.input": "5",
}
HALF = '''"""# Half

Return half of `n`, rounded down.

>>> half(5)
2
"""


def half(n: int) -> int:
    return n // 2
'''


@pytest.fixture
def site(undiagnosed_site):
    return undiagnosed_site


def make_teacher(site, name, **options):
    teacher = site.user(name, **options)
    with site.service.database.write() as session:
        session.execute(update(User).filter_by(name=name).values(is_teacher=True))
    return teacher


@pytest.fixture
def teacher(site):
    return make_teacher(site, "선생")


class Draft:
    """One draft, through the API."""

    def __init__(self, caller, fields=(), **body):
        self.caller, self.site = caller, caller.site
        self.path = f"/drafts/{caller.post('/drafts', json=body).json['id']}"
        self.page = f"/admin{self.path}"
        self.change(dict(fields))

    def read(self):
        return self.caller.get(self.path).json

    def change(self, fields, **body):
        response = self.caller.call("PATCH", self.path, json={"fields": fields, **body})
        assert response.status_code == 200, response.json
        return response.json

    def send(self, **body):
        return self.caller.post(f"{self.path}/publish", json=body)

    def publish(self, **body):
        response = self.send(**body)
        assert response.status_code == 202, response.json
        build_quickly(self.site)
        return self.read()

    def upload(self, place, data, name="a.zip", method="POST"):
        form = {"file": (io.BytesIO(data), name)}
        return self.caller.call(method, f"{self.path}/{place}", data=form)


def test_a_teacher_writes_tries_and_shows_a_problem(site, learner, open_page):
    make_teacher(site, "kim", password=PASSWORD)
    page = open_page(viewport={"width": 360, "height": 740})
    sign_in(page, "kim", then="/admin/new")
    assert_accessible(page)
    button(page, "Open the editor").click()
    page.get_by_label("Title").first.fill("Hello")
    page.locator("[name='statement.en']").fill("Greet the **world**.")
    expect(page.locator("#preview-en strong")).to_have_text("world")
    page.set_input_files("[name=pictures]", {"name": "a dot.svg", "mimeType": "", "buffer": SVG})
    button(page, "Insert a-dot.svg").click()
    expect(page.locator("#preview-en img")).to_have_js_property("naturalWidth", 9)
    button(page, "Add a test").click()
    page.get_by_label("Sample", exact=True).check()
    expect(page.locator("#saving")).to_have_text("Saved")

    page.context.clear_cookies()
    page.get_by_role("textbox", name="Output").fill("Hello, World!")
    button(page, "Try it first").click()
    expect(page.locator("#signed-out")).to_be_visible()
    page.once("dialog", lambda leaving: leaving.accept())
    sign_in(page, "kim", then="/admin/drafts/1")
    expect(page.get_by_role("textbox", name="Output")).to_have_value("Hello, World!")
    page.errors.clear()  # the refused saves

    page.get_by_label("Reference solution", exact=True).fill("print('Hello')")
    with working(site):
        button(page, "Try it first").dblclick()
        expect(page.locator("#status")).to_contain_text("Test 1 · The reference solution")
        assert_accessible(page)
        assert_nothing_cut(page)
        page.get_by_label("Reference solution", exact=True).fill("")
        button(page, "Publish the changes").click()
        expect(button(page, "Show it to learners")).to_be_visible()
    assert learner.get("/problems/hello").status_code == 404
    with page.expect_navigation():
        button(page, "Show it to learners").click()

    problem = learner.get("/problems/hello").json
    assert [(it["input"], it["output"]) for it in problem["samples"]] == [("", "Hello, World!\n")]
    assert problem["test_set"] == 2 and "a-dot.svg" in problem["statement"]
    assert learner.judged("print('Hello, World!')", "hello")["verdict"] == "AC"


def test_words_keep_the_tests_and_all_else_makes_a_version(site, teacher, learner):
    draft = Draft(teacher, DOUBLE | {"time_limit": "1.50", "test.b.points": "7"})
    assert draft.publish()["changed"] == []
    judged = learner.judged('print(int(input("Enter: ")) * 2)', "double")
    assert (judged["verdict"], judged["score"]) == ("AC", 7)

    draft.change({"title.ko": "두 배", "statement.ko": "두 배를 출력"})
    draft.publish()
    assert learner.get("/problems/double").json["test_set"] == 1
    draft.change({"test.a.input": "4"})
    assert draft.publish()["changed"] == []

    problem = learner.get("/problems/double", headers={"Accept-Language": "ko"}).json
    assert (problem["test_set"], problem["limits"]["time_ms"]) == (2, 1500)
    assert [(it["input"], it["output"]) for it in problem["samples"]] == [("4\n", "8\n")]
    assert teacher.get("/problems/double/state").json["titles"] == {"en": "Double", "ko": "두 배"}
    assert [test["field"] for test in draft.read()["tests"]] == ["test.a", "test.b"]
    assert teacher.get("/drafts").json["items"] == []


def test_a_failed_build_keeps_the_edits_and_speaks_the_editors_words(site, teacher):
    draft = Draft(teacher, DOUBLE)
    draft.publish()
    draft.change({"test.c.input": "x", "statement.en": "New words."})

    assert [draft.send().json["build"]["version"] for _ in range(2)] == [2, 2]
    build_quickly(site)

    failed = draft.read()
    (remark,) = failed["build"]["remarks"]
    assert remark["message"]["en"].startswith("Test 3: The reference solution exited with 1")
    assert set(failed["changed"]) == {"test.c", "statement.en"}
    assert "New words" not in teacher.get("/problems/double").json["statement"]
    draft.change({"test.c.input": "3"})
    assert draft.publish()["build"]["status"] == "active"
    assert "New words" in teacher.get("/problems/double").json["statement"]


def test_a_build_that_ends_while_the_draft_is_read_is_shown_as_ended(site, teacher, monkeypatch):
    draft, real = Draft(teacher, DOUBLE), reading.get_test_set
    draft.send()

    def after_the_build(*arguments):
        build_quickly(site)
        return real(*arguments)

    monkeypatch.setattr(reading, "get_test_set", after_the_build)

    assert "open to learners" in Tab(site, teacher).text(f"{draft.page}/status", "#status")


def test_what_is_typed_during_a_build_is_still_a_draft_after_it(site, teacher):
    draft = Draft(teacher, DOUBLE)
    draft.publish()
    draft.change({"time_limit": "3", "memory": "64", "test.b.input": "6"})
    draft.send()

    draft.change({"time_limit": "2", "test.b.input": "7"})
    assert draft.send().status_code == 409
    build_quickly(site)

    after = draft.read()
    assert (set(after["changed"]), after["outdated"]) == ({"time_limit", "test.b"}, [])
    assert [test["input"]["text"] for test in after["tests"]] == ["1\n", "7\n"]


def test_an_empty_output_is_asked_about(site, teacher):
    draft = Draft(teacher, {"title.ko": "침묵", "statement.ko": "쉿", "test.a.silent": "on"})

    build = draft.publish()["build"]

    assert build["awaits_confirmation"] and "yaml" not in json.dumps(build)
    Tab(site, teacher).post(draft.page, {"action": "confirm"})
    build_quickly(site)
    assert draft.read()["has_tests"]


def test_two_tabs_merge_and_neither_overwrites_the_other_unasked(site, teacher):
    draft, tab = Draft(teacher, DOUBLE), Tab(site, teacher)
    opened = filled(tab.get(draft.page), "#editor")
    tab.post(draft.page, opened | {"statement.en": "Theirs.", "memory": "64", "test.b.input": "6"})

    clash = tab.post(draft.page, opened | {"statement.en": "Mine.", "test.b.output": "12"})

    assert clash.status_code == 409 and "Theirs." in text_of(clash, "#clashes")
    merged = draft.read()
    assert (merged["fields"]["statement.en"], merged["fields"]["memory"]) == ("Theirs.", "64")
    assert [merged["tests"][1][side]["text"] for side in ("input", "output")] == ["6\n", "12\n"]
    tab.post(draft.page, filled(clash, "#editor") | {"action": "overrule"})
    tab.post(draft.page, opened)  # as by Back and a reload
    assert draft.read()["fields"] == merged["fields"] | {"statement.en": "Mine."}
    tab.post(f"{draft.page}/discard", {"saves": merged["saves"]})
    assert teacher.get(draft.path).status_code == 200


def test_an_old_draft_undoes_nothing_that_was_published_since(site, admin):
    draft = Draft(admin, {"statement.en": "Mine.", "title.ko": "내 제목"}, problem="tiny")
    admin.post(
        "/problems/tiny/words", json={"language": "en", "title": "New", "statement": "Theirs"}
    )

    assert draft.send().status_code == 409
    assert "Theirs" in Tab(site, admin).text(draft.page, "#outdated")
    draft.change({}, keep=["statement.en"])
    draft.publish()

    assert admin.get("/problems/tiny/state").json["titles"] == {"en": "New", "ko": "내 제목"}
    assert "Mine." in admin.get("/problems/tiny").json["statement"]


def test_the_editor_names_the_languages_that_its_limits_do_not_bind(site, admin):
    files = dict(read_folder(TINY))
    files["pansa.yaml"] += b"limits: {java: {memory: 512}, cpp: {time_limit: 1}}\n"
    import_problem(site.service, HOST, "apart", files)

    shown = Tab(site, admin).text(Draft(admin, problem="apart").page, "#own-limits")

    assert shown.endswith(": C++, Java")
    assert Draft(admin, problem="tiny").read()["own_limits"] == []


def test_a_refusal_is_shown_at_its_field_with_what_was_typed(site, teacher):
    draft, tab = Draft(teacher, DOUBLE), Tab(site, teacher)
    for name, typed in (
        ("memory", "lots"),
        ("slug", "tiny"),
        ("slug", "두배"),
        ("title.en", "x" * 2000),
    ):
        refused = tab.post(draft.page, {"memory": "64", name: typed, "action": "publish"})

        wrong = refused.page.select_one("[aria-invalid]")
        assert (refused.status_code, wrong["name"], wrong["value"]) == (422, name, typed)


def test_a_zip_adds_its_tests_once_and_a_large_one_is_shown_in_part(site, teacher):
    large = b"1234567\n" * 100_000
    files = {f"input{n}.txt": f"{n}\r\n" for n in range(2, 26)} | {"input1.txt": large}
    archive = zipped(files | {"statement.md": "# 합\n\n더하세요."})
    draft = Draft(teacher, {"title.ko": "내 제목"})

    notes = [draft.upload("tests", archive).json["notes"][0]["en"] for _ in range(2)]

    assert notes == ["25 tests were added.", "0 tests were added."]
    view = draft.read()
    assert (view["fields"]["title.ko"], view["fields"]["statement.ko"]) == ("내 제목", "더하세요.")
    assert (view["pages"], view["tests"][0]["input"]["size"]) == (2, len(large))
    assert len(Tab(site, teacher).get(draft.page).data) < len(large) / 5
    first, second = (f"tests/{test['field'][5:]}/input" for test in view["tests"][:2])
    assert teacher.get(f"{draft.path}/{first}").data == large
    draft.upload(second, "가\r\n".encode("utf-16"), method="PUT")
    assert draft.read()["tests"][1]["input"]["text"] == "가\n"


def test_a_zips_checker_fills_the_fields_unless_it_has_more_files(site, teacher):
    draft = Draft(teacher)
    tests = {"1.in": "1", "1.out": "1"}
    files = tests | {"checker.py": "import sys\nsys.exit(42)\nsys.exit(43)\n"}

    refused = draft.upload("tests", zipped(tests | {"chk.c": '#include "a.h"', "a.h": "42 43"}))

    assert refused.status_code == 422 and "what chk.c asks" in refused.text
    assert draft.read()["tests"] == []
    source = '#include "testlib.h"\nint main(int c, char** v) { registerTestlibCmd(c, v); }\n'
    draft.upload("tests", zipped(tests | {"check.cpp": source, "testlib.h": "//\n"}))
    names = ("checker", "written_in.checker", "protocol.checker", "testlib")
    assert [draft.read()["fields"][name] for name in names] == [source, "cpp", "testlib", "//\n"]
    upload = {"package": (io.BytesIO(zipped(files)), "checked.zip")}
    assert Tab(site, teacher).post("/admin/import", upload).status_code == 303
    assert "comparison" in Draft(teacher, problem="checked").read()["locks"]


def test_a_drafts_files_outlast_tidying_and_go_with_it(site, teacher):
    def tidied():
        with site.service.database.write() as session:
            session.execute(update(BlobReview).values(due_ms=0))
            while blobs.tidy(session):
                pass
            return session.scalar(select(func.count()).select_from(Blob))

    before = tidied()
    draft = Draft(teacher, {"test.a.input": "only here"})
    names = [draft.upload("pictures", data, "a.svg").json["name"] for data in (SVG, SVG + b"\n")]

    assert names == ["a.svg", "a-2.svg"] and tidied() == before + 3
    assert Tab(site, teacher).get(f"{draft.page}/files/pictures/a.svg").data == SVG
    teacher.call("DELETE", draft.path)
    assert tidied() == before


def test_only_its_author_and_administrators_reach_a_draft(site, teacher, admin, learner):
    draft, other = Draft(teacher, DOUBLE), make_teacher(site, "other")

    for _ in ("new", "published"):
        statuses = [who.get(draft.path).status_code for who in (teacher, admin, other, learner)]
        assert statuses == [200, 200, 404, 403]
        assert other.get("/drafts").json["items"] == []
        draft.send()
    assert other.post("/drafts", json={"problem": "double"}).status_code == 403


def test_its_authors_trial_leaves_a_problem_deletable_and_a_learners_does_not(
    site, teacher, learner
):
    tab = Tab(site, teacher)
    for slug, solver, status in (("mine", teacher, 404), ("theirs", learner, 200)):
        Draft(teacher, DOUBLE | {"slug": slug}).publish()
        submission = solver.judged("print(0)", slug)["id"]
        teacher.post("/rejudges", json={"submission": submission})
        site.work()

        tab.post(f"/admin/problems/{slug}/delete")

        assert teacher.get(f"/problems/{slug}").status_code == status


def test_a_pasted_function_is_refused_at_its_line_or_becomes_a_problem(site, teacher, learner):
    tab = Tab(site, teacher)
    form, wrong = filled(tab.get("/admin/new"), "#paste"), HALF.replace("n: int", "n: complex")

    upload = (io.BytesIO(wrong.encode("utf-16")), "half.py")
    refused = tab.post("/admin/new", form | {"file": upload})

    assert "def half(n: complex)" in text_of(refused, "[role=alert]")
    assert filled(refused, "#paste")["source"] == wrong
    made = {tab.post("/admin/new", form | {"source": HALF}).location for _ in range(2)}
    assert made == {"/admin/drafts/1"}
    build_quickly(site)
    assert learner.judged("def half(n):\n    return n >> 1\n", "half")["verdict"] == "AC"

    draft = Draft(teacher, {"function": HALF.replace("half(5)\n2", "half(5)\n3")}, problem="half")
    (remark,) = draft.publish()["build"]["remarks"]
    assert remark["message"]["en"].startswith("A call in your file · Your function")


def test_each_teacher_gets_a_copy_of_an_example(site, teacher):
    other = make_teacher(site, "other")
    slug = teacher.get("/examples").json["items"][0]["slug"]

    for _ in range(2):
        Tab(site, teacher).post(f"/admin/examples/{slug}", {"key": "one click"})
    copy = other.post("/exercises", json={"example": slug}).json

    assert copy["problem"] == f"{slug}-2"
    assert [who.get(f"/problems/{slug}/state").status_code for who in (teacher, other)] == [
        200,
        404,
    ]
