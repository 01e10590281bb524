"""Confines untrusted programs and measures their runs. docs/sandbox.md has the threat model.

    worker ── Sandbox ── Box ── server (confined, one for each program) ── a child for each run

The worker hands each child its streams as descriptors and watches it through /proc. The server
only forks, and reports what `wait4` says. The sandbox knows no language: a `Runtime` from
`pansa_grader.languages` supplies the server, which applies `confine.py` to itself. A compiled
language supplies a `Compiler` instead, and `compiled/` has its server.
"""

from pansa_grader.sandbox.box import Box
from pansa_grader.sandbox.compiled.toolchain import Build, Compiler
from pansa_grader.sandbox.conversation import Partner, converse
from pansa_grader.sandbox.facts import (
    OUT_OF_MEMORY,
    Conversation,
    DoesNotCompile,
    Ending,
    Flush,
    Interpreter,
    RunFacts,
    SandboxError,
)
from pansa_grader.sandbox.runtime import Installation, Runtime
from pansa_grader.sandbox.sandbox import Sandbox

__all__ = [
    "OUT_OF_MEMORY",
    "Box",
    "Build",
    "Compiler",
    "Conversation",
    "DoesNotCompile",
    "Ending",
    "Flush",
    "Installation",
    "Interpreter",
    "Partner",
    "RunFacts",
    "Runtime",
    "Sandbox",
    "SandboxError",
    "converse",
]
