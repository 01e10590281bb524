"""Choosing the round that a program is sent in, by the moment at which its request arrived."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from pansa_problems.language_choice import allows, titles_of
from pansa_problems.languages import LANGUAGES
from pansa_service.access.enrolment import rounds_of, stamp_of, viewer_of
from pansa_service.access.feedback import sealed_rounds
from pansa_service.access.permissions import ASSIST_ROUND, may
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import visible_rounds
from pansa_service.access.windows import Window, sole_taker, window_of
from pansa_service.errors import Conflict, Forbidden, Invalid
from pansa_service.names import name_key, printable
from pansa_service.queue import workers
from pansa_service.storage.database import upsert
from pansa_service.storage.models import (
    Participation,
    Problem,
    Round,
    RoundKind,
    RoundProblem,
    Run,
    Submission,
    User,
)

_HOLDING = (
    rounds_of(bindparam("user_id"))
    .join(RoundProblem, RoundProblem.round_id == Round.id)
    .where(RoundProblem.problem_id == bindparam("problem_id"), Round.opens_at <= bindparam("now"))
    .order_by(Round.due_at)
)


@dataclass(frozen=True)
class Entry:
    round_id: int | None
    closed: bool  # whether it is course work, which outsiders do not see
    courses: str | None = None  # see `Submission.courses`


def open_round(session: Session, viewer: Viewer, slug: str, now: datetime) -> Round:
    """The round that the sender named, if it takes their work at that moment.

    Sending to a round of the site joins it, unless it asks for a code or has a clock to start.
    """
    round_ = session.scalar(
        select(Round).where(visible_rounds(viewer), Round.slug == name_key(slug))
    )
    if round_ is None:
        raise Invalid("No round is called %(name)s.", name=printable(slug))
    if may(viewer, ASSIST_ROUND, round_):
        return round_  # staff may try it at any time; only participants are scored
    window = window_of(round_, session.get(Participation, (round_.id, viewer.id)))
    if now < window.opens_at:
        raise Conflict("%(title)s has not opened yet.", title=round_.title)
    if now > window.ends_at:
        raise Conflict("%(title)s has closed, and takes no more submissions.", title=round_.title)
    if window.awaits_start:
        if round_.code or round_.duration_minutes:
            raise Conflict(
                "You have not started %(title)s. Do that on its page.", title=round_.title
            )
        joining = upsert(session, Participation).values(
            round_id=round_.id, user_id=viewer.id, started_at=now
        )
        session.execute(joining.on_conflict_do_nothing())
        session.expire_all()
    return round_


def entry_for(
    session: Session,
    viewer: Viewer,
    user: User,
    problem: Problem,
    named: Round | None,
    now: datetime,
    language: str,
    *,
    is_scored: bool = True,
) -> Entry:
    """With no round named, an exam that is taking work on the problem gets it. Otherwise the open
    assignments share it, and only if there is none does a contest get it.

    Work in a language that one of those rounds forbids is refused, rather than taken as practice:
    its sender would believe that it counts.
    """
    if named and all(entry.problem_id != problem.id for entry in named.problems):
        raise Invalid("%(title)s has no problem %(slug)s.", title=named.title, slug=problem.slug)
    holding = _holding(session, viewer, problem, now)
    taking = [round_ for round_, window in holding if window.takes(now)]
    place = sole_taker([round_.kind for round_ in taking])
    chosen = named or (None if place is None else taking[place])
    if viewer.sitting and (chosen is None or chosen.id not in viewer.sitting):
        raise Forbidden("While you sit an exam, you can send programs only to that exam.")
    if chosen:
        _require_language(chosen, language)
        return Entry(chosen.id, closed=True)
    for round_ in taking:
        if is_scored and round_.kind == RoundKind.ASSIGNMENT:
            _require_language(round_, language)
    # Work that is too late today counts after an extension. A roster's account is named for its
    # student number, which is not for outsiders either.
    if holding or user.issued_by_course_id:
        return Entry(None, closed=True, courses=stamp_of(viewer.courses))
    return Entry(None, closed=False)


def languages_open_to(session: Session, work: Submission | Run) -> tuple[str, ...]:
    """The languages in which this work could have been sent, and so may be advised."""
    restrictions = [work.problem.languages]
    if work.round_id is not None:
        restrictions.append(session.get_one(Round, work.round_id).languages)
    else:
        sender = viewer_of(session, work.user_id, work.created_at)
        restrictions += [
            round_.languages
            for round_, window in _holding(session, sender, work.problem, work.created_at)
            if round_.kind == RoundKind.ASSIGNMENT and window.takes(work.created_at)
        ]
    installed = workers.interpreters(session)
    return tuple(name for name in installed if all(allows(only, name) for only in restrictions))


def _require_language(round_: Round, language: str) -> None:
    if not allows(round_.languages, language):
        raise Invalid(
            "%(title)s does not take %(language)s. It takes only: %(allowed)s.",
            title=round_.title,
            language=LANGUAGES[language].title,
            allowed=titles_of(round_.languages),
        )


def _holding(
    session: Session, viewer: Viewer, problem: Problem, now: datetime
) -> list[tuple[Round, Window]]:
    """The viewer's rounds that hold the problem and have opened, the soonest due first."""
    if viewer.id is None or not (viewer.courses or viewer.opened_rounds or sealed_rounds(viewer)):
        return []
    rows = session.execute(_HOLDING, {"user_id": viewer.id, "problem_id": problem.id, "now": now})
    return [(round_, window_of(round_, own)) for round_, own in rows]
