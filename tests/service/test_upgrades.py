"""A whole installation that release ac9bd70 wrote: see tests/fixtures/releases/README.md.

It reaches today's schema in four ways: its backup is restored, or its database is migrated where
it lies, on SQLite and on PostgreSQL.
"""

import lzma
from contextlib import closing

import pytest
from sqlalchemy import delete, func, select

from pansa_problems.files import read_archive
from pansa_service.accounts import tokens
from pansa_service.accounts.sessions import sign_in
from pansa_service.authoring.exporting import export_problem
from pansa_service.authoring.limits import edit_limits
from pansa_service.authoring.packages import import_problem
from pansa_service.operations.backups.restoring import restore_backup
from pansa_service.operations.backups.saving import save_backup
from pansa_service.storage import schema
from pansa_service.storage.database import DATABASE_FILE, Database
from pansa_service.storage.models import Job
from pansa_service.storage.states import JobKind
from tests.support.releases import RELEASES, changed_answers, recorded_in
from tests.support.site import PASSWORD, Caller, Site

RELEASE = RELEASES / "ac9bd70"
RECORDED = recorded_in(RELEASE)


@pytest.fixture
def upgraded(make_empty, sandbox, monkeypatch):
    """`upgraded(database, way)` serves the installation."""
    monkeypatch.setattr("pansa_grader.building.cross_check.RANDOM_INPUTS", 10)  # for speed
    sites = []

    def upgrade(database, way="in place", backup=RELEASE / "pansa.backup"):
        settings = make_empty(database)
        if way == "restored":
            restore_backup(settings, backup)
        else:
            lay_out_as_released(settings)
            with closing(Database(settings)) as old:
                with old.engine.connect() as connection:
                    assert schema.stored_revision(connection) == "0001"
                schema.upgrade(old)
        sites.append(Site(settings, sandbox))
        return sites[-1]

    yield upgrade
    for site in sites:
        site.close()


def lay_out_as_released(settings):
    if settings.database_url is None:
        data = lzma.decompress((RELEASE / f"{DATABASE_FILE}.xz").read_bytes())
        (settings.data_dir / DATABASE_FILE).write_bytes(data)
        return
    # A restore that stops short of migrating leaves the release's schema, rows and counters.
    migrate_to = schema.migrate_to
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schema, "migrate_to", lambda connection, _: migrate_to(connection, "0001"))
        restore_backup(settings, RELEASE / "pansa.backup")


def caller(site, name):
    token = RECORDED["tokens"][name]
    return Caller(site, tokens.authenticate(site.service, token), token)


def exported(site, slug):
    _, file = export_problem(site.service, caller(site, "teacher").viewer, slug)
    with file:
        return read_archive(file.read())


def drop_jobs(site):
    with site.service.database.write() as session:
        session.execute(delete(Job))


@pytest.mark.parametrize("way", ["restored", "in place"])
def test_every_answer_is_the_same(upgraded, database, way):
    every_asker = (database, way) == ("sqlite", "in place")  # who may see what is decided alike
    assert changed_answers(upgraded(database, way), RECORDED, every_asker=every_asker) == {}


def test_a_backup_of_the_upgraded_database_restores_on_the_other_kind(upgraded, database, tmp_path):
    save_backup(upgraded(database).service.settings, tmp_path / "again.backup")
    other = "postgresql" if database == "sqlite" else "sqlite"
    site = upgraded(other, "restored", tmp_path / "again.backup")
    assert changed_answers(site, RECORDED, every_asker=False) == {}
    assert sign_in(site.service, "민지", PASSWORD).viewer.name == "민지"


def test_the_waiting_jobs_end(upgraded, database):
    site = upgraded(database)
    admin = caller(site, "teacher")
    with site.service.database.read() as session:
        released = {"grade", "rejudge", "run", "diagnose", "build", "add-test", "hunt"}
        assert set(session.scalars(select(Job.kind))) == set(map(JobKind, released))

    site.work()

    with site.service.database.read() as session:
        assert session.scalar(select(func.count(Job.id))) == 0
    graded, diagnosed = admin.get("/submissions?limit=2").json["items"]
    assert graded["verdict"] == "AC"
    assert admin.get(f"/submissions/{diagnosed['id']}/diagnosis").json["status"] == "finished"
    assert admin.get("/runs/7").json["stdout"] == "안녕 영희\n"
    assert admin.get("/problems/greeting/added-tests").json["items"][0]["answer"] == "안녕 영희\n"
    assert admin.get("/problems/exam/hunts/3").json["status"] == "finished"
    for rejudge in (3, 4):  # one was ready before the upgrade, and one was waiting
        assert admin.post(f"/rejudges/{rejudge}/apply").json["status"] == "applied"
    # The two imports are published, and are found by their titles and aliases.
    assert site.visitor.get("/problems/홀수와 짝수").json["slug"] == "checked"
    for name in ("기다리는 문제", "대기", "2557"):
        assert site.visitor.get(f"/problems/{name}").json["slug"] == "waiting"
    for version in ("checked/test-sets/2", "waiting/test-sets/1"):
        assert admin.get(f"/problems/{version}").json["status"] == "active"


