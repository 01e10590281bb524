import ast
import io
from pathlib import Path

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

import pansa_service
from pansa_service.access.viewer import HOST
from pansa_service.accounts.sessions import sign_in as check_password
from pansa_service.authoring.packages import import_problem
from pansa_service.storage.models import Problem, User
from pansa_service.web.admin.audit_wording import ACTIONS
from pansa_worker.jobs import grading
from tests.support.browser import assert_accessible, assert_nothing_cut, sign_in, working
from tests.support.pages import Tab, build_quickly, text_of
from tests.support.site import PASSWORD, RIGHT, SLY, SLY_INPUT, quick_version
from tests.web.access_world import SPARE, zip_of

DOUBLE = {
    "slug": "double",
    "language": "ko",
    "title": "<b>두 배</b>",
    "statement": "$2x$를 출력하시오. <script>alert(1)</script>",
    "time_limit": "0.3",
    "memory": "64",
    "samples": "1",
}


def zipped(files, name="tests.zip"):
    return io.BytesIO(zip_of(files)), name


def filled(response, selector="main form[method=post]"):
    """What a browser would send of that form, files apart."""
    form = response.page.select_one(selector)
    typed = form.select("input:not([type=checkbox], [type=file]), input[checked]")
    return {
        **{box["name"]: box.get("value", "") for box in typed},
        **{box["name"]: box.text.lstrip("\r\n") for box in form.select("textarea")},
        **{chosen.parent["name"]: chosen["value"] for chosen in form.select("option[selected]")},
    }


def test_an_administrator_adds_a_test_regenerates_and_rejudges(site, learner, page):
    site.user("teacher", admin=True, password=PASSWORD)
    sly = learner.judged(SLY)["id"]
    sign_in(page, "teacher", then="/admin")
    assert_accessible(page)
    page.get_by_role("link", name="Manage tiny").click()

    with working(site):
        page.fill("#input", SLY_INPUT)
        page.get_by_role("button", name="Add as a test").click()
        expect(page.locator("#added-list")).to_contain_text("78")
        assert_accessible(page)
    page.get_by_role("button", name="Build with the added tests").click()
    expect(page.locator("#version")).to_contain_text("Waiting for a worker")
    with working(site):
        expect(page.locator("table.grid")).to_contain_text("wrong_answer/ignores_signs.py")
        assert_accessible(page)
        page.get_by_role("button", name="Preview a rejudge").click()
        apply = page.get_by_role("button", name="Apply")
        expect(apply).to_be_visible()
    expect(page.locator("tbody")).to_contain_text("Wrong answer")
    expect(page.locator("#rejudge")).to_contain_text("runs only the tests whose input")
    assert_accessible(page)
    assert learner.read(sly)["verdict"] == "AC"

    apply.click()

    expect(page.locator("#rejudge")).to_contain_text("Applied")
    assert learner.read(sly)["verdict"] == "WA"
    for path in ("new", "import", "rejudges", "users", "audit", "problems/tiny/edit"):
        page.goto(f"/admin/{path}")
        assert_accessible(page)


def test_a_statement_and_a_zip_make_a_problem_that_can_then_be_edited(site, learner, admin):
    tab = Tab(site, admin)
    tests = zipped({"1.in": "1\r\n", "2.in": "5\r\n", "10.in": "-3\r\n"})
    solution = (io.BytesIO("# 두 배\nprint(2 * int(input()))".encode("cp949")), "main.py")

    made = tab.post("/admin/new", {**DOUBLE, "tests": tests, "solution": solution, "hidden": "on"})
    site.work()

    assert "Active" in tab.text(made.location)
    assert "<b>두 배</b>" in tab.text("/admin")
    assert learner.get("/problems/double").status_code == 404
    tab.post("/admin/problems/double/publish")
    assert "<script" not in learner.get("/problems/double").json["statement"]
    assert learner.judged("print(int(input()) * 2)", "double")["verdict"] == "AC"

    editor = tab.get("/admin/problems/double/edit").location
    assert "$2x$" in tab.text(editor, "textarea")
    tab.post(editor, {"statement.ko": "새 설명", "time_limit": "0.5", "action": "publish"})
    site.work()

    edited = learner.get("/problems/double").json
    assert (edited["test_set"], edited["limits"]["time_ms"]) == (2, 500)
    assert "새 설명" in edited["statement"]
    assert [(it["input"], it["output"]) for it in edited["samples"]] == [("1\n", "2\n")]


