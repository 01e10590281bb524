"""The descriptors of one run. Each run has its own, so nothing passes from one to the next."""

import contextlib
import fcntl
import os
from typing import Self

from pansa_grader.excerpts import first_bytes, last_bytes
from pansa_grader.sandbox import kernel

STDERR_BYTES = 64 * 1024  # how much of its end is kept
_PIPE_BYTES, _WIDE_PIPE_BYTES = 1 << 16, 1 << 20


class Streams:
    """Input and output are regular files in memory. Errors go to a pipe, which has no limit."""

    def __init__(self, stdin: bytes) -> None:
        self._descriptors: list[int] = []
        self.stderr = b""
        try:
            source, self._stdout = self._open_input_and_output(stdin)
            self._descriptors += os.pipe()
            self._descriptors += os.pipe2(os.O_CLOEXEC | os.O_NONBLOCK)
        except OSError:
            self.__exit__()
            raise
        self.errors, errors, self._notes, notes = self._descriptors[-4:]
        self.for_child = source, self._stdout, errors, notes
        fcntl.fcntl(self.errors, fcntl.F_SETFL, os.O_NONBLOCK)

    def _open_input_and_output(self, stdin: bytes) -> tuple[int, int]:
        self._descriptors.append(source := kernel.sealed_file(stdin))
        self._descriptors.append(sink := kernel.memory_file())
        fcntl.fcntl(sink, fcntl.F_SETFL, os.O_APPEND)  # after what went to /dev/stdout
        return source, sink

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for descriptor in self._descriptors:
            os.close(descriptor)

    def drain_stderr(self) -> bool:
        """Read what waits on standard error, and say whether there was anything."""
        chunk = _read_waiting(self.errors, _WIDE_PIPE_BYTES)
        self.stderr = last_bytes(self.stderr + chunk, STDERR_BYTES)
        return bool(chunk)

    def widen_stderr(self) -> None:
        """Enlarge the pipe, so that a program that writes a lot need not wait for the worker."""
        with contextlib.suppress(PermissionError):  # the user's share of pipe memory is used up
            fcntl.fcntl(self.errors, fcntl.F_SETPIPE_SZ, _WIDE_PIPE_BYTES)

    def stdout_bytes(self) -> int:
        return os.fstat(self._stdout).st_size

    def stdout(self, max_bytes: int) -> bytes:
        return first_bytes(kernel.read_file(self._stdout, max_bytes + 1), max_bytes)

    def exception(self) -> str | None:
        return _read_waiting(self._notes, 128).decode(errors="replace").partition("\n")[0] or None


class PipedStreams(Streams):
    """Input and output are pipes, whose other ends the worker reads and writes while the run lasts.

    The worker keeps the program's ends open too. So no write ever meets a broken pipe, and the
    input ends only at `end_input`.
    """

    def __init__(self) -> None:
        super().__init__(b"")
        self._heard_bytes = 0

    def _open_input_and_output(self, stdin: bytes) -> tuple[int, int]:
        self._descriptors += os.pipe()
        self._descriptors += os.pipe()
        source, self.input, self.output, sink = self._descriptors
        for ours in (self.input, self.output):
            os.set_blocking(ours, False)
        return source, sink

    def read_output(self) -> bytes:
        """What the program has written since the last call."""
        chunk = _read_waiting(self.output, _PIPE_BYTES)
        self._heard_bytes += len(chunk)
        return chunk

    def write_input(self, data: bytearray) -> int:
        """Write as much of `data` as the pipe takes, and return how much that was."""
        try:
            return os.write(self.input, data)
        except BlockingIOError:
            return 0

    def end_input(self) -> None:
        if self.input in self._descriptors:
            self._descriptors.remove(self.input)
            os.close(self.input)

    def stdout_bytes(self) -> int:
        return self._heard_bytes

    def stdout(self, max_bytes: int) -> bytes:
        return b""  # `read_output` has handed it all on


def _read_waiting(pipe: int, max_bytes: int) -> bytes:
    try:
        return os.read(pipe, max_bytes)
    except BlockingIOError:
        return b""
