"""What staff need while a round runs: where each participant stands, and extra time for all."""

from contextlib import suppress
from datetime import timedelta

from sqlalchemy import func, select

from pansa_service.access.permissions import ASSIST_ROUND, MANAGE_ROUND
from pansa_service.access.viewer import Viewer
from pansa_service.access.windows import window_of
from pansa_service.accounts.repeats import Once, Repeated
from pansa_service.errors import Conflict
from pansa_service.names import name_key
from pansa_service.operations import audit
from pansa_service.rounds.finding import find_round, lock_round, participants
from pansa_service.rounds.managing import freeze_with, plan_of, reckon_end
from pansa_service.rounds.marks import sent_to
from pansa_service.rounds.plans import check_minutes, check_plan
from pansa_service.rounds.sightings import PlaceView, places_of
from pansa_service.service import Service
from pansa_service.storage.models import Participation, Round, Submission
from pansa_service.views import View, When


class ParticipantView(View):
    user: str
    display_name: str | None
    student_id: str | None
    started_at: When | None  # null if they have not started, or the round needs no start
    due_at: When  # their own
    ends_at: When | None  # null if late work is taken for good
    finished_at: When | None  # when they handed the exam in
    last_submission_at: When | None
    extension_minutes: int
    places: list[PlaceView]  # from which the account was used while it sat the exam
    several_places: bool


class Participants(View):
    items: list[ParticipantView]


def list_participants(
    service: Service, viewer: Viewer, slug: str, *, search: str = ""
) -> Participants:
    """By student number. The search looks in names, logins and student numbers."""
    with service.database.read() as session:
        round_ = find_round(session, viewer, slug, ASSIST_ROUND)
        people = [person for person in participants(session, round_) if person.matches(search)]
        rows = session.scalars(select(Participation).filter_by(round_id=round_.id))
        own_rows = {row.user_id: row for row in rows}
        latest = select(Submission.user_id, func.max(Submission.created_at)).where(
            *sent_to(round_, [person.user_id for person in people]),
            Submission.created_at.between(round_.opens_at, round_.over_at),
        )
        last_sent = dict(session.execute(latest.group_by(Submission.user_id)).all())
        places = places_of(session, round_.id)
    items = []
    for person in people:
        own, seen_at = own_rows.get(person.user_id), places.get(person.user_id, [])
        window = window_of(round_, own)
        items.append(
            ParticipantView(
                user=person.name,
                display_name=person.display_name,
                student_id=person.student_id,
                started_at=own.started_at if own else None,
                due_at=window.due_at,
                ends_at=window.shown_end,
                finished_at=own.finished_at if own else None,
                last_submission_at=last_sent.get(person.user_id),
                extension_minutes=own.extension_minutes if own else 0,
                places=seen_at,
                several_places=len(seen_at) > 1,
            )
        )
    return Participants(items=items)


def give_extra_time(
    service: Service,
    viewer: Viewer,
    slug: str,
    minutes: int,
    *,
    request_key: str = "",
    based_on: int | None = None,
) -> None:
    """Move everyone's end. A second call with the same `request_key` changes nothing.

    `based_on` is the `edits` that the teacher last saw, so that two who act at once add it once.
    """
    once = Once.of(service, request_key, "extra time", viewer.id, name_key(slug), minutes)
    with suppress(Repeated), service.database.write() as session:
        lock_round(session, slug)
        round_ = find_round(session, viewer, slug, MANAGE_ROUND)
        check_minutes(minutes, least=1)
        once.spend(session)
        if based_on not in (None, round_.edits):
            raise Conflict(
                "Someone has changed %(title)s meanwhile. Check its times, and send this again "
                "if it still needs extra time.",
                title=round_.title,
            )
        _lengthen(round_, minutes)
        check_plan(plan_of(round_))
        round_.edits += 1
        reckon_end(session, round_)
        audit.record(session, viewer, "give extra time", f"{round_.slug}: {minutes} min")


def _lengthen(round_: Round, minutes: int) -> None:
    due_at = round_.due_at + timedelta(minutes=minutes)
    round_.freeze_minutes, round_.due_at = freeze_with(round_, due_at), due_at
    if round_.closes_at:
        round_.closes_at += timedelta(minutes=minutes)
    if round_.duration_minutes:
        round_.duration_minutes += minutes
