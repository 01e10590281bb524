import gzip
import io
import os
import shutil
import signal
import threading
from contextlib import closing

import pytest
from click.testing import CliRunner
from sqlalchemy import inspect, select, text

import pansa_migrations
from pansa_cli.main import main
from pansa_service.errors import SetupError
from pansa_service.operations.backups import archive, restoring
from pansa_service.operations.backups.restoring import restore_backup
from pansa_service.operations.backups.saving import save_backup
from pansa_service.storage import schema
from pansa_service.storage.database import DATABASE_FILE, Database
from pansa_service.storage.models import Base, Course, Job, Round
from tests.support.bugs import BUGS, store_bug
from tests.support.pages import Tab
from tests.support.results import send
from tests.support.site import RIGHT, WRONG, Site
from tests.support.term import LATE_POINTS, OVERRIDDEN_POINTS, run_term

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", {head!r}

def upgrade():
    op.add_column("users", sa.Column("greeting", sa.Text))
    op.execute("UPDATE users SET greeting = 'hello ' || name")
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pansa.backup"


@pytest.fixture
def saved(site, learner, path):
    """The settings of a stopped site, whose backup lacks only its second submission."""
    learner.judged(RIGHT)
    save_backup(site.service.settings, path)
    learner.submit(WRONG)
    site.service.database.close()
    return site.service.settings


def contents(settings):
    with closing(Database(settings)) as database, database.read() as session:
        return {
            table.name: sorted(session.execute(select(table)).all(), key=repr)
            for table in Base.metadata.sorted_tables
        }


@pytest.mark.parametrize("target", ["sqlite", "postgresql"])
def test_a_backup_restores_to_either_database(site, learner, sandbox, path, make_empty, target):
    learner.judged("# 한글 \x00\u2028")
    learner.judged(RIGHT)
    site.work()
    waiting = learner.submit(RIGHT)
    cancelled = learner.submit(RIGHT)
    with site.service.database.read() as session:
        last_job = max(session.scalars(select(Job.id)))
    learner.post(f"/submissions/{cancelled}/cancel")
    restored = make_empty(target)

    assert save_backup(site.service.settings, path) == restore_backup(restored, path) > 0

    assert contents(restored) == contents(site.service.settings)
    with closing(Site(restored, sandbox)) as learner.site:
        assert learner.submit(RIGHT) == cancelled + 1
        with learner.site.service.database.read() as session:
            assert max(session.scalars(select(Job.id))) == last_job + 1, "no id is used twice"
        learner.site.work()
        assert learner.read(waiting)["verdict"] == "AC"


def test_a_course_restores_to_the_other_database_with_the_same_grades(
    course, clock, database, sandbox, path, make_empty
):
    def answers():
        paths = ("/courses/cs1/gradebook", "/rounds/cup/scoreboard", "/rounds/exam/participants")
        replies = [course.teacher.get(path) for path in paths]
        assert {reply.status_code for reply in replies} == {200}
        return [reply.json for reply in replies]

    run_term(course, clock)
    before, rows = answers(), contents(course.site.service.settings)
    of_courses = {
        mapper.local_table.name
        for mapper in Base.registry.mappers
        if mapper.class_.__module__ in (Course.__module__, Round.__module__)
    }
    assert [table for table in of_courses if not rows[table]] == []
    totals = {row["user"]: row["total"] for row in before[0]["items"]}
    assert totals == {"ann": LATE_POINTS, "bob": OVERRIDDEN_POINTS, "0056": 0, "0078": 0}
    restored = make_empty("postgresql" if database == "sqlite" else "sqlite")

    save_backup(course.site.service.settings, path)
    restore_backup(restored, path)

    assert contents(restored) == rows
    with closing(Site(restored, sandbox)) as course.teacher.site:
        assert answers() == before
        course.round("next")  # its id follows those that were restored


def test_a_note_on_a_bug_restores_to_the_other_database(
    course, database, sandbox, path, make_empty
):
    course.round()
    sent = send(course.ann, ("WA", 0, 100), round="hw")
    store_bug(course.site, course.teacher, sent)
    before = course.teacher.get(BUGS).json["items"]
    restored = make_empty("postgresql" if database == "sqlite" else "sqlite")

    save_backup(course.site.service.settings, path)
    restore_backup(restored, path)

    with closing(Site(restored, sandbox)) as course.teacher.site:
        assert course.teacher.get(BUGS).json["items"] == before
        assert (before[0]["users"], before[0]["note"]) == (["ann"], "Try -1.")


