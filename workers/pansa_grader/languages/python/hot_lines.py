"""Which lines of a program take the time or the memory.

Invariant: the sampler shares a process with the program, which can forge any report. So nothing of
a report is kept but line numbers that the source has, and shares that are worked out here.
"""

import re
from collections import Counter
from dataclasses import replace
from importlib.resources import files
from itertools import pairwise

from pansa_grader.languages.python.preloading import imported_names
from pansa_grader.languages.toolkit import Cost
from pansa_grader.runner import Runner
from pansa_grader.sandbox import DoesNotCompile
from pansa_grader.verdicts import failure
from pansa_problems.diagnoses import HotLine
from pansa_problems.limits import Limits
from pansa_problems.package import Program
from pansa_problems.verdicts import Verdict

_STACK_OR_OWN_FRAME = re.compile(
    rb'Stack \(most recent call first\):\n|  File "<profiled>", line (\d{1,9}|\?\?\?) in'
)
_ALLOCATION = re.compile(rb"Allocated (\d{1,12}) KiB at line (\d{1,9})\n")
_REPORT_BYTES = 8 * 1024 * 1024
_LEAST_SAMPLES = 10
_LEAST_KIB = 4096
_LEAST_SHARE = 0.02
_MOST_LINES = 5


def find_hot_lines(
    runner: Runner, program: Program, stdin: bytes, limits: Limits, cost: Cost
) -> tuple[HotLine, ...]:
    sampler = files(__package__).joinpath("sampler.py").read_text(encoding="utf-8")
    source = program.files[program.entry]
    stdout = 3 if program.calls else 1  # where a function exercise keeps the real one
    # The box looks for this line, and so loads ahead what it does for a judging.
    imports = f'"""\nimport {", ".join(sorted(imported_names(program)))}\n"""'
    wrapped = f"{sampler}\n{imports}\nprofile({source!a}, {cost!a}, {stdout})\n"
    profiled = replace(program, files={**program.files, program.entry: wrapped})
    with_reports = replace(limits, output_bytes=limits.output_bytes + _REPORT_BYTES)
    try:
        with runner.sandbox.open(profiled) as box:
            facts = runner.run_once(box, stdin, with_reports)
    except DoesNotCompile:
        return ()
    line_count = source.count("\n") + 1
    if cost != "memory":
        return time_by_line(facts.stdout, line_count)
    exhausted_kib = limits.memory_kib if failure(facts) is Verdict.MLE else 0
    return memory_by_line(facts.stdout, line_count, exhausted_kib)


def time_by_line(report: bytes, line_count: int) -> tuple[HotLine, ...]:
    """Each sample goes to the program's innermost line, so time in a library goes to its caller.

    An instruction that has no line, such as some jumps back in a loop, is reported as `line ???`.
    Such a sample is left out: the frames below it were only waiting.
    """
    lines = (match[1] for match in _STACK_OR_OWN_FRAME.finditer(report))
    innermost = (line for before, line in pairwise(lines) if line and before is None)
    samples = Counter(int(line) for line in innermost if line.isdigit())
    return _largest_shares(samples, line_count, _LEAST_SAMPLES)


def memory_by_line(report: bytes, line_count: int, exhausted_kib: int) -> tuple[HotLine, ...]:
    """Each line's share of the memory. `exhausted_kib` is the limit if it was reached, or 0."""
    allocated: Counter[int] = Counter()
    line = 0
    for match in _ALLOCATION.finditer(report):
        line = int(match[2])
        allocated[line] += int(match[1])
    # What was never reported went in one piece, on the last line that was heard of.
    if allocated.total() < exhausted_kib / 2:
        allocated[line] += exhausted_kib - allocated.total()
    return _largest_shares(allocated, line_count, _LEAST_KIB)


def _largest_shares(amounts: Counter[int], line_count: int, least: int) -> tuple[HotLine, ...]:
    own = Counter({line: amount for line, amount in amounts.items() if 1 <= line <= line_count})
    total = own.total()
    if total < least:
        return ()
    return tuple(
        HotLine(line, amount * 1000 // total / 1000)  # rounded down, so the sum is at most 1
        for line, amount in own.most_common(_MOST_LINES)
        if amount >= _LEAST_SHARE * total
    )
