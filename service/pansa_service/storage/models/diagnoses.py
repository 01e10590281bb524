"""Diagnoses, failed hidden tests, and the disagreements that put answers in doubt."""

from sqlalchemy import (
    ForeignKey,
    Index,
    UniqueConstraint,
    false,
)
from sqlalchemy.orm import Mapped, mapped_column

from pansa_problems.diagnoses import Diagnosis
from pansa_problems.failed_tests import FailedTest
from pansa_problems.reports import Disagreement
from pansa_service.storage.columns import Document
from pansa_service.storage.models.base import NEVER_REUSE_IDS, Base, Created, Key
from pansa_service.storage.states import DisagreementKind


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
    """An input on which some program, or a learner, differs from a test set's answer."""

    __tablename__ = "disagreements"
    __table_args__ = (UniqueConstraint("test_set_id", "input_hash"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    test_set_id: Mapped[int] = mapped_column(ForeignKey("test_sets.id", ondelete="CASCADE"))
    input_hash: Mapped[str]  # tells a repeat of this row; it names no stored file
    found: Mapped[Disagreement] = mapped_column(Document(Disagreement))
    created_at: Mapped[Created]
    kind: Mapped[DisagreementKind] = mapped_column(
        default=DisagreementKind.SOLUTIONS, server_default=DisagreementKind.SOLUTIONS.value
    )
    dismissed: Mapped[bool] = mapped_column(default=False, server_default=false())
    reporter_id: Mapped[int | None]  # of a report: the user, and what they wrote
    reason: Mapped[str | None]


class WrongOutputRow(Base):
    """What a submission printed on its first failed hidden test. No learner may read it."""

    __tablename__ = "wrong_outputs"
    __table_args__ = (Index(None, "test_set_id", "digest"),)

    submission_id: Mapped[int] = mapped_column(
        ForeignKey("submissions.id", ondelete="CASCADE"), primary_key=True
    )
    test_set_id: Mapped[int] = mapped_column(ForeignKey("test_sets.id", ondelete="CASCADE"))
    user_id: Mapped[int]
    digest: Mapped[str]  # of the test's number and the whole output
    sketch: Mapped[tuple[int, ...]] = mapped_column(Document(tuple[int, ...]))  # of the source
    output: Mapped[str]  # its start
