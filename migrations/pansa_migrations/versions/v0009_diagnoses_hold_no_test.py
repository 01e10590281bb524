"""A diagnosis holds nothing of a hidden test: all of that is in `failed_tests`."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.drop_column("diagnoses", "hidden_tests")
    op.drop_column("diagnoses", "failed_test")
