"""Runs a failing program once more, compiled with AddressSanitizer and UBSan.

The run has a box like any other. Where the sanitizers are not installed or cannot start, they
report no fault of the program, and so no hint is given.
"""

from dataclasses import replace

from pansa_grader.excerpts import tail
from pansa_grader.languages.gcc.commands import zeroes_locals
from pansa_grader.languages.gcc.hints import faults
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Build, Ending, RunFacts
from pansa_grader.verdicts import failure
from pansa_problems.diagnoses import Hint
from pansa_problems.limits import Limits
from pansa_problems.package import Program

_RUN_MS = 3000
_REPORT_BYTES = 64 * 1024
# Checked code needs more stack, so its running out explains only these endings of the plain run.
_OF_ENDLESS_RECURSION = (Ending.MEMORY_LIMIT, Ending.CPU_LIMIT)


def check_run(
    runner: Runner, program: Program, limits: Limits, stdin: bytes, answer: bytes | None
) -> list[Hint]:
    """The first fault that the sanitizers find on this input, if any."""

    def run(build: Build) -> RunFacts:
        with runner.sandbox.open(program, build=build) as box:
            brief = replace(limits, time_ms=round(_RUN_MS * runner.time_factor))
            return runner.run_once(box, stdin, brief)

    checked = run(Build.SANITIZED)
    if not failure(checked):
        major, _ = runner.sandbox.interpreters[program.language].version
        is_right = answer is not None and checked.stdout.split() == answer.split()
        if is_right and zeroes_locals(major) and _goes_astray(run(Build.SUBMISSION), checked):
            return [faults.passes_with_zeroes()]
        return []
    found = faults.fault_hint(tail(checked.stderr, _REPORT_BYTES), program.files[program.entry])
    if found and found.code == faults.STACK_OVERFLOW:
        return [found] if run(Build.SUBMISSION).ending in _OF_ENDLESS_RECURSION else []
    return [found] if found else []


def _goes_astray(plain: RunFacts, checked: RunFacts) -> bool:
    """Whether the plain run crashed or printed other values. Passing a limit is another matter."""
    if plain.ending is Ending.EXITED:
        return plain.stdout.split() != checked.stdout.split()
    return plain.ending is Ending.SIGNALLED
