"""The likeness of a round's sources, as it was last worked out."""

from dataclasses import dataclass

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from pansa_problems.messages.documents import Sentence
from pansa_service.storage.columns import Document
from pansa_service.storage.models.base import NEVER_REUSE_IDS, Base, Key


@dataclass(frozen=True)
class Side:
    """One source of a pair."""

    user_id: int
    submission_id: int
    lines: tuple[int, ...] = ()  # that match the other


@dataclass(frozen=True)
class SimilarPair:
    sides: tuple[Side, Side]
    score: float
    is_slight: bool = False


@dataclass(frozen=True)
class Likenesses:
    """Stored as JSON, so a field may be added, with a default, but never renamed or removed."""

    basis: str = ""  # a digest of what was compared
    compared: int = 0
    slight: int = 0  # of those, with too little of their own
    pairs: tuple[SimilarPair, ...] = ()
    error: Sentence | None = None


class ComparisonRow(Base):
    __tablename__ = "comparisons"
    __table_args__ = (UniqueConstraint("round_id", "problem_id"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    round_id: Mapped[int] = mapped_column(ForeignKey("rounds.id", ondelete="CASCADE"))
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id", ondelete="CASCADE"))
    found: Mapped[Likenesses | None] = mapped_column(Document(Likenesses))
