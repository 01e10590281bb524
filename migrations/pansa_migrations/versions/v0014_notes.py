"""Learners' private notes on problems."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    problems = sa.ForeignKey("problems.id", ondelete="CASCADE")
    op.create_table(
        "notes",
        sa.Column("user_id", ID, sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("problem_id", ID, problems, primary_key=True, index=True),
        sa.Column("version", ID, nullable=False),
        sa.Column("text", sa.LargeBinary, nullable=False),
    )