def test_a_refused_form_names_the_cause_and_keeps_what_was_typed(site, admin):
    whole = {"1.in": "1", "1.out": "2", "2.in": "2", "2.out": "4"}
    cases = [
        ({}, {"1.in": "1", "1.out": "2", "2.in": "2"}, "2.in"),
        ({"slug": "tiny"}, whole, "is taken"),
        ({"slug": "두배"}, whole, "cannot be a slug"),
        ({"time_limit": "nan"}, whole, "between 0.01 and 300"),
        ({"memory": "-5"}, whole, "between 16"),
        ({"memory": "9" * 400}, whole, "too long"),
        ({"slug": "1000"}, whole, "alias"),
    ]
    for change, files, cause in cases:
        response = Tab(site, admin).post("/admin/new", {**DOUBLE, **change, "tests": zipped(files)})

        assert cause in text_of(response, "[role=alert]")
        assert text_of(response, "textarea") == DOUBLE["statement"]


def test_an_exported_package_can_be_uploaded_again(site, admin):
    tab = Tab(site, admin)
    package = io.BytesIO(tab.get("/admin/problems/tiny/export").data)

    uploaded = tab.post("/admin/import", {"package": (package, "Again.kpp")})

    assert uploaded.location == "/admin/problems/again/versions/1"
    refused = tab.post("/admin/import", {"package": zipped({"../problem.yaml": ""})})
    assert "cannot be used" in text_of(refused, "[role=alert]")


def test_one_click_makes_a_test_of_what_a_hunt_found(site, learner, admin, tiny_set):
    known = {tiny_set.data[test.input_hash].decode() for test in tiny_set.tests}
    learner.judged(f"d = open(0).read()\nprint(sum(map(int, d.split()[1:])) + (d not in {known}))")
    tab = Tab(site, admin)
    tab.post("/admin/problems/tiny/hunt")
    site.work()

    form = tab.get("/admin/problems/tiny").page.select_one("#hunt .entry form")
    tab.post(form["action"], {"input": form.select_one("[name=input]")["value"]})
    site.work()

    assert "Not in the active tests" in tab.text("/admin/problems/tiny", "#added-list")
    quick_version(site)
    assert "In the active tests" in tab.text("/admin/problems/tiny", "#added-list")


def test_the_report_shows_the_mutation_score(site, admin):
    tab = Tab(site, admin)
    version = tab.post("/admin/problems/tiny/regenerate", {"seed": "1", "mutants": "on"}).location
    site.work()

    score = admin.get("/problems/tiny/test-sets/2").json["report"]["mutation"]
    assert f"{score['killed']} / {score['mutants']}" in tab.text(version)


def test_workers_the_queue_and_a_retry_for_a_judge_error(site, learner, admin, monkeypatch):
    submission_id = learner.submit(RIGHT)
    with monkeypatch.context() as patch:
        patch.setattr(grading, "judge", lambda *_: 1 / 0)
        site.work()
    tab = Tab(site, admin)
    assert "No worker is taking jobs" in tab.text("/admin")
    site.announce_worker()

    tab.post(tab.get("/admin").page.select_one("#machinery form")["action"])

    assert "CPython" in tab.text("/admin") and "Submissions 1 0" in tab.text(
        "/admin", "#machinery tr"
    )
    site.work()
    assert learner.read(submission_id)["verdict"] == "AC"


