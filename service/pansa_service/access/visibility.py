"""Which rows a viewer may see.

Each rule is written once, as a condition in SQL, and serves a single row, a list and a count alike.
"""

from sqlalchemy import ColumnElement, Select, bindparam, exists, false, or_, select, true
from sqlalchemy.orm import aliased

from pansa_problems.verdicts import Verdict
from pansa_service.access.enrolment import in_a_round_that, in_any_of
from pansa_service.access.permissions import READ_SITE, require
from pansa_service.access.viewer import STAND_IN_ID, Ids, Viewer
from pansa_service.settings import Settings
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import (
    Course,
    Origin,
    Problem,
    Round,
    RoundKind,
    RoundProblem,
    Submission,
)

_Solved = aliased(Submission)
_IS_PUBLIC = ~Submission.closed & Submission.problem_id.not_in(
    select(Problem.id).where(Problem.hidden)
)
_OF_EXAM = Submission.problem_id.in_(select(Problem.id).where(Problem.exam))


def visible_problems(viewer: Viewer) -> ColumnElement[bool]:
    """A hidden problem opens with a round that holds it, for that round's participants."""
    if viewer.is_admin:
        return true()
    conditions: list[ColumnElement[bool]] = [~Problem.hidden, _is_owned_by(viewer)]
    if round_ids := viewer.staffed_rounds | viewer.opened_rounds:
        conditions.append(Problem.id.in_(problems_of(round_ids)))
    return or_(*conditions)


def usable_problems(viewer: Viewer) -> ColumnElement[bool]:
    """Those that the viewer may give to a round: of the hidden, their own and their courses'."""
    return ~Problem.hidden | regradable_problems(viewer)


def problems_with_tags(viewer: Viewer) -> ColumnElement[bool]:
    """Those whose tags the viewer may see. A tag such as "greedy" gives a solution away.

    A running exam or contest hides its problems' tags from all but staff, since a participant could
    sign out to look. An exam in which each has a clock of their own hides them only from those who
    are sitting it, because missing tags would tell the others which problems await them.
    """
    if viewer.is_admin:
        return true()
    if viewer.sitting:
        return false()
    running = problems_set_to_all_at_once().where(Round.id.not_in(sorted(viewer.staffed_rounds)))
    is_withheld = Problem.exam | Problem.id.in_(running.correlate(None))
    return ~is_withheld | _is_owned_by(viewer)


def may_be_choosing_problems(viewer: Viewer) -> bool:
    """Whether what the viewer opens in the library could be meant for a round."""
    return viewer.is_admin or viewer.is_teacher or bool(viewer.staffed_courses)


def origins_shown_as_unbuilt(viewer: Viewer) -> ColumnElement[bool]:
    """The collections' problems whose first build the viewer is not told of.

    Among thousands of unbuilt problems, the few with tests would be the next exam's.
    """
    if may_be_choosing_problems(viewer):
        return false()
    return Origin.built_ahead & Origin.problem_id.not_in(problems_of(viewer.opened_rounds))


def problems_set_to_all_at_once() -> Select[int]:
    """Those of running contests, and of running exams in which nobody has a clock of their own."""
    now = utc_now()
    return (
        select(RoundProblem.problem_id)
        .join(Round)
        .where(Round.kind != RoundKind.ASSIGNMENT, Round.duration_minutes.is_(None))
        .where(Round.opens_at <= now, Round.over_at >= now)
    )


def problems_of(round_ids: Ids) -> Select[int]:
    return select(RoundProblem.problem_id).where(RoundProblem.round_id.in_(sorted(round_ids)))


def problems_of_coming_rounds() -> Select[int]:
    return select(RoundProblem.problem_id).join(Round).where(Round.opens_at > utc_now())


def visible_courses(viewer: Viewer) -> ColumnElement[bool]:
    return true() if viewer.is_admin else Course.id.in_(sorted(viewer.courses))


def visible_rounds(viewer: Viewer) -> ColumnElement[bool]:
    """Their titles and times. A round's problems have a rule of their own."""
    if viewer.is_admin:
        return true()
    return Round.course_id.is_(None) | Round.course_id.in_(sorted(viewer.courses))


def visible_submissions(settings: Settings, viewer: Viewer) -> ColumnElement[bool]:
    """Course work, and results on a hidden problem, are for their senders and their staff.

    One who sits an exam sees nothing but their own work in it. A contest's results reach others
    only through its scoreboard, so no list or count can tell what a freeze hides.
    """
    require(viewer, READ_SITE, settings)
    if viewer.is_admin:
        return true()
    if viewer.sitting:
        return own_submissions(viewer)
    conditions = [own_submissions(viewer)]
    if settings.results == "public":
        conditions.append(_IS_PUBLIC)
    if viewer.staffed_rounds:
        conditions.append(in_any_of(viewer.staffed_rounds))
    return or_(*conditions)


def own_submissions(viewer: Viewer) -> ColumnElement[bool]:
    """Those of the viewer's own that they may see: during an exam, only what they sent to it."""
    own = Submission.user_id == _id_of(viewer) if viewer.id else false()
    return own & Submission.round_id.in_(sorted(viewer.sitting)) if viewer.sitting else own


def regradable_problems(viewer: Viewer) -> ColumnElement[bool]:
    """Those that a teacher may rejudge: their own, and any in the rounds that they teach."""
    if viewer.is_admin:
        return true()
    taught = select(RoundProblem.problem_id).join(Round).where(_is_taught_by(viewer))
    return _is_owned_by(viewer) | Problem.id.in_(taught.correlate(None))


def regradable_submissions(viewer: Viewer) -> ColumnElement[bool]:
    """Those that a teacher's rejudge or hunt takes in. No other course's work is among them."""
    if viewer.is_admin:
        return true()
    owned = Submission.problem_id.in_(select(Problem.id).where(_is_owned_by(viewer)))
    is_open = ~Submission.closed | (Submission.user_id == _id_of(viewer))
    return (owned & is_open) | in_a_round_that(_is_taught_by(viewer))


def _id_of(viewer: Viewer) -> ColumnElement[int] | int | None:
    return bindparam("viewer_id") if viewer.id == STAND_IN_ID else viewer.id


def _is_owned_by(viewer: Viewer) -> ColumnElement[bool]:
    return Problem.owner_id == _id_of(viewer) if viewer.is_teacher else false()


def _is_taught_by(viewer: Viewer) -> ColumnElement[bool]:
    return Round.course_id.in_(sorted(viewer.taught_courses))


def shared_sources(settings: Settings, viewer: Viewer) -> ColumnElement[bool]:
    """The submissions of others whose source is open to the viewer, who has solved the problem."""
    if not settings.share_accepted or viewer.id is None:
        return false()
    has_solved = exists().where(
        _Solved.user_id == _id_of(viewer),
        _Solved.problem_id == Submission.problem_id,
        _Solved.verdict == Verdict.AC,
    )
    return (Submission.verdict == Verdict.AC) & ~Submission.closed & ~_OF_EXAM & has_solved
