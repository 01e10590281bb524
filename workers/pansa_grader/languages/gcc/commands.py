"""The command lines that compile and run a C or C++ program."""

import os
import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pansa_grader.languages.gcc.dialects import Dialect
from pansa_grader.sandbox import Build, Flush
from pansa_grader.sandbox.compiled.launching import LAUNCHER_SOURCE
from pansa_grader.sandbox.compiled.toolchain import OUTPUT_FOLDER, Built, Command, Job, Part
from pansa_problems.limits import Limits
from pansa_problems.package import Program

PROGRAM_FILE = "program"

_SUPPORT, _SANITIZING, _HEADER = "support", "sanitizing", "header"
_TESTLIB = "testlib.h"
# Only the checks for faults that change what a program does: a run ends at its first report.
_CHECKS = (
    "address,bounds,null,return,signed-integer-overflow,integer-divide-by-zero,shift-exponent,"
    "float-cast-overflow"
)
_SANITIZED = (
    *("-O0", "-g1", f"-fsanitize={_CHECKS}", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS"),
    *("-fno-pie", "-no-pie"),  # or else those of GCC 12 and older crash at random on recent kernels
)
_TUNING = {Build.SANITIZED: _SANITIZED, Build.LIGHT: ("-O0",)}  # all others get -O2
# So that a sanitized program overflows its stack, which is reported, before it is out of memory.
_SANITIZED_STACK_KIB, _SANITIZERS_OWN_KIB = 256 * 1024, 256 * 1024
_PLAIN_MESSAGES = ("-w", "-fmax-errors=10", "-fdiagnostics-color=never")
_WRAPPED = "-Wl," + ",".join(f"--wrap={name}" for name in ("malloc", "calloc", "realloc"))
# Static arrays of more than 2 GiB do not link otherwise. Whether they fit is for the run to show.
_LARGE_DATA = {"x86_64": ("-mcmodel=medium",), "aarch64": ("-mcmodel=large", "-fno-pie", "-no-pie")}
_DATA_TOO_FAR = re.compile(r"relocation truncated to fit|failed to convert GOTPCREL|overflow")
_MAIN = re.compile(r"\bmain\s*\([^()]*\)\s*(?:try\s*)?\{")
_INCLUDED = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"]+)"', re.MULTILINE)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(.*)", re.MULTILINE)
# The start of an unindented line that opens the body of a function which is not inline yet.
_FUNCTION_START = re.compile(
    r"^(?=[A-Za-z_][^=;(\n]*\([^;\n]*\{$)"
    r"(?!.*\b(?:inline|template|class|struct|enum|namespace|extern|main)\b)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Commands:
    dialect: Dialect
    executable: str
    major: int
    header_folders: Sequence[str]
    tool_folders: Sequence[str]
    library_folders: Sequence[str]

    def compile(self, job: Job, extra: Sequence[str] = ()) -> Command:
        header = ["-isystem", job.parts[_HEADER]] if _HEADER in job.parts else []
        if _TESTLIB in job.parts:
            header = ["-include", f"{job.parts[_TESTLIB]}/{_TESTLIB}"]
        if job.build is Build.SANITIZED:
            support = [f"{job.parts[_SANITIZING]}/{_SANITIZING}.o"]
        else:
            support = [f"{job.parts[_SUPPORT]}/{_SUPPORT}.o", _WRAPPED]
        return self._gcc(
            *header,
            *self._flags(job.build),
            # An editor counts a tab as one column, and only submissions are shown in one.
            *(["-ftabstop=1"] if job.build is Build.SUBMISSION else []),
            *extra,
            *("-idirafter", "."),  # for `#include <testlib.h>`
            *support,  # first, so that its data does not lie beyond the program's large arrays
            *("-x", self.dialect.name, *self._sources(job.program), "-x", "none"),
            *("-lm", "-fno-use-linker-plugin", "-o", f"{OUTPUT_FOLDER}/{PROGRAM_FILE}"),
        )

    def retry(self, job: Job, failures: Sequence[str]) -> Command | None:
        if "ld returned" in failures[0] and _DATA_TOO_FAR.search(failures[0]):
            others: Sequence[Sequence[str]] = [_LARGE_DATA[platform.machine()]]
        else:
            others = self.dialect.older_flags if job.build.is_jurys else ()
        if len(failures) > len(others):
            return None
        return self.compile(job, others[len(failures) - 1])

    def run(self, built: Built, limits: Limits, flush: Flush) -> Command:
        # Each further arena would reserve 64 MiB of the address limit.
        environment = {"MALLOC_ARENA_MAX": "1", "TZ": "UTC0"}
        if self.library_folders:
            environment["LD_LIBRARY_PATH"] = os.pathsep.join(self.library_folders)
        if flush:
            environment["PANSA_FLUSH"] = str(flush.value)
        words = [f"{built.folder}/{PROGRAM_FILE}"]
        if built.build is not Build.SANITIZED:
            return Command(words, environment)
        return Command(
            words,
            environment,
            spare_memory_kib=_SANITIZERS_OWN_KIB,
            limits_addresses=False,
            stack_kib=min(limits.memory_kib, _SANITIZED_STACK_KIB),
        )

    def parts(self) -> dict[str, Part]:
        parts = {
            _SUPPORT: self._object(_SUPPORT, Build.SUBMISSION, Build.JURY, Build.LIGHT),
            _SANITIZING: self._object(_SANITIZING, Build.SANITIZED),
        }
        return parts if self.dialect.name == "c" else {**parts, _HEADER: self._precompiled_header()}

    def parts_of(self, program: Program, build: Build) -> dict[str, Part]:
        """The program's testlib.h, precompiled. Thousands of a collection's programs share it.

        Its functions are made inline, so that GCC skips the unused ones, and a third of its work.
        """
        if build is not Build.LIGHT or not _starts_with_testlib(program):
            return {}
        header = f"{OUTPUT_FOLDER}/{_TESTLIB}"
        command = self._gcc(*self._flags(build), "-x", "c++-header", header, "-o", f"{header}.gch")
        sources = {header: _FUNCTION_START.sub("inline ", program.files[_TESTLIB]).encode()}
        return {_TESTLIB: Part(sources, command, in_background=True)}

    def launcher(self) -> Part:
        linking = "-Wl,--as-needed,-z,now", "-fno-use-linker-plugin"
        command = self._own_c("launcher.c", *linking, "-o", f"{OUTPUT_FOLDER}/launcher")
        return Part({"launcher.c": LAUNCHER_SOURCE.read_bytes()}, command)

    def _object(self, name: str, *builds: Build) -> Part:
        """One of the C files in this folder, to be linked into the programs of these builds."""
        source = Path(__file__).with_name(f"{name}.c")
        command = self._own_c("-c", "-fPIC", source.name, "-o", f"{OUTPUT_FOLDER}/{name}.o")
        return Part({source.name: source.read_bytes()}, command, lambda _, build: build in builds)

    def _precompiled_header(self) -> Part:
        """GCC takes the `.gch` where it fits the program, and else the header that lies by it."""
        header = f"{OUTPUT_FOLDER}/bits/stdc++.h"
        sources = {
            "all.h": b"#include <bits/stdc++.h>\n",
            header: b"#include_next <bits/stdc++.h>\n",
        }
        flags = self._flags(Build.SUBMISSION)
        command = self._gcc(*flags, "-x", "c++-header", "all.h", "-o", f"{header}.gch")
        return Part(sources, command, is_wanted=_includes_everything, in_background=True)

    def _flags(self, build: Build) -> list[str]:
        standard = next(name for since, name in self.dialect.standards if self.major >= since)
        tuning: tuple[str, ...] = _TUNING.get(build, ("-O2",))
        if build is Build.SANITIZED and zeroes_locals(self.major):
            tuning += ("-ftrivial-auto-var-init=zero",)
        return [f"-std={standard}", *tuning, "-DONLINE_JUDGE", *_PLAIN_MESSAGES, *self._headers()]

    def _headers(self) -> list[str]:
        return ["-nostdinc", *(word for path in self.header_folders for word in ("-isystem", path))]

    def _own_c(self, *words: str) -> Command:
        return self._gcc("-O2", *self._headers(), "-x", "c", *words)

    def _gcc(self, *words: str) -> Command:
        environment = {"PATH": os.pathsep.join(self.tool_folders), "TMPDIR": ".", "TZ": "UTC0"}
        return Command([self.executable, *words], environment)

    def _sources(self, program: Program) -> list[str]:
        """The entry, and each other source that is neither included nor a program of its own."""
        texts = program.files
        included = {Path(name).name for text in texts.values() for name in _INCLUDED.findall(text)}
        if program.driver and not _always_includes(texts[program.entry], program.driver):
            included.discard(Path(program.driver).name)  # as under `#ifdef LOCAL`
        # A driver is never left out: a solution with a `main` of its own must fail to link.
        entry_has_main = _MAIN.search(texts[program.entry]) and not program.driver
        others = [
            name
            for name, text in sorted(texts.items())
            if name != program.entry and name.endswith(self.dialect.sources)
            if Path(name).name not in included and not (entry_has_main and _MAIN.search(text))
        ]
        names = (
            others if Path(program.entry).name in included and others else [program.entry, *others]
        )
        return [f"./{name}" if name.startswith(("-", "@")) else name for name in names]


def zeroes_locals(major: int) -> bool:
    """Whether this version of GCC starts the local variables of a sanitized program at zero."""
    return major >= 12


def _always_includes(source: str, file: str) -> bool:
    """Whether the source includes the file outside any `#if`."""
    depth = 0
    for directive in _DIRECTIVE.findall(source):
        depth += directive.startswith("if") - directive.startswith("endif")
        found = _INCLUDED.match(f"#{directive}")
        if found and not depth and Path(found[1]).name == Path(file).name:
            return True
    return False


def _includes_everything(program: Program, build: Build) -> bool:
    is_named = any("bits/stdc++.h" in text for text in program.files.values())
    return is_named and build not in _TUNING  # the header fits only the flags that it was made with


def _starts_with_testlib(program: Program) -> bool:
    """Whether reading testlib.h before the source changes nothing: no macro can precede it, and
    its guard keeps it from being read twice."""
    if program.files.keys() != {program.entry, _TESTLIB} or not program.entry.endswith(".cpp"):
        return False
    if "#ifndef _TESTLIB_H_" not in program.files[_TESTLIB]:
        return False
    for directive in _DIRECTIVE.findall(program.files[program.entry]):
        if not directive.startswith("include"):
            return False
        if _TESTLIB in directive:
            return True
    return False
