"""Finds GCC, and the files that it and its programs need in a box."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pansa_grader.languages.gcc import diagnostics, endings
from pansa_grader.languages.gcc.commands import Commands
from pansa_grader.languages.gcc.dialects import Dialect
from pansa_grader.sandbox import Compiler, Interpreter, SandboxError
from pansa_grader.sandbox.compiled import reach
from pansa_grader.sandbox.compiled.toolchain import Toolchain

_SHARED = ("c", "m", "mvec", "pthread", "dl", "rt", "gcc_s", "stdc++", "asan", "ubsan")
# Libraries are named one by one, since their folder may also hold Python's packages.
_FOR_LINKING = (
    *("crt1.o", "Scrt1.o", "crti.o", "crtn.o"),
    *(f"lib{name}.a" for name in ("c_nonshared", "mvec_nonshared", "pthread", "dl", "rt")),
    *(f"lib{name}.so" for name in _SHARED),
)
_FOR_RUNNING = ("libc.so.6", "libm.so.6", "libgcc_s.so.1", "libpthread.so.0", "libmvec.so.1")
_LOCAL_HEADERS = "/usr/local/include"
_SCRIPT_BYTES = 4096


@dataclass(frozen=True)
class _Found:
    dialect: Dialect
    executable: str
    major: int
    header_folders: list[str]
    program_folders: list[str]
    library_folders: list[str]

    def program(self, name: str) -> str | None:
        folders = (*self.program_folders, os.environ.get("PATH", os.defpath))
        return shutil.which(name, path=os.pathsep.join(folders))

    def libraries(self, names: Iterable[str]) -> list[str]:
        """Every copy on the linker's path, as it may come upon any of them first."""
        paths = (os.path.join(folder, name) for name in names for folder in self.library_folders)
        return sorted({os.path.normpath(path) for path in paths if os.path.exists(path)})


def find_compiler(dialect: Dialect, language: str, command: str) -> Compiler:
    """Raises SandboxError if `command` is not a whole GCC. This compiles nothing, to be quick."""
    executable = _behind_ccache(command)
    if executable is None:
        raise SandboxError(f"The compiler for {language}, {command}, is not installed.")
    # Preprocessing nothing shows that the compiler proper starts, and lists all its folders.
    printed = reach.ask(executable, "-x", dialect.name, "-E", "-v", os.devnull)
    version = re.search(r"^gcc version ((\d+)\.(\d+)\S*)", printed, re.MULTILINE)
    if version is None or int(version[2]) < dialect.standards[-1][0]:
        raise SandboxError(f"{command} is not GCC {dialect.standards[-1][0]} or later.")
    listed = dict(re.findall(r"^(COMPILER|LIBRARY)_PATH=(.*)", printed, re.MULTILINE))
    folders = [listed.get(kind, "").split(os.pathsep) for kind in ("COMPILER", "LIBRARY")]
    found = _Found(dialect, executable, int(version[2]), _header_folders(printed), *folders)
    lacking = [name for name in (dialect.compiler_proper, "as", "ld") if not found.program(name)]
    lacking += [
        name for name in ("crt1.o", "crtbegin.o", dialect.library) if not found.libraries([name])
    ]
    if lacking:
        raise SandboxError(f"{command} is not installed whole: it lacks {', '.join(lacking)}.")
    numbers = int(version[2]), int(version[3])
    interpreter = Interpreter(language, executable, f"GCC {version[1]}", numbers)
    return Compiler(interpreter, partial(_survey, found), dialect.sample)


def _behind_ccache(command: str) -> str | None:
    """The command's own file. ccache stands in for it on some hosts, and cannot work in a box."""
    paths = (shutil.which(command, path=folder) for folder in os.get_exec_path())
    files = (os.path.realpath(path) for path in paths if path)
    return next((file for file in files if os.path.basename(file) != "ccache"), None)


def _survey(found: _Found) -> Toolchain:
    names = found.dialect.compiler_proper, "cc1", "collect2", "as", "ld"
    tools = {name: path for name in names if (path := found.program(name))}
    headers = found.header_folders
    linked = found.libraries(_FOR_LINKING)
    shared = [os.path.realpath(path) for path in linked if _is_shared_library(path)]
    loaded = [*shared, *found.libraries(_FOR_RUNNING), *_by_soname(shared)]
    program_reach = reach.of(libraries=loaded)
    commands = Commands(
        found.dialect,
        found.executable,
        found.major,
        headers,
        tool_folders=[os.path.dirname(tools[name]) for name in ("as", "ld") if name in tools],
        # A compiler that was installed apart from the system brings its own libstdc++.
        library_folders=sorted(
            {os.path.dirname(path) for path in shared if not path.startswith(("/usr/lib", "/lib"))}
        ),
    )
    return Toolchain(
        compiler_reach=reach.of(
            folders=[*map(os.path.dirname, found.libraries(["crtbegin.o"])), *headers],
            files=[*linked, *_named_in_scripts(linked), *program_reach.files],
            executables=[found.executable, *tools.values()],
        ),
        program_reach=program_reach,
        compile=commands.compile,
        retry=commands.retry,
        run=commands.run,
        read_error=partial(diagnostics.read_error, headers),
        read_ending=endings.read_ending,
        parts=commands.parts(),
        parts_of=commands.parts_of,
        launcher=commands.launcher(),
    )


def _header_folders(printed: str) -> list[str]:
    """Where the compiler looks for headers, but for the folder of what the host itself added."""
    listed = printed.partition("#include <...> search starts here:\n")[2].partition("End of")[0]
    folders = (os.path.realpath(line.strip()) for line in listed.splitlines())
    own = os.path.join(_LOCAL_HEADERS, "c++")  # of a GCC that was built from its sources
    return [it for it in folders if not it.startswith(_LOCAL_HEADERS) or it.startswith(own)]


def _start_of(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(_SCRIPT_BYTES)


def _is_shared_library(path: str) -> bool:
    return path.endswith(".so") and _start_of(path).startswith(b"\x7fELF")


def _by_soname(libraries: Iterable[str]) -> Iterator[str]:
    """The names under which the loader asks: `libstdc++.so.6` for `libstdc++.so.6.0.30`."""
    cached = reach.ask(shutil.which("ldconfig") or "/sbin/ldconfig", "-p", check=False)
    known = re.findall(r" => (/.*)", cached)
    for path in libraries:
        soname = re.sub(r"(\.so\.\d+)\..*", r"\1", Path(path).name)
        yield str(Path(path).with_name(soname))
        yield from (it for it in known if it.endswith(soname) and os.path.realpath(it) == path)


def _named_in_scripts(paths: Iterable[str]) -> Iterator[str]:
    """A file such as `libc.so` is a linker's script, which names the real libraries."""
    for path in paths:
        if path.endswith(".so") and not _is_shared_library(path):
            yield from re.findall(r"(?<=[\s(])/[^\s)*]+", _start_of(path).decode(errors="replace"))
