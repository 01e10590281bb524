"""Examines the machine that grades. It prints nothing: `pansa doctor` shows what it finds."""

from pansa_grader.doctor.machine import (
    available_memory_kib,
    default_workers,
    memory_fits,
    usable_cores,
)
from pansa_grader.doctor.self_test import Check, self_test
from pansa_grader.doctor.speed import propose_time_factor
from pansa_grader.doctor.toolchains import why_left_out

__all__ = [
    "Check",
    "available_memory_kib",
    "default_workers",
    "memory_fits",
    "propose_time_factor",
    "self_test",
    "usable_cores",
    "why_left_out",
]
