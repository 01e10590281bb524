"""The workers that are alive, and what they can run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_service.storage.columns import clock_ms
from pansa_service.storage.database import upsert
from pansa_service.storage.models import Worker

ALIVE_MS = 10_000
# For this long a worker that has gone may only be restarting, so jobs in its languages can wait.
REMEMBERED_MS = 600_000
_ALIVE = select(Worker).where(Worker.seen_ms > clock_ms() - ALIVE_MS).order_by(Worker.name)


@dataclass(frozen=True)
class WorkerFacts:
    name: str
    slots: int
    time_factor: float
    sandbox: str
    interpreters: Mapping[str, str]  # such as "CPython 3.11.7", by toolchain


def heartbeat(session: Session, facts: WorkerFacts) -> None:
    statement = upsert(session, Worker).values(**asdict(facts), seen_ms=clock_ms())
    session.execute(
        statement.on_conflict_do_update(index_elements=["name"], set_={"seen_ms": clock_ms()})
    )


def sign_off(session: Session, name: str) -> None:
    worker = session.get(Worker, name)
    if worker:
        worker.seen_ms = clock_ms() - ALIVE_MS


def forget_departed(session: Session) -> None:
    session.execute(delete(Worker).where(Worker.seen_ms < clock_ms() - REMEMBERED_MS))


def installations(session: Session) -> set[frozenset[str]]:
    """The toolchains of each worker, the recently departed too."""
    return set(map(frozenset, session.scalars(select(Worker.interpreters))))


def remembered_toolchains(session: Session) -> set[frozenset[str]]:
    """The installations that a job may wait for. Any worker that comes will have Python."""
    return {frozenset({DEFAULT_LANGUAGE}), *installations(session)}


def alive(session: Session) -> list[Worker]:
    return list(session.scalars(_ALIVE))


def _offering(session: Session) -> list[Worker]:
    """The live workers, or while there are none, those that were there a moment ago."""
    return alive(session) or list(session.scalars(select(Worker).order_by(Worker.seen_ms)))


def interpreters(session: Session, beside: frozenset[str] = frozenset()) -> dict[str, str | None]:
    """The languages on offer, each with its version, on workers that have `beside` as well."""
    known = toolchains(session, beside)
    return {name: known[name] for name in LANGUAGES if name in known}


def toolchains(session: Session, beside: frozenset[str] = frozenset()) -> dict[str, str | None]:
    """The languages and Python packages on offer. Python always is, if with no known version."""
    able = (worker for worker in _offering(session) if beside <= worker.interpreters.keys())
    known = {name: text for worker in able for name, text in worker.interpreters.items()}
    return {DEFAULT_LANGUAGE: None, **known}
