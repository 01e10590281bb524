"""Runs a program and its partner together, each reading what the other writes.

Invariant: the facts do not depend on which of the two the machine happens to run first. The worker
carries every byte between them, so no write fails, and it decides who learns of whose end:

- One that ends well ends the other's input, after all that it wrote.
- If the partner ends badly, the program is cut short.
- If the program ends badly, the partner reads what it had written, and is cut short once it waits
  for more. So a partner that ended by itself was not reacting to the program's failure. It is also
  cut short if that reading takes it several seconds.
- If the partner runs out of time while it is still being fed, it is the program that never stopped.

Sleep counts against the program only while its partner waits for it and no byte is under way.
"""

import contextlib
import select
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pansa_grader.sandbox.box import MOST_RUNS, Box, Run
from pansa_grader.sandbox.facts import Conversation, Ending, RunFacts
from pansa_grader.sandbox.streams import PipedStreams
from pansa_grader.sandbox.transcript import Transcript
from pansa_grader.sandbox.waiting import Waiting, waiting_of
from pansa_grader.sandbox.watch import TICK_MS
from pansa_problems.dialogues import Speaker
from pansa_problems.limits import Limits

_UNREAD_BYTES = 1 << 20  # the partner is held up while the program leaves so much unread
# Looking costs far more than carrying a line, so it is done less often while lines are flowing.
_TALKING_TICK_MS = 80
_DEADLOCK_TICKS = 50  # in a row, in which each reads and neither writes
_SETTLED_TICKS = 5  # in a row, in which the partner of a failed program waits
_BACKLOG_MS = 5000  # that the partner may spend on what a failed program had written


@dataclass(frozen=True)
class Partner:
    """The program that stands in place of a run's input, and how it is started."""

    box: Box
    limits: Limits
    args: Sequence[str]
    files: Mapping[str, bytes]
    good_statuses: frozenset[int]  # after any other end, the program need not go on


def converse(box: Box, limits: Limits, partner: Partner) -> RunFacts:
    """The program's facts, with the partner's among them. If this raises, both boxes are closed."""
    for _ in range(MOST_RUNS):
        with contextlib.ExitStack() as stack:
            theirs, ours = (stack.enter_context(PipedStreams()) for _ in range(2))
            started = partner.box.started(theirs, partner.limits, partner.args, partner.files)
            judge = _Side("judge", stack.enter_context(started), theirs, partner.good_statuses)
            run = stack.enter_context(box.started(ours, limits, (), {}))
            program = _Side("program", run, ours, frozenset({0}))
            facts = _Relay(program, judge, limits.output_bytes).follow()
        if not (program.froze or judge.froze):
            break
    return facts


class _Side:
    """One of the two runs, with the bytes that are on their way to it."""

    def __init__(
        self, speaker: Speaker, run: Run, streams: PipedStreams, good_statuses: frozenset[int]
    ) -> None:
        self.speaker, self.run, self.streams = speaker, run, streams
        self.unsent = bytearray()
        self.facts: RunFacts | None = None  # once it has ended
        self.froze = self.failed = False
        self.fed_at_ms = 0.0  # how much of its time it had used when it was last given bytes
        self._good_statuses = good_statuses

    def send(self) -> None:
        if self.unsent and (count := self.streams.write_input(self.unsent)):
            del self.unsent[:count]
            self.fed_at_ms = self.run.watch.used_ms

    def waiting(self) -> Waiting:
        return Waiting.NOT if self.facts else waiting_of(self.run.server.child_pid())

    def end(self) -> None:
        usage = self.run.server.await_usage(0)
        assert usage is not None, "the server's report was seen to be waiting"
        outcome = self.run.watch.outcome(usage)
        self.facts, self.froze = self.run.facts(outcome), outcome.froze
        exited = self.facts.ending is Ending.EXITED
        self.failed = not (exited and self.facts.status in self._good_statuses)
        self.unsent.clear()