def test_a_rejudge_of_everything_changes_nothing(upgraded, database):
    site = upgraded(database)
    if "pypy3" not in site.sandbox.interpreters:
        pytest.skip("install pypy3")
    admin = caller(site, "teacher")
    judged = [s for s in admin.get("/submissions?limit=200").json["items"] if s["verdict"]]
    verdicts = {submission["verdict"] for submission in judged}
    assert verdicts == {"AC", "WA", "PE", "TLE", "MLE", "OLE", "RE", "CE", "JE"}
    for rejudge in (3, 4):
        admin.post(f"/rejudges/{rejudge}/discard")
    drop_jobs(site)  # a waiting import would replace some tests

    started = [admin.post("/rejudges", json={"verdict": v}).json["id"] for v in sorted(verdicts)]
    site.work()

    ended = [admin.get(f"/rejudges/{rejudge}").json for rejudge in started]
    assert sum(rejudge["done"] for rejudge in ended) == len(judged)
    changes = [change for rejudge in ended for change in rejudge["changes"]]
    # A JE is always listed.
    assert [c for c in changes if (c["old_verdict"], c["verdict"]) != ("JE", "JE")] == []


@pytest.mark.parametrize("way", ["restored", "in place"])
def test_the_ids_of_deleted_rows_are_not_reused(upgraded, database, way):
    site = upgraded(database, way)
    admin = caller(site, "teacher")
    tables = ("problems", "revisions", "test_sets", "added_tests", "tokens", "jobs")

    def highest_ids():
        with site.service.database.read() as session:
            sql = session.connection().exec_driver_sql
            return {table: sql(f"SELECT max(id) FROM {table}").scalar() for table in tables}

    before = highest_ids()
    drop_jobs(site)
    import_problem(site.service, admin.viewer, "new", exported(site, "secret"))
    admin.post("/problems/tiny/added-tests", json={"input": "1\n2\n"})
    tokens.create_token(site.service, admin.viewer, "teacher")

    # The release deleted the newest row of each table, and two tokens. Two jobs are new.
    rises = {table: highest - before[table] for table, highest in highest_ids().items()}
    assert rises == {**dict.fromkeys(tables, 2), "tokens": 3}


def test_old_words_have_a_history_and_are_edited_apart_from_tests(upgraded, database):
    site = upgraded(database)
    admin = caller(site, "teacher")

    def title():
        return site.visitor.get("/problems/tiny").json["title"]

    # These are three edits. Pruning took the files of the first package and of a failed import.
    history = admin.get("/problems/tiny/words").json["items"]
    assert {words["version"]: words["published"] for words in history} == {
        3: False,
        2: True,
        1: False,
    }
    assert admin.post("/problems/tiny/words/3/restore").json["version"] == 4
    assert admin.post("/problems/tiny/test-sets/2/activate").json["status"] == "active"
    assert title() == "Sum, renamed"

    assert "줄은 하나뿐이다." in admin.get("/problems/derived").json["statement"]  # an \input
    old = admin.get("/problems/greeting/words/1").json["statements"]["ko"]
    assert old == "이름을 읽고 인사하시오.\n\n![그림](figure.png)\n"
    new = {"language": "ko", "title": "인사", "statement": old + "\n끝.\n"}
    assert admin.post("/problems/greeting/words", json=new).json["version"] == 2
    assert exported(site, "greeting")["statement/problem.ko.md"].decode() == new["statement"]
    assert len(admin.get("/problems/greeting/test-sets").json["items"]) == 1


def test_old_problems_are_exported_and_given_new_limits(upgraded, database):
    site = upgraded(database)
    admin, learner = caller(site, "teacher"), caller(site, "민지")
    drop_jobs(site)

    for slug in ("tiny", "derived", "checked", "ignored-sample", "garbled"):
        assert any(path.startswith("data/secret/") for path in exported(site, slug)), slug
    import_problem(site.service, admin.viewer, "copy", exported(site, "greeting"))
    edit_limits(site.service, admin.viewer, "greeting", 2000, 128)
    site.work()

    for slug, version in (("copy", 1), ("greeting", 2)):
        judged = learner.judged("print('안녕', input())\n", slug)
        assert (judged["verdict"], judged["test_set"]) == ("AC", version)


def test_only_new_tests_are_read_as_today(upgraded, database):
    site = upgraded(database)
    admin, learner = caller(site, "teacher"), caller(site, "민지")
    drop_jobs(site)

    # The release ignored `grading:`, which gives 30 points a test, and took `-old.in` for a test.
    assert learner.judged("print(input())\n", "grading-keys")["score"] == 4
    admin.post("/problems/grading-keys/test-sets", json={"activate": True})
    site.work()
    assert learner.judged("print(input())\n", "grading-keys")["score"] == 90
    assert "data/secret/2.ans" in exported(site, "grading-keys")
