"""Runs one compiler in its box, and keeps all of its processes within one set of limits.

Invariant: no process of a box can leave the box's process group, so that group is the whole tree.
It is dead before its files are read.
"""

import contextlib
import os
import signal
import stat
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from pansa_grader.sandbox import kernel, processes
from pansa_grader.sandbox.compiled import launching
from pansa_grader.sandbox.compiled.toolchain import OUTPUT_FOLDER, Command
from pansa_grader.sandbox.facts import DoesNotCompile, SandboxError
from pansa_grader.sandbox.processes import Process
from pansa_grader.sandbox.server import Server, Usage
from pansa_grader.sandbox.watch import MAX_THREADS, STALL_SECONDS
from pansa_problems.limits import Limits
from pansa_problems.results import CompileError

MAX_PROCESSES = 16
MAX_FILES = 10_000
MAX_PRINTED_BYTES = 1 << 20
ASLEEP_SECONDS = 3  # a compiler waits for nothing but the disk and a core, and neither counts

_TICK_MS = 50
_SLOWEST_MACHINE = 60  # times the CPU limit
_KILLING_PASSES = 50


class Failed(Exception):
    """The compiler ended by itself with an error. The argument is what it printed."""


def compile_in(
    server: Server, command: Command, sources: Mapping[str, bytes], limits: Limits
) -> Path:
    """Compile in a fresh box, and return the folder of what was built, which ends with the box.

    `limits.output_bytes` bounds the files. Raises Failed, or DoesNotCompile at a limit.
    """
    server.await_ready()
    scratch = server.folders.scratch
    assert scratch is not None
    server.folders.lay_scratch(sources)
    (scratch / OUTPUT_FOLDER).mkdir(exist_ok=True)
    tree = _Tree(server, scratch, limits, laid_bytes=sum(map(len, sources.values())))
    oom_kills = _oom_kills()
    with contextlib.ExitStack() as stack:
        streams = [kernel.memory_file(), kernel.memory_file(), os.open(os.devnull, os.O_RDWR)]
        for descriptor in streams:
            stack.callback(os.close, descriptor)
        output, errors, nothing = streams
        stack.callback(tree.kill)
        # The kernel's limit on each process is a backstop for when the worker is frozen.
        server.tell_server((0, None, 2 * limits.time_ms // 1000 + 2))
        server.tell_child(launching.job(command, (), limits), nothing, output, errors, nothing)
        while (usage := server.await_usage(_TICK_MS)) is None:
            tree.hold_to_limits()
            if os.fstat(output).st_size + os.fstat(errors).st_size > MAX_PRINTED_BYTES:
                raise Failed(_printed(output, errors))
        tree.kill()
        tree.hold_to_disk_limit()
        if usage.wait_status != 0:
            printed = _printed(output, errors)
            _blame_machine(usage, printed, scratch, limits, oom_kills)
            if "File size limit exceeded" in printed or _signal(usage) == signal.SIGXFSZ:
                raise _too_large(limits)
            raise Failed(printed)
    return scratch / OUTPUT_FOLDER


def _printed(*streams: int) -> str:
    printed = b"".join(kernel.read_file(stream, MAX_PRINTED_BYTES) for stream in streams)
    return printed.decode(errors="replace").replace("\0", "\ufffd")


def _signal(usage: Usage) -> int | None:
    return os.WTERMSIG(usage.wait_status) if os.WIFSIGNALED(usage.wait_status) else None


def _blame_machine(
    usage: Usage, printed: str, scratch: Path, limits: Limits, oom_kills: int
) -> None:
    """A source can have a compiler print anything, so the kernel must bear out what it says."""
    if _signal(usage) == signal.SIGKILL or _oom_kills() > oom_kills:
        raise SandboxError(
            "A compiler was killed while within its limits, most likely because the machine ran "
            "out of memory. Run fewer workers, or give it more."
        )
    tells_of_disk = "No space left" in printed or "quota exceeded" in printed
    if tells_of_disk and not _has_room(scratch, limits.output_bytes):
        raise SandboxError(f"A compiler ran out of disk in {scratch.parents[1]}. Free some.")


def _has_room(folder: Path, size_bytes: int) -> bool:
    """Reserving the room answers for quotas too, which the disk's free space does not."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            os.posix_fallocate(file.fileno(), 0, size_bytes)
    except OSError:
        return False
    return True


def _oom_kills() -> int:
    with contextlib.suppress(OSError):
        for line in Path("/proc/vmstat").read_text().splitlines():
            if line.startswith("oom_kill "):
                return int(line.split()[1])
    return 0


def _stopped(reason: str) -> DoesNotCompile:
    return DoesNotCompile(CompileError(f"The compiler was stopped: {reason}."))


def _too_large(limits: Limits) -> DoesNotCompile:
    return _stopped(f"it wrote more than {limits.output_bytes >> 20} MiB or {MAX_FILES} files")


class _Tree:
    """The compiler's processes, as /proc shows them, and the files that they write."""

    def __init__(self, server: Server, scratch: Path, limits: Limits, laid_bytes: int) -> None:
        self._server, self._scratch, self._limits = server, scratch, limits
        self._most_bytes = limits.output_bytes + laid_bytes
        self._ours = {process.pid for process in self._group()}  # the launcher, and bubblewrap
        self._last_look = time.monotonic()
        self._watched_seconds = self._asleep_seconds = 0.0

    def hold_to_limits(self) -> None:
        limits, group = self._limits, list(self._group())
        tree = [process for process in group if process.pid not in self._ours]
        before, self._last_look = self._last_look, time.monotonic()
        seconds = min(self._last_look - before, STALL_SECONDS)
        self._watched_seconds += seconds
        is_asleep = bool(tree) and all(_is_asleep(process.pid) for process in tree)
        self._asleep_seconds = self._asleep_seconds + seconds if is_asleep else 0
        if sum(process.resident_kib for process in tree) > limits.memory_kib:
            raise _stopped(f"it needed more than {limits.memory_kib >> 10} MiB of memory")
        # The launcher reaps orphans, so their time shows as its children's.
        if sum(process.cpu_ms + process.reaped_ms for process in group) > limits.time_ms:
            raise _stopped(f"it ran for more than {limits.time_ms / 1000:g} seconds")
        if self._asleep_seconds > ASLEEP_SECONDS:
            raise _stopped("it waited for input that never comes")
        if len(tree) > MAX_PROCESSES or sum(process.threads for process in tree) > MAX_THREADS:
            raise _stopped(f"it had more than {MAX_PROCESSES} processes or {MAX_THREADS} threads")
        self.hold_to_disk_limit()
        if self._watched_seconds * 1000 > _SLOWEST_MACHINE * limits.time_ms:
            raise SandboxError("A compiler makes no headway. The machine may be overloaded.")

    def hold_to_disk_limit(self) -> None:
        total = 0
        for count, size in enumerate(_sizes(self._scratch)):
            total += size
            if total > self._most_bytes or count > MAX_FILES:
                raise _too_large(self._limits)

    def kill(self) -> None:
        """Kill the tree. The launcher is spared if it can be, so that it reaps the others."""
        self._server.hang_up()  # which ends a child that waits for a job
        for _ in range(_KILLING_PASSES):
            living = [it.pid for it in self._group() if it.pid not in self._ours and not it.is_dead]
            if not living:
                return
            if len(living) > MAX_PROCESSES:
                break
            for pid in living:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.002)
        self._server.kill()

    def _group(self) -> Iterator[Process]:
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                if os.getpgid(pid) == self._server.group and (process := processes.process(pid)):
                    yield process


def _is_asleep(pid: int) -> bool:
    """Whether no thread of the process runs, or waits for a core or for the disk."""
    return set(map(processes.state, processes.threads(pid))) == {processes.SLEEPING}


def _sizes(scratch: Path) -> Iterator[int]:
    """The size of each entry below a folder that is changing, and that holds no link."""
    folders = [str(scratch)]
    while folders:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            for entry in list(os.scandir(folders.pop())):
                with contextlib.suppress(FileNotFoundError):
                    status = entry.stat(follow_symlinks=False)
                    yield status.st_size
                    if stat.S_ISDIR(status.st_mode):
                        if ~status.st_mode & stat.S_IRWXU:
                            os.chmod(entry.path, stat.S_IRWXU)
                        folders.append(entry.path)
