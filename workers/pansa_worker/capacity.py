"""How many programs this machine should run at once, given the stored problems' memory limits."""

from dataclasses import dataclass

from pansa_grader.doctor import default_workers, memory_fits
from pansa_service.operations.capacity import memory_limits_kib
from pansa_service.service import Service


@dataclass(frozen=True)
class Capacity:
    slots: int
    warnings: tuple[str, ...]


def find_capacity(service: Service, slots: int | None) -> Capacity:
    """`slots` is the host's own choice, which goes before `PANSA_WORKERS`."""
    limits = memory_limits_kib(service)
    too_large = {slug: kib for slug, kib in limits.items() if not memory_fits(kib)}
    warnings = tuple(
        f"{slug} allows {kib // 1024} MiB, more than this machine has free: a program that "
        "needs as much may get JE. Add memory, or lower the limit."
        for slug, kib in sorted(too_large.items())
    )
    # Slots seldom all reach the very largest limit at once, so the top tenth is left out.
    usual_kib = sorted(limits.values())[len(limits) * 9 // 10] if limits else 0
    chosen = slots or service.settings.workers or default_workers(usual_kib)
    return Capacity(chosen, warnings)
