"""Rejudges."""

from sqlalchemy import ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pansa_problems.verdicts import Verdict
from pansa_service.storage.models.base import Base, Created, Key
from pansa_service.storage.models.problems import Problem
from pansa_service.storage.states import RejudgeStatus


class Rejudge(Base):
    __tablename__ = "rejudges"

    id: Mapped[Key]
    problem_id: Mapped[int | None] = mapped_column(ForeignKey("problems.id", ondelete="CASCADE"))
    verdict: Mapped[Verdict | None]
    submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id"))
    changed_only: Mapped[bool] = mapped_column(server_default=false())
    teacher_id: Mapped[int | None]  # who started it, unless an administrator did
    status: Mapped[RejudgeStatus] = mapped_column(default=RejudgeStatus.RUNNING)
    total: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[Created]
    # Counted as the rejudge ends, because its previews are then deleted. Null before that.
    done: Mapped[int | None]
    changed: Mapped[int | None]
    skipped: Mapped[int | None]

    problem: Mapped[Problem | None] = relationship()
