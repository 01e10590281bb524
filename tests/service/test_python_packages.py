"""A problem that lists numpy, from its package to a learner's hint."""

from pathlib import Path

import numpy
import pytest

from pansa_grader.languages import open_sandbox
from pansa_problems.drafting.fields import FieldError
from pansa_problems.drafting.judging import write_judging
from pansa_problems.drafting.tree import Tree
from pansa_problems.package import PackageError
from pansa_problems.reader.additions import read_additions
from pansa_problems.toolchains import checker_toolchains
from pansa_service.access.viewer import HOST
from pansa_service.authoring.packages import import_problem
from pansa_service.queue import workers
from tests.support.packages import package, package_files

ECHO = "import numpy as np\nprint(np.array([input()])[0])\n"
FILES = {
    "pansa.yaml": "python_packages: [numpy]\n",
    "statement/problem.en.md": "Echo the line.\n",
    "submissions/accepted/echo.py": ECHO,
    "input_validators/any.py": "import numpy\nraise SystemExit(42 if input() else 43)\n",
}


def test_the_jurys_programs_may_import_only_what_is_listed():
    listing = package(more=FILES)
    assert listing.reference.python_packages == ("numpy",)
    assert [program.python_packages for program in listing.input_validators] == [("numpy",)]
    assert checker_toolchains(listing) == {"python3-numpy"}
    assert not package(more={**FILES, "pansa.yaml": None}).solutions


@pytest.mark.parametrize("name", ["pansa_problems", "../numpy", "math", "scikit-learn"])
def test_what_is_no_packages_name_is_refused(name):
    with pytest.raises(PackageError, match="cannot be listed as a Python package"):
        package(more={"pansa.yaml": f"python_packages: ['{name}']"})


def test_the_editors_field_writes_the_list_and_refuses_a_bad_name():
    tree = Tree({}.__getitem__)
    write_judging(tree, None, {"python_packages": "scipy,numpy  scipy"}, ["python_packages"])
    assert read_additions(tree).python_packages == ("scipy", "numpy")
    with pytest.raises(FieldError, match="a-b cannot be listed"):
        write_judging(tree, None, {"python_packages": "a-b"}, ["python_packages"])


def test_only_a_worker_with_the_package_serves_its_problem(site, learner, sandbox):
    def announce(toolchains):
        with site.service.database.write() as session:
            workers.heartbeat(
                session, workers.WorkerFacts(str(len(toolchains)), 1, 1, "", toolchains)
            )

    # The whole of site-packages gives this worker a hundred toolchains.
    with open_sandbox(python_packages=Path(numpy.__file__).parents[1]) as stocked:
        site.sandbox = stocked
        announce(stocked.toolchains)
        import_problem(site.service, HOST, "echo", package_files(more=FILES))
        site.work()
        assert learner.get("/problems/echo").json["python_packages"] == ["numpy"]
        assert b"<dd>numpy</dd>" in site.app.test_client().get("/problems/echo").data
        assert learner.judged(ECHO, "tiny")["verdict"] == "RE"
        site.work()

        waiting = learner.submit(ECHO, "echo")
        site.sandbox = sandbox
        site.work()
        assert learner.read(waiting)["verdict"] is None
        site.sandbox = stocked
        site.work()
        assert learner.read(waiting)["verdict"] == "AC"

        other = learner.submit("import pytest", "echo")
        site.work()
        (hint,) = learner.get(f"/submissions/{other}/diagnosis").json["hints"]
        assert hint["message"]["en"].endswith("lets you import: numpy.")

    with site.service.database.write() as session:
        workers.sign_off(session, str(len(stocked.toolchains)))
    announce(sandbox.toolchains)
    refused = learner.post("/submissions", json={"problem": "echo", "source": ECHO})
    assert refused.status_code == 422 and b"the Python package numpy" in refused.data
