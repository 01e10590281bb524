"""What a survey found of a submission names its test set, and a thread its latest question."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

OF_THEIR_SURVEYS = """
UPDATE bug_placements
SET test_set_id = (SELECT test_set_id FROM bug_surveys WHERE id = survey_id)
"""


def upgrade() -> None:
    op.add_column("bug_placements", sa.Column("test_set_id", ID))
    op.execute(OF_THEIR_SURVEYS)
    for table, name, kind, default in (
        ("bug_placements", "actual", sa.Text(), ""),
        ("bug_placements", "shown_bugs", sa.Text(), "[]"),
        ("bugs", "note_is_outdated", sa.Boolean(), sa.false()),
        ("threads", "asked_version", ID, "0"),
    ):
        op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))
