import shutil
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import func, select, text

import pansa_migrations
from pansa_service.errors import SetupError
from pansa_service.service import Service
from pansa_service.settings import Settings
from pansa_service.storage import schema
from pansa_service.storage.models import Base, Problem, ProblemTag
from tests.support.site import RIGHT, WRONG

LATER_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "later", {head!r}

def upgrade():
    # On SQLite this copies the table and drops the old one, which must not cascade.
    with op.batch_alter_table("problems") as problems:
        problems.alter_column("hidden", nullable=True)
    {more}
"""


@pytest.fixture
def later_release(monkeypatch, tmp_path):
    """Adds one more migration, as a later release would."""

    def install(more=""):
        folder = tmp_path / "migrations"
        shutil.copytree(Path(pansa_migrations.__file__).parent, folder)
        script = LATER_MIGRATION.format(head=schema.head_revision(), more=more)
        (folder / "versions" / "later.py").write_text(script)
        monkeypatch.setattr(pansa_migrations, "__file__", str(folder / "__init__.py"))

    return install


def row_counts(site):
    with site.service.database.read() as session:
        tables = Base.metadata.sorted_tables
        return {t.name: session.scalar(select(func.count()).select_from(t)) for t in tables}


def test_the_migrations_give_the_models(site):
    with site.service.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_migration_keeps_every_row(site, learner, later_release):
    submission = learner.judged(WRONG)
    before = row_counts(site)
    later_release()
    with pytest.raises(SetupError, match="pansa migrate"):
        schema.require_current(site.service.database)

    schema.upgrade(site.service.database)

    schema.require_current(site.service.database)
    assert row_counts(site) == before
    assert learner.read(submission["id"]) == submission
    assert learner.judged(RIGHT)["verdict"] == "AC"


def test_a_migration_that_fails_changes_nothing(site, later_release):
    head, before = schema.head_revision(), row_counts(site)
    later_release("op.execute('DELETE FROM aliases'); 1 / 0")

    with pytest.raises(ZeroDivisionError):
        schema.upgrade(site.service.database)

    with site.service.database.engine.connect() as connection:
        assert schema.stored_revision(connection) == head
    assert row_counts(site) == before


def after_upgrade(tmp_path, stored, query):
    """The query's rows, once problems with these files have been upgraded from schema 0009."""
    now = "'2030-01-01 00:00:00'"
    with closing(Service(Settings(data_dir=tmp_path))) as service:
        with schema.migrating(service.database) as connection:
            schema.migrate_to(connection, "0009")
            run = connection.exec_driver_sql
            for n, files in enumerate(stored, start=1):
                columns = "id, slug, titles, hidden, exam"
                run(f"INSERT INTO problems ({columns}) VALUES ({n}, 'p{n}', '{{}}', 0, 0)")
                run(f"INSERT INTO revisions VALUES ({n}, {n}, '', 0, {now}, NULL)")
                columns = "problem_id, version, revision_id, created_at"
                run(f"INSERT INTO words ({columns}) VALUES ({n}, 1, {n}, {now})")
                for path, content in files.items():
                    run("INSERT INTO blobs (hash, data) VALUES (?, ?)", (content, content.encode()))
                    run("INSERT INTO revision_files VALUES (?, ?, ?)", (n, path, content))

        schema.upgrade(service.database)

        with service.database.read() as session:
            return [tuple(row) for row in session.execute(query)]


def test_an_upgrade_follows_the_languages_that_stored_problems_list(tmp_path):
    stored = [
        {"problem.yaml": "name: A"},
        {"problem.yaml": "languages: python3 java kotlin"},
        {"problem.yaml": "languages: [all]", "pansa.yaml": "calls: true"},
        {"problem.yaml": "languages: ["},
    ]
    found = after_upgrade(tmp_path, stored, select(Problem.languages).order_by(Problem.id))
    expected = [set(), {"python3", "pypy3", "java"}, {"python3", "pypy3"}, set()]
    assert [languages for (languages,) in found] == expected


def test_an_upgrade_gives_stored_problems_their_numbers_and_tags(tmp_path):
    stored = [
        {"problem.yaml": "keywords: [DP, dp, 누적  합]", "pansa.yaml": "aliases: [zoo, 1309, 7]"},
        {"problem.yaml": "keywords: greedy sorting", "pansa.yaml": "aliases: [a1]"},
        {"problem.yaml": "keywords: [", "pansa.yaml": "aliases: 5"},
    ]
    labels = select(Problem.slug, Problem.number, ProblemTag.tag).outerjoin(ProblemTag)
    assert set(after_upgrade(tmp_path, stored, labels)) == {
        ("p1", 1309, "dp"),
        ("p1", 1309, "누적 합"),
        ("p2", None, "greedy"),
        ("p2", None, "sorting"),
        ("p3", None, None),
    }


def test_an_older_program_refuses_a_newer_database(site):
    with site.service.database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))

    for step in (schema.upgrade, schema.require_current):
        with pytest.raises(SetupError, match="newer Pansa"):
            step(site.service.database)


def test_a_data_folder_may_have_any_name(tmp_path):
    with closing(Service(Settings(data_dir=tmp_path / "내 자료 100% ?#"))) as service:
        schema.upgrade(service.database)

        assert (service.settings.data_dir / "pansa.db").exists()
        assert service.settings.data_dir.stat().st_mode & 0o077 == 0
