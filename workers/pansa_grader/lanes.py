"""Works ahead on numbered items, such as tests, while the machine has cores to spare.

A *lane* does one item at a time, with boxes of its own. The caller's thread is one lane, and each
spare core is another, in a helper thread. The caller asks for the results in order.

Invariant: an item that is done beside others gives a result or nothing. If anything goes wrong, the
item is *put off*: it is done again when its turn comes, with no other lane running.
"""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from dataclasses import replace
from typing import Generic, TypeVar

from pansa_grader.runner import NotWanted, Runner
from pansa_grader.tool_errors import OUR_FAULTS

T = TypeVar("T")

# Does an item, and is told whether it is done alone.
Work = Callable[[int, bool], T]
# Opens what one lane needs. Every run of the lane must go through this runner.
OpenLane = Callable[[Runner], AbstractContextManager[Work[T]]]

# A busy core slows its neighbour, as the two may be threads of one. It is taken to be by this
# factor at most, so the verdict of a run beside others holds if it is so far from the time limit.
MOST_SLOWING = 2

_MOST_HELPERS = 7  # one interpreter watches all their runs
_WAIT_S = 0.05  # a caller that waits for a helper still calls `Runner.between_runs` so often


class MustBeAlone(Exception):
    """An item's result cannot be trusted, or kept, as it was done beside others."""


class Lanes(Generic[T]):
    """Only the thread that makes it may use it, and must close it.

    `is_needed` says whether an item may still be asked for. It is called from any thread. Cores
    are borrowed once they have been spare for `delay_s`.
    """

    def __init__(
        self,
        runner: Runner,
        count: int,
        open_lane: OpenLane[T],
        is_needed: Callable[[int], bool] = lambda item: True,
        delay_s: float = 0,
    ) -> None:
        self._runner, self._count, self._delay_s = runner, count, delay_s
        self._open_lane, self._is_needed = open_lane, is_needed
        self._own = _Lane(runner, open_lane, self._is_wanted)
        self._helpers: list[threading.Thread] = []
        self._is_dismissing = False
        self._busy_at: float | None = None  # when no core was last seen spare
        self._turn = 0  # the item that the caller waits for
        self._changed = threading.Condition()  # guards changes to the next three
        self._begun: set[int] = set()  # with those that are done or put off
        self._done: dict[int, T] = {}
        self._put_off: set[int] = set()

    def result(self, item: int) -> T:
        """Ask in rising order. This raises only what doing the item alone raises."""
        self._turn = item
        self._own.open()
        while not self._is_settled(item) and self._spare_cores():
            mine = self._begin_next()
            self._start_helpers()
            if mine is None:
                with self._changed:
                    self._changed.wait_for(lambda: not self._is_in_hand(item), _WAIT_S)
                self._runner.between_runs()
            elif mine == item and not self._helpers:
                break  # nothing is left to do beside it
            else:
                self._try(self._own, mine)
        if item not in self._done:
            self._dismiss_helpers()  # one of them may finish it yet
        with self._changed:
            self._begun.add(item)
            self._put_off.discard(item)
            if item in self._done:
                return self._done.pop(item)
        return self._own.do(item, alone=True)

    def close(self) -> None:
        with closing(self._own):
            self._dismiss_helpers()

    def _spare_cores(self) -> int:
        cores, now = min(self._runner.spare_cores(), _MOST_HELPERS), time.monotonic()
        if not cores or self._busy_at is None:
            self._busy_at = now
        return cores if now - self._busy_at >= self._delay_s else 0

    def _start_helpers(self) -> None:
        self._helpers = [helper for helper in self._helpers if helper.is_alive()]
        while len(self._helpers) < self._spare_cores() and (item := self._begin_next()) is not None:
            helper = threading.Thread(target=self._help, args=(item,), name="lane", daemon=True)
            helper.start()
            self._helpers.append(helper)

    def _dismiss_helpers(self) -> None:
        """Cut their runs short, and wait until those have ended."""
        self._is_dismissing = True
        for helper in self._helpers:
            helper.join()
        self._helpers, self._is_dismissing = [], False

    def _help(self, item: int | None) -> None:
        def has_core() -> bool:
            return not self._is_dismissing and self._spare_cores() > 0

        runner = replace(self._runner, between_runs=lambda: None)
        lane = _Lane(runner, self._open_lane, lambda mine: has_core() and self._is_wanted(mine))
        with closing(lane), suppress(Exception):  # the caller meets it when the item's turn comes
            while item is not None:
                self._try(lane, item)
                item = self._begin_next() if has_core() else None

    def _begin_next(self) -> int | None:
        with self._changed:
            unbegun = (item for item in range(self._turn, self._count) if item not in self._begun)
            item = next(filter(self._is_wanted, unbegun), None)
            if item is not None:
                self._begun.add(item)
            return item

    def _try(self, lane: "_Lane[T]", item: int) -> None:
        """Do an item beside others."""
        try:
            result = lane.do(item, alone=False)
            with self._changed:
                self._done[item] = result
        except NotWanted:
            with self._changed:
                self._begun.remove(item)
        except BaseException as error:
            with self._changed:
                self._put_off.add(item)
            if not isinstance(error, (MustBeAlone, *OUR_FAULTS)):
                raise
        finally:
            with self._changed:
                self._changed.notify()

    def _is_settled(self, item: int) -> bool:
        return item in self._done or item in self._put_off

    def _is_in_hand(self, item: int) -> bool:
        return item in self._begun and not self._is_settled(item)

    def _is_awaited(self, item: int) -> bool:
        return item == self._turn or (item > self._turn and self._is_needed(item))

    def _is_wanted(self, item: int) -> bool:
        """No lane passes an item that is put off, or the caller would be late in coming to it."""
        with self._changed:
            passed = (earlier for earlier in self._put_off if earlier < item)
            return self._is_awaited(item) and not any(map(self._is_awaited, passed))


class _Lane(Generic[T]):
    """Keeps its boxes from item to item. Its runs stop once the item in hand is not wanted."""

    def __init__(
        self, runner: Runner, open_lane: OpenLane[T], is_wanted: Callable[[int], bool]
    ) -> None:
        def is_run_wanted() -> bool:
            return self._shared_item is None or is_wanted(self._shared_item)

        self._runner = replace(runner, is_wanted=is_run_wanted, spare_cores=lambda: 0)
        self._open_lane = open_lane
        self._shared_item: int | None = None
        self._work: Work[T] | None = None
        self._boxes = ExitStack()

    def open(self) -> Work[T]:
        self._work = self._work or self._boxes.enter_context(self._open_lane(self._runner))
        return self._work

    def do(self, item: int, *, alone: bool) -> T:
        self._shared_item = None if alone else item
        try:
            return self.open()(item, alone)
        except OUR_FAULTS:
            self.close()  # the fault may have closed one of its boxes
            raise

    def close(self) -> None:
        self._work = None
        self._boxes.close()
