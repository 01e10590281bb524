"""Two people, or two clicks, at work on one problem."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event, text

from pansa_problems.files import read_folder
from pansa_service.access.viewer import HOST
from pansa_service.authoring import exporting, limits, words
from pansa_service.authoring.packages import import_problem
from pansa_service.errors import Conflict, NotFound, Refusal
from pansa_service.operations import audit
from pansa_service.problems import states
from pansa_service.rejudges import previews
from pansa_service.runs.trials import start_run
from pansa_service.submissions.sending import submit
from pansa_service.testsets import added, building, hunts, versions
from pansa_worker.jobs import builds
from tests.support.pages import build_quickly
from tests.support.site import RIGHT, quick_version
from tests.support.stores import TINY

SETS = "/problems/tiny/test-sets"
FILES = read_folder(TINY)


def statuses(admin):
    return {item["version"]: item["status"] for item in admin.get(SETS).json["items"]}


def logged(site):
    return [(e.actor, e.action, e.subject) for e in audit.list_entries(site.service, HOST).items]


def twice_at_once(action):
    together = threading.Barrier(2)

    def act(_):
        together.wait()
        return action()

    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(act, range(2)))


def during_the_build(monkeypatch, action):
    real = builds.build_test_set

    def build(*arguments, **options):
        action()
        return real(*arguments, **options)

    monkeypatch.setattr(builds, "build_test_set", build)


def test_a_repeated_post_makes_a_new_version_unless_it_has_the_same_key(admin):
    key = {"Idempotency-Key": "one"}

    assert [admin.post(SETS).json["version"] for _ in range(2)] == [2, 3]
    assert twice_at_once(lambda: admin.post(SETS, headers=key).json["version"]) == [4, 4]

    assert admin.post(SETS, headers=key, json={"seed": 1}).status_code == 422
    assert admin.post(SETS, headers={"Idempotency-Key": "x" * 201}).status_code == 422


def test_a_double_click_imports_once_and_edits_once(site):
    def upload():
        return import_problem(site.service, HOST, "new", FILES, replace=False, idempotency_key="k")

    assert [view.version for view in twice_at_once(upload)] == [1, 1]

    edits = twice_at_once(
        lambda: words.edit_words(site.service, HOST, "tiny", "en", "All", "Add.", based_on=1)
    )
    assert [view.version for view in edits] == [2, 2]


def test_a_slug_is_not_taken_over_unasked(site, admin):
    def upload(viewer, slug, files=FILES, **options):
        return import_problem(site.service, viewer, slug, files, **options).version

    upload(HOST, "new", {**FILES, "data/sample/1.ans": b"12345\n"})
    for slug in ("tiny", "NEW"):  # one is live, and the other is still being built
        with pytest.raises(Conflict, match="is taken"):
            upload(admin.viewer, slug, replace=False)
    with pytest.raises(Conflict, match="alias"):
        upload(HOST, "1000")
    assert admin.get("/problems/1000").json["slug"] == "tiny"

    build_quickly(site)  # which fails, so its author, and nobody else, may simply try again
    with pytest.raises(Conflict, match="is taken"):
        upload(admin.viewer, "new", replace=False)
    assert (upload(HOST, "new", replace=False), upload(HOST, "tiny")) == (2, 2)


def test_limits_are_edited_through_the_api(site, admin):
    def put(**body):
        return admin.call("PUT", "/problems/tiny/limits", json={"memory_mib": 64, **body})

    assert put(time_ms=300).json["version"] == 1
    assert [put(time_ms=bad).status_code for bad in (0, 2**63 - 1)] == [422, 422]
    location = put(time_ms=700, based_on=1).headers["Location"]
    build_quickly(site)

    assert admin.get(location).json["status"] == "active"
    assert admin.get("/problems/tiny").json["limits"]["time_ms"] == 700
    assert put(time_ms=500, based_on=1).status_code == 409


def test_a_build_is_cancelled_while_it_waits_or_runs(site, admin, monkeypatch):
    for _ in range(2):
        admin.post(SETS, json={"activate": True})
    assert not admin.get(f"{SETS}/2").json["running"]
    seen = []

    def cancel():
        seen.append(admin.get(f"{SETS}/3").json["running"])
        admin.post(f"{SETS}/3/cancel")

    during_the_build(monkeypatch, cancel)
    assert twice_at_once(lambda: admin.post(f"{SETS}/2/cancel").status_code) == [200, 200]
    build_quickly(site)

    assert (statuses(admin), seen) == ({1: "active", 2: "cancelled", 3: "cancelled"}, [True])
    assert admin.post(f"{SETS}/1/cancel").status_code == 409
    assert [action for _, action, _ in logged(site)].count("cancel build") == 2


def test_a_finishing_build_leaves_a_later_choice_alone(site, admin, monkeypatch):
    quick_version(site)
    assert logged(site)[0] == ("(automatic)", "activate tests", "tiny version 2")
    admin.post(SETS, json={"activate": True})
    during_the_build(monkeypatch, lambda: admin.post(f"{SETS}/1/activate"))

    build_quickly(site)

    assert statuses(admin) == {1: "active", 2: "ready", 3: "ready"}
    assert logged(site)[0] == ("teacher", "activate tests", "tiny version 1")


ACTIONS = {
    "submit": lambda service, who: submit(service, who, "tiny", RIGHT.encode()),
    "run": lambda service, who: start_run(service, who, "tiny", RIGHT.encode(), None),
    "import": lambda service, who: import_problem(service, who, "tiny", FILES),
    "regenerate": lambda service, who: building.regenerate(service, who, "tiny"),
    "activate": lambda service, who: versions.activate(service, who, "tiny", 1),
    "add test": lambda service, who: added.add_test(service, who, "tiny", b"1\n1\n"),
    "hunt": lambda service, who: hunts.start_hunt(service, who, "tiny"),
    "words": lambda service, who: words.edit_words(service, who, "tiny", "en", "T", "S"),
    "limits": lambda service, who: limits.edit_limits(service, who, "tiny", 700, 64),
    "hide": lambda service, who: states.configure_problem(service, who, "tiny", hidden=True),
    "rejudge": lambda service, who: previews.start_rejudge(service, who, problem="tiny"),
    "export": lambda service, who: exporting.export_problem(service, who, "tiny")[1].close(),
    "delete": lambda service, who: states.delete_problem(service, who, "tiny"),
}


def overlapped(site, first, second):
    """Start `second` in a thread just before `first` commits, and commit once it has to wait."""
    database, main, started = site.service.database, threading.current_thread(), []
    is_blocked = text(
        "SELECT count(*) FROM pg_stat_activity "
        "WHERE datname = current_database() AND wait_event_type = 'Lock'"
    )

    def before_commit(connection):
        is_write = "isolation_level" not in connection.get_execution_options()
        if is_write and threading.current_thread() is main and not started:
            started.append(threads.submit(second))
            with database.autocommit() as session:
                while not (started[0].done() or session.scalar(is_blocked)):
                    pass

    with ThreadPoolExecutor(1) as threads:
        event.listen(database.writer, "commit", before_commit)
        first()
        return started[0].exception()


@pytest.mark.parametrize("database", ["postgresql"])
@pytest.mark.parametrize("name", ACTIONS)
def test_whatever_meets_a_deletion_is_told_that_the_problem_is_gone(site, admin, name):
    error = overlapped(
        site,
        lambda: states.delete_problem(site.service, HOST, "tiny"),
        lambda: ACTIONS[name](site.service, admin.viewer),
    )

    if name == "import":
        assert (error, statuses(admin)) == (None, {1: "building"})
    else:
        assert isinstance(error, Refusal) and "No problem is called" in str(error), repr(error)


@pytest.mark.parametrize("database", ["postgresql"])
@pytest.mark.parametrize("name", ["submit", "run", "regenerate", "add test"])
def test_a_deletion_that_meets_new_work_is_refused(site, admin, name):
    error = overlapped(
        site,
        lambda: ACTIONS[name](site.service, admin.viewer),
        lambda: states.delete_problem(site.service, HOST, "tiny"),
    )

    assert isinstance(error, Conflict), repr(error)


def test_two_deletions_at_once_delete_once(site):
    def delete():
        try:
            return states.delete_problem(site.service, HOST, "tiny") or "deleted"
        except NotFound:
            return "gone"

    assert sorted(twice_at_once(delete)) == ["deleted", "gone"]
