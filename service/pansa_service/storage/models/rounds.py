"""Rounds (assignments, exams and contests), and what each participant has of them."""

from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pansa_service.storage.columns import word
from pansa_service.storage.models.base import NEVER_REUSE_IDS, Base, Created, Key
from pansa_service.storage.models.courses import Course
from pansa_service.storage.models.problems import Problem
from pansa_service.storage.toolchains import Toolchains


class RoundKind(StrEnum):
    ASSIGNMENT = "assignment"
    EXAM = "exam"
    CONTEST = "contest"


class Scoring(StrEnum):
    POINTS = "points"  # each problem's best share of its points
    ICPC = "icpc"  # problems solved, then penalty time; for contests


def _round_key() -> Mapped[int]:
    return mapped_column(ForeignKey("rounds.id", ondelete="CASCADE"), primary_key=True)


class Round(Base):
    __tablename__ = "rounds"
    __table_args__ = (NEVER_REUSE_IDS,)

    id: Mapped[Key]
    slug: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    kind: Mapped[RoundKind] = mapped_column(word(RoundKind))
    course_id: Mapped[int | None] = mapped_column(ForeignKey("courses.id"), index=True)
    opens_at: Mapped[datetime]
    due_at: Mapped[datetime]
    closes_at: Mapped[datetime | None]  # of an assignment that takes late work
    late_percent_per_day: Mapped[Decimal]
    duration_minutes: Mapped[int | None]  # of an exam, from each learner's own start
    code: Mapped[str | None]  # that a participant must give to start
    scoring: Mapped[Scoring] = mapped_column(word(Scoring))
    penalty_minutes: Mapped[int]  # for each rejected attempt, under ICPC scoring
    freeze_minutes: Mapped[int]  # before the end, from when the scoreboard shows no new result
    # The only ones that it takes and counts; empty for all.
    languages: Mapped[frozenset[str]] = mapped_column(
        Toolchains, default=frozenset(), server_default=""
    )
    unfrozen: Mapped[bool] = mapped_column(default=False)
    over_at: Mapped[datetime]  # for the last participant: the end and the longest extension
    edits: Mapped[int] = mapped_column(default=0)  # so that a stale form can be refused
    created_at: Mapped[Created]

    course: Mapped[Course | None] = relationship(lazy="joined")
    problems: Mapped[list["RoundProblem"]] = relationship(
        order_by="RoundProblem.position", cascade="all, delete-orphan"
    )


class RoundProblem(Base):
    __tablename__ = "round_problems"

    round_id: Mapped[int] = _round_key()
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), primary_key=True, index=True)
    position: Mapped[int]
    points: Mapped[Decimal]

    problem: Mapped[Problem] = relationship(lazy="joined", innerjoin=True)


class Participation(Base):
    """One participant's own times in a round. A course's learner needs no such row."""

    __tablename__ = "participations"

    round_id: Mapped[int] = _round_key()
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    extension_minutes: Mapped[int] = mapped_column(default=0)
    started_at: Mapped[datetime | None]  # when they started an exam, or joined a round of the site
    finished_at: Mapped[datetime | None]  # when they handed an exam in before its end


class Override(Base):
    """Points that a teacher gave, in place of what the submissions earned."""

    __tablename__ = "overrides"

    round_id: Mapped[int] = _round_key()
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    problem_id: Mapped[int] = mapped_column(
        ForeignKey("problems.id", ondelete="CASCADE"), primary_key=True
    )
    points: Mapped[Decimal]
    reason: Mapped[str]
    author: Mapped[str]
    created_at: Mapped[Created]


class Announcement(Base):
    __tablename__ = "announcements"
    __table_args__ = (NEVER_REUSE_IDS,)

    id: Mapped[Key]
    round_id: Mapped[int] = mapped_column(ForeignKey("rounds.id", ondelete="CASCADE"), index=True)
    text: Mapped[str]
    author: Mapped[str]
    created_at: Mapped[Created]


class Sighting(Base):
    """A place from which an account was used while it sat an exam."""

    __tablename__ = "sightings"

    round_id: Mapped[int] = _round_key()
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    address: Mapped[str] = mapped_column(primary_key=True)
    client: Mapped[str] = mapped_column(primary_key=True)  # tells one browser or token from another
    first_at: Mapped[datetime]
    last_at: Mapped[datetime]
