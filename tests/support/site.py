"""The whole service in the test's own process, with a worker that works when it is told to."""

from contextlib import closing

from pansa_problems.reports import Checks
from pansa_service.access.viewer import HOST, Viewer
from pansa_service.accounts import tokens, users
from pansa_service.app import create_app
from pansa_service.problems.finding import find_problem
from pansa_service.problems.revisions import source_revision
from pansa_service.queue import workers
from pansa_service.service import Service
from pansa_service.testsets.building import queue_build
from pansa_worker.jobs import grading
from pansa_worker.slot import Slot

# Solutions to the `tiny` problem: the sum of N integers.
RIGHT = "input()\nprint(sum(map(int, input().split())))\n"
WRONG = "input()\nprint(sum(abs(int(x)) for x in input().split()))\n"  # passes the samples
# Wrong on one input, which the generator is most unlikely to make.
SLY = "input()\nv = list(map(int, input().split()))\nprint(sum(v) + (v == [7, -7, 77, 0, 1]))\n"
SLY_INPUT = "5\n7 -7 77 0 1\n"
PASSWORD = "correct horse"


def quick_version(site, *, seed=None, activate=True):
    """Build a new version of `tiny` without the whole gate, and do all other waiting jobs."""
    with site.service.database.read() as session:
        revision = source_revision(session, find_problem(session, HOST, "tiny").id)
    package = site.service.library.package(revision.id)
    with site.service.database.write() as session:
        queue_build(session, revision, package, Checks.QUICK, seed=seed, activate=activate)
    site.work()


def during_first_test(monkeypatch, action):
    """Have the next judging do this once, when its first test has run."""
    real, pending = grading.judge, [action]

    def judge(runner, test_set, source, language, on_test, *others):
        def after(index, result):
            on_test(index, result)
            while pending:
                pending.pop()()

        return real(runner, test_set, source, language, after, *others)

    monkeypatch.setattr(grading, "judge", judge)


class Site:
    def __init__(self, settings, sandbox):
        self.service = Service(settings)
        self.app = create_app(self.service)
        self.sandbox = sandbox
        self.visitor = Caller(self, None, None)

    def user(self, name, *, admin=False, password=None):
        """Hashing is slow, so a user has a password only if the test needs one."""
        user = users.new_user(name, password, is_admin=admin)
        with self.service.database.write() as session:
            users.store_user(session, user)
        return Caller(self, Viewer.of(user), tokens.create_token(self.service, HOST, name))

    def announce_worker(self, slots=1):
        interpreters = {name: i.description for name, i in self.sandbox.interpreters.items()}
        with self.service.database.write() as session:
            workers.heartbeat(session, workers.WorkerFacts("test", slots, 1.0, "", interpreters))

    def work(self, jobs=None):
        """Do that many jobs, or all that there are, in the real sandbox."""
        with closing(Slot(self.service, self.sandbox, "test", 1)) as slot:
            if jobs is None:
                slot.work()
            for _ in range(jobs or 0):
                assert slot.do_next(), "the queue is empty"

    def close(self):
        self.service.close()


class Caller:
    """Calls the API as one user; paths are below /api/v1."""

    def __init__(self, site, viewer, token):
        self.site, self.viewer, self.token = site, viewer, token

    def call(self, method, path, headers=None, **options):
        auth = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        url = path if path.startswith("/api/") else "/api/v1" + path
        client = self.site.app.test_client()
        return client.open(url, method=method, headers={**auth, **(headers or {})}, **options)

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, **options):
        return self.call("POST", path, **options)

    def submit(self, source, problem="tiny", **fields):
        response = self.post("/submissions", json={"problem": problem, "source": source, **fields})
        assert response.status_code == 202, response.json
        return response.json["id"]

    def read(self, submission_id):
        return self.get(f"/submissions/{submission_id}").json

    def judged(self, source, problem="tiny", **fields):
        """Submit, have it graded (not yet diagnosed), and give the submission."""
        submission_id = self.submit(source, problem, **fields)
        self.site.work(1)
        return self.read(submission_id)
