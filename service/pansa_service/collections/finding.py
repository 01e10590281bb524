"""Finding a collection by its slug."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_service.errors import NotFound
from pansa_service.names import name_key, printable
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import Collection


def find_collection(session: Session, slug: str) -> Collection:
    collection = session.scalar(select(Collection).filter_by(slug=name_key(slug)))
    if collection is None:
        raise NotFound("No collection is called %(slug)s.", slug=printable(slug))
    return collection


def lock_collection(session: Session, slug: str) -> Collection:
    """Whatever adds, hides or removes a collection's problems takes this lock first."""
    take_lock(session, f"collection:{name_key(slug)}")
    return find_collection(session, slug)
