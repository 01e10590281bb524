"""The processes that `pansa serve`, or `pansa web` with several processes, keeps running.

None outlives the command, even if that is killed. They are forks, which start at once and share its
memory, so it has no thread, and no database connection is open when it forks.
"""

import gc
import logging
import os
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import NoReturn, Self

from celery.platforms import set_pdeathsig

from pansa_service.operations.stopping import STOP_SIGNALS

_STOP_S = 10.0  # from SIGTERM to SIGKILL
_SETTLED_S = 30.0  # a child that lived this long did not die of its start
_LONGEST_PAUSE_S = 10.0

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Child:
    name: str
    main: Callable[[], int | None]  # gives the exit status
    pid: int | None = None
    started_at: float = 0.0
    early_deaths: int = 0  # in a row
    due_at: float = 0.0

    def reap(self) -> int | None:
        """The exit status, once, if it has ended."""
        if self.pid is None:
            return None
        pid, status = os.waitpid(self.pid, os.WNOHANG)
        if not pid:
            return None
        self.pid = None
        return os.waitstatus_to_exitcode(status)

    def send(self, number: signal.Signals) -> None:
        if self.pid is not None:
            os.kill(self.pid, number)


class Children:
    def __init__(self, before_fork: Callable[[], None] = lambda: None) -> None:
        self.all: list[Child] = []
        self._before_fork = before_fork

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """The last first, so that none sees the broker go. Those of one name stop together."""
        for _name, namesakes in groupby(reversed(self.all), key=lambda child: child.name):
            _stop(list(namesakes))

    def start(self, name: str, main: Callable[[], int | None]) -> Child:
        child = Child(name, main)
        self.all.append(child)
        self._fork(child)
        return child

    def dismiss(self, child: Child) -> None:
        _stop([child])
        self.all.remove(child)

    def restart_dead(self) -> None:
        """At once; but one that keeps dying waits a little longer each time."""
        now = time.monotonic()
        for child in self.all:
            if (status := child.reap()) is not None:
                is_early = now - child.started_at < _SETTLED_S
                child.early_deaths = child.early_deaths + 1 if is_early else 0
                child.due_at = now + min(max(child.early_deaths - 1, 0), _LONGEST_PAUSE_S)
                log.error(
                    "a child ended; restarting", extra={"child": child.name, "status": status}
                )
            if child.pid is None and now >= child.due_at:
                self._fork(child)

    def _fork(self, child: Child) -> None:
        self._before_fork()
        gc.freeze()  # or the collector would write to every page that we share
        parent_pid = os.getpid()
        child.started_at = time.monotonic()
        child.pid = os.fork() or _live(child, parent_pid)


def _stop(children: list[Child]) -> None:
    for child in children:
        child.send(signal.SIGTERM)
        child.send(signal.SIGCONT)
    deadline = time.monotonic() + _STOP_S
    for child in children:
        while child.reap() is None and child.pid is not None:
            if time.monotonic() > deadline:
                child.send(signal.SIGKILL)
            time.sleep(0.02)


def _live(child: Child, parent_pid: int) -> NoReturn:
    status = 1
    try:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        os.setpgid(0, 0)  # Ctrl-C is for the parent alone, which stops us in order
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # we may still write to the terminal
        set_pdeathsig("SIGKILL")
        if os.getppid() == parent_pid:
            status = child.main() or 0
    except Exception:
        log.exception("a child failed", extra={"child": child.name})
    finally:
        os._exit(status)
