"""Numbers and tags for problems from before schema 0012, and builds that are kept quiet."""

import unicodedata
from typing import Any

import sqlalchemy as sa
import yaml
from alembic import op

revision = "0021"
down_revision = "0020"

PUBLISHED_FILE = """
    SELECT problems.id, blobs.data FROM problems
    JOIN words ON words.problem_id = problems.id AND words.version = problems.words_version
    JOIN revision_files ON revision_files.revision_id = words.revision_id
    JOIN blobs ON blobs.hash = revision_files.hash
    WHERE revision_files.path = :path AND problems.collection_id IS NULL
"""
WITHOUT_NUMBER = sa.text(f"{PUBLISHED_FILE} AND problems.number IS NULL")
WITHOUT_TAGS = sa.text(f"""
    {PUBLISHED_FILE} AND NOT problems.labelled_by_staff
    AND problems.id NOT IN (SELECT problem_id FROM problem_tags)
""")
SET_NUMBER = sa.text("UPDATE problems SET number = :number WHERE id = :id")
ADD_TAG = sa.text("INSERT INTO problem_tags (problem_id, tag) VALUES (:id, :tag)")
MAX_DIGITS, MAX_TAGS, MAX_TAG_LENGTH = 9, 20, 40


def upgrade() -> None:
    for name in ("built_ahead", "derives_time_limit"):
        column = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("origins", column)
    connection = op.get_bind()
    for id_, data in connection.execute(WITHOUT_NUMBER, {"path": "pansa.yaml"}).all():
        if (number := _number(_setting(data, "aliases"))) is not None:
            connection.execute(SET_NUMBER, {"id": id_, "number": number})
    for id_, data in connection.execute(WITHOUT_TAGS, {"path": "problem.yaml"}).all():
        for tag in _tags(_setting(data, "keywords")):
            connection.execute(ADD_TAG, {"id": id_, "tag": tag})


def _setting(data: bytes, key: str) -> Any:
    try:
        # A base loader gives every scalar as a string, as in the alias 1000.
        document = yaml.load(bytes(data).decode(errors="replace"), yaml.BaseLoader)
    except yaml.YAMLError:  # no label is worth a failed upgrade
        return None
    return document.get(key) if isinstance(document, dict) else None


def _texts(given: Any) -> list[str]:
    return [it.strip() for it in given if isinstance(it, str)] if isinstance(given, list) else []


def _number(aliases: Any) -> int | None:
    digits = (it for it in _texts(aliases) if it.isascii() and it.isdigit())
    return next((int(it) for it in digits if len(it) <= MAX_DIGITS), None)


def _tags(keywords: Any) -> list[str]:
    if isinstance(keywords, str):  # the legacy format's form
        keywords = keywords.split("," if "," in keywords else None)
    tags = (" ".join(unicodedata.normalize("NFC", it).lower().split()) for it in _texts(keywords))
    usable = (tag for tag in tags if 0 < len(tag) <= MAX_TAG_LENGTH and tag.isprintable())
    return list(dict.fromkeys(usable))[:MAX_TAGS]
