"""The folder that a collection came from, and finding a problem by its place in one."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("collections", sa.Column("source", sa.Text, nullable=False, server_default=""))
    op.drop_index("ix_origins_collection", "origins")
    op.create_index("ix_origins_collection_path", "origins", ["collection", "path"], unique=True)
