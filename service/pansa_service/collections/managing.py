"""Collections as an administrator sees them, and hiding them."""

from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import Session

from pansa_problems.messages.documents import Text
from pansa_service.access.permissions import MANAGE_COLLECTIONS, SITE, require
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import problems_of_coming_rounds
from pansa_service.collections.failed_builds import HAS_FAILED
from pansa_service.collections.finding import find_collection, lock_collection
from pansa_service.names import printable
from pansa_service.operations import audit
from pansa_service.service import Service
from pansa_service.storage.models import (
    Collection,
    Origin,
    Problem,
    SkippedFolder,
    TestSetRow,
)
from pansa_service.storage.states import TestSetStatus
from pansa_service.views import PAGE_SIZE, Page, View, When, page_of


class CollectionView(View):
    slug: str
    title: str
    hidden: bool
    problems: int
    built: int  # of those, the ones with active tests
    failed: int  # and the ones whose first tests, or whose update, could not be built
    remarks: int  # folders that were skipped, or not taken whole
    imported_at: When | None  # null until an import has run to its end


class Remark(View):
    path: str
    reason: Text


def list_collections(service: Service, viewer: Viewer) -> Page[CollectionView]:
    require(viewer, MANAGE_COLLECTIONS, SITE)
    with service.database.read() as session:
        collections = session.scalars(select(Collection).order_by(Collection.slug)).all()
        return Page(items=[_view(session, collection) for collection in collections])


def get_collection(service: Service, viewer: Viewer, slug: str) -> CollectionView:
    require(viewer, MANAGE_COLLECTIONS, SITE)
    with service.database.read() as session:
        return _view(session, find_collection(session, slug))


def list_remarks(
    service: Service,
    viewer: Viewer,
    slug: str,
    *,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[Remark]:
    """The folders that were skipped, or not taken whole, by path."""
    require(viewer, MANAGE_COLLECTIONS, SITE)
    with service.database.read() as session:
        query = select(SkippedFolder).filter_by(collection_id=find_collection(session, slug).id)
        query = query.where(SkippedFolder.path > printable(cursor or "", 4096))
        rows = session.scalars(query.order_by(SkippedFolder.path).limit(limit + 1))
        return page_of([Remark.model_validate(row) for row in rows], limit, lambda it: it.path)


def set_hidden(service: Service, viewer: Viewer, slug: str, hidden: bool) -> CollectionView:
    """Showing it leaves hidden what was hidden by itself, and what a coming round holds."""
    require(viewer, MANAGE_COLLECTIONS, SITE)
    with service.database.write() as session:
        collection = lock_collection(session, slug)
        chosen = select(Problem.id).where(Problem.collection_id == collection.id)
        origins, execute = update(Origin), session.connection().execute
        marked = select(Origin.problem_id).where(Origin.hidden_with_collection)
        if hidden:
            shown = Origin.problem_id.in_(chosen.where(~Problem.hidden))
            execute(origins.where(shown).values(hidden_with_collection=True))
        else:
            marked = marked.where(Origin.problem_id.not_in(problems_of_coming_rounds()))
        problems = update(Problem).where(Problem.collection_id == collection.id)
        execute(problems.where(Problem.id.in_(marked)).values(hidden=hidden))
        if not hidden:
            shown = Origin.problem_id.in_(chosen.where(~Problem.hidden))
            execute(origins.where(shown).values(hidden_with_collection=False))
        if hidden != collection.hidden:
            collection.hidden = hidden
            action = "hide collection" if hidden else "show collection"
            audit.record(session, viewer, action, collection.slug)
        return _view(session, collection)


def _count(session: Session, query: Select[int] | Select[str]) -> int:
    return session.execute(select(func.count()).select_from(query.subquery())).scalar_one()


def _view(session: Session, collection: Collection) -> CollectionView:
    is_own = Problem.collection_id == collection.id
    sets = select(TestSetRow.id).join(Problem).where(is_own)
    return CollectionView(
        slug=collection.slug,
        title=collection.title,
        hidden=collection.hidden,
        problems=_count(session, select(Problem.id).where(is_own)),
        built=_count(session, sets.where(TestSetRow.status == TestSetStatus.ACTIVE)),
        failed=_count(session, sets.where(HAS_FAILED)),
        remarks=_count(session, select(SkippedFolder.path).filter_by(collection_id=collection.id)),
        imported_at=collection.imported_at,
    )
