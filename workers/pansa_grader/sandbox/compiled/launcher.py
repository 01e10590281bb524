"""The server of a box that runs executables: a compiler, or a compiled program.

It runs in the box, under the interpreter that grades, which may be as old as Python 3.9. Python is
there on every host, and a C compiler is not.

Invariant: a child has loaded its filter before it executes anything. Where the filter asks for the
`exec_key`, that is the child's only exec, since the key is lost with the child's memory.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import ctypes
import errno
import marshal
import os
import resource
import time

from pansa_grader.sandbox.confine import (
    MAX_DESCRIPTORS,
    Filter,
    adopt_orphans,
    confine_child,
    confine_server,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_MESSAGE_BYTES, _ANCILLARY_BYTES = 1 << 16, 64
_STREAMS = (0, 1, 2, MAX_DESCRIPTORS - 1)
_LIMITS = (resource.RLIMIT_AS, resource.RLIMIT_FSIZE, resource.RLIMIT_STACK)
_EXECVE = {"x86_64": 59, "aarch64": 221}[os.uname().machine]
_TRIES_WHILE_BUSY = 1000

_syscall = ctypes.CDLL(None, use_errno=True).syscall


def serve(
    channels: "list[int]", ruleset: "int | None", seccomp: "tuple[int, bytes, bytes]", folder: str
) -> None:
    """Confine this process, and serve. `channels` are control, jobs and the lifeline."""
    moved = list(map(os.dup, channels))  # to low numbers, and closed by any exec
    for descriptor in channels:
        os.close(descriptor)
    control, jobs = (_socket.socket(fileno=number) for number in moved[:2])
    deny_list = Filter(seccomp[0], seccomp[2])
    _restore_signals()
    adopt_orphans()
    confine_server(ruleset, Filter(seccomp[0], seccomp[1]), executes=True)
    control.send(b"ready")

    (exec_key, successor, cpu_seconds), _ = _receive(control)
    if successor:
        for descriptor in moved:
            os.set_inheritable(descriptor, True)
        _execute([successor, *(b"%d" % number for number in moved)], [], exec_key, control)
    if cpu_seconds:
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
    _fork_children(control)
    confine_child(deny_list)
    _execute(*_take_job(jobs), exec_key, control)


def _restore_signals() -> None:
    """Undo all ignoring and blocking of signals, which would outlast an exec."""
    _signal.pthread_sigmask(_signal.SIG_SETMASK, ())
    for number in range(1, _signal.SIGSYS):
        if _signal.getsignal(number) == _signal.SIG_IGN:
            _signal.signal(number, _signal.SIG_DFL)


def _fork_children(control: _socket.socket) -> None:
    """Keep one child waiting or running, and report on each. This returns only in a child."""
    while child := os.fork():
        pid = None
        while pid != child:  # any other is an orphan of a compiler's
            pid, status, usage = os.wait4(-1, 0)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        try:
            control.send(b"%d %d %f %d" % (pid, status, cpu_seconds, usage.ru_maxrss))
        except OSError:
            _finish()


def _take_job(jobs: _socket.socket) -> "tuple[list[bytes], list[bytes]]":
    """Wait for a run, take on its streams and limits, and return its words and environment."""
    job, streams = _receive(jobs)
    fields = job.split(b"\0")[:-1]
    address_bytes, file_bytes, stack_bytes, word_count = map(int, fields[:4])
    for limit, size in zip(_LIMITS, (address_bytes, file_bytes, stack_bytes)):  # noqa: B905 (3.9)
        hard = resource.getrlimit(limit)[1] if limit == resource.RLIMIT_STACK else size
        resource.setrlimit(limit, (size, hard))
    for place, target in enumerate(_STREAMS):
        os.dup2(streams[place], target)
        os.close(streams[place])
    jobs.send(b"%d" % os.getpid())  # the kernel adds the id under which the worker knows it
    return fields[4 : 4 + word_count], fields[4 + word_count :]


def _execute(
    words: "list[bytes]", environment: "list[bytes]", exec_key: int, control: _socket.socket
) -> "NoReturn":
    lists = [(ctypes.c_char_p * (len(items) + 1))(*items) for items in (words, environment)]
    for _ in range(_TRIES_WHILE_BUSY):
        _syscall(ctypes.c_long(_EXECVE), words[0], *lists, ctypes.c_ulong(exec_key))
        # A process that the worker is starting may hold the new file open for a moment.
        if ctypes.get_errno() != errno.ETXTBSY:
            break
        time.sleep(0.005)
    control.send(b"!%d" % ctypes.get_errno())
    os._exit(127)


def _receive(channel: _socket.socket) -> "tuple[Any, list[int]]":
    """The worker's next message and the descriptors that came with it."""
    try:
        message, ancillary, _, _ = channel.recvmsg(_MESSAGE_BYTES, _ANCILLARY_BYTES)
    except ConnectionError:
        message = b""
    if not message:
        _finish()
    descriptors = memoryview(ancillary[0][2]).cast("i").tolist() if ancillary else []
    return marshal.loads(message), descriptors


def _finish() -> None:
    """The worker has hung up. Reap what is left, and exit."""
    try:
        while True:
            os.wait4(-1, 0)
    finally:
        os._exit(0)
