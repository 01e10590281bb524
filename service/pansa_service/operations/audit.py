"""The audit log: what administrators, and the staff of courses and problems, did."""

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from pansa_service.access.permissions import (
    SITE,
    WATCH_SITE,
    require,
)
from pansa_service.access.viewer import Viewer
from pansa_service.names import printable
from pansa_service.service import Service
from pansa_service.storage.models import AuditEntry
from pansa_service.storage.paging import newest_first
from pansa_service.views import PAGE_SIZE, Page, View, When

MAX_SUBJECT_LENGTH = 200


class AuditView(View):
    id: int
    actor: str
    action: str
    subject: str
    created_at: When


def record(
    session: Session, viewer: Viewer, action: str, subject: str, *, whole: bool = False
) -> None:
    """Add an entry in the action's own transaction, so that there is never one without the other.

    The subject is cut short unless it is to be kept `whole`; then the caller has limited it.
    """
    kept = printable(subject, len(subject) if whole else MAX_SUBJECT_LENGTH)
    session.add(AuditEntry(actor=viewer.name, action=action, subject=kept))


def list_entries(
    service: Service, viewer: Viewer, *, cursor: int | None = None, limit: int = PAGE_SIZE
) -> Page[AuditView]:
    require(viewer, WATCH_SITE, SITE)
    with service.database.read() as session:
        return entries_where(session, true(), cursor=cursor, limit=limit)


def entries_where(
    session: Session, condition: ColumnElement[bool], *, cursor: int | None, limit: int
) -> Page[AuditView]:
    """Newest first. The caller has checked that the viewer may read them."""
    query, view = select(AuditEntry).where(condition), AuditView.model_validate
    return newest_first(session, query, AuditEntry.id, view, cursor=cursor, limit=limit)
