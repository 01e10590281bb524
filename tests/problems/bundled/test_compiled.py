"""The bundled problems' programs in C and C++. The gate runs them; here they are only read."""

import pytest

from pansa_problems.bundled import bundled_folders
from pansa_problems.files import read_folder
from pansa_problems.reader import read_package
from pansa_problems.toolchains import all_toolchains


@pytest.mark.parametrize(("slug", "memory_mib"), [("zoo", 128), ("life", 512), ("farmland", 256)])
def test_c_and_cpp_have_limits_and_programs_but_are_not_needed(slug, memory_mib):
    package = read_package(read_folder(bundled_folders()[slug]))
    assert all_toolchains(package) == {"python3"}
    for language in ("c", "cpp"):
        limits = package.limits(package.time_limit_ms).of(language)
        assert (limits.time_ms, limits.memory_kib) == (2000, memory_mib * 1024)
        own = [s for s in package.solutions if s.program.language == language]
        assert {solution.must_pass for solution in own} == {True, False}
