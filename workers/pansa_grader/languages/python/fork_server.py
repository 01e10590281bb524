"""The worker's part in Python's fork server: how it is started, and how it gets its program.

The server itself, which runs in the box, is `inside/server.py`.
"""

import os
import re

from pansa_grader.excerpts import last_line
from pansa_grader.languages.python.packages import PackageFolder
from pansa_grader.languages.python.preloading import modules_to_preload
from pansa_grader.sandbox import DoesNotCompile, Ending, RunFacts, SandboxError, kernel
from pansa_grader.sandbox.runtime import CompilerRun
from pansa_grader.sandbox.server import Server
from pansa_problems.package import Program
from pansa_problems.results import CompileError

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # so that a rejudge repeats
    "TZ": "UTC0",  # or else /etc/localtime could lead to the host's zone
    "PYTHONUTF8": "1",
    "PYTHONCOERCECLOCALE": "0",
    "LD_BIND_NOW": "1",  # or else every child would look up the C library's functions again
    "PYPY_GC_NURSERY": "4M",  # or else PyPy's memory would depend on the processor's cache
    "MALLOC_ARENA_MAX": "1",  # each further arena would reserve 64 MiB of the address limit
}
_BOOTSTRAP = """\
import marshal, sys
del sys.path[0]
with open(int(sys.argv[1]), "rb") as file:
    modules, settings = marshal.loads(file.read())
for name, code in marshal.loads(modules):
    module = sys.modules[name] = type(sys)(name)
    exec(code, vars(module))
del modules, code
module.serve(*settings)
"""
_CODING_LINE = re.compile(
    r"\A((?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*)(?!(?i:utf-8)[^-\w.])[-\w.]+"
)


def command(executable: str, bytecode_folder: str | None) -> tuple[str, ...]:
    options = ("-X", f"pycache_prefix={bytecode_folder}") if bytecode_folder else ()
    return executable, "-S", "-s", "-B", *options, "-c", _BOOTSTRAP


def load(
    packages: PackageFolder | None, server: Server, program: Program, run_compiler: CompilerRun
) -> None:
    """Have a child compile the program's entry, and give the server the code for later children.

    Where a driver is started instead, the entry is compiled too, so that its errors are CE.
    """
    sources = {name: _encode(name, text) for name, text in program.files.items()}
    server.folders.lay_program({**program.data_files, **sources})
    modules = modules_to_preload(program)
    offer = (packages.entries(program), packages.to_preload(program)) if packages else ({}, [])
    started = program.driver or program.entry
    server.tell_server((started, modules, offer, program.calls, program.ignore_prompts))
    facts = run_compiler([program.entry, started])
    if (facts.ending, facts.status) != (Ending.EXITED, 0):
        raise DoesNotCompile(_compile_error(facts))
    code = kernel.sealed_file(facts.stdout)
    try:
        server.tell_server(None, code)
    finally:
        os.close(code)


def _encode(name: str, text: str) -> bytes:
    """A source as UTF-8. Its coding line is corrected, as it names the encoding that it had."""
    if name.endswith(".py"):
        text = _CODING_LINE.sub(r"\1utf-8", text)
    return text.encode(errors="surrogatepass")


def _compile_error(facts: RunFacts) -> CompileError:
    if facts.ending is not Ending.EXITED:
        return CompileError("The source is too large or too deeply nested to compile.")
    if not facts.stdout:
        reason = last_line(facts.stderr)
        raise SandboxError(f"A box could not read the program: {reason}")
    line, column, message = facts.stdout.decode(errors="replace").split(" ", 2)
    return CompileError(message, max(int(line), 0) or None, max(int(column), 0) or None)
