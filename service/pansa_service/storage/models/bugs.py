"""The bugs that a round's learners have on a problem, and the staff's notes on them."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pansa_problems.bugs import Behaviour, Observations, Probe
from pansa_problems.messages import Message
from pansa_problems.messages.documents import Sentence
from pansa_service.storage.columns import Document, word
from pansa_service.storage.models.base import NEVER_REUSE_IDS, Base, Created, Key


class NoGroup(StrEnum):
    """Why a failing submission is in no group."""

    COMPILE_ERROR = "compile_error"
    TOO_SLOW = "too_slow"  # or too large
    NOTHING_FOUND = "nothing_found"
    NOT_RUN = "not_run"  # the worker lacks its language, or the survey failed
    WAITING = "waiting"  # never stored


@dataclass(frozen=True)
class Adoption:
    """A probe that was added to the tests, and how far its rejudge has come."""

    probe_id: int
    version: int  # of the tests, built to hold it
    user_id: int | None  # who asked; None from the command line
    rejudge_id: int | None = None
    error: Sentence | None = None  # why there will be no rejudge


class Survey(Base):
    """The search for the bugs on one problem of a round. It exists once staff have looked."""

    __tablename__ = "bug_surveys"
    __table_args__ = (UniqueConstraint("problem_id", "round_id"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    round_id: Mapped[int] = mapped_column(ForeignKey("rounds.id", ondelete="CASCADE"))
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id", ondelete="CASCADE"))
    basis: Mapped[str] = mapped_column(default="")  # a digest of what was last surveyed in full
    test_set_id: Mapped[int | None]  # that the probes' answers and the observations belong to
    error: Mapped[Message | None] = mapped_column(Document(Sentence))
    adoption: Mapped[Adoption | None] = mapped_column(Document(Adoption))  # the latest


def _survey_key(*, primary_key: bool = False) -> Mapped[int]:
    return mapped_column(ForeignKey("bug_surveys.id", ondelete="CASCADE"), primary_key=primary_key)


class ProbeRow(Base):
    __tablename__ = "bug_probes"
    __table_args__ = (UniqueConstraint("survey_id", "key"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    survey_id: Mapped[int] = _survey_key()
    key: Mapped[str]
    probe: Mapped[Probe] = mapped_column(Document(Probe))


class ObservationsRow(Base):
    __tablename__ = "bug_observations"

    survey_id: Mapped[int] = _survey_key(primary_key=True)
    source_digest: Mapped[str] = mapped_column(primary_key=True)  # of its language and its text
    seen: Mapped[Observations] = mapped_column(Document(Observations))


class Bug(Base):
    """One way of failing one probe. The row outlives its group, so a note is never lost."""

    __tablename__ = "bugs"
    __table_args__ = (UniqueConstraint("probe_id", "symptom"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    probe_id: Mapped[int] = mapped_column(ForeignKey("bug_probes.id", ondelete="CASCADE"))
    symptom: Mapped[str]  # or a deviation
    behaviour: Mapped[Behaviour] = mapped_column(Document(Behaviour))
    note: Mapped[str | None]
    note_author: Mapped[str | None]
    noted_at: Mapped[datetime | None]
    note_edits: Mapped[int] = mapped_column(default=0)  # so that a stale form can be refused
    # The probe's answer has changed since the note was written, so it may no longer be true.
    note_is_outdated: Mapped[bool] = mapped_column(default=False, server_default=false())

    probe: Mapped[ProbeRow] = relationship(lazy="joined", innerjoin=True)


class Placement(Base):
    """What a survey found of one submission. It stays when its sender submits again.

    It holds only while its test set is active, which `problems.surveys.IS_CURRENT` asks.
    """

    __tablename__ = "bug_placements"

    survey_id: Mapped[int] = _survey_key(primary_key=True)
    submission_id: Mapped[int] = mapped_column(
        ForeignKey("submissions.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    test_set_id: Mapped[int | None]  # null until a survey has looked at the submission
    bug_id: Mapped[int | None] = mapped_column(
        ForeignKey("bugs.id", ondelete="CASCADE"), index=True
    )
    actual: Mapped[str] = mapped_column(default="", server_default="")  # if the bug is a deviation
    # The ids of all the survey's bugs that it showed, whichever group it was put in.
    shown_bugs: Mapped[tuple[int, ...]] = mapped_column(
        Document(tuple[int, ...]), default=(), server_default="[]"
    )
    reason: Mapped[NoGroup | None] = mapped_column(word(NoGroup))
    likeness: Mapped[float] = mapped_column(default=0)  # to the rest of its group, from 0 to 1
    # Of an accepted submission: the keys of the probes that it fails.
    broken_by: Mapped[tuple[str, ...]] = mapped_column(Document(tuple[str, ...]), default=())
    created_at: Mapped[Created]  # or when its bug last changed
