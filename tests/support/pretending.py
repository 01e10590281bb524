"""A sandbox that starts no process, and in which a neighbour nearly doubles a program's time.

Each run takes a short, random while, so that lanes interleave in many ways. The limit is 1,000 ms.
"""

import random
import threading
import time
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

from pansa_grader.sandbox import Ending, SandboxError
from tests.support.grading import facts

SLOWING = 1.9

BEHAVIOURS = {
    "passes": facts(stdout=b"right\n"),
    "is wrong": facts(stdout=b"wrong\n"),
    "crashes": facts(status=1),
    "takes a third": facts(stdout=b"right\n", cpu_ms=330),
    "takes 80%": facts(stdout=b"right\n", cpu_ms=800),
    "takes 105%": facts(stdout=b"right\n", cpu_ms=1050),
    "takes 120%": facts(stdout=b"right\n", cpu_ms=1200),
    "never ends": facts(cpu_ms=10**6),
    "needs all memory": facts(stdout=b"right\n"),
    "kills its box": None,
}


class PretendedSandbox:
    """Programs behave as `plan` says for each input, or else for their name and the input."""

    def __init__(self, plan, seed=0):
        self.interpreters = {"python3": SimpleNamespace(description="pretended")}
        self.plan, self.rng = plan, random.Random(seed)
        self.boxes, self.runs = [], Counter()
        self.running = {}  # for each box that has a run, whether that has had a neighbour
        self.most_at_once = 0
        self.lock = threading.Lock()

    def warm(self, language):
        pass

    def open(self, program, **_):
        self.boxes.append(box := PretendedBox(self, program))
        return box

    def open_twin(self, box):
        return self.open(box.program)


class PretendedBox(nullcontext):
    def __init__(self, sandbox, program):
        super().__init__(self)
        self.sandbox, self.program, self.is_open = sandbox, program, True

    def __exit__(self, *_):
        self.is_open = False

    def has_own_heap(self, limits):
        return False

    def run(self, stdin, limits, *, is_wanted, **_):
        assert self.is_open
        sandbox, text = self.sandbox, stdin.decode()
        behaviour = sandbox.plan.get(text) or sandbox.plan[self.program.name, text]
        with sandbox.lock:
            sandbox.runs[text] += 1
            sandbox.running = dict.fromkeys([*sandbox.running, self], bool(sandbox.running))
            sandbox.most_at_once = max(sandbox.most_at_once, len(sandbox.running))
        time.sleep(sandbox.rng.choice([0, 0, 0.0002, 0.001]))
        with sandbox.lock:
            had_neighbour = sandbox.running.pop(self)
        if not is_wanted():
            return facts(ending=Ending.CUT_SHORT, status=9)
        if behaviour == "kills its box" or (behaviour == "needs all memory" and had_neighbour):
            self.is_open = False
            raise SandboxError("It was killed.")
        alone = BEHAVIOURS[behaviour]
        cpu_ms = round(alone.cpu_ms * (SLOWING if had_neighbour else 1))
        if cpu_ms > limits.time_ms:
            return facts(ending=Ending.CPU_LIMIT, status=9, cpu_ms=limits.time_ms + 1)
        return replace(alone, cpu_ms=cpu_ms, wall_ms=cpu_ms)
