"""The worker's end of a box's server: starts the process, talks to it, and sees it gone.

Invariant: no process of a box outlives the worker. A box that is still starting runs only our own
code, which exits on finding its sockets closed. Before it is given a program, its lifeline is
armed: a pipe set up so that the kernel kills the box's process group when the worker's end closes.
Unlike PR_SET_PDEATHSIG, that does not depend on which of the worker's threads started the box.

The lifeline must not be armed any earlier. The first process of a PID namespace ignores its signal,
so it would kill bubblewrap and spare the child that bubblewrap has yet to release, which would then
wait for ever.
"""

import contextlib
import errno
import fcntl
import marshal
import os
import resource
import select
import signal
import socket
import struct
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pansa_grader.excerpts import last_line
from pansa_grader.sandbox import bubblewrap, kernel, landlock
from pansa_grader.sandbox.facts import SandboxError
from pansa_grader.sandbox.folders import BoxFolders
from pansa_grader.sandbox.runtime import Installation
from pansa_grader.sandbox.seccomp import build_filters

LANDLOCK, BUBBLEWRAP = "landlock", "bubblewrap"
PATIENCE_SECONDS = 60  # for what takes milliseconds on a machine that is well

_PLAIN_MARSHAL = 2
_MESSAGE_BYTES = 1 << 16
_CREDENTIALS = struct.Struct("iII")
_STACK_KIB = 1 << 20  # deep recursion is bounded by the memory limit instead
# The stack's room is fixed when the interpreter is executed, so a shell sets it first.
_PRELUDE = 'ulimit -S -s {stack_kib} && echo 1000 > /proc/self/oom_score_adj && exec "$@"'


@dataclass(frozen=True)
class Usage:
    """What `wait4` said of a child."""

    wait_status: int
    cpu_ms: int
    memory_kib: int


