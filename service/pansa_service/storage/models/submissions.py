"""Submissions and each grading of them."""

from decimal import Decimal

from sqlalchemy import (
    ForeignKey,
    Index,
    UniqueConstraint,
    false,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pansa_problems.results import Judgement
from pansa_problems.verdicts import Verdict
from pansa_service.storage.columns import Document, Utf8
from pansa_service.storage.models.accounts import User
from pansa_service.storage.models.base import NEVER_REUSE_IDS, Base, Created, Key, only_one
from pansa_service.storage.models.problems import Problem
from pansa_service.storage.models.testsets import TestSetRow
from pansa_service.storage.states import (
    JudgingState,
    Status,
)

# For lists. Time and memory are as coarse as learners see them.
COPIED_FROM_JUDGING = ("verdict", "score", "max_score", "time_ms", "memory_kib")


class Submission(Base):
    __tablename__ = "submissions"
    __table_args__ = (
        UniqueConstraint("user_id", "idempotency_key"),
        # One for each filter of the results list, which runs newest first.
        Index(None, "problem_id", "id"),
        Index(None, "user_id", "id"),
        Index(None, "verdict", "id"),
        Index(None, "problem_id", "verdict", "id"),
        Index(None, "user_id", "problem_id", "id"),
        Index(None, "user_id", "verdict", "id"),
        Index(None, "user_id", "problem_id", "verdict", "id"),
        Index(None, "problem_id", "verdict", "time_ms", "id"),
        Index(None, "round_id", "id"),
        Index(None, "language", "id"),
        # Its last two columns decide who may see a row, so that counting needs none of the rows.
        Index(
            "ix_submissions_statistics",
            *("problem_id", "language", "verdict", "time_ms", "id", "closed", "user_id"),
        ),
        # The index of marks. It holds all that they are made of, so that they need no row with its
        # source, and it runs result by result, so that a gradebook needs no sorting.
        Index(
            "ix_submissions_results",
            *("problem_id", "max_score", "score", "verdict"),
            *("user_id", "created_at", "round_id", "courses", "status", "language", "id"),
        ),
    )

    id: Mapped[Key]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"))
    round_id: Mapped[int | None]  # null if it was sent to the problem alone
    # Course work, which only its sender and the staff see, whatever `PANSA_RESULTS` says.
    closed: Mapped[bool] = mapped_column(default=False, server_default=false())
    # The sender's courses then, as "[3][7]", if it is closed and names no round. No other course
    # can count or read it, whoever is enrolled later and whatever dates an assignment is given.
    courses: Mapped[str | None]
    language: Mapped[str]
    status: Mapped[Status] = mapped_column(default=Status.QUEUED)
    idempotency_key: Mapped[str | None]
    created_at: Mapped[Created]  # when its request had arrived
    verdict: Mapped[Verdict | None]
    score: Mapped[Decimal | None]
    max_score: Mapped[Decimal | None]
    time_ms: Mapped[int | None]
    memory_kib: Mapped[int | None]
    test_set_version: Mapped[int | None]
    source: Mapped[str] = mapped_column(Utf8, deferred=True)
    encoding: Mapped[str | None]  # that the file was read in, if it was not Unicode

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)
    problem: Mapped[Problem] = relationship(lazy="joined", innerjoin=True)


class Judging(Base):
    __tablename__ = "judgings"
    __table_args__ = (
        only_one("uq_judgings_current", "submission_id", "state = 'current'"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Key]
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), index=True)
    test_set_id: Mapped[int] = mapped_column(ForeignKey("test_sets.id"))
    state: Mapped[JudgingState]
    rejudge_id: Mapped[int | None] = mapped_column(ForeignKey("rejudges.id"), index=True)
    replaces_id: Mapped[int | None] = mapped_column(ForeignKey("judgings.id"), index=True)
    verdict: Mapped[Verdict]
    score: Mapped[Decimal]
    max_score: Mapped[Decimal]
    time_ms: Mapped[int | None]
    memory_kib: Mapped[int | None]
    created_at: Mapped[Created]
    result: Mapped[Judgement] = mapped_column(Document(Judgement), deferred=True)

    test_set: Mapped[TestSetRow] = relationship(lazy="joined", innerjoin=True)
