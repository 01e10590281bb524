"""What tells C from C++, for a compiler that does both."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    name: str  # as `-x` takes it
    compiler_proper: str
    library: str  # which is installed together with the language's headers
    sources: tuple[str, ...]  # the endings of the files that are compiled
    # Each with the first version of GCC that knows it. The newest that is known is used.
    standards: tuple[tuple[int, str], ...]
    older_flags: tuple[tuple[str, ...], ...]  # tried in turn on a jury's program that fails
    sample: str


C = Dialect(
    name="c",
    compiler_proper="cc1",
    library="libc.so",
    sources=(".c",),
    standards=((8, "gnu17"), (5, "gnu11")),
    older_flags=(("-std=gnu11", "-fcommon", "-fgnu89-inline", "-fpermissive"),),
    sample="""\
#include <stdio.h>
int main(void) {
    int number;
    return scanf("%d", &number) != 1 || printf("%d\\n", 2 * number) < 0;
}
""",
)
CPP = Dialect(
    name="c++",
    compiler_proper="cc1plus",
    library="libstdc++.so",
    sources=(".cpp", ".cc", ".cxx", ".c++", ".C", ".c"),
    standards=((10, "gnu++20"), (8, "gnu++2a"), (5, "gnu++17")),
    older_flags=tuple((f"-std=gnu++{year}", "-fpermissive") for year in (17, 14, 11)),
    sample="""\
#include <cstdio>
int main() {
    int *number = new int;
    return std::scanf("%d", number) != 1 || std::printf("%d\\n", 2 * *number) < 0;
}
""",
)