class _Relay:
    def __init__(self, program: _Side, judge: _Side, output_bytes: int) -> None:
        self._program, self._judge, self._output_bytes = program, judge, output_bytes
        self._directions = (program, judge), (judge, program)
        self._transcript = Transcript()
        self._deadlocked_ticks = self._settled_ticks = 0
        self._backlog_from_ms = 0.0  # the partner's time when the program was last seen not failed
        self._chunks = 0  # that were carried since the last look

    def follow(self) -> RunFacts:
        next_look = time.monotonic() + TICK_MS / 1000
        while not (self._program.facts and self._judge.facts):
            ready = self._ready(max(next_look - time.monotonic(), 0) * 1000, program_errors=True)
            for side, other in self._directions:
                if not side.facts:
                    self._serve(side, other, ready)
            if time.monotonic() >= next_look:
                self._look()
                is_talking = self._chunks > 1 and not (self._program.facts or self._judge.facts)
                next_look = time.monotonic() + (_TALKING_TICK_MS if is_talking else TICK_MS) / 1000
                self._chunks = 0
        ours, theirs = self._program.facts, self._judge.facts
        is_out_of_time = theirs.ending in (Ending.CPU_LIMIT, Ending.WALL_LIMIT)
        if is_out_of_time and self._judge.fed_at_ms > self._judge.run.watch.used_ms / 2:
            theirs = replace(theirs, ending=Ending.CUT_SHORT)
            if ours.ending is Ending.CUT_SHORT or not self._program.failed:
                ours = replace(ours, ending=Ending.CPU_LIMIT)
        return replace(ours, conversation=Conversation(theirs, self._transcript.turns()))

    def _ready(self, timeout_ms: float, *, program_errors: bool) -> set[int]:
        """The descriptors that have something for the worker to do."""
        poller = select.poll()
        for side, other in self._directions:
            if side.facts:
                continue
            poller.register(side.run.server.fileno(), select.POLLIN)
            if program_errors or side is self._judge:
                poller.register(side.streams.errors, select.POLLIN)
            if side is self._program or len(other.unsent) < _UNREAD_BYTES:
                poller.register(side.streams.output, select.POLLIN)
            if side.unsent:
                poller.register(side.streams.input, select.POLLOUT)
        return {descriptor for descriptor, _ in poller.poll(timeout_ms)}

    def _serve(self, side: _Side, other: _Side, ready: set[int]) -> None:
        if side.streams.output in ready:
            self._carry(side, other)
        if side.streams.errors in ready:
            side.streams.drain_stderr()
        if side.run.server.fileno() in ready:
            while self._carry(side, other):
                pass
            side.end()
        side.send()
        for listener, speaker in self._directions:
            if speaker.facts and not speaker.failed and not listener.unsent:
                listener.streams.end_input()

    def _carry(self, side: _Side, other: _Side) -> bool:
        """Pass on what `side` has written, and say whether there was anything."""
        room = self._output_bytes - side.streams.stdout_bytes()
        chunk = side.streams.read_output()
        heard = chunk[: max(room, 0)] if side is self._program else chunk
        if heard and not self._judge.failed:
            self._transcript.add(side.speaker, heard)
        if heard and not other.facts:
            other.unsent += heard
            other.send()
        if heard:
            self._chunks += 1
            self._deadlocked_ticks = self._settled_ticks = 0
        return bool(chunk)

    def _look(self) -> None:
        program, judge = self._program, self._judge
        judges = programs = Waiting.NOT
        if is_still := not self._ready(0, program_errors=False):
            judges, programs = judge.waiting(), program.waiting()
            # Asked again, as one that fell asleep just after writing has left bytes under way.
            is_still = not self._ready(0, program_errors=False)
        is_awaited = is_still and (judge.facts is not None or judges.may_be_for_a_pipe)
        is_deadlock = is_still and judges is programs is Waiting.FOR_A_PIPE
        self._deadlocked_ticks = self._deadlocked_ticks + 1 if is_deadlock else 0
        self._settled_ticks = self._settled_ticks + 1 if is_awaited and program.failed else 0
        if not program.facts:
            stop_for = Ending.WALL_LIMIT if self._deadlocked_ticks >= _DEADLOCK_TICKS else None
            program.run.watch.look(
                excused=programs is Waiting.NOT or not is_awaited,
                stop_for=Ending.CUT_SHORT if judge.failed else stop_for,
            )
        if not program.failed:
            self._backlog_from_ms = judge.run.watch.used_ms
        if not judge.facts:
            is_swamped = judge.run.watch.used_ms - self._backlog_from_ms > _BACKLOG_MS
            is_done = is_swamped or self._settled_ticks >= _SETTLED_TICKS
            judge.run.watch.look(
                excused=not program.facts and judges is not Waiting.OTHERWISE,
                stop_for=Ending.CUT_SHORT if is_done else None,
            )
