"""Numbers as people read them, alike on pages, in terminals and in diagnoses."""

from decimal import Decimal

from pansa_problems.messages import Message, message

SCORE_STEP = Decimal("0.01")
NO_VALUE = "–"


def rounded_score(score: Decimal) -> Decimal:
    """To hundredths, written as people write it: 100 and 12.5, not 100.00 or 1E+2."""
    return Decimal(f"{score.quantize(SCORE_STEP).normalize():f}")


def plain_number(score: Decimal) -> int | float:
    """A score as JSON and YAML have it."""
    return int(score) if score == int(score) else float(score)


def milliseconds(time_ms: int | None) -> str:
    return NO_VALUE if time_ms is None else f"{time_ms:,}\xa0ms"


def seconds(time_ms: int) -> Message:
    return message("%(number)s s", number=f"{time_ms / 1000:g}")


def mebibytes(memory_kib: int | None) -> str:
    return NO_VALUE if memory_kib is None else f"{round(memory_kib / 1024):,}\xa0MiB"


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"
