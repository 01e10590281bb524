"""Whatever a competitive programmer writes behaves as under a plain interpreter."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from pansa_grader.sandbox import Ending
from tests.support.boxes import EXTRA_PYTHON, run, run_plainly

IDIOMS = {path.stem: path.read_text() for path in Path(__file__).with_name("idioms").glob("*.py")}
FOR_CPYTHON = sorted(name for name in IDIOMS if not name.endswith("_pypy"))
# PyPy starts slowly, so it gets the idioms that lean on the sandbox rather than on the library.
PYPY_WORDS = "pypy|descriptor|paths|by_size|mapping|at_exit|own_stream|chained|quit|c_mod|thread"
FOR_PYPY = sorted(name for name in IDIOMS if re.search(PYPY_WORDS, name))
WITH_PATHS = [name for name in FOR_CPYTHON if any(w in name for w in ("path", "file", "_c_mod"))]
# What Python 3.15 adds on finding that it has no site-packages and no description of a terminal.
ADVICE = re.compile(r"\. Site initialization is .*|Cannot read termcap .*\n.*\n")
STDIN = "3\n1 2 3\n한글 text\r\nlast".encode()


def assert_as_plain(sandbox, language, source, folder):
    plain = run_plainly(sandbox.interpreters[language].executable, source, folder, STDIN)
    facts = run(sandbox, source, STDIN, language=language)
    assert ADVICE.sub("", facts.stderr.decode()) == plain.stderr.decode()
    assert facts.stdout == plain.stdout
    ending = Ending.SIGNALLED if plain.returncode < 0 else Ending.EXITED
    assert (facts.ending, facts.status) == (ending, abs(plain.returncode))


@pytest.mark.parametrize("python", [None, *filter(None, [EXTRA_PYTHON])], ids=str)
@pytest.mark.parametrize("idiom", FOR_CPYTHON)
def test_an_idiom_behaves_as_under_plain_cpython(sandbox_with, python, idiom, tmp_path):
    assert_as_plain(sandbox_with(python=python), "python3", IDIOMS[idiom], tmp_path)


@pytest.mark.parametrize("idiom", FOR_PYPY)
def test_an_idiom_behaves_as_under_plain_pypy(sandbox_with, idiom, tmp_path):
    if not shutil.which("pypy3"):
        pytest.skip("Install pypy3.")
    assert_as_plain(sandbox_with(), "pypy3", IDIOMS[idiom], tmp_path)


@pytest.mark.parametrize("idiom", WITH_PATHS)
def test_paths_work_with_either_layer_alone(one_layer, idiom, tmp_path):
    assert_as_plain(one_layer, "python3", IDIOMS[idiom], tmp_path)


def test_every_standard_module_that_imports_plainly_imports_in_a_box(one_layer, tmp_path):
    unwanted = {"antigravity", "this", "idlelib", "turtledemo", "__main__"}  # these act on import
    unwanted.add("_ios_support")  # and this runs a compiler to find a library
    names = sorted(sys.stdlib_module_names - unwanted)
    source = f"""
import warnings
warnings.simplefilter("ignore")
for name in {names}:
    try:
        __import__(name)
        print(name)
    except ImportError:
        pass
"""
    plain = run_plainly(one_layer.interpreters["python3"].executable, source, tmp_path)
    facts = run(one_layer, source)
    assert len(plain.stdout.split()) > 200
    assert facts.stdout.split() == plain.stdout.split(), facts.stderr


def test_recursion_through_c_has_more_stack_than_it_would_plainly(sandbox_with):
    source = """
import functools, sys
sys.setrecursionlimit(10**6)
@functools.lru_cache(None)
def depth(n): return n and 1 + depth(n - 1)
try:
    print(depth(100_000))
except RecursionError:
    print(sys.version_info[:2] in [(3, 12), (3, 13)] and 100_000)  # these count calls from C
"""
    assert run(sandbox_with(), source).stdout == b"100000\n"


def test_a_program_may_ask_whose_machine_it_is_on(any_python):
    sandbox, language = any_python
    source = "import getpass, pathlib\nprint(getpass.getuser(), pathlib.Path.home())"
    assert run(sandbox, source, language=language).stdout == b"pansa /home/pansa\n"


@pytest.mark.parametrize("line", ["try: import mmap\nfinally: pass", "mmap = __import__('mmap')"])
def test_an_anonymous_map_works_however_its_module_is_imported(sandbox_with, line):
    assert run(sandbox_with(), f"{line}\nprint(len(mmap.mmap(-1, 10)))").stdout == b"10\n"
