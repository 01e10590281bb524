"""A folder of a testcase.ac checkout becomes an ordinary package."""

import pytest

from pansa_problems.files import default_slug, read_path
from pansa_problems.limits import Limits
from pansa_problems.package import Comparison, PackageError, Protocol
from pansa_problems.reader import read_package
from tests.support.testcase_ac import METADATA, write_checkout

CPP = {
    "correct_a.py": None,
    "correct_fast.cpp": "int main() {}",
    "validator.cpp": '#include "testlib.h"\nint main() { registerValidation(); }',
}


@pytest.fixture
def read(tmp_path):
    return lambda more=(), **options: read_package(
        read_path(write_checkout(tmp_path, more, **options))
    )


def notes_of(package):
    return " ".join(map(str, (*package.files.notes, *package.notes)))


def test_the_title_number_limits_and_credit_are_kept_and_no_statement(read, tmp_path):
    package = read({"description.md": "Someone's text."})

    limits = package.limits(package.time_limit_ms)
    assert (package.titles, package.aliases, package.statements) == ({"ko": "두 배"}, ("77",), {})
    assert package.credit == "testcase.ac (MIT License) · 김저자, the contributors"
    assert package.files["LICENSE"].startswith(b"MIT License")
    assert {name: limits.of(name) for name in ("cpp", "python3", "pypy3", "java")} == {
        "cpp": Limits(500, 128 << 10, 64 << 20),
        "python3": Limits(3500, 288 << 10, 64 << 20),
        "pypy3": Limits(3500, 384 << 10, 64 << 20),
        "java": Limits(2000, 272 << 10, 64 << 20),
    }
    assert (package.comparison, package.solvers_must_agree) == (Comparison.JOINED_LINES, True)
    assert "left out: description.md" in notes_of(package)
    assert default_slug(tmp_path / "testcase/boj/77") == "boj-77"
    assert dict(package.files) == dict(read().files)


def test_samples_fixed_tests_and_both_kinds_of_generator_are_planned_in_that_order(read):
    package = read(
        {
            "testcase_1.txt": "5\r\n",
            "additional_1.in": "3\n",  # the sample again
            "edge.in.txt": "0\n",
            "edge.out.txt": "0\n",
            "generator_b.py": "print(1)",
            "singlegen_large.py": "print(99)",
            "singlegen_large.py.out": "198\n",
        }
    )

    stored = [test for test in package.tests if test.input_path or test.answer_path]
    assert [(t.name, bool(t.input_path), bool(t.answer_path)) for t in stored] == [
        ("sample/1-sample_1", True, True),
        ("secret/00-2-edge", True, True),
        ("secret/00-3-testcase_1", True, False),
        ("secret/41-singlegen_large", False, True),
    ]
    assert package.files[stored[2].input_path] == b"5\n"
    assert [len(package.seed_generators), len(package.single_generators)] == [2, 1]
    assert (len(package.tests), package.tests[-1]) == (44, stored[-1])


def test_compiled_programs_get_the_checkouts_own_testlib(read, tmp_path):
    checker = '#include "testlib.h"\nint main(int c, char** v) { registerTestlibCmd(c, v); }'
    folder = write_checkout(tmp_path, {"checker.cpp": checker}, place="boj/78")
    (write_checkout(tmp_path, CPP) / "checker.cpp").symlink_to(folder / "checker.cpp")

    package = read(CPP)

    for program in (package.output_validator, *package.input_validators):
        assert (program.files["testlib.h"], program.protocol) == ("// ours\n", Protocol.TESTLIB)
    assert package.trim_outputs  # as the collection's own runner does


def test_the_quickest_reference_that_can_run_gives_the_answers(read):
    boost = "#include <boost/rational.hpp>\nint main() {}"
    more = {"correct_0.rs": "fn main() {}", "correct_1.cpp": boost, "correct_z.c": "int main() {}"}
    package = read(more | {"rejected_slow.py": "pass"})

    assert package.reference.name == "submissions/accepted/correct_z.c"
    assert [solution.must_pass for solution in package.solutions] == [True] * 3
    assert "correct_0.rs is skipped: it is written in Rust" in notes_of(package)


def test_odd_limits_and_problems_with_no_input_are_taken(read):
    metadata = "title: Hello\ntimeLimitMs: 0\nmemoryLimitMb: 4\noutputOnly: true\n"
    none = dict.fromkeys(("generator_a.py", "sample_1.in", "sample_1.out"))
    package = read(none | {"metadata.yaml": metadata.encode("utf-16")})

    assert (package.time_limit_ms, package.memory_kib) == (2000, 16 << 10)
    assert package.language_limits["python3"].memory_kib == 40 << 10
    assert [package.files[test.input_path] for test in package.tests] == [b""]
    assert "no time limit" in notes_of(package) and "16 MiB" in notes_of(package)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"correct_a.py": None}, "has no reference"),
        ({"correct_a.py": None, "correct.go": "package main"}, "is written in Go"),
        ({"correct_a.py": None, "correct.cpp": "int f(int n);"}, "solved by a function"),
        ({"generator_a.py": None}, "no test other than samples"),
        ({"metadata.yaml": METADATA + "isSpecialJudge: true\n"}, "no checker.cpp"),
        ({"metadata.yaml": "timeLimitMs: soon\n"}, "metadata.yaml: timeLimitMs: should be"),
    ],
)
def test_what_cannot_be_judged_is_refused_by_name(read, more, cause):
    with pytest.raises(PackageError, match=cause):
        read(more)


def test_a_folder_outside_a_checkout_has_no_testlib_and_no_link_leaves_it(tmp_path):
    folder = write_checkout(tmp_path / "checkout", CPP)
    (tmp_path / "private").write_text("1\n")
    (folder / "testcase_2.txt").symlink_to(tmp_path / "private")
    with pytest.raises(PackageError, match="link that leaves"):
        read_path(folder)

    (folder / "testcase_2.txt").unlink()
    with pytest.raises(PackageError, match=r"validator\.cpp needs testlib\.h"):
        read_path(folder.rename(tmp_path / "77"))
