import zipfile
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from sqlalchemy import func, select, update

from pansa_cli.main import main
from pansa_service.access.viewer import HOST
from pansa_service.collections.importing import import_collection
from pansa_service.errors import Conflict, Invalid
from pansa_service.operations.capacity import memory_limits_kib
from pansa_service.problems import first_builds
from pansa_service.queue import jobs, workers
from pansa_service.queue.jobs import Priority
from pansa_service.storage.models import (
    Blob,
    Job,
    Origin,
    Problem,
    Submission,
    TestSetRow,
    User,
)
from pansa_service.storage.states import JobKind
from pansa_worker.crashes import end_stranded
from tests.support.courses import at
from tests.support.packages import MODERN, package_files
from tests.support.pages import Tab, build_quickly, text_of
from tests.support.site import RIGHT
from tests.support.testcase_ac import DOUBLE, METADATA, write_checkout

BROKEN = {"generator_a.py": "raise SystemExit(1)\n"}
FIRST = "/problems/boj-77/test-sets/1"


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr("pansa_problems.testcase_ac.packaging.GENERATED_TESTS", 2)  # for speed
    monkeypatch.setattr("pansa_problems.testcase_ac.packaging.LEAST_FOR_A_GENERATOR", 2)
    return tmp_path / "checkout"


@pytest.fixture
def load(site, root):
    """`load(files, numbers)` writes those problems, and gives what the import says of each."""

    def load(more=(), numbers=(77,), **options):
        for number in numbers:
            write_checkout(root, more, f"boj/{number}")
        imported = import_collection(site.service, HOST, root, **options)
        remarks = {path: str(taken.remark) for path, taken in imported.remarks.items()}
        return {**+imported.counts, **remarks}

    return load


def rows(site, query):
    with site.service.database.read() as session:
        return [tuple(row) for row in session.execute(query)]


def only_if_over(topic, seconds, read, is_over):
    state = read()
    assert is_over(state)
    return state


def write_statement(admin, text):
    draft = admin.post("/drafts", json={"problem": "boj-77"}).json["id"]
    admin.call("PATCH", f"/drafts/{draft}", json={"fields": {"statement.ko": text}})
    reply = admin.post(f"/drafts/{draft}/publish", json={})
    assert reply.status_code < 300, reply.json


def test_an_import_builds_nothing_and_says_what_it_skipped(site, admin, load, root):
    write_checkout(root, {"correct_a.py": None}, "boj/5")

    reason = "the folder has no reference: no file is named correct_*"
    assert load(numbers=(77, 78)) == {"added": 2, "skipped": 1, "boj/5": reason}

    problem = site.visitor.get("/problems/77").json
    assert (problem["slug"], problem["has_tests"]) == ("boj-77", False)
    assert "김저자" in problem["credit"]
    assert "MIT License" in problem["credit"]
    assert rows(site, select(Job.id)) == []
    assert rows(site, select(func.count()).where(Blob.data == DOUBLE.encode())) == [(1,)]
    (remark,) = admin.get("/collections/testcase-ac/remarks").json["items"]
    assert (remark["path"], remark["reason"]["en"]) == ("boj/5", reason)
    assert set(memory_limits_kib(site.service)) == {"tiny"}
    assert "boj-77" not in Tab(site, admin).text("/admin")
    for path in ("collections", "collections/testcase-ac", "problems/boj-77"):
        assert Tab(site, admin, "ko").text(f"/admin/{path}")


def test_a_stopped_import_goes_on_and_reads_only_what_has_changed(site, load, root, monkeypatch):
    monkeypatch.setattr("pansa_service.collections.importing._BATCH", 1)

    def stop(progress):
        if progress.done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(numbers=(1, 2, 3), on_progress=stop)
    assert load(numbers=()) == {"added": 1, "unchanged": 2}
    with patch("pansa_service.collections.importing.read_path", side_effect=AssertionError):
        assert load(numbers=()) == {"unchanged": 3}

    assert load({"sample_1.in": "4\n", "sample_1.out": "8\n"}, (2,)) == {
        "updated": 1,
        "unchanged": 2,
    }
    assert site.visitor.get("/problems/2").json["samples"][0]["input"] == "4\n"
    assert rows(site, select(Job.id)) == []


