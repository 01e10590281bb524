"""Hints that come from running the learner's program in another way than it was judged.

Invariant: such a run changes no verdict, and its hint says only what that run showed.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from pansa_grader.diagnosis.subject import Subject
from pansa_grader.languages import TOOLKITS
from pansa_grader.runner import Runner
from pansa_grader.sandbox import DoesNotCompile, Ending, RunFacts, SandboxError
from pansa_grader.verdicts import failure
from pansa_problems.diagnoses import Hint
from pansa_problems.limits import Limits
from pansa_problems.messages import Message, message, verbatim
from pansa_problems.package import Program
from pansa_problems.quantities import milliseconds

_WORTH_SPEEDING_MS = 100  # a shorter run is mostly its start
_MUCH_QUICKER = 0.4  # of the time that the program took


def checked_hints(
    runner: Runner, program: Program, limits: Limits, stdin: bytes, answer: bytes | None
) -> list[Hint]:
    """What the language's extra checks find, on a failing input that the learner is shown."""
    with suppress(DoesNotCompile, SandboxError):  # this machine may lack the checks
        return TOOLKITS[program.language].check_run(runner, program, limits, stdin, answer)
    return []


def speedup_hints(
    subject: Subject, stdin: bytes, slow: RunFacts, offered: Collection[str] | None
) -> list[Hint]:
    """Try the language's usual remedy on an input that the program was slow on.

    `slow` is the program's run on it. `offered` are the languages that the learner may choose.
    """
    runner = subject.runner
    speedup = TOOLKITS[subject.program.language].speedup(subject.program)
    was_stopped = slow.ending is Ending.CPU_LIMIT
    if speedup is None or slow.cpu_ms < _WORTH_SPEEDING_MS or (failure(slow) and not was_stopped):
        return []
    language = speedup.program.language
    is_offered = offered is None or language in offered or language == subject.program.language
    if not is_offered or language not in runner.sandbox.interpreters:
        return []
    limits = replace(subject.limits, time_ms=round(slow.cpu_ms * _MUCH_QUICKER))
    try:
        with runner.sandbox.open(speedup.program) as box:
            quick = runner.run_once(box, stdin, limits)
    except (DoesNotCompile, SandboxError):
        return []
    agrees = quick.stdout.startswith(slow.stdout) if was_stopped else quick.stdout == slow.stdout
    if failure(quick) or not agrees:
        return []
    return [speedup.hint(_took(slow), milliseconds(quick.cpu_ms))]


def _took(slow: RunFacts) -> Message:
    time = milliseconds(slow.cpu_ms)
    return message("over %(time)s", time=time) if failure(slow) else verbatim(time)
