"""Faults to inflict on a real installation, and submissions whose verdicts are known."""

import itertools
import os
import secrets
import signal
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import psutil
import requests
from sqlalchemy import select

from pansa_service.queue import broker, jobs
from pansa_service.queue.leases import Lease
from pansa_service.storage.models import Job, Judging, Submission
from pansa_service.storage.states import JobKind
from tests.support.cluster import Cluster
from tests.support.servers import Postgres, Redis, wait_until
from tests.support.site import RIGHT, WRONG

SLOW = "import time\ntime.sleep(0.08)\n" + RIGHT  # long enough to be caught in mid-test
KNOWN = [
    *[(RIGHT, "AC"), (WRONG, "WA"), ("input()\n1 / 0\n", "RE"), ("print(\n", "CE")] * 6,
    ("while True:\n    pass\n", "TLE"),
    ("data = b'x' * 2**27\n", "MLE"),
    ("while True:\n    print('x' * 9999)\n", "OLE"),
]


@dataclass(frozen=True)
class Sent:
    verdict: str  # the right one
    first_tried_at: float


class Ledger:
    """What was acknowledged, by id, to be checked against the database."""

    def __init__(self):
        self.sent = {}

    def send(self, client, source, verdict, **fields):
        """As a careful client does: again with the same key, until it is acknowledged."""
        sent, key = Sent(verdict, time.time()), {"Idempotency-Key": secrets.token_hex(8)}

        def acknowledged():
            with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                body = {"problem": "tiny", "source": source, **fields}
                response = client.post("/submissions", json=body, headers=key)
                assert response.status_code in (202, 429, 503), response.text
                return response.ok and response.json()["id"]

        submission_id = wait_until(acknowledged, "the submission is taken", pause_s=0.2)
        self.sent[submission_id] = sent
        return submission_id

    def audit(self, service):
        """The ids for which something went wrong, by what; empty if nothing did."""
        results = {}
        with service.database.read() as session:
            shown = dict(session.execute(select(Submission.id, Submission.verdict)).all())
            for id_, verdict in session.execute(select(Judging.submission_id, Judging.verdict)):
                results.setdefault(id_, []).append(verdict)
        sent = self.sent.items()
        findings = {
            "lost": [id_ for id_, _ in sent if id_ not in results],
            "doubled": [id_ for id_, verdicts in results.items() if len(verdicts) > 1],
            "unasked": [id_ for id_ in shown if id_ not in self.sent],
            "wrong": [
                i for i, s in sent if i in results and {shown[i], *results[i]} != {s.verdict}
            ],
        }
        return {name: ids for name, ids in findings.items() if ids}


class Stream(threading.Thread):
    """Sends sources one after another, for as long as its block lasts.

    Each of `sendings` is a source, its verdict and the request's other fields.
    """

    def __init__(self, ledger, client, *, pause_s, sendings=None):
        super().__init__(daemon=True)
        self._ledger, self._client, self._pause_s = ledger, client, pause_s
        self._sendings = sendings or ((*known, {}) for known in itertools.cycle(KNOWN))
        self._over, self._error = threading.Event(), None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._over.set()
        self.join()
        if self._error:
            raise self._error

    def run(self):
        due_at = time.monotonic()
        try:
            for source, verdict, fields in self._sendings:
                self._ledger.send(self._client, source, verdict, **fields)
                due_at += self._pause_s
                if self._over.wait(due_at - time.monotonic()):
                    return
        except Exception as error:
            self._error = error


def job_of(service, subject_id, kind=JobKind.GRADE):
    with service.database.read() as session:
        return jobs.find(session, kind, subject_id)


def freeze_on(service, subject_id, *, after_attempt=0, kind=JobKind.GRADE, when=lambda job: True):
    """Stop the process that works on it, in the middle. Gives its job, or None if too late."""
    while job := job_of(service, subject_id, kind):
        if job.attempt > after_attempt and job.progress and when(job):
            # While we hold the row, the process can neither finish nor be stopped holding it.
            same = select(Job.id).where(Lease.of(job).is_current).with_for_update()
            with service.database.write() as session, suppress(psutil.NoSuchProcess):
                if session.scalar(same):
                    _stop(psutil.Process(job.pid))
                    return job
        time.sleep(0.02)
    return None


