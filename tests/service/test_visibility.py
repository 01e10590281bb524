import json

import pytest
from sqlalchemy import insert, select, update

from pansa_service.storage.models import Submission
from tests.support.site import RIGHT, WRONG

# Each passes the samples, and on the first hidden test tries to get its input out.
HIDDEN = "import sys\ndata = sys.stdin.read()\nnumbers = list(map(int, data.split()))\n"
HIDDEN += "if data in {samples}:\n    print(sum(numbers[1:]))\n    sys.exit()\n"
HIDDEN += "mark = 'LE' + 'AK' + ''.join(map(str, map(abs, numbers)))\n"
CHANNELS = {
    "stdout": "print(mark)",
    "stderr": "print(mark, file=sys.stderr); sys.exit(1)",
    "exception message": "raise ValueError(mark)",
    "exception class": "raise type(mark, (Exception,), {})()",
    "syntax error": "compile('(' + mark, mark, 'exec')",
    "line number": "exec(compile('\\n' * 7770 + '1 / 0', 'main.py', 'exec'))",
    "exit status": "sys.exit(177)",
}


def test_nothing_of_a_hidden_test_comes_out_through_any_channel(site, learner, tiny_set):
    samples = [tiny_set.data[t.input_hash].decode() for t in tiny_set.tests if t.is_sample]

    for channel, ending in CHANNELS.items():
        submission = learner.judged(HIDDEN.format(samples=samples) + ending)

        failed = submission["tests"][len(samples)]
        assert failed["verdict"] in ("WA", "RE"), channel
        assert failed["exception"] in (
            None,
            "Exception",
            "ValueError",
            "SyntaxError",
            "ZeroDivisionError",
        )
        assert {failed[name] for name in ("stdout", "stderr", "team_message", "judge_message")} == {
            None
        }
        assert set(failed) == {
            *("number", "group", "verdict", "time_ms", "memory_kib"),
            *("exception", "stdout", "stderr", "team_message", "judge_message"),
            *("transcript", "points"),
        }
        assert (failed["transcript"], failed["points"]) == (None, None)
        shown = json.dumps({**submission, "source": None})
        assert "LEAK" not in shown and "7771" not in shown, channel


def test_time_and_memory_are_coarse_everywhere(site, learner):
    submission = learner.judged(RIGHT)
    (listed,) = site.visitor.get("/submissions").json["items"]

    for shown in (submission, listed, *submission["tests"], *listed["tests"]):
        assert shown["time_ms"] % 10 == 0
        assert shown["memory_kib"] > 0 and shown["memory_kib"] % 1024 == 0


def test_anyone_sees_a_verdict_and_only_the_owner_or_an_administrator_the_rest(
    site, learner, admin
):
    crash = learner.judged("secret_name = 1\nsecret_name / 0")["id"]
    broken = learner.judged("secret_name = (")["id"]

    for caller in (learner, admin):
        assert "secret_name" in caller.read(crash)["source"]
        assert "secret_name" in caller.read(crash)["tests"][0]["stderr"]
        assert caller.read(broken)["compile_error"]["line"] == 1
    for caller in (site.visitor, site.user("other")):
        assert caller.read(crash)["verdict"] == "RE"
        assert caller.read(broken)["compile_error"] is None
        assert "secret_name" not in json.dumps(
            [caller.read(crash), caller.get("/submissions").json]
        )


def test_a_private_site_shows_visitors_nothing(make_site):
    site = make_site(private=True)
    ann = site.user("ann")
    paths = ["/problems", "/problems/tiny", "/problems/tiny/statistics", "/submissions"]

    for path in (*paths, f"/submissions/{ann.submit(RIGHT)}"):
        assert (site.visitor.get(path).status_code, ann.get(path).status_code) == (401, 200)


def test_results_can_be_for_their_owner_alone(make_site):
    site = make_site(results="owner")
    ann, bob, admin = site.user("ann"), site.user("bob"), site.user("admin", admin=True)
    path = f"/submissions/{ann.judged(RIGHT)['id']}"

    for caller, sees in ((ann, True), (admin, True), (bob, False), (site.visitor, False)):
        assert caller.get(path).status_code == (200 if sees else 404)
        assert bool(caller.get("/submissions?user=ann").json["items"]) == sees
        statistics = caller.get("/problems/tiny/statistics").json
        assert (bool(statistics["quickest"]), bool(statistics["verdicts"])) == (sees, sees)


def test_no_one_waits_for_a_submission_that_they_may_not_see(make_site, monkeypatch):
    monkeypatch.setattr("pansa_service.queue.wakeups.MAX_WAIT_S", 10_000)
    site = make_site(results="owner")
    path = f"/submissions/{site.user('ann').submit(RIGHT)}"

    for address in (path, f"{path}/diagnosis"):
        assert site.user(f"bob{len(address)}").get(f"{address}?wait=10000").status_code == 404


def test_the_quickest_are_not_crowded_out_by_one_users_many_submissions(site, learner):
    quick, slow = learner.judged(RIGHT)["id"], site.user("bob").judged(RIGHT)["id"]
    with site.service.database.write() as session:
        session.execute(update(Submission).filter_by(id=slow).values(time_ms=10_000))
        row = dict(
            session.execute(select(Submission.__table__).filter_by(id=quick)).mappings().one()
        )
        del row["id"]
        session.execute(insert(Submission), [row] * 250)

    quickest = learner.get("/problems/tiny/statistics").json["quickest"]

    assert [item["id"] for item in quickest] == [quick, slow]


@pytest.mark.parametrize("shared", [True, False])
def test_accepted_sources_can_be_opened_to_those_who_solved_the_problem(make_site, shared):
    site = make_site(share_accepted=shared)
    ann, bob, admin = site.user("ann"), site.user("bob"), site.user("admin", admin=True)
    accepted, rejected = ann.judged(RIGHT)["id"], ann.judged(WRONG)["id"]
    assert bob.read(accepted)["source"] is None

    bob.judged(RIGHT)

    assert bob.read(accepted)["source"] == (RIGHT if shared else None)
    assert bob.read(rejected)["source"] is None
    admin.call("PATCH", "/problems/tiny/state", json={"exam": True})
    assert bob.read(accepted)["source"] is None


def test_a_hidden_problem_and_its_results_are_gone_until_it_is_published(site, learner, admin):
    path = f"/submissions/{learner.judged(RIGHT)['id']}"

    admin.call("PATCH", "/problems/tiny/state", json={"hidden": True})

    assert learner.get("/problems").json["items"] == []
    assert learner.get("/problems/1000").status_code == 404
    assert learner.post("/runs", json={"problem": "tiny", "source": RIGHT}).status_code == 422
    assert (site.visitor.get(path).status_code, learner.get(path).status_code) == (404, 200)
    assert admin.judged(RIGHT)["verdict"] == "AC"

    admin.call("PATCH", "/problems/tiny/state", json={"hidden": False})
    assert site.visitor.get(path).status_code == 200


def test_users_who_share_a_statement_each_see_only_their_own(make_site):
    site = make_site(results="owner")
    senders = site.user("ann"), site.user("bob")
    sent = [sender.submit(RIGHT) for sender in senders]
    for sender, own, other in zip(senders, sent, reversed(sent), strict=True):
        assert [item["id"] for item in sender.get("/submissions").json["items"]] == [own]
        assert sender.get(f"/submissions/{own}?wait=0.01").status_code == 200
        assert sender.get(f"/submissions/{other}?wait=0.01").status_code == 404
        assert sender.post(f"/submissions/{other}/cancel").status_code == 404
