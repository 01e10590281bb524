"""System calls that not every build of Python offers."""

import ctypes
import os

_MFD_CLOEXEC, _MFD_ALLOW_SEALING = 1, 2
_F_ADD_SEALS, _EVERY_SEAL = 1033, 0b1111

_libc = ctypes.CDLL(None, use_errno=True)


def syscall(number: int, *args: int | bytes | None) -> int:
    words = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in (number, *args)]
    return _checked(_libc.syscall(*words))


def memory_file() -> int:
    """A descriptor of an empty regular file that has no name and takes no disk."""
    return _checked(_libc.memfd_create(b"stream", _MFD_CLOEXEC | _MFD_ALLOW_SEALING))


def sealed_file(content: bytes) -> int:
    """A memory file that nobody can change, to be read from its start."""
    descriptor = memory_file()
    try:
        view, written = memoryview(content), 0
        while written < len(content):
            written += os.pwrite(descriptor, view[written:], written)
        _checked(_libc.fcntl(descriptor, _F_ADD_SEALS, _EVERY_SEAL))
        # Read-only, as after `< input`; before Linux 6.7 it could not be mapped otherwise.
        return os.open(f"/proc/self/fd/{descriptor}", os.O_RDONLY)
    finally:
        os.close(descriptor)


def read_file(descriptor: int, max_bytes: int) -> bytes:
    return os.pread(descriptor, min(os.fstat(descriptor).st_size, max_bytes), 0)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
