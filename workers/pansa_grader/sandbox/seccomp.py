"""The system calls that a box may make.

Invariant: whatever is not listed is refused. The allow-list binds the whole box; each child adds
a short deny-list, which takes away what only the server needs.
"""

import ctypes
import errno
import fcntl
import functools
import mmap
import os
import platform
import resource
import secrets
import signal
import socket
import termios
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pansa_grader.sandbox import kernel
from pansa_grader.sandbox.confine import OWN_PID
from pansa_grader.sandbox.facts import SandboxError
from pansa_grader.sandbox.runtime import Role

# A compiled program's box refuses `execve` without this in the fourth argument, which the kernel
# ignores and then clears. No program can read its filter or its launcher's memory, so the exec that
# starts a program is its last. The set bits keep each half from being taken for OWN_PID.
EXEC_KEY = secrets.randbits(64) | 1 << 63 | 1 << 31

_LIBRARY = "libseccomp.so.2"
_ALLOW, _KILL, _ERRNO = 0x7FFF0000, 0x80000000, 0x00050000
_REFUSE, _UNKNOWN, _IGNORE = _ERRNO | errno.EPERM, _ERRNO | errno.ENOSYS, _ERRNO
_NOT_EQUAL, _BELOW, _EQUAL, _MASKED = 1, 2, 4, 7
_INT = 0xFFFFFFFF  # the kernel ignores the upper half of an int, so a refusal must too
_FOREIGN_ARCHITECTURE_ACTION = 2
_CLONE_THREAD, _CLONE_NAMESPACES = 0x00010000, 0x7E020000
_RENAME_WHITEOUT = 4  # leaves a device in the file's place, and needs no privilege
_SYSTEM_CLOCKS = 12  # the ids from here on name the clocks of other processes
_SHARED_ANONYMOUS = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS

# Landlock or the mounts decide which files the calls that take a path can reach.
_ALWAYS = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate fadvise64
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask unlink unlinkat rename renameat
    brk mmap munmap mremap mprotect msync
    futex set_robust_list set_tid_address rseq sched_yield exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack pause alarm setitimer getitimer nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom recvmsg getsockname
    getpid getppid gettid getuid geteuid getgid getegid getgroups getcpu getrlimit
    getrandom uname sysinfo
    kill tgkill
