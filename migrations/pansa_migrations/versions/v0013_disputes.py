"""Disputes: disagreements that learners raise, and the wrong outputs that they are found in."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    for column in (
        sa.Column("kind", sa.String(16), nullable=False, server_default="solutions"),
        sa.Column("dismissed", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("reporter_id", ID),
        sa.Column("reason", sa.Text),
    ):
        op.add_column("disagreements", column)
    op.create_table(
        "wrong_outputs",
        sa.Column("submission_id", ID, _key("submissions.id"), primary_key=True),
        sa.Column("test_set_id", ID, _key("test_sets.id"), nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("sketch", sa.Text, nullable=False),
        sa.Column("output", sa.Text, nullable=False),
    )
    op.create_index(
        "ix_wrong_outputs_test_set_id_digest", "wrong_outputs", ["test_set_id", "digest"]
    )


def _key(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")
