"""A package with `light_tools` has its tools compiled quickly, and its solutions as ever."""

from dataclasses import replace

import pytest

from pansa_grader.tools import ProblemTools
from pansa_problems.package import Program
from tests.support.packages import package

# It notes how it was read: a precompiled header keeps the depth at which it was compiled.
HEADER = """#ifndef _TESTLIB_H_
#define _TESTLIB_H_
#include <stdio.h>
const int level = __INCLUDE_LEVEL__;
struct Reader {
    int depth();
};
int depth();
int Reader::depth() {
    return level;
}
static inline int same(int value) {
    return value;
}
int depth() {
    return same(Reader().depth());
}
#endif
"""
SOURCE = """#include "testlib.h"
#ifndef __OPTIMIZE__
#define __OPTIMIZE__ 0
#endif
int main() { printf("%d %d", __OPTIMIZE__, depth()); }
"""


def program(name, before=""):
    return Program(
        name, {"a.cpp": f"{before}{SOURCE}// {name}", "testlib.h": HEADER}, "a.cpp", "cpp"
    )


def test_only_tools_are_left_unoptimized_and_share_a_precompiled_testlib(runner, monkeypatch):
    if "cpp" not in runner.sandbox.interpreters:
        pytest.skip("g++ is not installed")
    monkeypatch.setattr("pansa_grader.tools.has_idle_core", lambda: True)
    first, later, macro = program("first"), program("later"), program("macro", "#define EJUDGE\n")
    light = replace(
        package(),
        light_tools=True,
        seed_generators=(first, later),
        input_validators=(macro,),
        reference=program("reference"),
    )

    with ProblemTools(runner, light) as tools:
        tools.compile_ahead()
        assert tools.output_of(first, ()).startswith(b"0 ")
        runner.sandbox.await_background()
        printed = [tools.output_of(it, ()) for it in (later, macro, light.reference)]

    assert printed == [b"0 0", b"0 1", b"1 1"]
