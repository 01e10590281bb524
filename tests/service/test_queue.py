import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from sqlalchemy import func, select, update

from pansa_service.access.viewer import HOST
from pansa_service.operations import health
from pansa_service.queue import leases, wakeups
from pansa_service.queue.leases import Claimant
from pansa_service.storage.models import Job, Judging, TestSetRow
from pansa_service.storage.states import JobKind
from pansa_worker import crashes
from pansa_worker.jobs import HANDLINGS, grading
from pansa_worker.slot import Slot
from tests.support.servers import wait_until
from tests.support.site import RIGHT, WRONG, during_first_test


def claim(site, pid=1, slots=1, languages=("python3",)):
    with site.service.database.write() as session:
        return leases.claim(session, Claimant("test", pid, slots, languages))


def finish(site, lease):
    with site.service.database.write() as session:
        return leases.finish(session, lease)


def expire_leases(site):
    with site.service.database.write() as session:
        session.execute(update(Job).where(Job.lease_ends_ms.is_not(None)).values(lease_ends_ms=0))
        leases.take_back_expired(session)


def test_users_take_turns(site):
    ann, bob = site.user("ann"), site.user("bob")
    anns = [ann.submit(RIGHT) for _ in range(3)]
    bobs = [bob.submit(RIGHT) for _ in range(2)]

    assert [ann.read(i)["queue_position"] for i in anns + bobs] == [1, 3, 5, 2, 4]
    assert [claim(site).subject_id for _ in range(5)] == [
        anns[0],
        bobs[0],
        anns[1],
        bobs[1],
        anns[2],
    ]


def test_a_flood_delays_another_user_by_no_more_than_the_run_in_hand(site):
    flooder, other = site.user("flooder"), site.user("other")
    for _ in range(8):
        flooder.submit(RIGHT)

    for _ in range(3):
        in_hand = claim(site)
        submission_id = other.submit(RIGHT)
        finish(site, in_hand)
        following = claim(site)
        assert following.subject_id == submission_id
        finish(site, following)


def test_submissions_go_before_diagnoses_and_those_before_upkeep(site, learner, admin):
    admin.post("/problems/tiny/test-sets")
    learner.judged(WRONG)
    learner.submit(RIGHT)

    assert [claim(site).kind for _ in range(3)] == [JobKind.GRADE, JobKind.DIAGNOSE, JobKind.BUILD]


def test_background_work_leaves_a_slot_free(site, learner, admin):
    for _ in range(2):
        admin.post("/problems/tiny/test-sets")

    assert claim(site, pid=1, slots=2).kind == JobKind.BUILD
    assert claim(site, pid=2, slots=2) is None
    learner.submit(RIGHT)
    assert claim(site, pid=2, slots=2).kind == JobKind.GRADE


def test_a_single_slot_gives_way_to_a_submission_in_the_middle_of_its_work(
    site, learner, admin, monkeypatch
):
    rejudge = admin.post("/rejudges", json={"submission": learner.judged(RIGHT)["id"]}).json["id"]
    sent = []
    monkeypatch.setattr("pansa_worker.slot._LOOK_AROUND_S", 0)
    during_first_test(monkeypatch, lambda: sent.append(learner.submit(RIGHT)))

    site.work(1)

    assert learner.read(sent[0])["verdict"] == "AC"
    assert admin.get(f"/rejudges/{rejudge}").json["status"] == "ready"


@pytest.mark.parametrize(
    ("installed", "is_taken"),
    [
        (("c",), False),
        (("cpp", "python3"), False),
        (("c", "cpp"), False),
        (("python3", "c", "cpp"), True),
    ],
)
def test_a_job_waits_for_a_worker_that_has_all_its_toolchains(site, learner, installed, is_taken):
    with site.service.database.write() as session:
        session.execute(update(TestSetRow).values(checker_toolchains={"c", "cpp"}))
    learner.submit(RIGHT)

    assert (claim(site, languages=installed) is not None) == is_taken