"""
_SERVER_ONLY = "wait4 prctl seccomp"
_COMPILER_ONLY = "execve vfork fork waitid mkdir mkdirat rmdir"
_CHANGING_MODES = "chmod fchmod fchmodat"
_ARCH_SET_FS = 0x1002  # with which a program on x86_64 sets up its thread's storage
_FCNTL = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL)
_IOCTL = (termios.TCGETS, termios.TIOCGWINSZ, termios.FIONREAD, termios.FIONBIO)
_ADVICE = (0, 1, 2, 3, 4, 8, 14, 15)  # hints and freeing; none that drops pages from the count


class Filters(NamedTuple):
    seccomp_number: int  # of the system call that loads them
    allow_list: bytes
    deny_list: bytes


class _Condition(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


_Rule = tuple[int, str, *tuple[_Condition, ...]]


@functools.cache
def build_filters(architecture: str = platform.machine(), role: Role = Role.INTERPRETER) -> Filters:
    library = _load_library()
    token = library.seccomp_arch_resolve_name(architecture.encode())
    if architecture not in ("x86_64", "aarch64") or not token:
        raise SandboxError(f"The sandbox runs on x86_64 and aarch64, not on {architecture}.")
    return Filters(
        library.seccomp_syscall_resolve_name_arch(token, b"seccomp"),
        _assemble(library, token, _REFUSE, [*_allow_list(), *_for_executing(role)]),
        _assemble(library, token, _ALLOW, _deny_list(role)),
    )


def _allow_list() -> Iterator[_Rule]:
    for name in (_ALWAYS + _SERVER_ONLY).split():
        yield _ALLOW, name
    yield _ALLOW, "clone", _Condition(0, _MASKED, _CLONE_NAMESPACES, 0)
    yield _UNKNOWN, "clone3"  # a filter cannot read its flags; the C library falls back on clone
    for name, flags in (("open", 1), ("openat", 2)):
        # Early Landlock lets a file be truncated by opening it for reading. And any Landlock lets
        # anything be opened in the fourth mode, for neither reading nor writing.
        yield _ALLOW, name, _Condition(flags, _MASKED, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY)
        for mode in (os.O_WRONLY, os.O_RDWR):
            yield _ALLOW, name, _Condition(flags, _MASKED, os.O_ACCMODE, mode)
    yield _ALLOW, "renameat2", _Condition(4, _MASKED, _RENAME_WHITEOUT, 0)
    for command in _FCNTL:
        yield _ALLOW, "fcntl", _Condition(1, _EQUAL, command)
    # With O_ASYNC, the kernel would send signals on the program's behalf.
    yield (
        _ALLOW,
        "fcntl",
        _Condition(1, _EQUAL, fcntl.F_SETFL),
        _Condition(2, _MASKED, os.O_ASYNC, 0),
    )
    for request in (*_IOCTL, termios.FIOCLEX, termios.FIONCLEX):
        yield _ALLOW, "ioctl", _Condition(1, _EQUAL, request)
    for advice in _ADVICE:
        yield _ALLOW, "madvise", _Condition(2, _EQUAL, advice)
    for name in ("clock_gettime", "clock_getres", "clock_nanosleep"):
        yield _ALLOW, name, _Condition(0, _BELOW, _SYSTEM_CLOCKS)
    for name in ("prlimit64", "sched_getaffinity"):
        yield _ALLOW, name, _Condition(0, _EQUAL, 0)
    yield _UNKNOWN, "sched_getaffinity", _Condition(0, _NOT_EQUAL, 0)  # threads start without it
    # asyncio wakes itself through such a pair, whose ends can reach nothing but each other.
    pair = _Condition(0, _EQUAL, socket.AF_UNIX), _Condition(1, _MASKED, 0xF, socket.SOCK_STREAM)
    yield _ALLOW, "socketpair", *pair


def _for_executing(role: Role) -> Iterator[_Rule]:
    if role is not Role.INTERPRETER:
        yield _ALLOW, "arch_prctl", _Condition(0, _EQUAL, _ARCH_SET_FS)
    if role is Role.EXECUTABLE:
        yield _ALLOW, "execve", _Condition(3, _EQUAL, EXEC_KEY)
    if role is Role.COMPILER:  # which gets neither `setsid` nor `setpgid`, and so cannot leave
        yield from ((_ALLOW, name) for name in _COMPILER_ONLY.split())
        # A linker marks its output as executable. Landlock would let it mark any other file too.
        yield from ((_IGNORE, name) for name in _CHANGING_MODES.split())


def _deny_list(role: Role) -> Iterator[_Rule]:
    # Such memory can be kept while unmapped, where the resident size does not show it.
    yield _REFUSE, "mmap", _Condition(3, _MASKED, _SHARED_ANONYMOUS, _SHARED_ANONYMOUS)
    if role is not Role.INTERPRETER:
        core_limit = _Condition(1, _MASKED, _INT, resource.RLIMIT_CORE)
        yield _IGNORE, "prlimit64", core_limit, _Condition(2, _NOT_EQUAL, 0)
    if role is Role.COMPILER:
        yield from ((_REFUSE, name) for name in ("prctl", "seccomp", "kill", "tgkill"))
        return
    for name in _SERVER_ONLY.split():
        yield _REFUSE, name
    yield _REFUSE, "clone", _Condition(0, _MASKED, _CLONE_THREAD, 0)
    # SIGKILL is how the kernel ends a box when the host is short of memory, which is our fault.
    # So a program may not bring it on itself, whether by asking or through its CPU limit.
    for name, number in (("kill", 1), ("tgkill", 2)):
        yield _REFUSE, name, _Condition(0, _NOT_EQUAL, OWN_PID)
        fatal = _Condition(number, _MASKED, _INT, signal.SIGKILL)
        yield _KILL, name, _Condition(0, _EQUAL, OWN_PID), fatal
    cpu_limit = _Condition(1, _MASKED, _INT, resource.RLIMIT_CPU)
    yield _IGNORE, "prlimit64", cpu_limit, _Condition(2, _NOT_EQUAL, 0)


def _load_library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(_LIBRARY)
    except OSError as error:
        raise SandboxError(
            "The sandbox needs libseccomp. Install it: `apt install libseccomp2` on Debian and "
            "Ubuntu, or the package `libseccomp` elsewhere."
        ) from error
    library.seccomp_init.restype = ctypes.c_void_p
    return library


def _assemble(library: ctypes.CDLL, token: int, default: int, rules: Iterable[_Rule]) -> bytes:
    context = ctypes.c_void_p(library.seccomp_init(default))
    output = kernel.memory_file()
    try:
        _check(library.seccomp_attr_set(context, _FOREIGN_ARCHITECTURE_ACTION, _KILL))
        if token != library.seccomp_arch_native():
            _check(library.seccomp_arch_add(context, token))
            _check(library.seccomp_arch_remove(context, library.seccomp_arch_native()))
        for action, name, *conditions in rules:
            number = library.seccomp_syscall_resolve_name(name.encode())
            if number == -1 and action == _ALLOW:
                continue  # newer than this libseccomp, and so refused
            array = (_Condition * len(conditions))(*conditions)
            _check(library.seccomp_rule_add_array(context, action, number, len(array), array))
        _check(library.seccomp_export_bpf(context, output))
        return kernel.read_file(output, 1 << 16)
    finally:
        library.seccomp_release(context)
        os.close(output)


def _check(result: int) -> None:
    if result < 0:
        raise SandboxError(f"libseccomp could not build the filter: {os.strerror(-result)}.")
