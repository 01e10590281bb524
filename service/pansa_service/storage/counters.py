"""Totals, for the metrics, kept in the database because every process adds to them."""

from sqlalchemy import select, text
from sqlalchemy.orm import Session

from pansa_service.storage.models import Counter

RETRIES = "retries"
VERDICT = "verdict:{}"
WAIT_BUCKET = "wait_at_most_ms:{}"  # verdicts whose wait was over the bound before, up to this one
WAIT_SUM = "wait_sum_ms"
WAIT_BOUNDS_MS = (100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000)
# Every verdict runs this. Both databases read the same text, which needs no building.
_ADD = text(
    "INSERT INTO counters (name, value) VALUES (:name, :value) "
    "ON CONFLICT (name) DO UPDATE SET value = counters.value + excluded.value"
)


def add(session: Session, amounts: dict[str, int]) -> None:
    # In one order everywhere, so that two writers cannot each hold what the other needs.
    rows = [{"name": name, "value": amounts[name]} for name in sorted(amounts)]
    session.connection().execute(_ADD, rows)


def count_verdict(session: Session, verdict: str, wait_ms: int) -> None:
    bound = next((bound for bound in WAIT_BOUNDS_MS if wait_ms <= bound), "inf")
    add(session, {VERDICT.format(verdict): 1, WAIT_BUCKET.format(bound): 1, WAIT_SUM: wait_ms})


def read_all(session: Session) -> dict[str, int]:
    return {counter.name: counter.value for counter in session.scalars(select(Counter))}
