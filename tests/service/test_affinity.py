"""A web process keeps to one core, but for hashing passwords."""

import os
from concurrent.futures import ThreadPoolExecutor

from argon2 import PasswordHasher

from pansa_service import affinity
from pansa_service.accounts import passwords


def test_a_password_is_hashed_on_any_core_and_its_thread_then_returns(monkeypatch):
    cores, seen, really_hash = affinity.allowed_cores(), [], PasswordHasher.hash

    def note_and_hash(hasher, password):
        seen.append(affinity.allowed_cores())
        return really_hash(hasher, password)

    def sign_up():
        affinity.keep_to(cores[-1])
        assert passwords.matches(passwords.hash_password("long enough"), "long enough")
        return os.sched_getaffinity(0)

    monkeypatch.setattr(affinity, "_cores_before", set())
    monkeypatch.setattr(PasswordHasher, "hash", note_and_hash)
    with ThreadPoolExecutor(1) as pool:  # so that the other tests keep their cores
        assert pool.submit(sign_up).result() == {cores[-1]}
    assert seen == [cores]
