"""Does other work make a learner wait?

A learner's time from POST to verdict on the `tiny` problem, on `pansa serve` with two slots: while
it is idle, behind one user's flood of endless loops, behind a backlog of diagnoses, from the start
of a large rejudge to its end, and while that is applied.

    python benchmarks/fairness.py [--rejudged 10000] [--sqlite]
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor

import stage
from sqlalchemy import text

ENDLESS = "while True: pass"
SAMPLES = 25


def sample(learner, pause_s=0.3):
    time.sleep(pause_s)
    return stage.verdict_ms(learner)


def waiting(cluster, kind):
    with cluster.service.database.read() as session:
        return session.scalar(text("SELECT count(*) FROM jobs WHERE kind = :kind"), {"kind": kind})


def flood_and_diagnoses(cluster, learner):
    flooder = cluster.user("flooder")
    alone_ms = stage.timed_ms(lambda: flooder.judged(ENDLESS))
    flood = [flooder.submit(ENDLESS) for _ in range(95)]
    times = [sample(learner, 0.1) for _ in range(SAMPLES)]
    assert waiting(cluster, "grade"), "the flood ran out"
    print(f"behind a flood: {stage.spread(times)}; one endless loop takes {alone_ms:.0f} ms")
    flooder.result(flood[-1])
    times = [sample(learner) for _ in range(SAMPLES)]
    print(f"with {waiting(cluster, 'diagnose')} diagnoses still waiting: {stage.spread(times)}")
    with cluster.service.database.write() as session:
        session.execute(text("DELETE FROM jobs"))


def copy_first_result(cluster, count):
    """Each copy is stored with no score, so that applying the rejudge changes them all."""
    stage.copy_first_submission(cluster, count, score=0)
    same = "test_set_id state verdict max_score time_ms memory_kib created_at result"
    judging = {name: stage.first("judgings", name) for name in same.split()}
    own = "(SELECT max(id) FROM submissions) + 1 - n"
    stage.repeat_rows(cluster, "judgings", count, submission_id=own, score=0, **judging)


def beside(learner, action, pause_s):
    """The action's result, its seconds, and the learner's times meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        began = time.perf_counter()
        outcome = pool.submit(lambda: (action(), time.perf_counter() - began))
        times = [sample(learner, 0)]
        while not outcome.done():
            times.append(sample(learner, pause_s))
    return *outcome.result(), times


def rejudge(cluster, learner, count):
    copy_first_result(cluster, count)
    admin = cluster.user("teacher", admin=True)

    def preview():
        place = admin.post("/rejudges", json={"verdict": "AC"}).headers["Location"]
        while admin.get(place, params={"wait": 60}).json()["status"] == "running":
            pass
        return place

    place, seconds, times = beside(learner, preview, pause_s=1)
    print(f"during a rejudge, which took {seconds:.0f} s: {len(times)} at {stage.spread(times)}")
    state, seconds, times = beside(learner, lambda: admin.post(f"{place}/apply").json(), pause_s=0)
    assert (state["status"], state["changed"]) == ("applied", count), state
    print(f"applying all {state['total']} took {seconds:.2f} s: at most {max(times):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rejudged", type=int, default=10_000)
    parser.add_argument("--sqlite", action="store_true")
    options = parser.parse_args()
    with (
        stage.built_store(bundled=True) as store,
        stage.installation(store, postgres=not options.sqlite, **stage.UNLIMITED) as cluster,
    ):
        cluster.start_serve(slots=2)
        learner = cluster.user("learner")
        print(f"idle: {stage.spread([sample(learner) for _ in range(2 * SAMPLES)][SAMPLES:])}")
        flood_and_diagnoses(cluster, learner)
        rejudge(cluster, learner, options.rejudged)


if __name__ == "__main__":
    main()
