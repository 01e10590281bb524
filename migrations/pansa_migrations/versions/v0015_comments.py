"""Comments on submissions, and learners' requests for help."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "threads",
        sa.Column("submission_id", ID, _key("submissions.id"), primary_key=True),
        sa.Column("asked_at", sa.DateTime, index=True),
        sa.Column("answered_at", sa.DateTime),
        sa.Column("helper_id", ID, sa.ForeignKey("users.id")),
        sa.Column("taken_at", sa.DateTime),
        sa.Column("version", ID, nullable=False),
    )
    op.create_table(
        "comments",
        sa.Column("id", ID, primary_key=True),
        sa.Column("submission_id", ID, _key("threads.submission_id"), nullable=False, index=True),
        sa.Column("author_id", ID, sa.ForeignKey("users.id"), nullable=False),
        sa.Column("by_staff", sa.Boolean, nullable=False),
        sa.Column("line", ID),
        sa.Column("text", sa.Text),
        sa.Column("unread", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_comments_author_id_created_at", "comments", ["author_id", "created_at"])


def _key(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")
