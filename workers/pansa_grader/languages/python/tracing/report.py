"""Reading the tracer's report.

Invariant: the tracer shares a process with the program, which can forge any report. So a report is
refused whole unless it is well formed, names only lines that the source has, and keeps every bound.
"""

import codecs
import re
from dataclasses import dataclass, field, replace
from typing import cast

from pansa_problems.traces import Event, Frame, Step, Variable

MOST_RECORDS = 2000
_STEP = re.compile(r"(line|return|crash|end)\t([0-9]{1,9})\t([0-9]{1,9})\t([^\t]{0,400})")
_FRAME = re.compile(
    r"([^\t]{1,60})\t([0-9]{1,9})\t([0-9]{1,9})((?:\t[^\t]{1,60}\t[^\t]{0,400}){0,30})"
)
_MOST_FRAMES = 8


class BadReport(Exception):
    """The report is not one that the tracer writes."""


@dataclass
class Report:
    output: str = ""  # what the program printed, without the records
    steps: list[Step] = field(default_factory=list)
    variables: dict[Variable, int] = field(default_factory=dict)  # with the place of each
    step_count: int = 0  # of the whole run, as far as the tracer counted
    ends_in_gap: bool = False


def read_report(stdout: bytes, mark: str, line_count: int) -> Report:
    """Raises BadReport."""
    parts = stdout.split(mark.encode())
    if len(parts) % 2 == 0 or len(parts) > 2 * MOST_RECORDS:
        raise BadReport
    report = Report()
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    for printed, record in zip(parts[::2], parts[1::2], strict=False):
        report.output += decoder.decode(printed)
        if record != b"gap":
            report.steps.append(_step(report, record.decode(errors="replace"), line_count))
        report.ends_in_gap = record == b"gap"
    report.output = (report.output + decoder.decode(parts[-1], True)).replace("\0", "\ufffd")
    return report


def _step(report: Report, record: str, line_count: int) -> Step:
    first, *rows = record.split("\n")
    found = _STEP.fullmatch(first)
    is_text = record.replace("\t", "").replace("\n", "").isprintable()
    if not (found and is_text and 1 <= len(rows) <= min(_MOST_FRAMES, int(found[3]))):
        raise BadReport
    report.step_count = max(report.step_count, int(found[2]))
    return Step(
        event=cast(Event, found[1]),
        stack=tuple(_frame(report, row, line_count) for row in rows),
        printed=len(report.output),
        value=found[4] or None,
        frames_left_out=int(found[3]) - len(rows),
        after_gap=report.ends_in_gap,
    )


def _frame(report: Report, row: str, line_count: int) -> Frame:
    found = _FRAME.fullmatch(row)
    if not (found and 1 <= int(found[2]) <= line_count):
        raise BadReport
    cells = found[4].split("\t")[1:]
    places = (
        report.variables.setdefault(Variable(name, value), len(report.variables))
        for name, value in zip(cells[::2], cells[1::2], strict=True)
    )
    return Frame(found[1], int(found[2]), tuple(places), int(found[3]))


def shortened(report: Report, most_steps: int, most_bytes: int) -> Report:
    """The report within these bounds: steps are taken from its two ends in turn while they fit."""
    steps, table = report.steps, list(report.variables)
    kept: set[int] = set()
    used: set[int] = set()
    size = 0
    for turn in range(min(len(steps), most_steps)):
        at = turn // 2 if turn % 2 else len(steps) - 1 - turn // 2
        places = [place for frame in steps[at].stack for place in frame.variables]
        texts = [table[place].name + table[place].value for place in set(places) - used]
        texts += [steps[at].value or "", *(frame.function for frame in steps[at].stack)]
        size += 5 * len(places) + sum(50 + len(text.encode()) for text in texts)  # as JSON, about
        if size > most_bytes:
            break
        kept.add(at)
        used.update(places)
    renumbered = {old: new for new, old in enumerate(sorted(used))}

    def moved(at: int) -> Step:
        stack = tuple(
            replace(frame, variables=tuple(renumbered[place] for place in frame.variables))
            for frame in steps[at].stack
        )
        after_gap = steps[at].after_gap or (at > 0 and at - 1 not in kept)
        return replace(steps[at], stack=stack, after_gap=after_gap)

    variables = {table[old]: new for old, new in renumbered.items()}
    return replace(report, steps=list(map(moved, sorted(kept))), variables=variables)
