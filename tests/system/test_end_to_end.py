"""The main job through the real web server, broker and worker."""

import shutil
import sys

import pytest

from pansa_problems.bundled import bundled_folders
from pansa_problems.files import read_folder
from pansa_service.access.viewer import HOST
from pansa_service.authoring.packages import import_problem
from tests.support.cluster import Cluster
from tests.support.site import RIGHT, WRONG
from tests.support.stores import TINY

SOURCES = {
    "AC": "input()\nprint(sum(map(int, input().split())), end='  \\n\\n')",
    "WA": WRONG,
    "PE": "input()\nprint()\nprint('', sum(map(int, input().split())))",
    "TLE": "while True: pass",
    "MLE": "bytearray(10**12)",
    "OLE": "import os\nwhile True: os.write(1, b'x' * 2**20)",
    "RE": "raise KeyError",
    "CE": "print(",
}
# It accepts the answers themselves, and breaks down on anything else.
FRAIL_CHECKER = b"import sys\nsys.exit(42 if sys.stdin.read() == open(sys.argv[2]).read() else 1)\n"
# test_wheel.py has a real worker cross-check on as many inputs as usual.
BRIEF_WORKER = """
from pansa_cli.main import main
from pansa_grader.building import cross_check
cross_check.RANDOM_INPUTS = 10
main()
"""


@pytest.fixture(params=["sqlite", "postgresql and redis"])
def cluster(request, tmp_path, tiny_store):
    servers = {}
    if request.param != "sqlite":
        servers["database_url"] = request.getfixturevalue("postgres").new_database()
        servers["redis_url"] = request.getfixturevalue("redis_server").url
    with Cluster(tmp_path, tiny_store, diagnoses_per_hour=2, **servers) as cluster:
        cluster.start_worker(slots=2, program=(sys.executable, "-c", BRIEF_WORKER))
        cluster.start_web()
        yield cluster


def test_every_verdict_a_diagnosis_and_new_tests(cluster):
    learner, admin = cluster.user("민지"), cluster.user("teacher", admin=True)

    judged = {verdict: learner.judged(source) for verdict, source in SOURCES.items()}
    assert {verdict: got["verdict"] for verdict, got in judged.items()} == {v: v for v in SOURCES}
    assert learner.finished(f"/submissions/{judged['WA']['id']}/diagnosis")["counterexample"]

    reply = admin.post("/problems/tiny/test-sets", json={"seed": 1, "activate": True})
    assert admin.finished(reply.headers["Location"])["status"] == "active"
    assert (learner.judged(RIGHT)["test_set"], learner.read(judged["AC"]["id"])["test_set"]) == (
        2,
        1,
    )

    files = {name: data for name, data in read_folder(TINY).items() if "wrong_answer" not in name}
    import_problem(
        cluster.service, HOST, "frail", files | {"output_validator/check.py": FRAIL_CHECKER}
    )
    assert admin.finished("/problems/frail/test-sets/1")["status"] == "active"
    assert learner.judged(WRONG, "frail")["verdict"] == "JE"

    if shutil.which("pypy3"):
        on_pypy = learner.judged("print(", language="pypy3")
        assert (on_pypy["verdict"], on_pypy["interpreter"][:4]) == ("CE", "PyPy")


@pytest.fixture(scope="module")
def bundled_cluster(tmp_path_factory, full_store):
    with Cluster(tmp_path_factory.mktemp("bundled"), full_store, diagnoses_per_hour=0) as cluster:
        cluster.start_worker()
        cluster.start_web()
        yield cluster, cluster.user("learner")


@pytest.mark.parametrize(
    ("problem", "approach", "verdict", "score"),
    [
        ("life", "accepted/padded_prefix_sums", "AC", 140),
        ("life", "time_limit_exceeded/direct_counting", "TLE", 100),
        ("life", "time_limit_exceeded/scatter_from_live_cells", "TLE", 100),
        ("zoo", "accepted/recurrence", "AC", 100),
        ("zoo", "accepted/two_big_integers", "AC", 100),
        ("zoo", "accepted/deep_recursion", "AC", 100),
        ("zoo", "run_time_error/table_by_lion_count", "MLE", 0),
        ("zoo", "run_time_error/all_big_integers", "MLE", 0),
        ("farmland", "accepted/all_corners_at_once", "AC", 100),
        ("farmland", "time_limit_exceeded/scan_second_rectangles", "TLE", 0),
        ("farmland", "rejected/zero_width_rectangles", "WA", 0),
    ],
)
def test_each_known_approach_gets_its_verdict(bundled_cluster, problem, approach, verdict, score):
    cluster, learner = bundled_cluster
    source = (bundled_folders()[problem] / "submissions" / f"{approach}.py").read_text()

    submission = learner.judged(source, problem)

    assert (submission["verdict"], submission["score"]) == (verdict, score)
    assert cluster.answers("/readyz")
