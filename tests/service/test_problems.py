import io
import zipfile

import pytest
from sqlalchemy import delete, func, select, update

from pansa_problems.files import read_archive, read_folder
from pansa_problems.languages import LANGUAGES
from pansa_service.access.viewer import HOST
from pansa_service.authoring import bundled, exporting, packages
from pansa_service.errors import Conflict, Invalid
from pansa_service.problems import states
from pansa_service.queue import workers
from pansa_service.storage import blobs, models
from pansa_service.storage.models import Blob
from pansa_service.storage.models.files import BlobReview
from tests.support.pages import build_quickly
from tests.support.site import RIGHT, WRONG, quick_version
from tests.support.stores import TINY

ANSWERS_ONE = {
    "problem.yaml": b"name: One\n",
    ".timelimit": b"0.3\n",
    "problem_statement/problem.en.tex": b"\\problemname{One}\nPrint $1$.\n",
    "data/sample/1.in": b"0\n",
    "data/sample/1.ans": b"1\n",
    "data/secret/1.in": b"5\n",
    "data/secret/1.ans": b"1\n",
    "submissions/accepted/one.py": b"print(1)\n",
}
ANSWERS_NOTHING = ANSWERS_ONE | {
    "data/sample/1.ans": b"",
    "data/secret/1.ans": b"",
    "submissions/accepted/one.py": b"pass\n",
}


def test_a_problem_has_its_statement_limits_and_samples(site):
    english = site.visitor.get("/problems/1000").json
    korean = site.visitor.get("/problems/tiny", headers={"Accept-Language": "ko-KR,en;q=0.5"}).json

    assert (english["slug"], english["statement_language"]) == ("tiny", "en")
    assert (korean["title"], korean["statement_language"]) == (english["titles"]["ko"], "ko")
    assert english["statement"] != korean["statement"]
    assert (english["limits"]["time_ms"], english["limits"]["memory_kib"]) == (300, 64 * 1024)
    for sample in english["samples"]:
        assert int(sample["output"]) == sum(map(int, sample["input"].split()[1:]))
    assert len(english["samples"]) == 2


def test_the_list_is_searched_and_shows_the_viewers_progress(site, learner):
    def found(search):
        page = learner.get("/problems", query_string={"search": search}).json
        return [item["standing"] for item in page["items"]]

    assert (found("100"), found("합"), found("%"), found("\0")) == ([None], [None], [], [])
    learner.judged(WRONG)
    assert found("") == [{"solved": False, "score": 0, "max_score": 100}]
    learner.judged(RIGHT)
    assert found("") == [{"solved": True, "score": 100, "max_score": 100}]


def test_the_languages_are_those_of_the_workers(site):
    def offered():
        return {
            i["name"]: i["interpreter"]
            for i in site.visitor.get("/problems/tiny").json["languages"]
        }

    assert offered() == {"python3": None}
    site.announce_worker()
    assert offered() == {name: i.description for name, i in site.sandbox.interpreters.items()}


def test_an_imported_problem_is_read_at_once_and_takes_submissions_once_it_has_passed(
    site, learner
):
    packages.import_problem(site.service, HOST, "One", ANSWERS_ONE)

    early = learner.post("/submissions", json={"problem": "one", "source": "print(1)"})
    assert (early.status_code, early.headers["Retry-After"]) == (503, "5")
    listed = learner.get("/problems").json["items"]
    assert [(item["slug"], item["has_tests"]) for item in listed] == [
        ("one", False),
        ("tiny", True),
    ]
    unbuilt = learner.get("/problems/one").json
    assert (unbuilt["test_set"], unbuilt["limits"]["time_ms"]) == (None, 300)
    assert ("Print" in unbuilt["statement"], unbuilt["samples"]) == (
        True,
        [{"input": "0\n", "output": "1\n", "dialogue": None, "is_test": True}],
    )

    site.work()
    assert learner.judged("print(' 1 ')", "one")["verdict"] == "AC"  # by that format's rules
    assert learner.judged("print(2)", "one")["verdict"] == "WA"


def test_importing_again_makes_a_new_version_whose_predecessor_can_be_pruned(
    site, admin, monkeypatch
):
    monkeypatch.setattr(blobs, "GRACE_MS", 0)
    for answer in (b"1\n", b"2\n"):
        files = ANSWERS_ONE | {"data/secret/1.ans": answer, "data/secret/1.in": b"98765" + answer}
        packages.import_problem(site.service, HOST, "one", files)
        site.work()
    before = blob_count(site)

    assert admin.post("/problems/one/test-sets/1/prune").json["status"] == "pruned"

    assert blob_count(site) == before - 1
    submission = admin.judged("print(1)", "one")
    assert (submission["verdict"], submission["test_set"]) == ("WA", 2)


