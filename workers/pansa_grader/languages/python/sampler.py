"""Runs a learner's program inside the sandbox and reports which of its lines are at work.

This file is never imported by the grader: its text is sent to a box, where it must run on any
supported interpreter. Every report is written at once, since the program may never end.
"""

import os
import signal
import sys
import threading
import time
import types
from typing import Any

FILE = "<profiled>"
INTERVAL_S = 0.004


def report_stacks(channel: int, waiting: bool) -> None:
    """Sample the stack with faulthandler, which writes from within the signal handler.

    So it sees the very line being run. A handler in Python would run only where the interpreter
    looks for signals, at a loop's last line.
    """
    import faulthandler

    timer = signal.ITIMER_REAL if waiting else signal.ITIMER_PROF
    alarm = signal.SIGALRM if waiting else signal.SIGPROF
    faulthandler.register(alarm, file=channel, all_threads=False)
    signal.setitimer(timer, INTERVAL_S, INTERVAL_S)


def report_stacks_from_a_thread(channel: int) -> None:
    """Sample the stack on PyPy, whose faulthandler knows functions but not lines."""

    def sample() -> None:
        while True:
            time.sleep(INTERVAL_S)
            frames = sys._current_frames()
            # The newest thread does the work, where a program starts one for a larger stack.
            for thread in reversed(threading.enumerate()):
                line = own_line(frames.get(thread.ident or 0))
                if line is not None:
                    stack = f'Stack (most recent call first):\n  File "{FILE}", line {line} in\n'
                    os.write(channel, stack.encode())
                    break

    threading.Thread(target=sample, daemon=True).start()


def own_line(frame: Any) -> "int | None":
    """The program's innermost line: 0 if that frame has no line, None if it has no frame."""
    while frame is not None and frame.f_code.co_filename != FILE:
        frame = frame.f_back
    return None if frame is None else frame.f_lineno or 0


def report_allocations(channel: int) -> None:
    """Charges each rise of the peak resident size, which the limit is on, to the line just run."""
    from resource import RUSAGE_SELF, getrusage

    seen: set[int] = set()
    line, peak_kib = 0, getrusage(RUSAGE_SELF).ru_maxrss

    def trace(frame: Any, event: str, _: object) -> Any:
        nonlocal line, peak_kib
        if frame.f_code.co_filename != FILE:
            return None
        risen_kib = getrusage(RUSAGE_SELF).ru_maxrss - peak_kib
        if risen_kib:
            peak_kib += risen_kib
            os.write(channel, b"Allocated %d KiB at line %d\n" % (risen_kib, line))
        line = own_line(frame.f_back if event == "return" else frame) or 0
        if event == "line" and line not in seen:
            seen.add(line)  # a line that takes all the memory at once never gets to report it
            os.write(channel, b"Allocated 0 KiB at line %d\n" % line)
        return trace

    threading.settrace(trace)
    sys.settrace(trace)


def profile(source: str, measure: str, stdout: int) -> None:
    code = compile(source, FILE, "exec", dont_inherit=True)
    channel = os.dup(stdout)
    sys.setrecursionlimit(sys.getrecursionlimit() + 10)  # for the frames of this file
    module = sys.modules[__name__] = types.ModuleType(__name__)
    module.__file__ = "main.py"
    if measure == "memory":
        report_allocations(channel)
    elif sys.implementation.name == "cpython":
        report_stacks(channel, waiting=measure == "waiting")
    else:
        report_stacks_from_a_thread(channel)
    exec(code, vars(module))
