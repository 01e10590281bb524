"""Versions of a problem's tests, added tests and hunts."""

from sqlalchemy import (
    ForeignKey,
    UniqueConstraint,
    false,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pansa_problems.diagnoses import Exposure
from pansa_problems.limits import LanguageLimits
from pansa_problems.messages import Message
from pansa_problems.messages.documents import Sentence
from pansa_problems.reports import Checks, Report
from pansa_service.storage.columns import Document
from pansa_service.storage.models.base import NEVER_REUSE_IDS, Base, Created, Key, only_one
from pansa_service.storage.models.problems import Problem
from pansa_service.storage.states import (
    AddedTestStatus,
    Status,
    TestSetStatus,
)
from pansa_service.storage.toolchains import Toolchains


class TestSetRow(Base):
    __tablename__ = "test_sets"
    __table_args__ = (
        UniqueConstraint("problem_id", "version"),
        only_one("uq_test_sets_active", "problem_id", "status = 'active'"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[Key]
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id", ondelete="CASCADE"))
    version: Mapped[int]
    revision_id: Mapped[int] = mapped_column(
        ForeignKey("revisions.id", ondelete="CASCADE"), index=True
    )
    seed: Mapped[int]
    checks: Mapped[Checks]
    as_imported: Mapped[bool]  # keeps generated tests that came with the package, data and all
    activate: Mapped[bool]  # as soon as it has passed
    # Whether the problem is to be hidden when this version first becomes active.
    hide: Mapped[bool] = mapped_column(server_default=false())
    # The author has confirmed that a program which prints nothing may pass.
    empty_output_ok: Mapped[bool] = mapped_column(server_default=false())
    # Hashes by which a repeat of the request that made this version is recognised.
    request_key: Mapped[str | None]
    request_digest: Mapped[str | None]
    status: Mapped[TestSetStatus] = mapped_column(default=TestSetStatus.BUILDING)
    created_at: Mapped[Created]
    reference: Mapped[str | None]  # the program that the build found fit to give answers
    # Until the build has ended these are the declared limits, with a time of 0 if it derives that.
    limits: Mapped[LanguageLimits | None] = mapped_column(Document(LanguageLimits))
    # The package as the build understood it; null for a set that was built under schema 0001.
    frozen_package: Mapped[str | None] = mapped_column(deferred=True)
    checker_toolchains: Mapped[frozenset[str]] = mapped_column(Toolchains, server_default="")
    all_toolchains: Mapped[frozenset[str]] = mapped_column(Toolchains, server_default="")
    report: Mapped[Report | None] = mapped_column(Document(Report), deferred=True)

    problem: Mapped[Problem] = relationship(lazy="joined", innerjoin=True)


class TestRow(Base):
    __tablename__ = "tests"

    test_set_id: Mapped[int] = mapped_column(
        ForeignKey("test_sets.id", ondelete="CASCADE"), primary_key=True
    )
    number: Mapped[int] = mapped_column(primary_key=True)  # from 1
    name: Mapped[str]
    group_name: Mapped[str]
    checker_args: Mapped[tuple[str, ...]] = mapped_column(Document(tuple[str, ...]))
    # Null once the set is pruned.
    input_hash: Mapped[str | None] = mapped_column(ForeignKey("blobs.hash"), index=True)
    answer_hash: Mapped[str | None] = mapped_column(ForeignKey("blobs.hash"), index=True)


class AddedTest(Base):
    __tablename__ = "added_tests"
    __table_args__ = (NEVER_REUSE_IDS,)

    id: Mapped[Key]
    problem_id: Mapped[int] = mapped_column(
        ForeignKey("problems.id", ondelete="CASCADE"), index=True
    )
    status: Mapped[AddedTestStatus] = mapped_column(default=AddedTestStatus.CHECKING)
    group_name: Mapped[str | None]
    error: Mapped[Message | None] = mapped_column(Document(Sentence))
    created_at: Mapped[Created]
    input: Mapped[bytes]
    answer: Mapped[bytes | None]


class Hunt(Base):
    """A search for inputs that break a problem's accepted submissions."""

    __tablename__ = "hunts"
    __table_args__ = (NEVER_REUSE_IDS,)

    id: Mapped[Key]
    problem_id: Mapped[int] = mapped_column(
        ForeignKey("problems.id", ondelete="CASCADE"), index=True
    )
    status: Mapped[Status] = mapped_column(default=Status.QUEUED)
    searched: Mapped[int] = mapped_column(default=0)
    error: Mapped[Message | None] = mapped_column(Document(Sentence))
    created_at: Mapped[Created]
    exposures: Mapped[tuple[Exposure, ...] | None] = mapped_column(Document(tuple[Exposure, ...]))
