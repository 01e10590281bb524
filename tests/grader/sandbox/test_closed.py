"""A program can reach nothing outside its box, with either layer alone and as any user."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pydantic
import pytest

from pansa_grader.languages import open_sandbox
from pansa_problems.package import Program
from tests.support.boxes import LAYERS, ROOMY, run, run_plainly
from tests.support.canaries import ATTEMPTS, UNCONFINED
from tests.support.compiled_canaries import COMPILERS_RIGHTS, SOURCE

ROOT = Path(__file__).parents[3]
NOBODY = 65534
USERS = ["root", "ordinary"] if os.geteuid() == 0 else ["ordinary"]
SOURCES = {
    "workers/pansa_grader": "pansa_grader",
    "problems/pansa_problems": "pansa_problems",
    "tests/support": "tests/support",
    "tests/grader/sandbox/programs": "tests/grader/sandbox/programs",
}
# The grader imports pydantic, which the system's Python may lack.
LIBRARIES = "pydantic", "annotated_types", "typing_extensions", "typing_inspection"


@pytest.fixture(scope="module")
def python_as():
    """Runs Python in a copy of the sources, as the checkout may be closed to other users."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        for source, target in SOURCES.items():
            unneeded = shutil.ignore_patterns("bundled")
            shutil.copytree(ROOT / source, Path(folder, target), ignore=unneeded)
        installed = Path(pydantic.__file__).parents[1]
        for path in (path for name in LIBRARIES for path in installed.glob(f"{name}*")):
            (shutil.copytree if path.is_dir() else shutil.copy)(path, Path(folder, path.name))

        def printed(user, *args):
            python, identity = sys.executable, {}
            if user == "ordinary" and os.geteuid() == 0:
                identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
                python = python_open_to(identity)
            command = [python, *args]
            environment = {"PATH": os.environ["PATH"]}
            done = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, text=True, **identity
            )
            assert done.returncode == 0, done.stderr
            return done.stdout

        yield printed


def outcomes(python_as, user, layers):
    return json.loads(python_as(user, "-m", "tests.support.canaries", layers))


def python_open_to(identity):
    check = f"import sys; assert sys.version_info[:2] == {sys.version_info[:2]}"
    for python in (sys.executable, "/usr/bin/python3"):
        try:
            subprocess.run([python, "-c", check], check=True, capture_output=True, **identity)
        except (OSError, subprocess.CalledProcessError):
            continue
        return python
    pytest.skip("Install this version of Python where every user can run it.")


@pytest.mark.parametrize("user", USERS)
def test_every_attempt_works_without_a_sandbox(python_as, user):
    assert outcomes(python_as, user, UNCONFINED) == dict.fromkeys(ATTEMPTS, "worked")


@pytest.mark.parametrize("user", USERS)
@pytest.mark.parametrize("layers", [*LAYERS, "auto"])
def test_every_attempt_is_refused_in_a_box(python_as, sandbox_with, user, layers):
    sandbox_with(layers)  # skips if this machine lacks the layer
    assert outcomes(python_as, user, layers) == dict.fromkeys(ATTEMPTS, "refused")


@pytest.fixture(scope="module")
def compiled_outcomes(python_as):
    """The attempts of a C program, of a compiler that was taken over, and of a source."""
    if not shutil.which("gcc"):
        pytest.skip("Install gcc.")
    with tempfile.TemporaryDirectory() as built:
        os.chmod(built, 0o1777)
        subprocess.run(["gcc", SOURCE, "-o", f"{built}/attempts"], check=True)
        command = ["gcc", "-c", "-xc", "-", "-o", f"{built}/canary.o"]
        subprocess.run(command, input=b"int canary(void) { return 0; }", check=True)
        yield lambda user, layers: json.loads(
            python_as(user, "-m", "tests.support.compiled_canaries", layers, built)
        )


def worked(found):
    return {kind: {name for name in them if them[name] == "worked"} for kind, them in found.items()}


def test_every_compiled_attempt_works_without_a_sandbox(compiled_outcomes):
    found = compiled_outcomes("ordinary", UNCONFINED)
    assert worked(found) == {kind: set(them) for kind, them in found.items()}


@pytest.mark.parametrize(
    ("user", "layers"), [*((user, it) for user in USERS for it in LAYERS), ("ordinary", "auto")]
)
def test_every_compiled_attempt_is_refused_in_a_box(compiled_outcomes, sandbox_with, user, layers):
    sandbox_with(layers)
    found = compiled_outcomes(user, layers)
    assert worked(found) == {"program": set(), "compiler": COMPILERS_RIGHTS, "source": set()}
    assert found["program"]["execute"] == "refused"  # the last attempt, so it made them all


def test_an_ordinary_user_can_keep_every_limit(python_as):
    script = """
from pansa_grader.doctor import self_test
from pansa_grader.languages import open_sandbox
with open_sandbox() as sandbox:
    print([check for check in self_test(sandbox) if not check.passed])
"""
    assert python_as("ordinary", "-c", script) == "[]\n"


