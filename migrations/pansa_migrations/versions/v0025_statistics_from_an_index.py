"""A problem's statistics count only what the viewer may see, so their index says whose that is."""

from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.drop_index("ix_submissions_problem_id_language_verdict_time_ms_id", "submissions")
    columns = ["problem_id", "language", "verdict", "time_ms", "id", "closed", "user_id"]
    op.create_index("ix_submissions_statistics", "submissions", columns)
