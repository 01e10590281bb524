"""Programming languages on the site. Only the browser's test runs a compiler."""

import io
import zipfile
from decimal import Decimal

import pytest
import yaml
from playwright.sync_api import expect
from sqlalchemy import update

from pansa_problems.verdicts import Verdict
from pansa_service.queue import workers
from pansa_service.storage.models import Submission, TestSetRow
from pansa_service.storage.states import Status
from pansa_service.web.highlighting import highlighted
from tests.support.browser import assert_accessible, button, sign_in, working, write
from tests.support.pages import Tab, text_of
from tests.support.site import PASSWORD, RIGHT

C_SUM = """\
#include <stdio.h>
int main(void) {
    long long sum = 0, x;
    scanf("%*d");
    while (scanf("%lld", &x) == 1) sum += x;
    printf("%lld\\n", sum);
}
"""
IN_C = {"problem": "tiny", "source": C_SUM, "language": "c"}


def announce(site, name, *languages):
    facts = workers.WorkerFacts(name, 1, 1.0, "", dict.fromkeys(languages, "1.0"))
    with site.service.database.write() as session:
        workers.heartbeat(session, facts)


def offered(caller):
    return [language["name"] for language in caller.get("/problems/tiny").json["languages"]]


def accept(site, submission_id):
    accepted = {"verdict": Verdict.AC, "score": Decimal(100), "max_score": Decimal(100)}
    with site.service.database.write() as session:
        one = update(Submission).filter_by(id=submission_id)
        session.execute(one.values(**accepted, status=Status.FINISHED, time_ms=0, memory_kib=0))


def test_a_language_is_offered_where_one_worker_has_it_and_the_checkers_too(site, learner):
    tab = Tab(site, learner)
    announce(site, "plain", "python3", "pypy3")
    assert not tab.get("/submissions").page.select("[name=language]")
    assert "in Python." in Tab(site).text("/")
    announce(site, "one", "java", "python3")
    announce(site, "two", "python3", "cpp", "c")
    assert offered(learner) == ["python3", "pypy3", "c", "cpp", "java"]
    assert "Python, C, C++, Java" in Tab(site).text("/")

    with site.service.database.write() as session:
        session.execute(update(TestSetRow).values(checker_toolchains=frozenset({"cpp"})))
    assert offered(learner) == ["python3", "c", "cpp"]
    assert learner.post("/submissions", json=IN_C | {"language": "java"}).status_code == 422


def test_an_upload_goes_by_its_ending_and_lists_and_zips_by_its_language(site, learner):
    announce(site, "all", "python3", "pypy3", "c", "cpp")
    tab = Tab(site, learner)

    def upload(name, source, **fields):
        data = {"problem": "tiny", "source": (io.BytesIO(source.encode()), name), **fields}
        return learner.post("/submissions", data=data).json["language"]

    assert upload("a.c", C_SUM) == "c"
    assert upload("a.c", C_SUM, language="cpp") == "cpp"
    assert upload("a.c", RIGHT) == "python3"
    for name, source in (("a.cc", C_SUM), ("a.py", RIGHT)):
        tab.post(
            "/problems/tiny", {"language": "pypy3", "file": (io.BytesIO(source.encode()), name)}
        )
    assert [learner.read(number)["language"] for number in (4, 5)] == ["cpp", "pypy3"]

    for query in ("language=cpp", "language=cpp&problem=tiny"):
        assert [it["id"] for it in learner.get(f"/submissions?{query}").json["items"]] == [4, 2]
    assert learner.get("/submissions?language=%00").json["items"] == []
    assert tab.text("/submissions?language=c", ".results tbody th") == "1"
    accept(site, 1)
    accept(site, 3)
    figures = learner.get("/problems/tiny/statistics?language=python3").json
    assert (figures["languages"], figures["verdicts"]) == ({"python3": 1, "c": 1}, {"AC": 1})
    assert [it["id"] for it in figures["quickest"]] == [3]
    assert (
        tab.text("/problems/tiny/statistics?language=c", "#by-language [aria-current]") == "C · 1"
    )
    names = zipfile.ZipFile(io.BytesIO(learner.get("/me/sources").data)).namelist()
    assert {name.rpartition(".")[2] for name in names} == {"csv", "c", "cpp", "py"}


def test_each_language_is_coloured_by_its_own_rules():
    assert '<span class="comment">// a' in highlighted("1 // a", {}, "java")
    assert "comment" not in highlighted("1 // a", {}, "pypy3")
    assert "comment" not in highlighted("#include <stdio.h>", {}, "c")


