"""One index of marks. Given two with the same columns, PostgreSQL often takes the slower."""

from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.drop_index("ix_submissions_marks", "submissions")