class Server:
    """The process in a box that forks a child for each run."""

    def __init__(self, installation: Installation, layers: Sequence[str], folders: BoxFolders):
        self.folders = folders
        # The program's folder, as the box sees it.
        self.folder = bubblewrap.PROGRAM_FOLDER if BUBBLEWRAP in layers else str(folders.program)
        self._ready = self.hung_up = False
        self._child: tuple[bytes, int] | None = None  # its id within the box, and outside
        with contextlib.ExitStack() as theirs, contextlib.ExitStack() as ours:
            ours.callback(folders.remove)
            self._control, control = _channel(ours, theirs)
            self._jobs, jobs = _channel(ours, theirs)
            self._jobs.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
            lifeline, our_lifeline = os.pipe()
            self._lifeline = lifeline
            ours.callback(os.close, lifeline)
            ours.callback(os.close, our_lifeline)
            ruleset = None
            if LANDLOCK in layers:
                ruleset = landlock.build_ruleset(installation, folders)
                theirs.callback(os.close, ruleset)
            filters = tuple(build_filters(role=installation.role))
            settings = [control, jobs, lifeline], ruleset, filters, self.folder
            start = kernel.sealed_file(_encode((installation.server_code, settings)))
            theirs.callback(os.close, start)
            self._process = subprocess.Popen(
                _command(installation, layers, folders, start),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[fd for fd in (control, jobs, lifeline, ruleset, start) if fd is not None],
                cwd=folders.scratch or folders.program,
                env=installation.environment,
                # Not a session: Linux may share the cores among those, whatever their niceness.
                process_group=0,
            )
            self._resources = ours.pop_all()
        self.group = self._process.pid  # every process of the box is in this process group
        self._poller = select.poll()
        self._poller.register(self._control, select.POLLIN)

    def await_ready(self) -> None:
        """Wait until the box has confined itself, and arm its lifeline."""
        if self._ready:
            return
        self._await_greeting()
        _kill_group_on_hangup(self._lifeline, self._process.pid)
        self._ready = True

    def await_successor(self, settings: bytes) -> None:
        """Set up the process that the server was told to execute in its own place."""
        self.tell_server(settings)
        self._await_greeting()

    def _await_greeting(self) -> None:
        if self._receive(PATIENCE_SECONDS * 1000) is None:
            raise SandboxError(f"A box did not start within {PATIENCE_SECONDS} seconds.")

    def is_alive(self) -> bool:
        """This reaps nothing, so the group's id stays ours and `reap` can kill what is left."""
        if self._process.returncode is not None:
            return False
        return os.waitid(os.P_PID, self._process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None

    def fileno(self) -> int:
        """A descriptor that becomes readable when `await_usage` has something to return."""
        return self._control.fileno()

    def tell_server(self, message: Any, *descriptors: int) -> None:
        self._send(self._control, message, descriptors)

    def tell_child(self, message: Any, *descriptors: int) -> None:
        self._child = None
        self._send(self._jobs, message, descriptors)

    def child_pid(self) -> int | None:
        """The process id of the child that took the last job, or None until one has."""
        if self._child is None:
            with contextlib.suppress(BlockingIOError, ConnectionError):
                own_pid, ancillary, _, _ = self._jobs.recvmsg(16, 64, socket.MSG_DONTWAIT)
                if own_pid:
                    self._child = own_pid, _CREDENTIALS.unpack(ancillary[0][2])[0]
        return self._child[1] if self._child else None

    def await_usage(self, timeout_ms: int) -> Usage | None:
        report = self._receive(timeout_ms)
        if report is None:
            return None
        pid, status, cpu_seconds, memory_kib = report.split()
        self.child_pid()
        if self._child is None or self._child[0] != pid:
            raise SandboxError("A box's process ended before its run, perhaps for want of memory.")
        return Usage(int(status), round(float(cpu_seconds) * 1000), int(memory_kib))

    def hang_up(self) -> None:
        """Have the box end by itself, in which case it leaves no process for init to reap."""
        self.hung_up = True
        for channel in (self._control, self._jobs):
            channel.shutdown(socket.SHUT_RDWR)

    def reap(self) -> None:
        """After hanging up: wait for the box to end, or else kill it, and free what it had."""
        with self._resources, self._process:
            if not self.is_alive() or not _closes_within(self._process, seconds=5):
                self.kill()

    def kill(self) -> None:
        if self._process.returncode is None:  # or else the id may be another's by now
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _send(self, channel: socket.socket, message: Any, descriptors: Sequence[int]) -> None:
        data = _encode(message)
        if len(data) > _MESSAGE_BYTES:
            raise SandboxError(f"A program's arguments may take {_MESSAGE_BYTES} bytes at most.")
        try:
            socket.send_fds(channel, [data], descriptors)
        except ConnectionError:
            raise self._death() from None

    def _receive(self, timeout_ms: int) -> bytes | None:
        if not self._poller.poll(timeout_ms):
            return None
        with contextlib.suppress(ConnectionError):
            if message := self._control.recv(128):
                if message.startswith(b"!"):
                    raise _could_not_execute(int(message[1:]))
                return message
        raise self._death()

    def _death(self) -> SandboxError:
        if self.hung_up:
            return SandboxError("The box was closed.")
        _closes_within(self._process, seconds=1)
        self.kill()
        words = last_line(self._process.communicate()[1])
        reason = words or "it was killed, perhaps for want of memory"
        return SandboxError(f"A box ended unasked: {reason}")


def _could_not_execute(number: int) -> SandboxError:
    advice = " If the temporary folder is mounted `noexec`, set TMPDIR to one that is not."
    words = f"A box could not start a compiler or a program: {os.strerror(number)}."
    return SandboxError(words + (advice if number == errno.EACCES else ""))


def _encode(message: Any) -> bytes:
    return marshal.dumps(message, _PLAIN_MARSHAL)


def _channel(ours: contextlib.ExitStack, theirs: contextlib.ExitStack) -> tuple[socket.socket, int]:
    near, far = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    for end in (near, far):
        end.setblocking(True)  # whatever default timeout a library has set
    return ours.enter_context(near), theirs.enter_context(far).fileno()


def _command(
    installation: Installation, layers: Sequence[str], folders: BoxFolders, start: int
) -> list[str]:
    ceiling = resource.getrlimit(resource.RLIMIT_STACK)[1]
    stack_kib = _STACK_KIB if ceiling == resource.RLIM_INFINITY else min(_STACK_KIB, ceiling >> 10)
    command = ["/bin/sh", "-c", _PRELUDE.format(stack_kib=stack_kib), "box"]
    if BUBBLEWRAP in layers:
        command += bubblewrap.command(installation, folders, alone=LANDLOCK not in layers)
    return [*command, *installation.command, str(start)]


def _kill_group_on_hangup(lifeline: int, group: int) -> None:
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -group)
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _closes_within(process: subprocess.Popen[bytes], *, seconds: int) -> bool:
    """Whether every process of the box has let go of its standard error by then."""
    if process.stderr is None or process.stderr.closed:
        return True
    poller = select.poll()
    poller.register(process.stderr, select.POLLHUP)
    return bool(poller.poll(seconds * 1000))
