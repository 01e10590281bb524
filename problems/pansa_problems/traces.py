"""A trace: what a learner's program did on one small input, step by step.

These are stored as JSON, so a field may be added, with a default, but never renamed or removed.
"""

from dataclasses import dataclass
from typing import Literal

# `line`: the line is about to run. `return`: its function returns. `crash`: it raised an exception
# that nothing caught. `end`: the program has ended by itself.
Event = Literal["line", "return", "crash", "end"]


@dataclass(frozen=True)
class Variable:
    name: str
    value: str  # much as Python writes it, with "…" where it is cut


@dataclass(frozen=True)
class Frame:
    """A call that is under way."""

    function: str  # "<module>" for the program's top level
    line: int
    variables: tuple[int, ...] = ()  # places in `Trace.variables`
    variables_left_out: int = 0


@dataclass(frozen=True)
class Step:
    event: Event
    stack: tuple[Frame, ...]  # the innermost call first
    printed: int = 0  # how many characters of `Trace.output` there are so far
    value: str | None = None  # what is returned, or the exception
    frames_left_out: int = 0  # outer calls of a deep stack
    after_gap: bool = False  # steps are left out just before this one


@dataclass(frozen=True)
class Trace:
    input: str
    output: str  # all that the program printed
    steps: tuple[Step, ...]
    variables: tuple[Variable, ...]  # each name and value once, since most last for many steps
    sample: int | None = None  # the failed sample's number; None for the counterexample
    cut: Literal["middle", "end"] | None = None  # which part of a long run is left out