@pytest.mark.parametrize(
    ("path", "field", "typed"),
    [
        ("problems/tiny/regenerate", "seed", {"seed": "x", "mutants": "y"}),
        ("problems/tiny/added-tests", "input", {"input": "1\n" * 2_100_000}),
        ("rejudges", "submission", {"problem": "tiny", "verdict": "WA", "submission": "99"}),
        ("rejudges", "submission", {"submission": str(2**63)}),
        ("users", "admin", {"action": "add", "name": "Teacher", "admin": "y"}),
        ("import", "slug", {"slug": "kept", "encoding": "cp949", "keep_data": "y"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_form_keeps_what_was_typed(site, admin, path, field, typed):
    response = Tab(site, admin).post(f"/admin/{path}", typed)

    assert response.status_code >= 400 and text_of(response, "[role=alert]")
    kept = filled(response, f"form:has([name={field}])")
    assert all(kept[name] == value for name, value in typed.items())
    assert "activate" not in kept


def test_a_form_that_is_sent_twice_makes_one_version(site, admin):
    tab, package = Tab(site, admin), zip_of(SPARE)
    tests = zip_of({"1.in": "1", "1.out": "2", "2.in": "2", "2.out": "4"})
    for path, field, typed, files, made in (
        ("import", "slug", {"slug": "spare"}, {"package": package}, "spare/versions/1"),
        ("problems/spare/regenerate", "seed", {}, {}, "spare/versions/2"),
        ("new", "source", DOUBLE, {"tests": tests}, "double/versions/1"),
    ):
        form = filled(tab.get(f"/admin/{path}"), f"form:has([name={field}])") | typed
        form.pop("source", None)
        for _ in range(2):
            uploads = {name: (io.BytesIO(data), "a.zip") for name, data in files.items()}
            assert tab.post(f"/admin/{path}", form | uploads).location == f"/admin/problems/{made}"

    other = tab.post("/admin/new", form | {"slug": "other", "tests": (io.BytesIO(tests), "a.zip")})
    assert other.location == "/admin/problems/other/versions/1"


def test_an_upload_replaces_a_problem_only_when_asked(site, admin):
    tab = Tab(site, admin)

    refused = tab.post("/admin/import", {"package": zipped(SPARE, "Tiny.zip")})
    asked = tab.post("/admin/import", {"package": zipped(SPARE, "Tiny.zip"), "replace": "y"})

    assert refused.status_code == 409 and "is taken" in text_of(refused, "[role=alert]")
    assert asked.location == "/admin/problems/tiny/versions/2"
    build_quickly(site)
    confirm = filled(tab.get(asked.location), "form[action$=confirm]")
    for _ in range(2):
        assert tab.post(f"{asked.location}/confirm", confirm).location.endswith("/versions/3")
    build_quickly(site)
    assert admin.get("/problems/tiny").json["title"] == "Spare"


def test_an_upload_is_read_in_the_encoding_that_was_chosen(site, admin):
    package = zipped(SPARE | {"problem.yaml": "name: Größe".encode("cp1252")}, "size.zip")

    Tab(site, admin).post("/admin/import", {"package": package, "encoding": "cp1252"})

    assert admin.get("/problems/size").json["title"] == "Größe"


def test_reloading_neither_resets_a_password_again_nor_finds_the_name_taken(site, learner, admin):
    tab = Tab(site, admin)
    page = tab.get("/admin/users")
    for action, typed in (("add", {"name": "new"}), ("reset", {})):
        form = filled(page, f"form:has([value={action}])") | typed

        first, again = (text_of(tab.post("/admin/users", form), "pre") for _ in range(2))

        assert first == again and check_password(site.service, form["name"], first)


def test_a_job_in_a_workers_hands_is_not_said_to_wait(site, learner, admin, monkeypatch):
    learner.judged(RIGHT)
    tab, seen = Tab(site, admin), []

    def look(*_, **__):
        seen.append(tab.text("/admin/problems/tiny", ".step"))
        return ()

    monkeypatch.setattr("pansa_worker.jobs.hunts.find_exposures", look)
    tab.post("/admin/problems/tiny/hunt")
    look()
    site.work()

    assert seen == ["Waiting for a worker", "Running"]


def test_a_refusal_names_a_state_in_korean(site, admin):
    refused = Tab(site, admin, "ko").post(
        "/admin/problems/tiny/versions/1/prune", follow_redirects=True
    )
    assert "상태는 사용 중입니다" in text_of(refused)


def test_every_action_of_the_audit_log_has_a_translation():
    sources = (path.read_text() for path in Path(pansa_service.__file__).parent.rglob("*.py"))
    actions = set()
    for node in (node for source in sources for node in ast.walk(ast.parse(source))):
        match node:
            case ast.Call(ast.Attribute(ast.Name("audit"), "record"), [_, _, action, _]) | (
                ast.Assign([ast.Name("action")], ast.IfExp() as action)
            ):
                actions |= {n.value for n in ast.walk(action) if isinstance(n, ast.Constant)}

    assert actions == {known.id for known in ACTIONS}


def test_an_author_sees_only_the_tabs_and_sections_that_are_theirs(site, learner):
    with site.service.database.write() as session:
        session.execute(update(User).filter_by(id=learner.viewer.id).values(is_teacher=True))
        session.execute(update(Problem).values(owner_id=learner.viewer.id))
    tab = Tab(site, learner)

    front = tab.get("/admin").page

    assert not front.select("#machinery")
    links = [link["href"] for link in front.select("main a[href^='/admin']")]
    assert {tab.get(link, follow_redirects=True).status_code for link in links} == {200}
    assert {"/admin/rejudges", "/admin/problems/tiny"} <= set(links)


def test_nothing_is_cut_on_a_phone(site, open_page):
    admin = site.user("teacher", admin=True, password=PASSWORD)
    slug, title = "long" * 16, "\u202e" + "Wide" * 20
    import_problem(site.service, HOST, slug, SPARE | {"problem.yaml": f"name: {title}".encode()})
    site.user("학생" * 20).judged(SLY)
    admin.post("/problems/tiny/added-tests", json={"input": SLY_INPUT})
    site.announce_worker()
    quick_version(site)
    admin.post("/rejudges", json={"problem": "tiny"})
    site.work()
    admin.post("/problems/tiny/test-sets")
    page = open_page(viewport={"width": 320, "height": 640})
    sign_in(page, "teacher")
    paths = ["", "new", "import", "rejudges", "rejudges/1", "users", "audit", "problems/tiny"]
    paths += ["problems/tiny/edit", f"problems/{slug}/words/1", f"problems/{slug}/versions/1"]

    for path in (f"/admin/{path}?lang={code}" for code in ("en", "ko") for path in paths):
        page.goto(path)
        assert_nothing_cut(page)

    assert page.locator(".eyebrow").text_content().strip() == f"\u2068{title}\u2069"


def test_users_are_added_reset_and_disabled_and_all_of_it_is_logged(site, learner, admin):
    tab = Tab(site, admin, "ko")

    for action, name in (("add", "새 학생"), ("reset", "민지")):
        shown = tab.post("/admin/users", {"action": action, "name": name})
        assert check_password(site.service, name, text_of(shown, "pre")).must_change_password
    tab.post("/admin/users", {"action": "disable", "name": "새 학생"})

    assert learner.get("/me").status_code == 401
    assert "사용 중지됨" in tab.text("/admin/users?search=학생", "tbody")
    log = tab.text("/admin/audit", "tbody")
    for entry in (
        "사용자 추가 새 학생",
        "비밀번호 초기화 민지",
        "(자동) 테스트 활성화 tiny 버전 1",
    ):
        assert entry in log
