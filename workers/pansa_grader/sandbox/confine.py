"""The steps by which a box gives up its rights.

Invariant: a step that fails raises, so no program ever runs with a guard missing.
"""

import ctypes
import os
import resource

OWN_PID = 0x7E57AB1E  # stands for the child's own id in its filter
MAX_DESCRIPTORS = 64

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 4, 36, 38
_SIGKILL = 9
_CAPABILITY_VERSION_3 = 0x20080522
_LANDLOCK_RESTRICT_SELF = 446
_SECCOMP_SET_MODE_FILTER = 1
# Before Linux 5.16 a filter otherwise turns speculation off, which slows Python by a tenth or more.
_SECCOMP_FILTER_FLAG_SPEC_ALLOW = 4

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall = _libc.prctl, _libc.syscall


def _words(*values: int) -> "tuple[ctypes.c_long, ...]":
    return tuple(map(ctypes.c_long, values))


_DIE_WITH_PARENT = _words(_PR_SET_PDEATHSIG, _SIGKILL)


class Filter:
    """A seccomp filter, laid out once so that a child has little to do to load it."""

    def __init__(self, seccomp_number: int, instructions: bytes) -> None:
        self._code = (ctypes.c_uint32 * (len(instructions) // 4)).from_buffer_copy(instructions)
        self._pid_places = [place for place, word in enumerate(self._code) if word == OWN_PID]
        self._header = (ctypes.c_ulong * 2)(len(instructions) // 8, ctypes.addressof(self._code))
        mode, flags = _SECCOMP_SET_MODE_FILTER, _SECCOMP_FILTER_FLAG_SPEC_ALLOW
        self._call = _words(seccomp_number, mode, flags, ctypes.addressof(self._header))

    def load(self) -> None:
        for place in self._pid_places:
            self._code[place] = os.getpid()
        _check("seccomp", _syscall(*self._call))


def confine_server(ruleset: "int | None", allow_list: Filter, executes: bool = False) -> None:
    # An exec makes a process dumpable again, and only a limit of 1 keeps the kernel from piping
    # its core to the host's crash reporter.
    core_bytes = int(executes and resource.getrlimit(resource.RLIMIT_CORE)[1] != 0)
    resource.setrlimit(resource.RLIMIT_CORE, (core_bytes, core_bytes))
    resource.setrlimit(resource.RLIMIT_NOFILE, (MAX_DESCRIPTORS, MAX_DESCRIPTORS))
    _check("no_new_privs", _prctl(*_words(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)))
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    _check("capset", _libc.capset(header, (ctypes.c_uint32 * 6)()))
    # Otherwise a program could write to the memory of the server, or of the next test's child.
    _check("dumpable", _prctl(*_words(_PR_SET_DUMPABLE, 0)))
    if ruleset is not None:
        _check("Landlock", _syscall(*_words(_LANDLOCK_RESTRICT_SELF, ruleset, 0)))
        os.close(ruleset)
    allow_list.load()


def adopt_orphans() -> None:
    _check("subreaper", _prctl(*_words(_PR_SET_CHILD_SUBREAPER, 1)))


def confine_child(deny_list: Filter) -> None:
    _check("pdeathsig", _prctl(*_DIE_WITH_PARENT))
    deny_list.load()


def _check(step: str, result: int) -> None:
    if result != 0:
        raise OSError(f"{step}: {os.strerror(ctypes.get_errno())}")
