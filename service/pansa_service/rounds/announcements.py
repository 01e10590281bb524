"""Announcements: short plain texts that a round's staff post for its participants."""

from sqlalchemy import ColumnElement, false, func, select, true
from sqlalchemy.orm import Session

from pansa_service.access.enrolment import rounds_of
from pansa_service.access.permissions import ASSIST_ROUND, READ_SITE, may, require
from pansa_service.access.viewer import Viewer
from pansa_service.access.windows import window_of
from pansa_service.errors import Conflict, Invalid, NotFound
from pansa_service.names import plain_lines
from pansa_service.operations import audit
from pansa_service.rounds.finding import find_round, lock_round
from pansa_service.service import Service
from pansa_service.storage.models import Announcement, Round
from pansa_service.views import View, When

MAX_TEXT_LENGTH = 2000
MAX_ANNOUNCEMENTS = 200  # of one round


class AnnouncementView(View):
    id: int
    text: str
    created_at: When
    author: str | None  # for staff


class Announcements(View):
    items: list[AnnouncementView]  # newest first


def list_announcements(
    service: Service, viewer: Viewer, slug: str, *, limit: int = MAX_ANNOUNCEMENTS
) -> Announcements:
    require(viewer, READ_SITE, service.settings)
    with service.database.autocommit() as session:
        round_ = find_round(session, viewer, slug)
        query = select(Announcement).filter_by(round_id=round_.id).order_by(Announcement.id.desc())
        found = session.scalars(query.where(_readable(session, viewer, round_)).limit(limit))
        is_staff = may(viewer, ASSIST_ROUND, round_)
        return Announcements(items=[_view(row, is_staff=is_staff) for row in found])


def post_announcement(service: Service, viewer: Viewer, slug: str, text: str) -> AnnouncementView:
    """The same text as the newest announcement is not posted again, as after a double click."""
    with service.database.write() as session:
        lock_round(session, slug)
        round_ = find_round(session, viewer, slug, ASSIST_ROUND)
        text, here = _checked(text), Announcement.round_id == round_.id
        row = session.scalar(select(Announcement).where(here).order_by(Announcement.id.desc()))
        if row is None or row.text != text:
            if session.execute(select(func.count()).where(here)).scalar_one() >= MAX_ANNOUNCEMENTS:
                raise Conflict(
                    "A round has at most %(most)s announcements. Remove one.",
                    most=MAX_ANNOUNCEMENTS,
                )
            row = Announcement(round_id=round_.id, text=text, author=viewer.name)
            session.add(row)
            session.flush()
            audit.record(session, viewer, "post announcement", f"{round_.slug}: {text}")
        return _view(row, is_staff=True)


def remove_announcement(service: Service, viewer: Viewer, slug: str, announcement_id: int) -> None:
    with service.database.write() as session:
        lock_round(session, slug)
        round_ = find_round(session, viewer, slug, ASSIST_ROUND)
        row = session.get(Announcement, announcement_id)
        if row is None or row.round_id != round_.id:
            raise NotFound("That announcement does not exist, or has been removed.")
        session.delete(row)
        audit.record(session, viewer, "remove announcement", f"{round_.slug}: {row.text}")


def _readable(session: Session, viewer: Viewer, round_: Round) -> ColumnElement[bool]:
    """What is posted once a round is open may describe its problems, so it waits for the start."""
    if may(viewer, ASSIST_ROUND, round_):
        return true()
    if viewer.sitting:
        return true() if round_.id in viewer.sitting else false()
    if round_.id in viewer.opened_rounds:
        return true()
    if viewer.id is not None:
        taking_part = session.execute(rounds_of(viewer.id).where(Round.id == round_.id)).first()
        if taking_part and not window_of(*taking_part).awaits_start:
            return true()
    return Announcement.created_at < round_.opens_at


def _checked(typed: str) -> str:
    text = plain_lines(typed)
    if not text:
        raise Invalid("Write the announcement first.")
    if len(text) > MAX_TEXT_LENGTH:
        raise Invalid("An announcement has at most %(most)s characters.", most=MAX_TEXT_LENGTH)
    return text


def _view(row: Announcement, *, is_staff: bool) -> AnnouncementView:
    author = row.author if is_staff else None
    return AnnouncementView(id=row.id, text=row.text, created_at=row.created_at, author=author)
