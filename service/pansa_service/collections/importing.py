"""Importing every problem below one of the host's folders. Nothing is compiled or run.

A few problems are stored in each transaction, each with the stamp of its files. So the site keeps
serving, and an import that was stopped goes on where it was.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from pansa_problems.collection import Found, as_slug, find_problems
from pansa_problems.contents import StreamedFiles, hash_of
from pansa_problems.disk import unreadable_refused
from pansa_problems.files import read_path
from pansa_problems.messages import Message, message
from pansa_problems.package import PackageError
from pansa_problems.reader import read_package
from pansa_problems.reports import Progress
from pansa_problems.statements import public_assets
from pansa_service.access.permissions import MANAGE_COLLECTIONS, SITE, require
from pansa_service.access.viewer import Viewer
from pansa_service.collections.finding import lock_collection
from pansa_service.collections.taking import Incoming, Outcome, Taken, take
from pansa_service.errors import Conflict, Invalid
from pansa_service.names import checked_slug, one_line, printable
from pansa_service.operations import audit
from pansa_service.service import Service
from pansa_service.storage import blobs
from pansa_service.storage.columns import utc_now
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import Collection, Origin, Problem, SkippedFolder

MAX_TITLE_LENGTH = 100
_BATCH = 10
_CHECKOUT_SLUG, _CHECKOUT_TITLE = "testcase-ac", "testcase.ac"


@dataclass
class Imported:
    """What an import did. A remark says why a folder was skipped, or what was not taken of it."""

    collection: str
    counts: Counter[Outcome] = field(default_factory=Counter)
    remarks: dict[str, Taken] = field(default_factory=dict)  # by the folder's path


def import_collection(
    service: Service,
    viewer: Viewer,
    root: Path,
    *,
    slug: str | None = None,
    title: str | None = None,
    hidden: bool = False,
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> Imported:
    """`hidden` is for a new collection. A problem whose folder has gone stays as it is."""
    require(viewer, MANAGE_COLLECTIONS, SITE)
    try:
        found = find_problems(root)
    except PackageError as error:
        raise Invalid(error.message) from None
    if not found:
        raise Invalid(
            "%(path)s holds no problem package, and no problem of testcase.ac.",
            path=printable(str(root), 200),
        )
    is_checkout = all(it.is_from_checkout for it in found)
    name = _begin(service, viewer, None if is_checkout else root.resolve(), slug, title, hidden)
    known = select(Origin.path, Origin.stamp).filter_by(collection=name).join(Problem)
    with service.database.read() as session:
        stamps = dict(session.execute(known.where(Problem.collection_id.is_not(None))).all())
    imported, release = Imported(name), version("pansa")
    for start in range(0, len(found), _BATCH):
        on_progress(Progress("import", start, len(found)))
        # Another release may make another package of the same files.
        stamped = {it: f"{release} {it.stamp()}" for it in found[start : start + _BATCH]}
        changed = {it: stamp for it, stamp in stamped.items() if stamps.get(it.path) != stamp}
        imported.counts[Outcome.UNCHANGED] += len(stamped) - len(changed)
        for path, taken in _import_batch(service, name, changed).items():
            imported.counts[taken.outcome] += 1
            if taken.remark:
                imported.remarks[path] = taken
    with service.database.write() as session:
        lock_collection(session, name).imported_at = utc_now()
    service.announce()
    return imported


def _begin(
    service: Service,
    viewer: Viewer,
    tree: Path | None,
    slug: str | None,
    title: str | None,
    hidden: bool,
) -> str:
    """Add the collection if it is new, and give its slug. `tree` is None for testcase.ac."""
    name = checked_slug(slug or (as_slug(tree.name) or "collection" if tree else _CHECKOUT_SLUG))
    own_title = printable(tree.name, MAX_TITLE_LENGTH) if tree else _CHECKOUT_TITLE
    title = one_line(title or "", message("A title"), MAX_TITLE_LENGTH)
    source = printable(str(tree), 4096) if tree else ""
    with service.database.write() as session:
        take_lock(session, f"collection:{name}")
        collection = session.scalar(select(Collection).filter_by(slug=name))
        if collection is None:
            collection = Collection(slug=name, title=slug or own_title or name, hidden=hidden)
            session.add(collection)
        elif collection.source != source and not slug:
            # Two contests may both keep their packages in `problems/a`, `problems/b` and so on.
            raise Conflict(
                "The collection %(slug)s came from another folder. Name this one with --slug; "
                "to update that collection from here, give --slug %(slug)s.",
                slug=name,
            )
        collection.source, collection.title = source, title or collection.title
        audit.record(session, viewer, "import collection", name)
    return name


def _import_batch(service: Service, name: str, stamps: Mapping[Found, str]) -> dict[str, Taken]:
    if not stamps:
        return {}
    results, incoming = {}, []
    for found, stamp in stamps.items():
        try:
            incoming.append(_read(found, stamp))
        except PackageError as error:
            results[found.path] = Taken(Outcome.SKIPPED, error.message)
    _store_files(service, incoming)
    with service.database.write() as session:
        collection = lock_collection(session, name)
        results |= {it.found.path: take(session, collection, it) for it in incoming}
        _note(session, collection, {path: taken.remark for path, taken in results.items()})
    return results


def _read(found: Found, stamp: str) -> Incoming:
    files = read_path(found.location)
    with unreadable_refused(found.location):
        package = read_package(files)
        if package.statements:
            public_assets(package)  # renders them, so that a bad one is refused now
        hashes = {path: hash_of(content()) for path, content in files.contents.items()}
    return Incoming(found, stamp, files, hashes, package)


def _store_files(service: Service, incoming: Sequence[Incoming]) -> None:
    """A file that many problems have, such as testlib.h, is stored once, under its hash."""
    contents = {h: it.files.contents[path] for it in incoming for path, h in it.hashes.items()}
    try:
        stored = blobs.store_files(service.database, StreamedFiles(contents))
    except (OSError, PackageError):
        stored = {}
    if any(stored.get(digest) != digest for digest in contents):
        raise Conflict("A file changed while it was being imported. Run the import again.")


def _note(session: Session, collection: Collection, remarks: Mapping[str, Message | None]) -> None:
    earlier = delete(SkippedFolder).filter_by(collection_id=collection.id)
    session.connection().execute(earlier.where(SkippedFolder.path.in_(list(remarks))))
    session.add_all(
        SkippedFolder(collection_id=collection.id, path=path, reason=remark)
        for path, remark in remarks.items()
        if remark
    )
