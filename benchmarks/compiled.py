"""What compiled languages cost in a box, against the same work done plainly.

A tiny C++ test is set against a plain exec of the same source, with the same input and its output
captured. Opening a box for a `bits/stdc++.h` solution is set against `g++ -O2`. Java is set against
plain `javac` and `java`. Rounds alternate, and the medians of the time that passed are printed.

    python benchmarks/compiled.py [--quick] [--layers auto|landlock|bubblewrap]
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from pansa_grader.languages import open_sandbox
from pansa_problems.limits import Limits
from pansa_problems.package import Program

TESTS = 100
LIMITS = Limits(time_ms=1000, memory_kib=256 * 1024, output_bytes=1 << 20)
SOLUTION = """\
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<long long> values(n);
    for (auto &value : values) cin >> value;
    sort(values.begin(), values.end());
    map<long long, int> counts;
    for (auto value : values) counts[value]++;
    cout << counts.size() << " " << values[n / 2] << "\\n";
}
"""
JAVA = """\
public class Main {
    public static void main(String[] args) {
        System.out.println(42);
    }
}
"""
INPUT, ANSWER = b"5\n3 1 4 1 5\n", b"4 3\n"


def timed_ms(action, times=1):
    started = time.perf_counter()
    for _ in range(times):
        action()
    return (time.perf_counter() - started) * 1000 / times


def compare(title, boxed, plain, *, rounds, times=1, target):
    pairs = [(timed_ms(boxed, times), timed_ms(plain, times)) for _ in range(rounds)]
    boxed_ms, plain_ms = map(median, zip(*pairs, strict=True))
    print(
        f"{title:28}in a box {boxed_ms:8.2f} ms   plain {plain_ms:8.2f} ms   "
        f"ratio {boxed_ms / plain_ms:.2f} (at most {target})"
    )


def measure_cpp(sandbox, folder, rounds):
    program = Program.from_source(SOLUTION, language="cpp")
    (folder / "main.cpp").write_text(SOLUTION)
    (folder / "input").write_bytes(INPUT)
    command = [sandbox.interpreters["cpp"].executable, "-O2", "main.cpp", "-o", "main"]

    def run_plainly():
        with open(folder / "input", "rb") as given:
            done = subprocess.run([folder / "main"], stdin=given, stdout=subprocess.PIPE)
        assert done.stdout == ANSWER

    def run_boxed():
        assert box.run(INPUT, LIMITS).stdout == ANSWER

    with sandbox.open(program) as box:
        sandbox.await_background()  # the precompiled header, which a machine makes once
        compare(
            "compiling bits/stdc++.h",
            lambda: sandbox.open(program).close(),
            lambda: subprocess.run(command, cwd=folder, check=True),
            rounds=rounds,
            target=0.4,
        )
        compare("a tiny C++ test", run_boxed, run_plainly, rounds=3 * rounds, times=TESTS, target=2)


def measure_java(sandbox, folder, rounds):
    program = Program.from_source(JAVA, language="java")
    (folder / "Main.java").write_text(JAVA)
    java = Path(sandbox.interpreters["java"].executable)

    def run_plainly():
        assert subprocess.check_output([java, "Main"], cwd=folder) == b"42\n"

    def run_boxed():
        assert box.run(b"", LIMITS).stdout == b"42\n"

    with sandbox.open(program) as box:
        compare(
            "compiling Java",
            lambda: sandbox.open(program).close(),
            lambda: subprocess.run([java.with_name("javac"), "Main.java"], cwd=folder, check=True),
            rounds=rounds,
            target=1,
        )
        compare("a tiny Java test", run_boxed, run_plainly, rounds=3 * rounds, times=5, target=1.2)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="2 rounds, not 9")
    parser.add_argument("--layers", default="auto")
    options = parser.parse_args()
    with open_sandbox(options.layers) as sandbox, tempfile.TemporaryDirectory() as folder:
        print(" + ".join(sandbox.layers))
        for language, measure in {"cpp": measure_cpp, "java": measure_java}.items():
            if language in sandbox.interpreters:
                measure(sandbox, Path(folder), 2 if options.quick else 9)
            else:
                print(f"{language} is not installed")


if __name__ == "__main__":
    main()