def test_a_problem_is_restricted_in_its_editor_with_no_new_tests(site, admin, learner):
    announce(site, "all", "python3", "c", "java")
    path = f"/drafts/{admin.post('/drafts', json={'problem': 'tiny'}).json['id']}"

    def publish(fields):
        assert admin.call("PATCH", path, json={"fields": fields}).status_code == 200
        return admin.post(f"{path}/publish", json={})

    none = publish({f"language.{name}": "" for name in ("python3", "c", "cpp", "java")})
    assert none.json["detail"] == "Allow at least one language."
    assert publish({"language.c": "on", "starter.c": "// 시작\n"}).status_code < 300
    problem = learner.get("/problems/tiny").json
    assert (offered(learner), problem["starter"]) == (["c"], {"c": "// 시작\n"})
    assert admin.get("/problems/tiny/state").json["latest_version"] == 1
    assert admin.get(path).json["fields"]["language.java"] == ""
    exported = zipfile.ZipFile(io.BytesIO(Tab(site, admin).get("/admin/problems/tiny/export").data))
    (metadata,) = (name for name in exported.namelist() if name.endswith("problem.yaml"))
    assert yaml.safe_load(exported.read(metadata))["languages"] == ["c"]

    tab = Tab(site, learner)
    assert tab.text("/problems/tiny", "#source") == "// 시작"
    refused = tab.post("/problems/tiny", {"source": RIGHT, "language": "python3"})
    assert text_of(refused, "#run") == "This problem does not take Python. It takes only: C."
    assert refused.page.select_one("#source").text.strip() == RIGHT.strip()
    assert text_of(refused, "option[selected]") == "Python (not offered here)"
    assert learner.post("/runs", json={"problem": "tiny", "source": RIGHT}).status_code == 422


@pytest.mark.parametrize("kind", ["assignment", "exam", "contest"])
def test_a_round_refuses_other_languages_whether_it_is_named_or_not(course, kind):
    announce(course.site, "all", "python3", "c")
    assert course.round(kind=kind, languages=["python3"])["languages"] == ["python3"]
    for named in ({}, {"round": "hw"}):
        refused = course.ann.post("/submissions", json=IN_C | named)
        assert refused.json["detail"] == "HW does not take C. It takes only: Python."
    assert len(Tab(course.site, course.ann).get("/problems/tiny").page.select("option")) == 1
    course.ann.submit(RIGHT)


def test_practice_in_a_forbidden_language_never_counts_and_everyone_is_told(course, clock):
    announce(course.site, "all", "python3", "c")
    course.round(languages=["python3"])
    clock.set(days=1, minutes=1)
    accept(course.site, practice := course.ann.submit(C_SUM, language="c"))
    course.extend("hw", "ann", 60)

    def totals():
        scores = course.teacher.get("/rounds/hw/scores").json["items"]
        graded = next(row["total"] for row in scores if row["user"] == "ann")
        return graded, course.ann.get("/rounds/hw").json["own"]["total"]

    assert totals() == (0, 0)
    told = Tab(course.site, course.ann).text(f"/submissions/{practice}", "#credits")
    assert told == "This does not count for HW. It takes only: Python."
    course.teacher.call("PATCH", "/rounds/hw", json={"languages": []})
    assert totals() == (10, 10)


def test_a_rounds_languages_are_checked_shown_in_its_form_and_copied(course):
    course.round(languages=["java", "c", "c"])
    unknown = course.teacher.call("PATCH", "/rounds/hw", json={"languages": ["rust"]})
    assert unknown.json["detail"].startswith("No language is called rust.")
    form = Tab(course.site, course.teacher).get("/rounds/hw/edit").page
    assert [box["value"] for box in form.select("#languages [checked]")] == ["c", "java"]
    course.admin.post("/courses/cs1/copy", json={"slug": "cs2", "title": "CS 2", "days": 7})
    assert course.teacher.get("/rounds/cs2-hw").json["languages"] == ["c", "java"]


def test_a_c_program_goes_from_the_editor_by_a_compile_error_to_accepted(site, page, editor):
    if "c" not in site.sandbox.interpreters:
        pytest.skip("Install gcc.")
    site.announce_worker()
    site.user("민지", password=PASSWORD)
    sign_in(page, "민지", then="/problems/tiny")
    write(editor, RIGHT)
    page.select_option("[name=language]", "c")
    expect(editor).to_contain_text("int main(void)")
    editor.press("Control+z")
    expect(editor).not_to_contain_text("print(sum")
    write(editor, C_SUM.replace("sum += x", "total += x"))
    expect(editor.locator(".keyword", has_text="while")).to_be_visible()
    page.select_option("[name=language]", "python3")
    expect(page.locator("#source")).to_have_value(RIGHT)
    page.select_option("[name=language]", "c")
    page.reload()
    expect(editor).to_contain_text("total += x")

    with working(site):
        button(page, "Run samples").click()
        expect(editor.locator(".cm-lintRange-error")).to_have_text("total += x;")
        assert_accessible(page)
        page.select_option("[name=language]", "python3")
        file = {"name": "sum.c", "mimeType": "text/plain", "buffer": C_SUM.encode()}
        page.set_input_files("[name=file]", file)
        expect(page.locator("[name=language]")).to_have_value("c")
        expect(editor).to_contain_text("sum += x")
        button(page, "Submit").click()
        expect(page.locator("#result h2")).to_have_text("Accepted")
    expect(page.locator("#result")).to_contain_text("C · ")
