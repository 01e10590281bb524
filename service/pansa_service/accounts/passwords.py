"""Hashing passwords."""

import hmac
import threading
import unicodedata
from dataclasses import dataclass, field

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from pansa_service.affinity import on_any_core
from pansa_service.errors import Invalid

MIN_LENGTH = 8
MAX_LENGTH = 256

# OWASP's recommended Argon2id profile. The library's default takes 64 MiB and four lanes a hash,
# which keeps a class that signs in together waiting.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_at_once = threading.BoundedSemaphore(2)
# Slow hashing protects passwords that people choose. A one-time password is 79 random bits, which
# no speed of guessing can search, so a roster's thousands get this far cheaper profile. They do
# not queue at `_at_once` either, so they keep nobody from signing in.
_one_time_hasher = PasswordHasher(time_cost=1, memory_cost=64, parallelism=1)


@dataclass(frozen=True)
class OneTimePassword:
    text: str = field(repr=False)
    hash: str

    @classmethod
    def derived(cls, seed: bytes, name: str) -> "OneTimePassword":
        """The same secret seed and name give the same password and the same hash.

        So a request that is sent again can tell which accounts still have what it gave them.
        """
        secret = hmac.digest(seed, name.encode(), "sha512")
        text = temporary_password(secret[:32])
        return cls(text, _one_time_hasher.hash(_normal(text), salt=secret[32:48]))


def hash_password(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise Invalid(
            "A password has from %(least)s to %(most)s characters.",
            least=MIN_LENGTH,
            most=MAX_LENGTH,
        )
    with _at_once, on_any_core():
        return _hasher.hash(_normal(password))


def matches(password_hash: str | None, password: str) -> bool:
    with _at_once, on_any_core():
        if password_hash is None or _hasher.check_needs_rehash(password_hash):
            _hasher.hash(_normal(password))  # so that the time taken does not tell who exists
        if password_hash is None:
            return False
        try:
            return _hasher.verify(password_hash, _normal(password))
        except VerificationError:
            return False


def temporary_password(seed: bytes) -> str:
    """A password from random bytes. It is easy to read out: no letters that look like digits."""
    letters, number = "abcdefghjkmnpqrstuvwxyz23456789", int.from_bytes(seed)
    chosen = [letters[number // len(letters) ** place % len(letters)] for place in range(16)]
    return "-".join("".join(chosen[start : start + 4]) for start in range(0, 16, 4))


def _normal(password: str) -> bytes:
    """Keyboards differ in how they compose the same Korean syllable."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")
