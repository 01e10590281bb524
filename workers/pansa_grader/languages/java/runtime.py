"""Java's box: Python's fork server, whose children each start a JVM and can read the JDK.

javac runs in such a child too, so compiling is confined exactly as a test is.
"""

import marshal
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pansa_grader.languages.java import compiling, options
from pansa_grader.languages.java.jdk import Jdk, find_jdk
from pansa_grader.languages.java.support import lay_support
from pansa_grader.languages.python import interpreters
from pansa_grader.sandbox import Installation, Interpreter, Runtime
from pansa_grader.sandbox.compiled.cache import Cache
from pansa_grader.sandbox.confine import MAX_DESCRIPTORS
from pansa_grader.sandbox.runtime import CompilerRun, Reload
from pansa_grader.sandbox.server import Server
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.package import Program

_OURS = ".pansa"  # in the program's folder, apart from its data files
_ENTRY = f"{_OURS}/main.py"
_NOTE = f"/dev/fd/{MAX_DESCRIPTORS - 1}"
_SAMPLE = """\
public class Main {
    public static void main(String[] args) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt());
    }
}
"""


def find_runtime(language: str, command: str) -> Runtime:
    """Raises SandboxError if `command` is not the javac of a JDK that can grade."""
    jdk = find_jdk(command)
    interpreter = Interpreter(language, str(jdk.java), f"Java {jdk.version}", (jdk.feature, 0))
    boxes = _JavaBoxes(jdk)
    return Runtime(
        interpreter,
        boxes.survey,
        boxes.load,
        sample=_SAMPLE,
        leading_args=options.leading_args,
        brief_args=options.brief_args if jdk.feature < options.QUICK_SERIAL_SINCE else None,
        spare_memory_kib=options.spare_memory_kib,
    )


class _JavaBoxes:
    def __init__(self, jdk: Jdk) -> None:
        self._jdk = jdk

    def survey(self, spare_folder: Path, cache: Callable[[], Cache]) -> Installation:
        jdk = self._jdk
        self._support = spare_folder / "support"
        lay_support(jdk, cache(), self._support)
        python = interpreters.find_runtime(DEFAULT_LANGUAGE, sys.executable)
        self._python = interpreters.with_packages(python, self._support)  # it holds the starter
        usual = python.survey(spare_folder / "bytecode", cache)
        libraries = interpreters.shared_libraries(python.interpreter, jdk.native_parts)
        outside = (path for path in libraries if not Path(path).is_relative_to(jdk.home))
        return replace(
            usual,
            data_folders=(str(jdk.library_folder), str(self._support)),
            files=tuple(sorted({*usual.files, *map(os.path.normpath, outside), *jdk.settings})),
        )

    def load(self, server: Server, program: Program, run_compiler: CompilerRun) -> Reload:
        self._load_starter(server, program, run_compiler)
        sources = compiling.numbered_sources(program)
        javac, count = options.for_javac(self._support), str(len(sources))
        _lay(server, {**sources, "classes": b""}, javac, "pansa.Compiler", "{folder}", count)
        compiled = compiling.read_report(program, run_compiler([]))
        self._lay_classes(server, compiled)

        def reload(other: Server, run_in_other: CompilerRun) -> None:
            self._load_starter(other, program, run_in_other)
            self._lay_classes(other, compiled)

        return reload

    def _load_starter(self, server: Server, program: Program, run_compiler: CompilerRun) -> None:
        """Load the Python program that starts a JVM as the file `launch` tells it to."""
        files = {_ENTRY: "import starter\nstarter.main(__file__)\n"}
        entry = Program(
            program.name, files, _ENTRY, data_files=program.data_files, python_packages=("starter",)
        )
        self._python.load(server, entry, run_compiler)

    def _lay_classes(self, server: Server, compiled: compiling.Compiled) -> None:
        jvm_options = options.for_program(self._support)
        _lay(server, {"classes": compiled.classes}, jvm_options, compiled.main_class)


def _lay(
    server: Server, files: dict[str, bytes], jvm_options: list[str], *class_and_args: str
) -> None:
    launch = marshal.dumps((jvm_options, [_NOTE, "{folder}/classes", *class_and_args]))
    files = {**files, "launch": launch}
    server.folders.lay_program({f"{_OURS}/{name}": data for name, data in files.items()})
