"""Collections, and what a problem can be found by: its number, tags, difficulty and statement."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
WITHOUT_STATEMENT = sa.text("""
    UPDATE problems SET has_statement = false WHERE NOT EXISTS (
        SELECT 1 FROM words JOIN revision_files AS files ON files.revision_id = words.revision_id
        WHERE words.problem_id = problems.id AND words.version = problems.words_version
        AND (files.path LIKE '%statement/problem.%' OR files.path LIKE 'problem.%'
            AND files.path != 'problem.yaml')
    )
""")


def upgrade() -> None:
    for name in ("collection_id", "number", "difficulty"):
        op.add_column("problems", sa.Column(name, ID))
    for name, default in (("has_statement", sa.true()), ("labelled_by_staff", sa.false())):
        column = sa.Column(name, sa.Boolean, nullable=False, server_default=default)
        op.add_column("problems", column)
    op.execute(WITHOUT_STATEMENT)
    op.create_index("ix_problems_collection_id_number", "problems", ["collection_id", "number"])
    op.create_index("ix_problems_number", "problems", ["number"])
    op.create_index("ix_aliases_problem_id", "aliases", ["problem_id"])
    op.create_index("ix_test_sets_revision_id", "test_sets", ["revision_id"])
    op.create_index("ix_test_sets_status", "test_sets", ["status"])
    op.create_table(
        "problem_tags",
        _key("problem_id", "problems"),
        sa.Column("tag", sa.Text, primary_key=True, index=True),
    )
    op.create_table(
        "collections",
        sa.Column("id", ID, primary_key=True),
        sa.Column("slug", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("hidden", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("imported_at", sa.DateTime),
        sa.UniqueConstraint("slug", name="uq_collections_slug"),
        sqlite_autoincrement=True,
    )
    revisions = sa.ForeignKey("revisions.id", ondelete="CASCADE")
    op.create_table(
        "origins",
        _key("problem_id", "problems"),
        sa.Column("collection", sa.Text, nullable=False, index=True),
        sa.Column("path", sa.Text, nullable=False),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("revision_id", ID, revisions, nullable=False, index=True),
        sa.Column("hidden_with_collection", sa.Boolean, nullable=False),
    )
    op.create_table(
        "skipped_folders",
        _key("collection_id", "collections"),
        sa.Column("path", sa.Text, primary_key=True),
        sa.Column("reason", sa.Text, nullable=False),
    )


def _key(name: str, table: str) -> sa.Column[int]:
    return sa.Column(name, ID, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True)
