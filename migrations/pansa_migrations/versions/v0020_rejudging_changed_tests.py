"""Whether a rejudge runs only the tests that have changed."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    column = sa.Column("changed_only", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("rejudges", column)
