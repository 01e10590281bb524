"""Removing a collection.

Invariant: a problem that anybody has worked on, or that a round holds, stays on the site.
"""

from sqlalchemy import delete, exists, or_, select, union, update
from sqlalchemy.orm import Session

from pansa_service.access.permissions import MANAGE_COLLECTIONS, SITE, require
from pansa_service.access.viewer import Viewer
from pansa_service.collections.finding import lock_collection
from pansa_service.operations import audit
from pansa_service.service import Service
from pansa_service.storage import blobs
from pansa_service.storage.models import (
    AddedTest,
    Draft,
    Job,
    Note,
    Origin,
    Problem,
    Revision,
    RevisionFile,
    RoundProblem,
    Run,
    Submission,
    TestRow,
    TestSetRow,
    WordsRow,
)
from pansa_service.storage.states import JobKind
from pansa_service.views import View

_BATCH = 50  # problems in one transaction, so that no submission waits for long
_IS_IN_USE = or_(
    Problem.labelled_by_staff,
    *(
        exists().where(table.problem_id == Problem.id)
        for table in (Submission, Run, RoundProblem, Draft, AddedTest)
    ),
    exists().where(Note.problem_id == Problem.id, Note.text != ""),
    exists().where(Job.problem_id == Problem.id, Job.kind != JobKind.BUILD),
    # Its words or its tests were edited here.
    exists().where(
        Origin.problem_id == Problem.id,
        Revision.problem_id == Problem.id,
        Revision.id > Origin.revision_id,
    ),
    exists().where(WordsRow.problem_id == Problem.id, WordsRow.author.is_not(None)),
)


class Removed(View):
    deleted: int
    kept: int


def remove_collection(service: Service, viewer: Viewer, slug: str) -> Removed:
    """The collection itself goes last, so a removal that was stopped can be asked for again."""
    require(viewer, MANAGE_COLLECTIONS, SITE)
    deleted = kept = 0
    while True:
        with service.database.write() as session:
            collection = lock_collection(session, slug)
            some = select(Problem.id).filter_by(collection_id=collection.id).limit(_BATCH)
            # Whoever is sending to one of them ends first, and so is seen by the next statement.
            if not (ids := session.scalars(some.with_for_update()).all()):
                session.delete(collection)
                audit.record(session, viewer, "remove collection", collection.slug)
                return Removed(deleted=deleted, kept=kept)
            batch = Problem.id.in_(ids)
            unused = list(session.scalars(select(Problem.id).where(batch, ~_IS_IN_USE)))
            _delete(session, unused)
            session.connection().execute(update(Problem).where(batch).values(collection_id=None))
        deleted, kept = deleted + len(unused), kept + len(ids) - len(unused)


def _delete(session: Session, ids: list[int]) -> None:
    packaged = select(RevisionFile.hash).join(Revision).where(Revision.problem_id.in_(ids))
    built = (
        select(column).join(TestSetRow).where(TestSetRow.problem_id.in_(ids))
        for column in (TestRow.input_hash, TestRow.answer_hash)
    )
    files = [digest for digest in session.scalars(union(packaged, *built)) if digest]
    session.connection().execute(delete(Job).where(Job.problem_id.in_(ids)))
    session.connection().execute(delete(Problem).where(Problem.id.in_(ids)))
    blobs.delete_unused(session, files)