def test_each_job_goes_to_one_of_many_claimants(site, learner):
    ids = [learner.submit(RIGHT) for _ in range(20)]

    with ThreadPoolExecutor(4) as pool:
        claimed = list(pool.map(lambda pid: claim(site, pid), range(24)))

    assert sorted(lease.subject_id for lease in claimed if lease) == ids


def test_a_worker_that_lost_its_lease_records_nothing(site, learner, monkeypatch):
    submission_id = learner.submit(RIGHT)

    def another_worker_does_it():
        expire_leases(site)
        site.work()

    during_first_test(monkeypatch, another_worker_does_it)
    site.work()

    assert learner.read(submission_id)["verdict"] == "AC"
    with site.service.database.read() as session:
        assert session.scalar(select(func.count(Judging.id))) == 1


def test_the_list_and_the_submission_agree_on_what_runs_and_what_waits(site, learner):
    learner.judged(RIGHT)
    sent = [learner.submit(RIGHT) for _ in range(3)]
    claim(site)

    listed = learner.get("/submissions").json["items"]

    assert [item["status"] for item in listed] == ["queued", "queued", "running", "finished"]
    assert all(item.items() <= learner.read(item["id"]).items() for item in listed)
    assert [learner.read(id_)["queue_position"] for id_ in sent] == [None, 1, 2]


def test_restarts_use_up_no_attempts(site, learner):
    submission_id = learner.submit(RIGHT)
    for _ in range(2 * leases.MAX_CRASHES):
        claim(site)
        assert learner.read(submission_id)["status"] == "running"
        expire_leases(site)

    site.work()

    assert learner.read(submission_id)["verdict"] == "AC"


def test_a_stopping_worker_hands_its_job_back(site, learner, monkeypatch):
    submission_id, stop = learner.submit(RIGHT), threading.Event()
    during_first_test(monkeypatch, stop.set)

    with closing(Slot(site.service, site.sandbox, "test", 1, stop.is_set)) as slot:
        slot.work()

    assert learner.read(submission_id)["status"] == "queued"


def test_cancelling_in_mid_test_leaves_no_result(site, learner, monkeypatch):
    submission_id = learner.submit(RIGHT)
    during_first_test(monkeypatch, lambda: learner.post(f"/submissions/{submission_id}/cancel"))

    site.work()

    assert (learner.read(submission_id)["status"], learner.read(submission_id)["tests"]) == (
        "cancelled",
        [],
    )


def test_progress_shows_test_by_test(site, learner, monkeypatch):
    submission_id, seen = learner.submit(RIGHT), []

    def first_result():
        return [test["verdict"] for test in learner.read(submission_id)["tests"] if test["verdict"]]

    during_first_test(monkeypatch, lambda: seen.extend(wait_until(first_result, "progress shows")))
    site.work()

    assert seen == ["AC"]


def test_a_job_that_keeps_failing_ends_as_je_and_can_be_retried(site, learner, admin, monkeypatch):
    submission_id = learner.submit(RIGHT)
    with monkeypatch.context() as patch:
        patch.setattr(grading, "judge", lambda *_: 1 / 0)
        site.work()

    assert (learner.read(submission_id)["verdict"], learner.read(submission_id)["judge_error"]) == (
        "JE",
        None,
    )
    assert "ZeroDivisionError" in admin.read(submission_id)["judge_error"]

    assert admin.post(f"/submissions/{submission_id}/retry").status_code == 202
    site.work()

    again = learner.read(submission_id)
    assert (again["verdict"], [past["verdict"] for past in again["history"]]) == ("AC", ["JE"])
    assert admin.post(f"/submissions/{submission_id}/retry").status_code == 409


def place_of(response):
    return response.headers["Location"]


def ask_for_failed_test(admin):
    place = f"/submissions/{admin.judged(WRONG)['id']}/failed-test"
    admin.get(place)
    return place


def ask_about_a_round(admin, topic):
    times = {"opens_at": "2020-01-01T00:00:00Z", "due_at": "2020-01-02T00:00:00Z"}
    plan = {"slug": "cup", "title": "Cup", "kind": "contest", "problems": [{"problem": "tiny"}]}
    admin.post("/rounds", json=plan | times)
    admin.get(place := f"/rounds/cup/problems/tiny/{topic}")
    return place


