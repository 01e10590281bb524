"""Diagnoses, failed hidden tests, and disagreements of accepted programs."""

from sqlalchemy import (
    ForeignKey,
    Index,
    UniqueConstraint,
)
from sqlalchemy.orm import Mapped, mapped_column

from pansa_problems.diagnoses import Diagnosis
from pansa_problems.failed_tests import FailedTest
from pansa_problems.reports import Disagreement
from pansa_service.storage.columns import Document
from pansa_service.storage.models.base import NEVER_REUSE_IDS, Base, Created, Key


class DiagnosisRow(Base):
    """What samples and fresh inputs showed. Nothing here comes from a hidden test."""

    __tablename__ = "diagnoses"
    __table_args__ = (Index(None, "user_id", "created_at"),)

    judging_id: Mapped[int] = mapped_column(ForeignKey("judgings.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    exam: Mapped[bool] = mapped_column(default=False)  # made while the problem was in an exam
    created_at: Mapped[Created]
    result: Mapped[Diagnosis | None] = mapped_column(Document(Diagnosis))


class FailedTestRow(Base):
    """A judging's first failed hidden test and its shrunk form."""

    __tablename__ = "failed_tests"

    judging_id: Mapped[int] = mapped_column(
        ForeignKey("judgings.id", ondelete="CASCADE"), primary_key=True
    )
    test: Mapped[FailedTest | None] = mapped_column(Document(FailedTest))
    shrunk: Mapped[Diagnosis | None] = mapped_column(Document(Diagnosis))  # null until it is done


class DisagreementRow(Base):
    """An input on which a test set's accepted programs, or one and a stored answer, differ."""

    __tablename__ = "disagreements"
    __table_args__ = (UniqueConstraint("test_set_id", "input_hash"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    test_set_id: Mapped[int] = mapped_column(ForeignKey("test_sets.id", ondelete="CASCADE"))
    input_hash: Mapped[str]  # of what is kept of the input; it names no stored file
    found: Mapped[Disagreement] = mapped_column(Document(Disagreement))
    created_at: Mapped[Created]