def _stop(process):
    process.suspend()
    wait_until(lambda: process.status() == psutil.STATUS_STOPPED, "it has stopped", pause_s=0.005)


def catch(service, ledger, client, source=SLOW, **fields):
    """The job of a new, right submission, whose process is now stopped in mid-grading."""
    return wait_until(
        lambda: freeze_on(service, ledger.send(client, source, "AC", **fields)), "it is caught"
    )


def await_empty_queue(service):
    def is_empty():
        with service.database.read() as session:
            return session.scalar(select(Job.id).limit(1)) is None

    wait_until(is_empty, "the queue is empty", pause_s=0.1)


class Installation(ExitStack):
    """PostgreSQL, Redis, a web server and workers. Each fault also repairs."""

    def __init__(self, folder, store, *, workers, slots=1, **settings):
        super().__init__()
        self._slots = slots
        try:
            self.postgres, self.redis = self.enter_context(Postgres()), self.enter_context(Redis())
            urls = {"database_url": self.postgres.new_database(), "redis_url": self.redis.url}
            self.cluster = self.enter_context(
                Cluster(folder, store, diagnoses_per_hour=0, **urls, **settings)
            )
            self.service, self.ledger = self.cluster.service, Ledger()
            self.web = self.cluster.start("web", "--port", self.cluster.port)
            self.workers = [self._new_worker() for _ in range(workers)]
            self.admin = self.cluster.user("teacher", admin=True)
            wait_until(lambda: len(self.cluster.worker_names()) == workers, "the workers are up")
            self.web.wait_for(self.cluster.answers, "the web server answered")
            self.admin.post("/problems/tiny/test-sets", json={"seed": 2}).raise_for_status()
            assert self.admin.finished("/problems/tiny/test-sets/2")["status"] == "ready"
        except BaseException:
            self.close()
            raise

    def catch(self, source=SLOW, **fields):
        return catch(self.service, self.ledger, self.admin, source, **fields)

    def worker_of(self, job):
        return next(w for w in self.workers if job.pid in {p.pid for p in w.family()})

    def kill_child(self, job):
        os.kill(job.pid, signal.SIGKILL)

    def kill_worker(self, job):
        worker = self.worker_of(job)
        worker.kill()
        self._replace(worker)

    def stop_worker(self, job):
        """With SIGTERM; gives its exit status."""
        worker = self.worker_of(job)
        worker.popen.terminate()
        os.kill(job.pid, signal.SIGCONT)
        status = worker.popen.wait()
        self._replace(worker)
        return status

    def freeze_worker(self, job):
        """Gives the function that lets it go on."""
        worker = self.worker_of(job)
        worker.signal_all(signal.SIGSTOP)
        return lambda: worker.signal_all(signal.SIGCONT)

    def kill_redis(self, meanwhile=lambda: None):
        self._restart(self.redis, signal.SIGKILL, meanwhile)

    def flush_redis(self):
        with self.redis.client() as client:
            client.flushall()

    def restart_postgres(self, how=signal.SIGQUIT, meanwhile=lambda: None):
        self._restart(self.postgres, how, meanwhile)

    def repeat_messages(self):
        with broker.celery_app(self.cluster.settings) as app:
            for _ in range(20):
                app.send_task(broker.WORK_TASK, task_id="the same one")

    def kill_web(self):
        self.web.kill()
        self.web = self.cluster.start_web()

    def activate_other_tests(self):
        versions = self.admin.get("/problems/tiny/test-sets").json()["items"]
        other = next(v["version"] for v in versions if v["status"] == "ready")
        self.admin.post(f"/problems/tiny/test-sets/{other}/activate").raise_for_status()
        return other

    def _restart(self, server, how, meanwhile):
        server.stop(how)
        try:
            meanwhile()
        finally:
            server.start()

    def _new_worker(self):
        return self.cluster.start("worker", "--workers", self._slots)

    def _replace(self, worker):
        self.workers[self.workers.index(worker)] = self._new_worker()
