"""How much of a failed hidden test is told, and the inputs on which accepted programs disagree."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    for table in ("problems", "diagnoses"):
        op.add_column(
            table, sa.Column("hidden_tests", sa.String(16), nullable=False, server_default="secret")
        )
    op.add_column("diagnoses", sa.Column("failed_test", sa.Text))
    op.create_table(
        "failed_tests",
        sa.Column("judging_id", ID, nullable=False),
        sa.Column("test", sa.Text),
        sa.Column("shrunk", sa.Text),
        sa.ForeignKeyConstraint(
            ["judging_id"], ["judgings.id"], name="fk_failed_tests_judging_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("judging_id", name="pk_failed_tests"),
    )
    op.create_table(
        "disagreements",
        sa.Column("id", ID, nullable=False),
        sa.Column("test_set_id", ID, nullable=False),
        sa.Column("input_hash", sa.Text, nullable=False),
        sa.Column("found", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.ForeignKeyConstraint(
            ["test_set_id"],
            ["test_sets.id"],
            name="fk_disagreements_test_set_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_disagreements"),
        sa.UniqueConstraint(
            "test_set_id", "input_hash", name="uq_disagreements_test_set_id_input_hash"
        ),
        sqlite_autoincrement=True,
    )
