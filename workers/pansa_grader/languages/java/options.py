"""The JVM's options, and how a memory limit becomes the sizes of its heap and its stack."""

from pathlib import Path

from pansa_grader.languages.java.support import ARCHIVE
from pansa_problems.limits import Limits

QUICK_SERIAL_SINCE = 21  # the first long-term release whose serial collector loads archived objects

_MIB = 1024  # in KiB
_LEAST_HEAP_KIB = 8 * _MIB
_BRIEF_HEAP_KIB = 32 * _MIB
_MOST_YOUNG_KIB = 64 * _MIB
_MOST_STACK_KIB = 2048 * _MIB
_OWN_KIB = 96 * _MIB  # the JVM's code, classes and compilers; a tiny program takes about 45 MiB

_FOR_EVERY_RUN = (
    # The fewest helper threads, however many cores and containers there are.
    "-XX:ActiveProcessorCount=1",
    "-XX:-UseContainerSupport",
    "-XX:CompressedClassSpaceSize=128m",
    "-Xss16m",  # for threads that name no size
    # These would write files or wait for signals.
    "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism",
    "-XX:+SuppressFatalErrorMessage",
    "-Xrs",
    # Standard output is the program's alone.
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
    "-XX:StackReservedPages=0",  # or else an overflow would walk the whole stack once more
    "-Xshare:auto",
    "-Dsun.java.launcher=SUN_STANDARD",  # says that the JVM is not on the process's first thread
    "-Djava.security.egd=file:/dev/urandom",  # or else SecureRandom would gather noise for seconds
    "-Duser.language=en",
    "-Duser.timezone=UTC",
    *(f"-D{name}.encoding=UTF-8" for name in ("file", "stdout", "stderr")),
)


def for_javac(support: Path) -> list[str]:
    return [*for_program(support), "-XX:TieredStopAtLevel=1", f"-Djava.class.path={support}"]


def for_program(support: Path) -> list[str]:
    archive = support / ARCHIVE
    return [*_FOR_EVERY_RUN, *([f"-XX:SharedArchiveFile={archive}"] if archive.exists() else [])]


def leading_args(limits: Limits) -> list[str]:
    """The serial collector wastes no space and runs on no other thread.

    Its young generation is small, since a large array must fit in the rest of the heap.
    """
    heap_kib = _heap_kib(limits)
    young_kib = min(heap_kib // 8, _MOST_YOUNG_KIB)
    sizes = f"-Xms{heap_kib}k", f"-Xmx{heap_kib}k", f"-Xmn{young_kib}k"
    return _args(limits, "-XX:+UseSerialGC", *sizes)


def brief_args(limits: Limits) -> list[str]:
    """G1 starts in half the time, but costs more CPU and may waste half of the heap.

    The serial collector alone decides what fits. So this heap is smaller than its old generation,
    and filling it crashes the run, which is then repeated, before the program can catch the error.
    """
    heap_kib = _heap_kib(limits) * 3 // 4
    sizes = f"-Xms{min(heap_kib, _BRIEF_HEAP_KIB)}k", f"-Xmx{heap_kib}k"
    return _args(limits, "-XX:+UseG1GC", "-XX:+CrashOnOutOfMemoryError", *sizes)


def spare_memory_kib(limits: Limits) -> int:
    """Enough that a heap which is full of garbage passes. The collector's tables grow with it."""
    return _OWN_KIB + limits.memory_kib // 8


def _args(limits: Limits, *collector: str) -> list[str]:
    """What `inside/starter.py` takes before a program's own arguments."""
    # The sandbox stops an endless recursion before it overflows: unwinding would take seconds.
    stack_kib = min(limits.memory_kib + spare_memory_kib(limits), _MOST_STACK_KIB)
    return [str(stack_kib * 1024), *collector, "--"]


def _heap_kib(limits: Limits) -> int:
    return max(limits.memory_kib, _LEAST_HEAP_KIB)
