"""Running a Python program under the tracer.

Invariant: a trace is given only of a run that did what the confirmed run did: the same output, and
the same exception at the same line or none. So a program that chance, time or the tracer itself
leads another way has no trace.
"""

import secrets
from dataclasses import replace
from importlib.resources import files

from pansa_grader.excerpts import start_of
from pansa_grader.languages.python.tracebacks import read_crash
from pansa_grader.languages.python.tracing.report import BadReport, Report, read_report, shortened
from pansa_grader.languages.toolkit import ConfirmedRun
from pansa_grader.runner import Runner
from pansa_grader.sandbox import DoesNotCompile
from pansa_grader.verdicts import failure
from pansa_problems.limits import Limits
from pansa_problems.package import Program
from pansa_problems.traces import Trace
from pansa_problems.verdicts import Verdict

MOST_STEPS = 600
MOST_BYTES = 200 * 1024
_MOST_OUTPUT_CHARACTERS = 16 * 1024
_TIME_MS = 1500
_REPORT_BYTES = 8 * 1024 * 1024
_SPARE_KIB = 32 * 1024
_MOST_COUNTED = 300_000  # as in the tracer
_NEVER = 10**9


def record(runner: Runner, program: Program, limits: Limits, run: ConfirmedRun) -> Trace | None:
    """A long run is made twice: only then is it known where its last steps begin."""
    if len(run.output) > _MOST_OUTPUT_CHARACTERS:
        return None
    limits = Limits(
        round(_TIME_MS * runner.time_factor), limits.memory_kib + _SPARE_KIB, _REPORT_BYTES
    )
    report = _traced(runner, program, limits, run, head=MOST_STEPS - 1, tail=_NEVER)
    if report and MOST_STEPS < report.step_count <= _MOST_COUNTED:
        half = MOST_STEPS // 2
        tail = report.step_count - half + 1
        report = _traced(runner, program, limits, run, head=half, tail=tail) or report
    if not (report and report.steps) or len(report.output) > _MOST_OUTPUT_CHARACTERS:
        return None
    report = shortened(report, MOST_STEPS, MOST_BYTES)
    has_gap = any(step.after_gap for step in report.steps)
    return Trace(
        input=run.input,
        output=report.output,
        steps=tuple(report.steps),
        variables=tuple(report.variables),
        cut="end" if report.ends_in_gap else "middle" if has_gap else None,
    )


def _traced(
    runner: Runner, program: Program, limits: Limits, run: ConfirmedRun, *, head: int, tail: int
) -> Report | None:
    source, mark = program.files[program.entry], secrets.token_hex(8)
    ours = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("values.py", "tracer.py")
    )
    # Our code keeps the built-ins as they are now, whatever the program puts in their place.
    keeping = "import builtins\n__builtins__ = dict(vars(builtins))"
    wrapped = "\n".join([keeping, *ours, f"run({source!a}, {mark!a}, {head}, {tail})\n"])
    try:
        with runner.sandbox.open(replace(program, files={program.entry: wrapped})) as box:
            facts = runner.run_once(box, run.input.encode(), limits)
        report = read_report(facts.stdout, mark, source.count("\n") + 1)
    except (DoesNotCompile, BadReport):
        return None
    # The tracer sends a function exercise's results to standard error.
    output = start_of(facts.stderr).removesuffix("\n") if program.calls else report.output
    is_same = output == run.output and failure(facts) == (Verdict.RE if run.crashed else None)
    return report if is_same and _ends_alike(report, run, source) else None


def _ends_alike(report: Report, run: ConfirmedRun, source: str) -> bool:
    """Whether the trace has the exception that the confirmed run's traceback has, or both none."""
    crash = read_crash(run.errors, source) if run.crashed else None
    step = next((step for step in report.steps if step.event == "crash"), None)
    if crash is None or step is None:
        return crash is None and step is None
    name = crash.exception.rpartition(".")[2]
    # Just where the stack runs out depends on the tracer's own frames.
    is_there = step.stack[0].line == crash.line or name == "RecursionError"
    return is_there and (step.value or "").startswith(f"{name}(")
