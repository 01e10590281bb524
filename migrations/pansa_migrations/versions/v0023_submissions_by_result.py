"""An index that lists a problem's submissions result by result, for the gradebook."""

from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    columns = ["problem_id", "max_score", "score", "verdict", "user_id", "created_at", "round_id"]
    columns += ["courses", "status", "language", "id"]
    op.create_index("ix_submissions_results", "submissions", columns)
