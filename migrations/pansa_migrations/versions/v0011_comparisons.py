"""The likeness of a round's sources."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "comparisons",
        sa.Column("id", ID, nullable=False),
        sa.Column("round_id", ID, nullable=False),
        sa.Column("problem_id", ID, nullable=False),
        sa.Column("found", sa.Text),
        sa.ForeignKeyConstraint(
            ["round_id"], ["rounds.id"], name="fk_comparisons_round_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["problem_id"], ["problems.id"], name="fk_comparisons_problem_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_comparisons"),
        sa.UniqueConstraint("round_id", "problem_id", name="uq_comparisons_round_id_problem_id"),
        sqlite_autoincrement=True,
    )