def test_a_draft_with_its_files_and_a_note_restore_to_the_other_database(
    site, admin, database, sandbox, path, make_empty
):
    data, picture = "한글 1 2\n".encode() * 20_000, b"\x89PNG\r\n\x1a\n" + bytes(range(256))
    fields = {"title.ko": "점", "statement.ko": "![점](dot.png)", "test.a.output": "3"}
    admin.post("/drafts")
    admin.call("PATCH", "/drafts/1", json={"fields": fields})
    admin.call("PUT", "/drafts/1/tests/a/input", data={"file": (io.BytesIO(data), "1.in")})
    admin.post("/drafts/1/pictures", data={"file": (io.BytesIO(picture), "dot.png")})
    before = admin.get("/drafts/1").json
    note = admin.call("PUT", "/problems/tiny/note", json={"text": "합\0"}).json
    restored = make_empty("postgresql" if database == "sqlite" else "sqlite")

    save_backup(site.service.settings, path)
    restore_backup(restored, path)

    assert contents(restored) == contents(site.service.settings)
    with closing(Site(restored, sandbox)) as admin.site:
        assert admin.get("/drafts/1").json == before
        assert admin.get("/notes").json["items"] == [note]
        assert admin.get("/drafts/1/tests/a/input").data == data
        assert Tab(admin.site, admin).get("/admin/drafts/1/files/pictures/dot.png").data == picture
        assert admin.post("/drafts/1/publish", json={}).status_code == 202
        assert admin.post("/drafts").json["id"] == 2


def test_a_backup_is_private_and_names_its_schema(saved, path):
    assert path.stat().st_mode & 0o777 == 0o600
    assert archive.check(path) == schema.head_revision()


def test_a_backup_shows_one_moment_while_the_service_writes(
    site, learner, path, make_empty, monkeypatch
):
    before, write = contents(site.service.settings), archive.write

    def with_writes_between(entries):
        for entry in entries:
            yield entry
            if isinstance(entry, archive.TableStart):
                writer = threading.Thread(target=learner.submit, args=[RIGHT])
                writer.start()
                writer.join()

    monkeypatch.setattr(archive, "write", lambda f, r, e: write(f, r, with_writes_between(e)))
    save_backup(site.service.settings, path)
    restore_backup(restored := make_empty("sqlite"), path)
    assert contents(restored) == before != contents(site.service.settings)


def test_a_failed_backup_leaves_the_last_one(saved, path, monkeypatch):
    def fill_disk(file, *_):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr(archive, "write", fill_disk)
    with pytest.raises(SetupError, match="cannot be written: No space left"):
        save_backup(saved, path)
    assert path.read_bytes() == before
    assert list(path.parent.glob("*.part")) == []


