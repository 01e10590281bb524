"""When each learner last read the note on a bug."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "note_readings",
        sa.Column("user_id", ID, sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("bug_id", ID, sa.ForeignKey("bugs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("read_at", sa.DateTime, nullable=False),
    )
