"""Does anything get lost or misgraded when things break?

Streams submissions with known verdicts, in Python, C and Java, to a course's assignments. They go
to PostgreSQL, Redis, a web server and two workers of two slots, and meanwhile each fault of
tests/support/faults.py is inflicted in turn. The faults hit a long grading, which shares idle
cores, a C++ compiler, and a problem's first build. Then it checks that each acknowledged submission
has exactly one result, the right one, and that the gradebook is right. For how soon work resumed,
it gives the longest time from a submission's first try, answered or not, to its verdict. Last, it
kills the whole of a `pansa serve` on SQLite, and starts it again. It fails if any of this took over
30 s.

    python benchmarks/faults.py            # 3,000 submissions and 99 faults, in about 13 minutes
    python benchmarks/faults.py --short    # 200 and 11
"""

import argparse
import itertools
import os
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import stage
from fault_stream import Term
from sqlalchemy import func, select

from pansa_service.queue.leases import LEASE_MS
from pansa_service.storage.models import Job, Judging
from tests.support.faults import Installation, Ledger, Stream, await_empty_queue, catch

SUBMISSIONS_PER_S = 4  # two cores grade that in spite of the faults, and are sometimes idle
USERS = 5
RESUMED_WITHIN_S = 30


def freeze_past_lease(pansa, job):
    threading.Timer(LEASE_MS / 1000 + 2, pansa.freeze_worker(job)).start()


def freeze_postgres(pansa):
    with pansa.postgres.frozen():
        time.sleep(5)  # long enough for everyone to give up on it


def beside(fault):
    """A fault that leaves the worker alone, which goes on with its job."""

    def inflict(pansa, job):
        os.kill(job.pid, signal.SIGCONT)
        fault(pansa)

    return inflict


FAULTS = {
    "freeze a worker past its lease": freeze_past_lease,
    "kill a worker's child": Installation.kill_child,
    "kill Redis": beside(lambda pansa: pansa.kill_redis(lambda: time.sleep(0.5))),
    "deliver messages again": beside(Installation.repeat_messages),
    "kill a worker": Installation.kill_worker,
    "flush Redis": beside(Installation.flush_redis),
    "activate other tests": beside(Installation.activate_other_tests),
    "crash PostgreSQL": beside(Installation.restart_postgres),
    "freeze PostgreSQL": beside(freeze_postgres),
    "stop a worker with SIGTERM": Installation.stop_worker,
    "kill the web server": beside(Installation.kill_web),
}


def run(pansa, term, submissions, faults):
    """Gives each fault's name and the submission whose work it hit."""
    each, caught = (submissions - faults) // USERS, []
    streams = [
        Stream(
            pansa.ledger,
            learner,
            pause_s=USERS / SUBMISSIONS_PER_S,
            sendings=term.sendings(number, each),
        )
        for number, learner in enumerate(term.learners)
    ]
    catches = itertools.cycle((term.catch_tests, term.catch_compiler, term.catch_build))
    began = time.monotonic()
    for stream in streams:
        pansa.enter_context(stream)
    for number, (name, inflict) in enumerate(
        itertools.islice(itertools.cycle(FAULTS.items()), faults)
    ):
        due_at = began + number / faults * submissions / SUBMISSIONS_PER_S
        time.sleep(max(due_at - time.monotonic(), 0))
        job, waiting = next(catches)()
        inflict(pansa, job)
        caught.append((name, waiting))
        print(f"{number + 1:3} {name}; {len(pansa.ledger.sent)} sent", file=sys.stderr)
    for stream in streams:
        stream.join()
    drain(pansa.service)
    return caught


def drain(service):
    """For as long as the queue shrinks. What is left then counts as lost."""
    left = None
    while left != 0:
        with suppress(TimeoutError):
            await_empty_queue(service)
        with service.database.read() as session:
            before, left = left, session.scalar(select(func.count(Job.id)))
        if left == before:
            return


def report(pansa, term, caught):
    sent, findings = pansa.ledger.sent, pansa.ledger.audit(pansa.service)
    if grades := term.wrong_grades():
        findings["misgraded"] = grades
    with pansa.service.database.read() as session:
        rows = session.execute(select(Judging.submission_id, Judging.created_at))
        ended = {id_: moment.timestamp() for id_, moment in rows if id_ in sent}
        shared = sum(bool(it.shared_tests) for it in session.scalars(select(Judging.result)))
    waits = {id_: moment - sent[id_].first_tried_at for id_, moment in ended.items()}
    print(f"{len(sent)} submissions acknowledged, {len(caught)} faults, {shared} shared cores")
    for name in ("lost", "doubled", "unasked", "wrong", "misgraded"):
        print(f"  {name:9} {len(findings.get(name, ()))}", *findings.get(name, ())[:10])
    print("Longest time to a verdict, of a submission in mid-grading at the fault:")
    for fault in FAULTS:
        own = [waits[id_] for name, id_ in caught if name == fault and id_ in waits]
        print(f"  {fault:32} {max(own, default=0):5.1f} s")
    gaps = [later - earlier for earlier, later in itertools.pairwise(sorted(ended.values()))]
    print(f"Longest time to a verdict, of any submission: {max(waits.values()):.1f} s")
    print(f"Longest time with no verdict at all:          {max(gaps):.1f} s")
    held_up = [waits[id_] for _, id_ in caught if id_ in waits]
    return not findings and max(*gaps, *held_up) <= RESUMED_WITHIN_S


def kill_serve(store):
    with stage.installation(store, redis=False) as cluster:
        serve, ledger = cluster.start_serve(slots=2), Ledger()
        teacher = cluster.user("teacher", admin=True)
        with Stream(ledger, cluster.user("streamer", admin=True), pause_s=0.2):
            job, began = catch(cluster.service, ledger, teacher), time.monotonic()
            os.kill(job.pid, signal.SIGCONT)  # left stopped, it would be warned by a SIGHUP
            serve.kill()
            cluster.start_serve(slots=2)
            teacher.result(job.subject_id)
            took_s = time.monotonic() - began
        drain(cluster.service)
        findings = ledger.audit(cluster.service)
    print(f"From SIGKILL of pansa serve to the interrupted verdict: {took_s:.1f} s")
    print(f"  {len(ledger.sent)} submissions acknowledged; lost, doubled or wrong: {findings}")
    return not findings and took_s <= RESUMED_WITHIN_S


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--short", action="store_true")
    submissions, faults = (200, len(FAULTS)) if parser.parse_args().short else (3000, 99)
    with stage.built_store(bundled=True) as store, tempfile.TemporaryDirectory() as name:
        with Installation(Path(name), store, workers=2, slots=2, **stage.UNLIMITED) as pansa:
            term = Term(pansa, USERS, unbuilt=faults)
            began = time.monotonic()
            is_sound = report(pansa, term, run(pansa, term, submissions, faults))
            print(f"It took {time.monotonic() - began:.0f} s.")
        is_sound &= kill_serve(store)
    sys.exit(0 if is_sound else 1)


if __name__ == "__main__":
    main()