@pytest.mark.parametrize(
    ("slug", "change", "cause"),
    [
        ("one", {"problem.yaml": b"name: One\nvalidation: custom multi-pass\n"}, "multi-pass"),
        ("../one", {}, "cannot be a slug"),
    ],
)
def test_a_refused_package_leaves_nothing_behind(site, slug, change, cause):
    before = blob_count(site)

    with pytest.raises(Invalid, match=cause):
        packages.import_problem(site.service, HOST, slug, ANSWERS_ONE | change)

    assert [state.slug for state in states.list_states(site.service, HOST)] == ["tiny"]
    assert blob_count(site) == before


def test_an_export_imports_again_with_the_same_tests(site, admin):
    _, archive = exporting.export_problem(site.service, HOST, "tiny")
    packages.import_problem(site.service, HOST, "copy", read_archive(archive))
    site.work()

    def data(slug):
        reply = admin.get(f"/problems/{slug}/test-sets/1/archive")
        with zipfile.ZipFile(io.BytesIO(reply.data)) as files:
            return {name: files.read(name) for name in files.namelist()}

    assert data("copy") == data("tiny")
    assert admin.get("/problems/1000").json["slug"] == "tiny"


def test_only_a_problem_without_submissions_can_be_deleted(site, learner, monkeypatch):
    monkeypatch.setattr(blobs, "GRACE_MS", 0)
    with site.service.database.write() as session:  # these protect the fixture's files for an hour
        session.execute(delete(BlobReview))
    before = blob_count(site)
    packages.import_problem(site.service, HOST, "one", ANSWERS_ONE)
    with pytest.raises(Conflict, match="under way"):
        states.delete_problem(site.service, HOST, "one")
    site.work()
    learner.judged(RIGHT)

    states.delete_problem(site.service, HOST, "one")

    assert learner.get("/problems/one").status_code == 404
    assert blob_count(site) <= before
    with pytest.raises(Conflict, match="has submissions"):
        states.delete_problem(site.service, HOST, "tiny")


def test_an_upgrade_that_changes_a_bundled_problem_asks_for_new_tests(
    site, admin, monkeypatch, tmp_path
):
    folder = tmp_path / "shipped"
    for name, data in read_folder(TINY).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    monkeypatch.setattr(bundled, "bundled_folders", lambda: {"shipped": folder})

    def state_after_start():
        bundled.load_bundled(site.service)
        site.work()
        state = admin.get("/problems/shipped/state").json
        return state["active_version"], state["outdated"]

    assert state_after_start() == state_after_start() == (1, False)
    (folder / "statement/problem.en.md").write_text("A clearer statement.\n")
    assert state_after_start() == (1, True)
    assert "clearer" not in admin.get("/problems/shipped").json["statement"]

    admin.post("/problems/shipped/test-sets", json={"activate": True})

    assert state_after_start() == (2, False)
    assert "clearer" in admin.get("/problems/shipped").json["statement"]


def test_a_set_keeps_its_meaning_whatever_a_later_reader_says(make_site, monkeypatch):
    monkeypatch.setattr("pansa_service.storage.library.read_package", lambda _: 1 / 0)
    monkeypatch.setattr("pansa_service.storage.library.read_as_first_release", lambda _: 1 / 0)

    assert make_site().user("ann").judged(RIGHT)["verdict"] == "AC"


def test_a_language_that_is_added_later_gets_the_base_limits(site, monkeypatch):
    monkeypatch.setitem(LANGUAGES, "later", LANGUAGES["python3"])
    with site.service.database.write() as session:
        workers.heartbeat(session, workers.WorkerFacts("new", 1, 1.0, "", {"later": "Later 1.0"}))

    problem = site.visitor.get("/problems/tiny").json

    assert [(each["name"], each["limits"]) for each in problem["languages"]] == [
        ("python3", problem["limits"]),
        ("later", problem["limits"]),
    ]


@pytest.mark.parametrize(
    "search", ["1000번", "#1000", "1000번 문제", "합구하기", "합 구 하기", "ＳＵＭ"]
)
def test_the_search_takes_a_name_as_people_write_it(site, search):
    page = site.visitor.get("/problems", query_string={"search": search}).json
    assert [item["slug"] for item in page["items"]] == ["tiny"]


def test_the_search_finds_every_problem_that_shares_a_title(site):
    for slug in ("a", "b"):
        packages.import_problem(
            site.service, HOST, slug, ANSWERS_ONE | {"problem.yaml": b"name: Sum"}
        )

    page = site.visitor.get("/problems?search=sum").json
    assert [item["slug"] for item in page["items"]] == ["a", "b", "tiny"]


