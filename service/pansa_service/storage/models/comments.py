"""Comments on submissions, and learners' requests for help."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pansa_service.storage.models.accounts import User
from pansa_service.storage.models.base import NEVER_REUSE_IDS, Base, Created, Key


class Thread(Base):
    """The comments on one submission, with the state of its sender's latest request for help."""

    __tablename__ = "threads"

    submission_id: Mapped[int] = mapped_column(
        ForeignKey("submissions.id", ondelete="CASCADE"), primary_key=True
    )
    asked_at: Mapped[datetime | None] = mapped_column(index=True)  # null if there is no request
    answered_at: Mapped[datetime | None]
    # The member of staff who has taken the request, or who last answered.
    helper_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    taken_at: Mapped[datetime | None]
    # It rises with each comment and each step of the staff, so that a stale form can be refused.
    version: Mapped[int] = mapped_column(default=0)
    # What `version` became with the sender's latest comment.
    asked_version: Mapped[int] = mapped_column(default=0, server_default="0")

    helper: Mapped[User | None] = relationship(lazy="joined")

    @property
    def is_waiting(self) -> bool:
        return self.asked_at is not None and self.answered_at is None


class Comment(Base):
    __tablename__ = "comments"
    __table_args__ = (Index(None, "author_id", "created_at"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    submission_id: Mapped[int] = mapped_column(
        ForeignKey("threads.submission_id", ondelete="CASCADE"), index=True
    )
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    by_staff: Mapped[bool]  # or by the submission's sender
    line: Mapped[int | None]
    text: Mapped[str | None]  # null once it is removed; the row still counts for the rate limit
    unread: Mapped[bool]  # by the submission's sender
    created_at: Mapped[Created]

    author: Mapped[User] = relationship(lazy="joined", innerjoin=True)


class NoteReading(Base):
    """When a learner last read the note on a bug."""

    __tablename__ = "note_readings"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    bug_id: Mapped[int] = mapped_column(ForeignKey("bugs.id", ondelete="CASCADE"), primary_key=True)
    read_at: Mapped[datetime]