def test_a_tree_of_packages_takes_no_slug_or_alias_from_another_problem(site, load, tmp_path):
    load()
    about = MODERN + "keywords: [Greedy, greedy, two  pointers]\nlicense: cc by-sa\n"
    files = package_files(about, {"pansa.yaml": "aliases: [합]\ndifficulty: 2\n"})
    for folder in ("2024/a", "2025/a", "2025/tiny"):
        for path, data in files.items():
            (file := tmp_path / "cup" / folder / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
    with zipfile.ZipFile(tmp_path / "cup/b.zip", "w") as archive:
        for path, data in files.items():
            archive.writestr(path, data)

    imported = import_collection(site.service, HOST, tmp_path / "cup")

    listed = {it["slug"] for it in site.visitor.get("/problems").json["items"]}
    assert listed == {"tiny", "boj-77", "2024-a", "2025-a", "cup-tiny", "b"}
    assert site.visitor.get("/problems/합").json["slug"] == "tiny"
    assert str(imported.remarks["b.zip"].remark).startswith("합 is already a name of tiny")
    assert site.visitor.get("/problems/b").json["tags"] == ["greedy", "two pointers"]
    assert "CC BY-SA" in Tab(site).text("/problems/b")

    (tmp_path / "other").mkdir()
    moved = (tmp_path / "cup").rename(tmp_path / "other/cup")
    with pytest.raises(Conflict, match="came from another folder"):
        import_collection(site.service, HOST, moved)
    assert +import_collection(site.service, HOST, moved, slug="cup").counts == {"unchanged": 4}
    (tmp_path / "empty").mkdir()
    with pytest.raises(Invalid, match="holds no problem package"):
        import_collection(site.service, HOST, tmp_path / "empty")


def test_a_title_that_is_a_number_does_not_take_that_problems_alias(site, load):
    load({"metadata.yaml": METADATA.replace("두 배", "2048")})
    load(numbers=(2048,))

    assert site.visitor.get("/problems/2048").json["slug"] == "boj-2048"


def test_what_is_sent_waits_for_the_first_tests_and_keeps_its_time(site, learner, load):
    load()
    first, second = learner.submit(DOUBLE, "77"), learner.submit(DOUBLE, "77")
    run = learner.post("/runs", json={"problem": "77", "source": DOUBLE}).json
    waiting = learner.read(first)
    assert (waiting["status"], waiting["awaited_tests"]["state"]) == ("queued", "building")
    assert run["awaited_tests"]["state"] == "building"
    assert "being built" in Tab(site, learner).text(f"/submissions/{first}", "#result")
    assert learner.post(f"/submissions/{second}/cancel").status_code < 300
    assert rows(site, select(Job.kind, Job.priority)) == [(JobKind.BUILD, Priority.LEARNER)]

    site.work()

    judged = learner.read(first)
    assert (judged["verdict"], judged["created_at"]) == ("AC", waiting["created_at"])
    assert learner.read(second)["status"] == "cancelled"
    assert learner.get(f"/runs/{run['id']}").json["verdict"] == "AC"


def test_a_failed_build_is_no_verdict_and_a_later_one_grades(site, admin, learner, load):
    load(BROKEN)
    sent = learner.submit(DOUBLE, "77")
    run = learner.post("/runs", json={"problem": "77", "source": DOUBLE}).json["id"]
    site.work()

    kept, ended = learner.read(sent), learner.get(f"/runs/{run}").json
    assert (kept["verdict"], kept["source"]) == (None, DOUBLE)
    assert (ended["status"], ended["verdict"]) == ("finished", None)
    assert kept["awaited_tests"]["state"] == ended["awaited_tests"]["state"] == "failed"
    assert "no fault of yours" in Tab(site, learner).text("/problems/boj-77", "#readiness")
    assert learner.post("/runs", json={"problem": "77", "source": DOUBLE}).status_code == 409
    (failed,) = admin.get("/failed-builds").json["items"]
    assert (failed["problem"], failed["waiting"]) == ("boj-77", 1)
    assert "generator_a.py" in text_of(Tab(site, admin).get("/admin/collections"))

    assert admin.post("/failed-builds/retry").json == {"count": 1}
    site.work()
    assert admin.get("/failed-builds").json["items"][0]["version"] == 2
    assert load() == {"updated": 1}
    site.work()

    assert learner.read(sent)["verdict"] == "AC"
    assert admin.get("/failed-builds").json["items"] == []


def test_a_failed_update_is_listed_and_can_be_tried_again(site, admin, load):
    def listed():
        builds = admin.get("/failed-builds").json["items"]
        return [(it["version"], it["is_update"]) for it in builds]

    load()
    admin.get("/problems/77")
    site.work()
    load(BROKEN)
    site.work()
    assert (listed(), admin.get("/problems/77").json["test_set"]) == ([(2, True)], 1)
    assert "Failed builds (1)" in Tab(site, admin).text("/admin")
    assert "The earlier tests still grade" in Tab(site, admin).text("/admin/collections")

    assert [admin.post("/failed-builds/retry").json["count"] for _ in range(2)] == [1, 0]
    site.work()
    assert listed() == [(3, True)]
    load()
    assert listed() == []


def test_nobody_waits_for_a_build_that_needs_an_administrator(site, learner, load, monkeypatch):
    load({"generator_b.cpp": "int main() {}\n"})
    sent = learner.submit(DOUBLE, "77")
    run = learner.post("/runs", json={"problem": "77", "source": DOUBLE}).json["id"]
    with site.service.database.write() as session:
        workers.heartbeat(session, workers.WorkerFacts("bare", 1, 1.0, "", {"python3": "3"}))
    monkeypatch.setattr(site.service.wakeups, "wait", only_if_over)

    for path in (f"/submissions/{sent}", f"/submissions/{sent}/diagnosis", f"/runs/{run}"):
        assert learner.get(f"{path}?wait=60").json["awaited_tests"]["state"] == "no_worker"


def test_what_waits_for_tests_is_bounded_and_blocks_no_other_problem(make_site, root, monkeypatch):
    monkeypatch.setattr("pansa_service.submissions.admission.MAX_WAITING_FOR_USER", 2)
    site = make_site(queue_limit=3)
    ann, bob, admin = site.user("ann"), site.user("bob"), site.user("root", admin=True)
    write_checkout(root)
    import_collection(site.service, HOST, root)

    def send(caller, path="/submissions", problem="77"):
        return caller.post(path, json={"problem": problem, "source": DOUBLE}).status_code

    assert [send(ann), send(ann, "/runs"), send(ann), send(ann, "/runs")] == [202, 202, 429, 429]
    assert [send(bob), send(bob)] == [202, 503]
    admin.post(f"{FIRST}/cancel")  # this ends the trial, and what still waits is in no queue
    assert [send(ann), send(ann), send(bob), send(ann, problem="tiny")] == [202, 429, 202, 202]


def test_a_problem_whose_references_disagree_takes_no_submission(site, learner, load):
    load({"correct_b.py": "print(0)\n"})
    learner.get("/problems/77")
    site.work()

    refused = learner.post("/submissions", json={"problem": "77", "source": DOUBLE})

    assert (refused.status_code, rows(site, select(Submission.id))) == (409, [])


def test_a_build_waits_for_its_toolchain_and_says_what_to_install(site, admin, learner, load):
    load({"generator_b.cpp": "int main() {}\n"})
    sent = learner.submit(DOUBLE, "77")
    with site.service.database.write() as session:
        workers.heartbeat(session, workers.WorkerFacts("bare", 1, 1.0, "", {"python3": "3"}))
        end_stranded(site.service, session)

    awaited = learner.read(sent)["awaited_tests"]
    assert awaited["state"] == "no_worker"
    assert "install g++" in awaited["message"]["en"]
    assert "install g++" in Tab(site, admin).text("/admin")
    assert rows(site, select(Job.kind, Job.priority)) == [(JobKind.BUILD, Priority.DIAGNOSIS)]


def test_only_people_set_off_builds_and_only_so_many(site, learner, load, monkeypatch):
    monkeypatch.setattr(first_builds, "MAX_OPENED", 2)
    monkeypatch.setattr(first_builds, "MAX_URGENT", 1)
    load(numbers=(1, 2, 3))
    Tab(site).text("/problems/boj-1")
    assert rows(site, select(Job.id)) == []

    for number in (1, 1, 2, 3):
        Tab(site, learner).text(f"/problems/boj-{number}")
    assert rows(site, select(Job.priority)) == [(Priority.DIAGNOSIS,)] * 2

    learner.submit(DOUBLE, "3")
    assert learner.post("/submissions", json={"problem": "2", "source": DOUBLE}).status_code == 429


def test_a_first_build_takes_a_turn_and_does_not_reset_the_round(site, learner, admin, load):
    load()
    with site.service.database.write() as session:
        session.execute(update(User).values(turn=40))
    learner.submit(RIGHT)
    learner.submit(DOUBLE, "77")
    with site.service.database.write() as session:  # as a bundled problem's is queued
        jobs.enqueue(session, JobKind.BUILD, 999, Priority.LEARNER, frozenset())
    admin.submit(RIGHT)

    assert rows(site, select(Job.turn).order_by(Job.id)) == [(41,), (42,), (41,), (41,)]


def test_a_changed_problem_gets_a_version_and_keeps_what_was_edited(site, admin, load):
    load()
    write_statement(admin, "두 배를 출력하라.")
    assert admin.get(FIRST).json["status"] == "unbuilt"
    admin.get("/problems/77")
    site.work()

    remark = "its words were edited here, and have stayed"
    assert load({"testcase_1.txt": "9\n"}) == {"updated": 1, "boj/77": remark}
    assert admin.get(FIRST).json["status"] == "active"
    build_quickly(site)
    problem = admin.get("/problems/77").json
    assert (problem["test_set"], "두 배를" in problem["statement"]) == (2, True)

    with site.service.database.write() as session:  # as if staff had made version 2
        first = select(TestSetRow.revision_id).filter_by(version=1, problem_id=Origin.problem_id)
        session.execute(update(Origin).values(revision_id=first.scalar_subquery()))
    remark = "its folder has changed, but its tests were edited here"
    assert load({"testcase_1.txt": "10\n"}) == {"kept": 1, "boj/77": remark}


def test_an_edit_whose_build_failed_is_not_replaced(site, admin, load):
    load()
    draft = admin.post("/drafts", json={"problem": "boj-77"}).json
    fields = {"solution": "print(0)"}
    admin.call("PATCH", f"/drafts/{draft['id']}", json={"fields": fields})
    admin.post(f"/drafts/{draft['id']}/publish", json={})
    site.work()
    assert admin.get("/problems/boj-77/test-sets/2").json["status"] == "failed"

    assert load({"testcase_1.txt": "9\n"})["kept"] == 1
    admin.get("/problems/77")  # this must not build the imported package, which would hide the edit
    site.work()
    assert admin.get(f"/drafts/{draft['id']}").json["fields"]["solution"].strip() == "print(0)"


def test_any_build_that_passes_grades_what_waits(site, admin, learner, load):
    load()
    sent = learner.submit(DOUBLE, "77")
    assert admin.post(f"{FIRST}/cancel").status_code < 300
    assert admin.post("/problems/boj-77/test-sets", json={"activate": False}).status_code < 300

    build_quickly(site)
    site.work()

    assert learner.read(sent)["verdict"] == "AC"


def test_a_number_that_is_a_slug_stays_with_its_problem_while_that_is_hidden(site, learner, load):
    with site.service.database.write() as session:
        session.execute(update(Problem).values(slug="77", hidden=True))

    assert load()["boj/77"] == "77 is already a name of 77; this problem is boj-77"
    assert learner.get("/problems/77").status_code == 404


def test_showing_a_collection_undoes_only_its_own_hiding(site, admin, load):
    def listed():
        return {it["slug"] for it in site.visitor.get("/problems").json["items"]} - {"tiny"}

    load(numbers=(1, 2))
    admin.call("PATCH", "/problems/boj-1/state", json={"hidden": True})
    admin.call("PATCH", "/collections/testcase-ac", json={"hidden": True})
    load(numbers=(3,))
    assert listed() == set()

    admin.call("PATCH", "/collections/testcase-ac", json={"hidden": False})
    assert listed() == {"boj-2", "boj-3"}


def test_a_round_starts_the_build_and_removal_loses_no_work(course, load):
    site, admin = course.site, course.admin
    load(BROKEN, numbers=(1, 2, 3, 4))
    course.round(problems=[{"problem": "1", "points": 10}])
    assert rows(site, select(Job.kind)) == [(JobKind.BUILD,)]
    sent = course.ann.submit(DOUBLE, "2")
    course.ann.get("/problems/3")

    assert admin.call("DELETE", "/collections/testcase-ac").json == {"deleted": 2, "kept": 2}

    assert course.ann.read(sent)["source"] == DOUBLE
    assert [course.ann.get(f"/problems/{n}").status_code for n in "1234"] == [200, 200, 404, 404]
    assert len(rows(site, select(Job.id))) == 2
    assert load(numbers=()) == {"added": 2, "unchanged": 2}
    assert admin.get("/collections/testcase-ac").json["problems"] == 4


@pytest.mark.parametrize("database", ["sqlite"])
def test_no_reading_of_the_library_tells_an_exams_problems(course, load, clock, monkeypatch):
    def seen(caller):
        listed = caller.get("/problems").json["items"]
        return listed, [caller.get(f"/problems/{n}").json for n in (1, 2, 3)]

    site, ann = course.site, course.ann
    load(numbers=(1, 2, 3))
    ann.get("/problems/1")
    site.work()
    with monkeypatch.context() as patched:
        patched.setattr(first_builds, "MAX_OPENED", 1)  # so she can only look from now on
        before = seen(site.visitor), seen(ann)
        course.teacher.get("/problems/2")
        problems = [{"problem": n} for n in "123"]
        course.round("final", "exam", problems=problems, duration_minutes=60)
        site.work()
        assert course.bob.post("/rounds/final/start", json={}).status_code < 300
        told = [(it["has_tests"], it["assurance"]) for it in seen(course.bob)[1]]
        assert told == [(True, None)] * 3
        assert (seen(site.visitor), seen(ann)) == before
    assert course.teacher.get("/problems/3").json["has_tests"]

    clock.set(days=2)
    assert ann.get("/problems/3").json["has_tests"]
    assert [it["has_tests"] for it in seen(site.visitor)[1]] == [True, False, True]


@pytest.mark.parametrize("database", ["sqlite"])
def test_a_time_limit_that_was_derived_ahead_is_not_shown(course, tmp_path):
    for path, data in package_files("problem_format_version: 2025-09\nname: Sum\n").items():
        (file := tmp_path / "cup/a" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    import_collection(course.site.service, HOST, tmp_path / "cup")
    course.site.announce_worker()
    before = course.site.visitor.get("/problems/a").json

    course.teacher.get("/problems/a")
    course.site.work()

    assert course.site.visitor.get("/problems/a").json == before
    assert course.ann.get("/problems/a").json["limits"]["time_ms"] > 0


def test_another_contests_package_does_not_replace_a_problem_that_was_kept(site, admin, tmp_path):
    def load(year):
        files = package_files(f"problem_format_version: 2025-09\nname: Sum of {year}\n")
        for path, data in files.items():
            (file := tmp_path / year / "cup/a" / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
        return +import_collection(site.service, HOST, tmp_path / year / "cup").counts

    load("2024")
    admin.submit(RIGHT, "a")
    assert admin.call("DELETE", "/collections/cup").json["kept"] == 1

    assert load("2025") == {"added": 1}
    titles = [admin.get(f"/problems/{slug}").json["title"] for slug in ("a", "cup-a")]
    assert titles == ["Sum of 2024", "Sum of 2025"]


def test_importing_again_does_not_publish_a_coming_rounds_problem(course, load):
    load(hidden=True)
    problems = [{"problem": "77", "points": 10}]
    course.round(by=course.admin, opens_at=at(hours=12), problems=problems)
    course.admin.call("DELETE", "/collections/testcase-ac")

    assert load(numbers=()) == {"unchanged": 1}
    assert course.site.visitor.get("/problems/77").status_code == 404


@pytest.mark.parametrize("database", ["sqlite"])
def test_the_commands_and_a_backup(site, root, tmp_path):
    def pansa(*words, data=site.service.settings.data_dir):
        result = CliRunner().invoke(main, words, env={"PANSA_DATA_DIR": str(data), "LC_ALL": "C"})
        assert result.exit_code == 0, result.output
        return result.output

    write_checkout(root)
    write_checkout(root, {"correct_a.py": None}, "boj/5")
    said = pansa("collection", "import", str(root))
    assert "Skipped (1): the folder has no reference" in said
    assert said.endswith("1 added, 0 updated, 0 unchanged, 0 kept as edited here, 1 skipped.\n")
    assert "Hidden" in pansa("collection", "hide", "testcase-ac")

    pansa("backup", backup := str(tmp_path / "backup"))
    pansa("restore", backup, data=tmp_path / "new")

    assert "boj/5: the folder" in pansa("collection", "list", "testcase-ac", data=tmp_path / "new")
    assert "1 unchanged" in pansa("collection", "import", str(root), data=tmp_path / "new")
    assert "Hidden" not in pansa("collection", "show", "testcase-ac")
    assert "deleted: 1" in pansa("collection", "remove", "testcase-ac")
