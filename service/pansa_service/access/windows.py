"""When a round takes a participant's work, and what lateness costs. All of it is pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from pansa_service.storage.models import Participation, Round, RoundKind

NEVER = datetime(9000, 1, 1, tzinfo=UTC)  # far enough from the last date to take an extension
_DAY = timedelta(days=1)
_PRECEDENCE = (RoundKind.EXAM, RoundKind.ASSIGNMENT, RoundKind.CONTEST)


@dataclass(frozen=True)
class Window:
    """One participant's times. Work that arrives exactly at one of them is within it."""

    opens_at: datetime
    due_at: datetime
    ends_at: datetime
    late_percent_per_day: Decimal
    awaits_start: bool = False  # they must start or join it before it takes their work

    @property
    def shown_end(self) -> datetime | None:
        """None if late work is taken for good."""
        return self.ends_at if self.ends_at < NEVER else None

    def takes(self, moment: datetime) -> bool:
        return not self.awaits_start and self.opens_at <= moment <= self.ends_at

    def late_percent(self, moment: datetime) -> Decimal:
        """The share of what it earns that work loses: so much for each started 24 hours."""
        started_days = max(0, -((self.due_at - moment) // _DAY))
        return min(Decimal(100), started_days * self.late_percent_per_day)


def round_ends_at(round_: Round) -> datetime:
    """With no closing time, a round that charges for lateness takes late work for good."""
    return round_.closes_at or (NEVER if round_.late_percent_per_day else round_.due_at)


def needs_start(round_: Round) -> bool:
    """Otherwise a course's learners are in the round as soon as it opens."""
    return round_.course_id is None or bool(round_.code or round_.duration_minutes)


def sole_taker(kinds: Sequence[RoundKind]) -> int | None:
    """Of the rounds that could take work which names none, the position of the one that gets it.

    None if there is no round, or the assignments share it. Homework never loses it to a contest.
    """
    first = min(kinds, key=_PRECEDENCE.index, default=RoundKind.ASSIGNMENT)
    return None if first == RoundKind.ASSIGNMENT else kinds.index(first)


def window_of(round_: Round, own: Participation | None) -> Window:
    extension = timedelta(minutes=own.extension_minutes if own else 0)
    started_at = own.started_at if own else None
    due_at, ends_at = round_.due_at, round_ends_at(round_)
    due_at, ends_at = due_at + extension, ends_at + extension
    if started_at and round_.duration_minutes:
        runs_out_at = started_at + timedelta(minutes=round_.duration_minutes)
        if started_at <= round_.due_at:  # or it is a resit, which the extension only made room for
            runs_out_at += extension
        due_at = ends_at = min(due_at, runs_out_at)
    if own and own.finished_at and round_.kind == RoundKind.EXAM:
        ends_at = min(ends_at, own.finished_at)
    awaits_start = needs_start(round_) and started_at is None
    return Window(round_.opens_at, due_at, ends_at, round_.late_percent_per_day, awaits_start)