# How to start a job of each kind, which gives the address of its state; and its last state.
FAILURES = {
    JobKind.GRADE: (lambda admin: f"/submissions/{admin.submit(RIGHT)}", "finished"),
    JobKind.DIAGNOSE: (
        lambda admin: f"/submissions/{admin.judged(WRONG)['id']}/diagnosis",
        "finished",
    ),
    JobKind.SHRINK: (ask_for_failed_test, "finished"),
    JobKind.RUN: (
        lambda admin: place_of(admin.post("/runs", json={"problem": "tiny", "source": RIGHT})),
        "finished",
    ),
    JobKind.REJUDGE: (
        lambda admin: place_of(
            admin.post("/rejudges", json={"submission": admin.judged(RIGHT)["id"]})
        ),
        "ready",
    ),
    JobKind.BUILD: (lambda admin: place_of(admin.post("/problems/tiny/test-sets")), "failed"),
    JobKind.ADD_TEST: (
        lambda admin: place_of(admin.post("/problems/tiny/added-tests", json={"input": "1\n1\n"})),
        "rejected",
    ),
    JobKind.HUNT: (
        lambda admin: admin.judged(RIGHT) and place_of(admin.post("/problems/tiny/hunts")),
        "finished",
    ),
    JobKind.COMPARE: (lambda admin: ask_about_a_round(admin, "similarity"), "finished"),
    JobKind.SURVEY: (lambda admin: ask_about_a_round(admin, "bugs"), "finished"),
}


@pytest.mark.parametrize("kind", JobKind)
def test_every_kind_of_job_ends_even_if_it_always_fails(site, admin, monkeypatch, kind):
    start, end = FAILURES[kind]
    place, attempts = start(admin), []
    failing = replace(HANDLINGS[kind], run=lambda task: attempts.append(task) or 1 / 0)
    monkeypatch.setitem(HANDLINGS, kind, failing)

    site.work()

    assert (len(attempts), admin.get(place).json["status"]) == (leases.MAX_CRASHES, end)
    assert not any(
        line.waiting + line.running for line in health.overview(site.service, HOST).queue
    )


def test_a_wake_up_reaches_a_waiter_of_another_service(make_site, monkeypatch):
    monkeypatch.setattr(wakeups, "MAX_WAIT_S", 10_000)
    web, worker = make_site().service, make_site().service
    reads = []
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(wakeups, "_REREAD_S", 10_000)  # so only a wake-up makes it read again
        waiter = pool.submit(
            web.wakeups.wait, "topic", 10_000, lambda: reads.append(1), lambda _: len(reads) > 1
        )

        def woken():
            with worker.database.write() as session:
                worker.wakeups.send(session, "topic")
            return waiter.done()

        wait_until(woken, "the waiter is woken")

    assert len(reads) == 2


def test_waiters_past_the_cap_are_answered_at_once(learner, monkeypatch):
    monkeypatch.setattr(wakeups, "MAX_WAITERS", 0)
    monkeypatch.setattr(wakeups, "MAX_WAIT_S", 10_000)

    reply = learner.get(f"/submissions/{learner.submit(RIGHT)}?wait=10000")

    assert reply.json["status"] == "queued"


def test_a_job_in_a_language_that_has_gone_ends_as_je(site, learner):
    stranded, other = learner.submit(RIGHT), learner.submit(RIGHT)
    with site.service.database.write() as session:
        session.execute(update(Job).filter_by(subject_id=stranded).values(toolchains={"pypy3"}))
        crashes.end_stranded(site.service, session)

    assert [learner.read(i)["verdict"] for i in (stranded, other)] == ["JE", None]


def test_a_slot_for_one_kind_of_job_takes_no_other(site, learner):
    learner.submit(RIGHT)

    with closing(Slot(site.service, site.sandbox, "shell", 1, only=JobKind.BUILD)) as slot:
        assert not slot.do_next()
