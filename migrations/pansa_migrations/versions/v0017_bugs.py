"""A round's bugs, and the notes on them."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _owned(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column], [f"{owner}.id"], name=f"fk_{table}_{column}", ondelete="CASCADE"
    )


def upgrade() -> None:
    op.create_table(
        "bug_surveys",
        sa.Column("id", ID, nullable=False),
        sa.Column("round_id", ID, nullable=False),
        sa.Column("problem_id", ID, nullable=False),
        sa.Column("basis", sa.Text, nullable=False),
        sa.Column("test_set_id", ID),
        sa.Column("error", sa.Text),
        sa.Column("adoption", sa.Text),
        _owned("bug_surveys", "round_id", "rounds"),
        _owned("bug_surveys", "problem_id", "problems"),
        sa.PrimaryKeyConstraint("id", name="pk_bug_surveys"),
        sa.UniqueConstraint("problem_id", "round_id", name="uq_bug_surveys_problem_id_round_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "bug_probes",
        sa.Column("id", ID, nullable=False),
        sa.Column("survey_id", ID, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("probe", sa.Text, nullable=False),
        _owned("bug_probes", "survey_id", "bug_surveys"),
        sa.PrimaryKeyConstraint("id", name="pk_bug_probes"),
        sa.UniqueConstraint("survey_id", "key", name="uq_bug_probes_survey_id_key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "bug_observations",
        sa.Column("survey_id", ID, nullable=False),
        sa.Column("source_digest", sa.Text, nullable=False),
        sa.Column("seen", sa.Text, nullable=False),
        _owned("bug_observations", "survey_id", "bug_surveys"),
        sa.PrimaryKeyConstraint("survey_id", "source_digest", name="pk_bug_observations"),
    )
    op.create_table(
        "bugs",
        sa.Column("id", ID, nullable=False),
        sa.Column("probe_id", ID, nullable=False),
        sa.Column("symptom", sa.Text, nullable=False),
        sa.Column("behaviour", sa.Text, nullable=False),
        sa.Column("note", sa.Text),
        sa.Column("note_author", sa.Text),
        sa.Column("noted_at", sa.DateTime),
        sa.Column("note_edits", ID, nullable=False),
        _owned("bugs", "probe_id", "bug_probes"),
        sa.PrimaryKeyConstraint("id", name="pk_bugs"),
        sa.UniqueConstraint("probe_id", "symptom", name="uq_bugs_probe_id_symptom"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "bug_placements",
        sa.Column("survey_id", ID, nullable=False),
        sa.Column("submission_id", ID, nullable=False),
        sa.Column("bug_id", ID),
        sa.Column("reason", sa.String(16)),
        sa.Column("likeness", sa.Double, nullable=False),
        sa.Column("broken_by", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        _owned("bug_placements", "survey_id", "bug_surveys"),
        _owned("bug_placements", "submission_id", "submissions"),
        _owned("bug_placements", "bug_id", "bugs"),
        sa.PrimaryKeyConstraint("survey_id", "submission_id", name="pk_bug_placements"),
    )
    op.create_index("ix_bug_placements_submission_id", "bug_placements", ["submission_id"])
    op.create_index("ix_bug_placements_bug_id", "bug_placements", ["bug_id"])
