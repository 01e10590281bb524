from dataclasses import replace
from pathlib import Path

import numpy
import pytest

from pansa_grader.languages import open_sandbox
from pansa_grader.sandbox import SandboxError
from pansa_problems.package import Program
from tests.support.boxes import LAYERS, ROOMY

NUMPY = Path(numpy.__file__).parent
NUMERICAL = """\
import sys
print("numpy.random" in sys.modules)
import ctypes, numpy as np
square = np.ones((300, 300))
print(int((square @ square).sum()), np.linalg.det(np.eye(2)), np.unique([2, 1, 2]))
print(ctypes.CDLL(np._core._multiarray_umath.__file__).scipy_openblas_get_num_threads64_())
print(np.random.randint(1 << 62))
"""
READING = """\
import os, sys
for path in sys.argv[1:]:
    try:
        os.listdir(path) if os.path.isdir(path) else open(path).read()
        print("open")
    except OSError:
        print("closed")
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    (folder / "numpy").symlink_to(NUMPY)
    for name, text in {"listed": "print('hello')", "other": "", "pansa_solvers": ""}.items():
        (folder / name).mkdir()
        (folder / name / "__init__.py").write_text(text)
    (folder / "single.py").write_text("ANSWER = 42")
    (folder / "broken.py").write_text("raise ImportError('built for another Python')")
    return folder


@pytest.fixture(scope="module", params=LAYERS)
def stocked(request, folder):
    try:
        sandbox = open_sandbox(request.param, python_packages=folder)
    except SandboxError as error:
        pytest.skip(str(error))
    with sandbox:
        yield sandbox


def listing(source, *names):
    return replace(Program.from_source(source), python_packages=names)


def test_numpy_is_imported_once_with_one_thread_and_a_fresh_seed(stocked):
    with stocked.open(listing(NUMERICAL, "numpy")) as box:
        first, second = (box.run(b"", ROOMY).stdout.decode().splitlines() for _ in range(2))
    assert first[:3] == second[:3] == ["True", "27000000 1.0 [1 2]", "1"]
    assert first[3] != second[3]


def test_a_box_reads_only_the_packages_that_its_problem_lists(stocked, folder):
    paths = [folder / "listed/__init__.py", folder / "other/__init__.py", NUMPY / "__init__.py"]
    for names, first in ((("listed",), b"open"), ((), b"closed")):
        with stocked.open(listing(READING, *names)) as box:
            assert box.run(b"", ROOMY, args=paths).stdout.split() == [first, b"closed", b"closed"]


def test_a_package_may_be_one_file_and_what_its_import_prints_is_not_output(stocked):
    source = "import listed, single\nprint(single.ANSWER)\nimport other"
    with stocked.open(listing(source, "listed", "single")) as box:
        facts = box.run(b"", ROOMY)
    assert (facts.stdout, facts.exception) == (b"42\n", "ModuleNotFoundError")


def test_a_worker_announces_its_packages_but_not_pansas(stocked):
    assert stocked.toolchains["python3-numpy"] == f"numpy {numpy.__version__}"
    assert "python3-pansa_solvers" not in stocked.toolchains


@pytest.mark.parametrize(
    ("name", "cause"), [("broken", "built for another Python"), ("scipy", "scipy, which is not")]
)
def test_a_package_that_does_not_work_is_the_hosts_fault(stocked, name, cause):
    with pytest.raises(SandboxError, match=cause):
        stocked.open(listing("", name))


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(SandboxError, match="nowhere, cannot be read"):
        open_sandbox(python_packages=tmp_path / "nowhere")