def test_regenerating_does_not_undo_an_import_that_is_under_way(site, admin):
    packages.import_problem(site.service, HOST, "tiny", ANSWERS_ONE)

    assert admin.post("/problems/tiny/test-sets", json={"activate": True}).status_code == 409


def test_a_replacement_hides_the_live_problem_only_as_it_becomes_active(site, learner, admin):
    for change, status in (({"data/sample/1.ans": b"12345\n"}, 200), ({}, 404)):
        files = {**read_folder(TINY), **change}
        packages.import_problem(site.service, HOST, "tiny", files, hidden=True)
        assert learner.get("/problems/tiny").status_code == 200
        build_quickly(site)
        assert learner.get("/problems/tiny").status_code == status

    admin.call("PATCH", "/problems/tiny/state", json={"hidden": False})
    for version in (1, 3):
        admin.post(f"/problems/tiny/test-sets/{version}/activate")
    assert learner.get("/problems/tiny").status_code == 200


def test_a_set_that_an_empty_program_passes_needs_its_authors_word_once(site, admin):
    def built(response):
        site.work()
        return admin.get(response.headers["Location"]).json

    sets = "/problems/one/test-sets"
    packages.import_problem(site.service, HOST, "one", ANSWERS_NOTHING)
    site.work()
    assert admin.get(f"{sets}/1").json["awaits_confirmation"]

    assert built(admin.post(f"{sets}/1/confirm"))["status"] == "active"
    assert [admin.post(f"{sets}/{version}/confirm").status_code for version in (1, 2)] == [409] * 2
    limits = {"time_ms": 500, "memory_mib": 64}
    assert built(admin.call("PUT", "/problems/one/limits", json=limits))["status"] == "active"
    assert built(admin.post(sets))["status"] == "ready"

    for is_ok, status in ((False, "failed"), (True, "active")):  # each import is asked anew
        view = packages.import_problem(
            site.service, HOST, "one", ANSWERS_NOTHING, empty_output_ok=is_ok
        )
        site.work()
        assert admin.get(f"{sets}/{view.version}").json["status"] == status


def test_pruning_spares_a_package_that_waits_for_its_confirmation(site, admin):
    quick_version(site)
    packages.import_problem(site.service, HOST, "tiny", ANSWERS_NOTHING)
    site.work()
    admin.post("/problems/tiny/test-sets/1/prune")

    location = admin.post("/problems/tiny/test-sets/3/confirm").headers["Location"]
    site.work()

    assert admin.get(location).json["status"] == "active"


def test_such_a_set_from_before_the_check_regenerates_once_it_is_confirmed(site, admin):
    packages.import_problem(site.service, HOST, "one", ANSWERS_NOTHING, empty_output_ok=True)
    site.work()
    with site.service.database.write() as session:  # as the migration leaves it
        session.execute(
            update(models.TestSetRow).values(empty_output_ok=False, frozen_package=None)
        )

    for body in ({}, {"empty_output_ok": True}, {}):
        admin.post("/problems/one/test-sets", json=body)
        site.work()

    listed = admin.get("/problems/one/test-sets").json["items"]
    assert [item["status"] for item in listed] == ["ready", "ready", "failed", "active"]


def test_the_report_says_which_encoding_a_file_was_read_in(site, admin):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, data in (ANSWERS_ONE | {"problem.yaml": "name: 하나".encode("cp949")}).items():
            archive.writestr(name, data)
    packages.import_problem(site.service, HOST, "one", read_archive(saved))
    site.work()

    findings = admin.get("/problems/one/test-sets/1").json["report"]["findings"]
    assert any("cp949" in finding["message"].lower() for finding in findings)


def test_a_hunt_that_can_find_nothing_says_why(site, learner, admin):
    packages.import_problem(site.service, HOST, "one", ANSWERS_ONE)
    site.work()
    learner.judged("print(1)", "one")

    for slug, cause in (("one", "generator"), ("tiny", "no accepted submission")):
        hunt = admin.post(f"/problems/{slug}/hunts").json
        assert hunt["status"] == "finished" and cause in hunt["error"]


def test_a_jurys_solution_that_is_wrong_here_gives_no_answers(site, learner):
    files = ANSWERS_ONE | {
        "submissions/accepted/a.py": b"print(2 / 2)\n",
        "input_validators/any.py": b"raise SystemExit(42)\n",
    }
    packages.import_problem(site.service, HOST, "one", files)
    site.work()

    place = learner.post("/runs", json={"problem": "one", "source": "print(1)", "stdin": "7"})
    site.work()

    assert learner.get(place.headers["Location"]).json["expected"] == "1\n"


def blob_count(site):
    with site.service.database.read() as session:
        return session.scalar(select(func.count(Blob.hash)))
