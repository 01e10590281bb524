"""Programs in compiled languages: their files, their scripts and their protocols."""

import re

import pytest

from pansa_problems.frozen import freeze, thaw
from pansa_problems.package import PackageError, Protocol
from pansa_problems.reader import data_files, read_as_first_release
from pansa_problems.toolchains import all_toolchains, limited_to, required_toolchains
from tests.support.packages import ECHO, package, package_files

MAIN = "int main() {}\n"
STOCK = "#define OK_EXIT_CODE 0xAC\n#define OK_EXIT_CODE 0\nvoid registerTestlibCmd(int, char);"
PATCHED = "#define OK_EXIT_CODE 42\n"
CHECK = '#include "testlib.h"\nint main(int c, char** v) { registerTestlibCmd(c, v); }'
VALIDATE = "#include <testlib.h>\nint main() { registerValidation(); }"


def checker(files):
    return package(more={f"output_validator/{n}": t for n, t in files.items()}).output_validator


def test_a_folder_keeps_its_sources_headers_and_data_but_no_binary():
    files = {"a.cc": '#include "x/b.h"', "m.cpp": MAIN, "x/b.h": '#include "c.h"', "x/c.h": ""}
    read = checker(files | {"words": "w", "old": b"\x7fELF"})
    assert (read.language, read.entry, read.files) == ("cpp", "m.cpp", files)
    assert read.data_files == {"words": b"w"}


def test_a_single_file_finds_its_header_beside_it():
    read = package(more={"input_validators/v.cpp": VALIDATE, "input_validators/testlib.h": STOCK})
    (validator,) = read.input_validators
    assert (set(validator.files), validator.protocol) == ({"v.cpp", "testlib.h"}, Protocol.TESTLIB)
    assert not read.has_skipped_validators
    assert "skipped" not in str(read.notes)


def test_java_starts_in_main_or_in_the_declared_class():
    source = "public static void main(String[] a) {}"
    files = {f"submissions/accepted/j/{name}.java": source for name in ("A", "Main", "Z")}
    assert package(more=files).solutions[1].program.entry == "Main.java"
    files["submissions/submissions.yaml"] = "accepted/j: {entrypoint: Z}"
    assert package(more=files).solutions[1].program.entry == "Z.java"


@pytest.mark.parametrize(
    ("files", "protocol"),
    [
        ({"c.cpp": CHECK, "testlib.h": STOCK}, Protocol.TESTLIB),
        ({"c.cpp": CHECK, "testlib.h": PATCHED}, Protocol.ICPC),
        ({"c.cpp": PATCHED + CHECK, "testlib.h": STOCK}, Protocol.ICPC),
        ({"c.cpp": '#include "testlib.h"\n' + MAIN, "testlib.h": STOCK}, Protocol.ICPC),
    ],
)
def test_only_a_stock_testlib_checker_is_taken_for_one(files, protocol):
    assert checker(files).protocol is protocol


def test_a_declared_protocol_holds_and_is_stored():
    declared = "protocols: {output_validator: testlib, full_points: 100}"
    read = package(more={"output_validator/c.py": "", "pansa.yaml": declared})
    stored = thaw(freeze(read), {})
    assert (stored.output_validator.protocol, stored.full_points) == (Protocol.TESTLIB, 100)


@pytest.mark.parametrize(
    "scripts",
    [
        {"build": "#!/bin/sh\nset -e\ng++ -O2 -std=c++17 -Wall \\\n  c.cpp -o run\n"},
        {"build": "c++ -o check c.cpp", "run": 'exec "$(dirname "$0")/check" "$@"'},
        {"build": 'cd "$(dirname $0)"\ng++ c.*', "run": 'D=$(dirname "$0")\n"$D"/a.out $@'},
        {"build": "\ufeff# Build\r\ng++ c.cpp \\\r\n -o run\r\n"},
        {"build": "g++ c.cpp -o run", "run": b"\x7fELF"},
    ],
)
def test_plain_scripts_name_the_program(scripts):
    read = checker({"c.cpp": MAIN, "unused.cpp": MAIN} | scripts)
    assert (read.language, read.files) == ("cpp", {"c.cpp": MAIN})


