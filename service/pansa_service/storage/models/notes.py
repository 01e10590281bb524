"""Learners' private notes on problems."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from pansa_service.storage.columns import Utf8
from pansa_service.storage.models.base import Base


class Note(Base):
    """An emptied note keeps its row, so that its version never repeats."""

    __tablename__ = "notes"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    problem_id: Mapped[int] = mapped_column(
        ForeignKey("problems.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    version: Mapped[int]  # rises with each change
    text: Mapped[str] = mapped_column(Utf8)
