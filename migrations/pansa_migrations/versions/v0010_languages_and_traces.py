"""The languages that a problem or a round takes, and the trace that goes with a diagnosis."""

from typing import Any

import sqlalchemy as sa
import yaml
from alembic import op

revision = "0010"
down_revision = "0009"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
PUBLISHED_SETTINGS = sa.text("""
    SELECT problems.id, revision_files.path, blobs.data FROM problems
    JOIN words ON words.problem_id = problems.id AND words.version = problems.words_version
    JOIN revision_files ON revision_files.revision_id = words.revision_id
    JOIN blobs ON blobs.hash = revision_files.hash
    WHERE revision_files.path IN ('problem.yaml', 'pansa.yaml')
    ORDER BY revision_files.path DESC
""")
RESTRICT = sa.text("UPDATE problems SET languages = :languages WHERE id = :id")
CODES = {"c": "c", "cpp": "cpp", "java": "java", "pypy3": "python3", "python3": "python3"}


def upgrade() -> None:
    for table in ("problems", "rounds"):
        op.add_column(table, sa.Column("languages", sa.Text, nullable=False, server_default=""))
    judging = sa.ForeignKey("judgings.id", ondelete="CASCADE")
    op.create_table(
        "traces",
        sa.Column("judging_id", ID, judging, primary_key=True),
        sa.Column("from_hidden_test", sa.Boolean, primary_key=True),
        sa.Column("sample", ID),
        sa.Column("input_hash", sa.Text, nullable=False),
        sa.Column("trace", sa.Text, nullable=False),
    )
    op.drop_index("ix_submissions_marks", "submissions")
    marks = ["problem_id", "user_id", "max_score", "score", "created_at", "round_id", "courses"]
    marks += ["verdict", "status", "language", "id"]
    op.create_index("ix_submissions_marks", "submissions", marks)
    for columns in (["language", "id"], ["problem_id", "language", "verdict", "time_ms", "id"]):
        op.create_index("_".join(["ix_submissions", *columns]), "submissions", columns)
    connection = op.get_bind()
    # A problem's `pansa.yaml` comes last, so a function exercise ends up with Python alone.
    for id_, path, data in connection.execute(PUBLISHED_SETTINGS).all():
        codes = _listed(path, _settings(bytes(data)))
        if codes and "all" not in codes:
            languages = "".join(f"[{name}]" for name, code in CODES.items() if code in codes)
            connection.execute(RESTRICT, {"id": id_, "languages": languages})


def _settings(data: bytes) -> dict[str, Any]:
    try:
        document = yaml.load(data.decode(errors="replace"), yaml.BaseLoader)
    except yaml.YAMLError:
        return {}
    return document if isinstance(document, dict) else {}


def _listed(path: str, settings: dict[str, Any]) -> list[str]:
    if path == "pansa.yaml":
        return ["python3"] if str(settings.get("calls")).lower() in ("true", "yes", "on") else []
    given = settings.get("languages", [])
    return given.split() if isinstance(given, str) else list(given)
