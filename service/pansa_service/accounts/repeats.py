"""Requests that make a secret, and that a double click or a reload may send twice.

The secret is derived from the form's random key, so the second request can show what the first
one made although only hashes are stored. The key is remembered, so the second changes nothing.
"""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from pansa_service.accounts.signing import signature
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models.accounts import SpentKey

_REMEMBERED_FOR = timedelta(days=365)


class Repeated(Exception):
    """The request was carried out before. Catch it outside the transaction, which it undoes."""


@dataclass(frozen=True)
class Once:
    """A request that is to be carried out once, however often it arrives."""

    seed: bytes  # 32 bytes that nobody else can guess
    has_key: bool

    @classmethod
    def of(cls, service: Service, request_key: str, *subject: object) -> "Once":
        """`subject` says what is asked and by whom. With no key, every request is a new one."""
        if not request_key:
            return cls(secrets.token_bytes(32), has_key=False)
        return cls(signature(service, "request", request_key, *subject), has_key=True)

    def spend(self, session: Session) -> None:
        """Call this in the transaction that does the work, before the work."""
        if not self.has_key:
            return
        session.add(SpentKey(digest=hashlib.sha256(self.seed).hexdigest()))
        try:
            session.flush()
        except IntegrityError:
            raise Repeated from None
        session.execute(delete(SpentKey).where(SpentKey.created_at < utc_now() - _REMEMBERED_FOR))
