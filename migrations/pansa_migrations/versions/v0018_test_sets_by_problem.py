"""No index on a test set's status: SQLite would search by it, and not by the problem."""

from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.drop_index("ix_test_sets_status", "test_sets")
