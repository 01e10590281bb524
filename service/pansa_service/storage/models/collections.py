"""Collections of problems that a host has imported, and where each of their problems came from."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from pansa_problems.messages import Message
from pansa_problems.messages.documents import Sentence
from pansa_service.storage.columns import Document
from pansa_service.storage.models.base import NEVER_REUSE_IDS, Base, Created, Key


class Collection(Base):
    __tablename__ = "collections"
    __table_args__ = (NEVER_REUSE_IDS,)

    id: Mapped[Key]
    slug: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    source: Mapped[str] = mapped_column(server_default="")  # its folder; empty for testcase.ac
    hidden: Mapped[bool] = mapped_column(default=False)  # so problems that join it are hidden too
    created_at: Mapped[Created]
    imported_at: Mapped[datetime | None]  # when an import last ran to its end


class Origin(Base):
    """What was last imported for a problem. It stays if the problem outlives its collection."""

    __tablename__ = "origins"
    __table_args__ = (Index(None, "collection", "path", unique=True),)

    problem_id: Mapped[int] = mapped_column(
        ForeignKey("problems.id", ondelete="CASCADE"), primary_key=True
    )
    collection: Mapped[str]  # its slug
    path: Mapped[str]  # of the problem's folder, below the collection's
    stamp: Mapped[str]  # changes with the size or the time of any file in that folder
    revision_id: Mapped[int] = mapped_column(
        ForeignKey("revisions.id", ondelete="CASCADE"), index=True
    )
    # Whether the problem is hidden only because its collection is.
    hidden_with_collection: Mapped[bool] = mapped_column(default=False)
    # A round or a course's staff set off its first build, and no learner has asked for it since.
    built_ahead: Mapped[bool] = mapped_column(default=False, server_default=false())
    # Whether it had no time limit before that build, so that showing one would give the build away.
    derives_time_limit: Mapped[bool] = mapped_column(default=False, server_default=false())


class SkippedFolder(Base):
    """A folder that the last import of a collection did not take, or did not take whole."""

    __tablename__ = "skipped_folders"

    collection_id: Mapped[int] = mapped_column(
        ForeignKey("collections.id", ondelete="CASCADE"), primary_key=True
    )
    path: Mapped[str] = mapped_column(primary_key=True)
    reason: Mapped[Message] = mapped_column(Document(Sentence))