def killed_while(work, module, function):
    """Do the work in a child process, which is killed where it would call the function."""
    if (pid := os.fork()) == 0:
        try:
            setattr(module, function, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
            work()
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGKILL


@pytest.mark.parametrize("database", ["sqlite"])
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_what_a_killed_backup_or_restore_leaves_goes_with_the_next(saved, path):
    def left():
        return [*path.parent.glob("*.part"), *saved.data_dir.glob("restoring-*")]

    killed_while(lambda: save_backup(saved, path), archive, "write")
    killed_while(lambda: restore_backup(saved, path, overwrite=True), restoring, "_load")
    assert len(left()) == 2
    (own := saved.data_dir / "restoring-20240101").mkdir()
    (own / "notes.txt").touch()
    save_backup(saved, path)
    assert left() == [own]


@pytest.mark.parametrize("database", ["sqlite"])
def test_a_backup_leaves_alone_the_file_that_another_is_writing(saved, path, monkeypatch):
    def write_after_another_backup(*arguments):
        monkeypatch.setattr(archive, "write", write)
        save_backup(saved, path.with_name("other.backup"))
        return write(*arguments)

    write = archive.write
    monkeypatch.setattr(archive, "write", write_after_another_backup)
    save_backup(saved, path)
    assert archive.check(path) == schema.head_revision()


def test_data_is_replaced_only_on_request(saved, path):
    with pytest.raises(SetupError, match="--overwrite"):
        restore_backup(saved, path)
    assert len(contents(saved)["submissions"]) == 2
    restore_backup(saved, path, overwrite=True)
    assert len(contents(saved)["submissions"]) == 1


def test_a_database_in_use_is_left_alone(saved, learner, path):
    learner.read(1)
    with pytest.raises(SetupError, match="in use"):
        restore_backup(saved, path, overwrite=True)
    assert learner.read(2)["status"] == "queued"


def test_a_damaged_or_foreign_file_changes_nothing(saved, path):
    whole, before = path.read_bytes(), contents(saved)
    lines, middle = gzip.decompress(whole), len(whole) // 2
    with path.open("wb") as file:
        archive.write(file, "from the future", [])
    for data, cause in [
        (path.read_bytes(), "newer Pansa"),
        (gzip.compress(lines.replace(b'"pansa_backup":1', b'"pansa_backup":2')), "newer Pansa"),
        (whole[:-1], "damaged"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], "damaged"),
        (gzip.compress(lines.replace(b'"AC"', b'"WA"')), "damaged"),
        (gzip.compress(b"".join(lines.splitlines(keepends=True)[:-1])), "damaged"),
        (b"", "not a Pansa backup"),
        (b"SQLite format 3\0", "not a Pansa backup"),
        (gzip.compress(b"[]\n"), "not a Pansa backup"),
    ]:
        path.write_bytes(data)
        with pytest.raises(SetupError, match=cause):
            restore_backup(saved, path, overwrite=True)
    assert contents(saved) == before


def test_a_restore_that_fails_halfway_changes_nothing(saved, path, monkeypatch):
    before, load = contents(saved), restoring._load

    def load_and_fail(*arguments):
        load(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(restoring, "_load", load_and_fail)
    with pytest.raises(KeyboardInterrupt):
        restore_backup(saved, path, overwrite=True)
    assert contents(saved) == before


def test_a_later_release_saves_and_restores_an_older_schema(saved, path, tmp_path, monkeypatch):
    later = shutil.copytree(pansa_migrations.__path__[0], tmp_path / "later")
    (later / "versions/next.py").write_text(NEXT_MIGRATION.format(head=schema.head_revision()))
    monkeypatch.setattr(pansa_migrations, "__file__", str(later / "__init__.py"))

    save_backup(saved, path)
    restore_backup(saved, path, overwrite=True)

    with closing(Database(saved)) as database, database.engine.connect() as connection:
        assert schema.stored_revision(connection) == "next"
        assert connection.scalar(text("SELECT greeting FROM users")) == "hello 민지"


@pytest.mark.parametrize("database", ["postgresql"])
def test_tables_of_others_are_neither_saved_nor_dropped(saved, path):
    with closing(Database(saved)) as database:
        with database.write() as session:
            session.execute(text("CREATE TABLE grades (name TEXT)"))
        database.close()
        save_backup(saved, path)
        restore_backup(saved, path, overwrite=True)
        assert inspect(database.engine).has_table("grades")
    assert b'"grades"' not in gzip.decompress(path.read_bytes())


@pytest.mark.parametrize("database", ["sqlite"])
def test_the_commands_replace_a_ruined_sqlite_file(saved, path):
    def pansa(*arguments):
        environment = {"PANSA_DATA_DIR": str(saved.data_dir)}
        return CliRunner().invoke(main, list(map(str, arguments)), env=environment).output

    file = saved.data_dir / DATABASE_FILE
    assert "is the database itself" in pansa("backup", file)
    assert "cannot be written" in pansa("backup", path.parent / "absent" / "file")
    assert "Saved" in pansa("backup", path)
    file.write_bytes(b"ruined" * 1000)
    assert "--overwrite" in pansa("restore", path)
    assert "Restored" in pansa("restore", path, "--overwrite")
    assert len(contents(saved)["submissions"]) == 2


def test_an_empty_database_has_no_backup(make_empty, database, path):
    with pytest.raises(SetupError, match="nothing to back up"):
        save_backup(make_empty(database), path)
    assert not path.exists()