@pytest.fixture(scope="module")
def own_python(tmp_path_factory):
    """A copy of this interpreter with no bytecode, and a canary among its installed packages."""
    prefix = tmp_path_factory.mktemp("python")
    library = Path(sysconfig.get_path("stdlib"))
    copy = prefix / library.parent.name / library.name
    bulk = "__pycache__", "site-packages", "test", "idlelib", "config-*", "ensurepip", "_test*"
    shutil.copytree(library, copy, ignore=shutil.ignore_patterns(*bulk), symlinks=True)
    for shared in library.parent.glob("lib*.so*") if sys.base_prefix != "/usr" else ():
        (copy.parent / shared.name).symlink_to(shared)
    (copy / "site-packages").mkdir()
    (copy / "site-packages/solver.py").write_text("ANSWER = 42\n")
    (prefix / "bin").mkdir()
    return Path(shutil.copy(os.path.realpath(sys.executable), prefix / "bin/python3"))


LIBRARY_ATTEMPTS = """
import fractions, os
library = os.path.dirname(fractions.__file__)
print(os.path.exists(fractions.__spec__.cached))
for name, mode in ("this.py", "r"), ("this.py", "a"), ("site-packages/solver.py", "r"):
    try:
        open(os.path.join(library, name), mode)
        print("worked")
    except OSError:
        print("refused")
"""


def test_the_library_is_open_to_a_plain_program(own_python, tmp_path):
    printed = run_plainly(own_python, LIBRARY_ATTEMPTS, tmp_path).stdout.split()
    assert printed == [b"False", b"worked", b"worked", b"worked"]


@pytest.mark.parametrize("layers", LAYERS)
def test_the_library_gets_bytecode_and_is_read_only_and_its_packages_are_closed(
    own_python, sandbox_with, layers
):
    sandbox_with(layers)
    with open_sandbox(layers, {"python3": own_python}) as sandbox:
        printed = run(sandbox, LIBRARY_ATTEMPTS).stdout.split()
    assert printed == [b"True", b"worked", b"refused", b"refused"]


def test_a_program_cannot_read_another_box(one_layer):
    where = "import os; print(os.path.abspath(__file__)) # secret"
    with one_layer.open(Program("other", {"other.py": where}, "other.py")) as other:
        path = other.run(b"", ROOMY).stdout
        facts = run(one_layer, "print(open(input()).read())", path)
    assert facts.exception in ("PermissionError", "FileNotFoundError")


def test_a_run_leaves_nothing_for_the_next(one_layer):
    source = """
import builtins, math, os, sys
print(hasattr(builtins, "kept"), hasattr(math, "kept"), os.umask(0o777), os.listdir("."))
print(repr(sys.stdin.read(2)), os.fstat(1).st_size, os.environ.get("KEPT"))
builtins.kept = math.kept = os.environ["KEPT"] = "yes"
os.chdir("/")
"""
    with one_layer.open(Program.from_source(source)) as box:
        first, *later = (box.run(b"abcdef", ROOMY).stdout for _ in range(4))
    assert first.startswith(b"False False")
    assert later == [first] * 3


def test_no_test_stays_in_the_memory_that_later_runs_inherit(sandbox_with):
    source = """
import gc, sys
wanted = sys.argv[1][::-1]
held = (it for holder in gc.get_objects() for it in gc.get_referents(holder))
print(any(isinstance(it, (str, bytes)) and it is not wanted and wanted in str(it) for it in held))
"""
    thaw = "import gc; gc.unfreeze(); kept = [input()]\n"
    with sandbox_with().open(Program.from_source(thaw + source)) as box:
        assert box.run(b"a hidden test\n", ROOMY, args=["tset neddih"]).stdout == b"True\n"
        assert box.run(b"another\n", ROOMY, args=["tset neddih"]).stdout == b"False\n"


def test_a_program_holds_none_of_the_servers_descriptors_however_high(one_layer):
    source = """
import os
def is_open(descriptor):
    try:
        return bool(os.fstat(descriptor))
    except OSError:
        return False
print(*filter(is_open, range(2000)))
"""
    run(one_layer, "")  # uses up any box that was started ahead
    crowd = [os.open(os.devnull, os.O_RDONLY) for _ in range(200)]
    try:
        assert run(one_layer, source).stdout == b"0 1 2 63\n"
    finally:
        for descriptor in crowd:
            os.close(descriptor)


IN_A_TERMINAL = """
import fcntl, os, sys, termios
from pansa_grader.languages import open_sandbox
from tests.support.boxes import run
_, terminal = os.openpty()
fcntl.ioctl(terminal, termios.TIOCSCTTY, 0)
with open_sandbox(sys.argv[1]) as sandbox:
    for path in ("/dev/tty", os.ttyname(terminal)):
        for mode in (os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_ACCMODE):
            os.close(os.open(path, mode))
            print(run(sandbox, f"import os; os.open({path!r}, {mode})").exception)
"""


def test_the_terminal_of_the_session_is_out_of_reach(one_layer):
    command = [sys.executable, "-c", IN_A_TERMINAL, *one_layer.layers]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, start_new_session=True)
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.split()) == 8
    assert set(done.stdout.split()) <= {"PermissionError", "FileNotFoundError", "OSError"}


def test_the_kernel_sends_no_signal_for_a_program(one_layer):
    source = "import fcntl, os\nfcntl.fcntl(2, fcntl.F_SETFL, os.{})"
    assert run(one_layer, source.format("O_NONBLOCK")).exception is None
    assert run(one_layer, source.format("O_ASYNC")).exception == "PermissionError"