def test_a_script_may_define_macros_or_start_python():
    read = checker({"c.c": MAIN, "build": "cc -DA -DB=2 c.c -o run"})
    assert read.files["c.c"] == "#define A 1\n#define B 2\n#line 1\n" + MAIN
    read = checker({"a.py": "", "b.py": "", "run": 'python3 "${0%/*}/b.py" "$@"'})
    assert (read.language, read.entry) == ("python3", "b.py")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"build": "make"}, "`build` script that does more than compile or start it: make"),
        ({"build": "g++ c.cpp -o run\nsed -i s/a/b/ run"}, "sed -i s/a/b/ run"),
        ({"build": "g++ c.cpp -o run && rm c.cpp"}, "&& rm c.cpp"),
        ({"build": "g++ c.cpp -lgmp -o run"}, "-lgmp"),
        ({"build": "g++ c.cpp -o other"}, "makes no `run`"),
        ({"build": "g++ c.cpp -o c", "run": './c "$2" "$1"'}, './c "$2" "$1"'),
        ({"build": "g++ absent.cpp -o run"}, "has no source in C++"),
        ({"c.cpp": CHECK}, "needs testlib.h"),
        ({"d.java": ""}, "mixes C++, Java"),
        ({"c.cpp": b"\xff\x00\x80"}, "c.cpp is not text"),
    ],
)
def test_what_is_not_plain_is_refused_by_name(files, cause):
    with pytest.raises(PackageError, match=re.escape(cause)):
        checker({"c.cpp": MAIN} | files)


OPTIONAL = {
    "input_validators/v.cpp": MAIN,
    "submissions/accepted/a.c": MAIN,
    "submissions/wrong_answer/W.java": "",
}


def test_optional_programs_are_left_out_where_their_toolchain_is_missing():
    read = package(more=OPTIONAL | {"submissions/accepted/echo.py": None})
    assert (required_toolchains(read), all_toolchains(read)) == (set(), {"c", "cpp"})
    limited = limited_to(read, {"python3", "java"})
    assert [solution.program.language for solution in limited.solutions] == ["java"]
    assert (limited.reference, limited.input_validators) == (None, ())
    assert limited.has_skipped_validators
    assert "install gcc, g++" in str(limited.notes[-1])


def test_a_compiled_validators_data_files_never_refuse_its_package(monkeypatch):
    monkeypatch.setattr(data_files, "MAX_DATA_FILE_BYTES", 3)
    read = package(more={"input_validators/v/v.c": MAIN, "input_validators/v/words": "four"})
    assert (read.input_validators, read.has_skipped_validators) == ((), True)
    assert "input_validators/v is skipped" in "".join(map(str, read.notes))


def test_a_checker_and_a_reference_that_gives_answers_are_required():
    more = {
        "pansa.yaml": "reference: accepted/a.c",
        "data/secret/2.in": "",
        "output_validator/C.java": "",
    }
    assert required_toolchains(package(more=OPTIONAL | more)) == {"c", "java"}


def test_the_first_release_still_knows_only_python():
    scripted = {
        "submissions/accepted/s/a.py": ECHO,
        "submissions/accepted/s/run": 'python3 a.py "$@"',
    }
    files = package_files(more=OPTIONAL | scripted)
    read = read_as_first_release(files)
    assert [solution.program.name for solution in read.solutions] == [
        "submissions/accepted/echo.py"
    ]
    assert (read.input_validators, read.has_skipped_validators) == ((), True)


def test_a_languages_included_files_stand_in_for_the_default_ones():
    more = {"include/default/words": "a", "include/cpp/main.cpp": MAIN, "include/cpp/g.h": ""}
    read = thaw(freeze(package(more=more)), {})
    assert read.submission("", "pypy3").data_files == read.reference.data_files == {"words": b"a"}
    program = read.submission("mine", "cpp")
    assert (program.files[program.entry], program.files[program.driver]) == ("mine", MAIN)
    assert ("g.h" in program.files, program.data_files) == (True, {})


def test_a_driver_must_show_how_it_imports_the_submission():
    with pytest.raises(PackageError, match="include/python3: it is not clear"):
        package(more={"include/python3/__main__.py": "import one, other"})
