"""The fork server: forks one child to compile the program, then one for each run.

Invariant: the server never compiles, unmarshals or runs the program and never holds a test, and a
child closes every descriptor of the server's before the program starts. So each run begins from
the same state, and only the server can report on it.

Children are forked ahead and wait on the `jobs` socket, where the worker talks to them directly.

Most of a tiny test's cost is the copying of each page that its child writes to, if only to count a
reference. So what every child calls is imported by name, which touches no module or cache.
"""

import _socket
import gc
import os
import sys
from marshal import loads
from os import closerange, dup2, fork, getpid, wait4
from resource import RLIMIT_AS, RLIMIT_FSIZE, setrlimit

from pansa_grader.languages.python.inside.calls import make_calls
from pansa_grader.languages.python.inside.likeness import (
    make_anonymous_maps_private,
    resemble_plain_python,
)
from pansa_grader.languages.python.inside.packages import offer_packages
from pansa_grader.languages.python.inside.program import (
    NOTE,
    as_main,
    compile_entry,
    flush_when_asked,
    leave,
    note_memory_errors_in_threads,
    rehearse,
    run,
    silence_prompts,
)
from pansa_grader.sandbox.confine import Filter, confine_child, confine_server

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_WAITING_CHILDREN = 2  # one to run, and one forked meanwhile
_FRAMES_BELOW_PROGRAM = 3  # the command line's, `serve` and `run`
_MESSAGE_BYTES = 1 << 16
_ANCILLARY_BYTES = 64
_FLUSH_WHEN_STOPPED, _FLUSH_EACH_LINE = 1, 2  # as in `Flush`, which a box cannot import


def serve(
    channels: "list[int]", ruleset: "int | None", seccomp: "tuple[int, bytes, bytes]", folder: str
) -> None:
    """Confine this process, and serve. `channels` are control, jobs and the lifeline."""
    control, jobs = (_socket.socket(fileno=number) for number in _renumber(channels)[:2])
    deny_list = Filter(seccomp[0], seccomp[2])
    resemble_plain_python(_FRAMES_BELOW_PROGRAM)
    note_memory_errors_in_threads()
    confine_server(ruleset, Filter(seccomp[0], seccomp[1]))

    _freeze()
    if fork() == 0:
        confine_child(deny_list)
        *_, entry, started = _take_job(jobs, control)
        compile_entry(folder, entry, started)
    control.send(b"ready")
    entry, modules, (packages, preloaded), calls, ignore_prompts = _receive(control)[0]
    _preload(modules)
    if packages:
        offer_packages(packages, preloaded)
    if ignore_prompts:
        silence_prompts()
    _report(control)
    code = _receive_code(control)
    path = os.path.join(folder, entry)
    sys.path.insert(0, os.path.dirname(path))

    rehearse()
    _freeze()
    _fork_children(control)
    confine_child(deny_list)
    if calls:
        sys.argv = [entry]
        make_calls(code, path, observing=bool(_take_job(jobs, control)))
    main = as_main(code, path)
    sys.argv = [entry, *_take_job(jobs, control)]
    leave(run(main))


def _renumber(descriptors: "list[int]") -> "list[int]":
    """Move descriptors to the lowest numbers, since a child closes only those below NOTE."""
    lowest = list(map(os.dup, descriptors))
    for descriptor in descriptors:
        os.close(descriptor)
    return lowest


def _freeze() -> None:
    """Keep the collector off the server's objects: each page that a child touches is copied."""
    if hasattr(gc, "freeze"):
        gc.freeze()


def _preload(modules: "list[str]") -> None:
    for name in modules:
        try:
            __import__(name)
        except ImportError:
            continue  # the program will meet it for itself
        if name == "mmap":
            make_anonymous_maps_private()


def _fork_children(control: _socket.socket) -> None:
    """Keep children waiting, and report on each that ends. This returns only in a child."""
    for _ in range(_WAITING_CHILDREN):
        if fork() == 0:
            return
    while True:
        _report(control)
        if fork() == 0:
            return


def _report(control: _socket.socket) -> None:
    pid, status, usage = wait4(-1, 0)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    try:
        control.send(b"%d %d %f %d" % (pid, status, cpu_seconds, usage.ru_maxrss))
    except OSError:
        _finish()


def _receive(channel: _socket.socket) -> "tuple[Any, list[int]]":
    """The worker's next message and the descriptors that came with it."""
    try:
        message, ancillary, _, _ = channel.recvmsg(_MESSAGE_BYTES, _ANCILLARY_BYTES)
    except ConnectionError:
        message = b""
    if not message:
        _finish()
    descriptors = memoryview(ancillary[0][2]).cast("i").tolist() if ancillary else []
    return loads(message), descriptors


def _receive_code(control: _socket.socket) -> bytes:
    _, (descriptor,) = _receive(control)
    with open(descriptor, "rb") as file:
        return file.read()


def _take_job(jobs: _socket.socket, control: _socket.socket) -> "list[str]":
    """Wait for a run, take on its streams and limits, and return its arguments."""
    (args, address_bytes, file_bytes, flush), streams = _receive(jobs)
    setrlimit(RLIMIT_AS, (address_bytes, address_bytes))
    setrlimit(RLIMIT_FSIZE, (file_bytes, file_bytes))
    if flush == _FLUSH_WHEN_STOPPED:
        flush_when_asked()
    elif flush == _FLUSH_EACH_LINE:
        sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    stdin, stdout, stderr, note = streams
    dup2(stdin, 0)
    dup2(stdout, 1)
    dup2(stderr, 2)
    dup2(note, NOTE)
    jobs.send(b"%d" % getpid())  # the kernel adds the id under which the worker knows it
    jobs.detach()
    control.detach()
    closerange(3, NOTE)
    return args  # type: ignore[no-any-return]


def _finish() -> None:
    """The worker has hung up. Reap the children, which end for the same reason, and exit."""
    try:
        while True:
            wait4(-1, 0)
    finally:
        os._exit(0)
