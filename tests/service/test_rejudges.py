import pytest

from pansa_grader.runner import Runner
from pansa_problems.files import read_folder
from pansa_service.access.permissions import AUTHOR
from pansa_service.authoring.packages import import_problem
from pansa_service.errors import Conflict
from tests.support.site import RIGHT, SLY, SLY_INPUT, WRONG, during_first_test, quick_version
from tests.support.stores import TINY


@pytest.fixture
def site(undiagnosed_site):
    return undiagnosed_site


@pytest.fixture
def ids(site, learner, admin):
    """A right submission, a wrong one, and one that only the second version catches."""
    ids = [learner.judged(source)["id"] for source in (RIGHT, WRONG, SLY)]
    admin.post("/problems/tiny/added-tests", json={"input": SLY_INPUT})
    quick_version(site)
    return ids


def start(admin, **scope):
    response = admin.post("/rejudges", json=scope)
    assert response.status_code == 202, response.json
    return response.headers["Location"]


def results(caller, ids):
    return [(caller.read(i)["verdict"], caller.read(i)["test_set"]) for i in ids]


def test_a_preview_lists_the_changes_and_applying_makes_them(site, learner, admin, ids):
    rejudge = start(admin, problem="tiny")
    assert admin.post(f"{rejudge}/apply").status_code == 409
    site.work()

    preview = admin.get(rejudge).json
    assert (preview["status"], preview["done"], preview["changed"]) == ("ready", 3, 1)
    (change,) = preview["changes"]
    assert (change["submission"], change["old_verdict"], change["verdict"]) == (ids[2], "AC", "WA")
    assert results(learner, ids) == [("AC", 1), ("WA", 1), ("AC", 1)]

    for _ in range(2):
        assert admin.post(f"{rejudge}/apply").json["status"] == "applied"

    assert results(learner, ids) == [("AC", 2), ("WA", 2), ("WA", 2)]
    assert [(past["verdict"], past["test_set"]) for past in learner.read(ids[2])["history"]] == [
        ("AC", 1)
    ]
    assert [item["id"] for item in learner.get("/submissions?verdict=AC").json["items"]] == ids[:1]
    assert admin.post(f"{rejudge}/discard").status_code == 409


def test_discarding_leaves_no_trace_even_half_way(site, learner, admin, ids):
    rejudge = start(admin, verdict="AC")
    site.work(1)

    ended = admin.post(f"{rejudge}/discard").json
    assert [ended[key] for key in ("status", "done", "total", "changed")] == ["discarded", 1, 2, 1]
    site.work()

    assert results(learner, ids) == [("AC", 1), ("WA", 1), ("AC", 1)]
    assert learner.read(ids[2])["history"] == []
    assert admin.post(f"{rejudge}/apply").status_code == 409


def test_starting_twice_or_while_submissions_wait_does_no_harm(site, learner, admin, ids):
    waiting = learner.submit(SLY)
    whole, single = start(admin, problem="tiny"), start(admin, submission=ids[2])
    assert start(admin, problem="1000") == whole
    site.work()

    for rejudge in (single, whole):
        admin.post(f"{rejudge}/apply")

    assert results(learner, [ids[2], waiting]) == [("WA", 2), ("WA", 2)]
    assert [len(learner.read(i)["history"]) for i in (ids[2], waiting)] == [1, 0]


def test_a_preview_on_tests_that_are_no_longer_active_is_not_applied(site, admin, ids):
    stale = start(admin, problem="tiny")
    site.work()
    admin.post("/problems/tiny/test-sets/1/activate")

    assert admin.get(stale).json["stale"]
    assert admin.post(f"{stale}/apply").status_code == 409
    assert start(admin, problem="tiny") != stale
    assert admin.get(stale).json["status"] == "discarded"


def test_our_own_failure_replaces_no_verdict(site, learner, admin, ids, monkeypatch):
    monkeypatch.setattr("pansa_worker.jobs.grading.judge", lambda *_: 1 / 0)
    rejudge = start(admin, submission=ids[0])
    site.work()
    assert admin.get(rejudge).json["changes"][0]["verdict"] == "JE"

    assert admin.post(f"{rejudge}/apply").status_code == 409

    assert results(learner, ids[:1]) == [("AC", 1)]


def test_a_rejudge_needs_a_scope(admin):
    assert admin.post("/rejudges").status_code == 422
    assert admin.post("/rejudges", json={"submission": 99}).status_code == 404


def test_a_submission_in_hand_on_the_old_tests_joins_the_rejudge(site, learner, admin, monkeypatch):
    admin.post("/problems/tiny/added-tests", json={"input": SLY_INPUT})
    quick_version(site, activate=False)
    submission_id = learner.submit(SLY)

    def activate_and_rejudge():
        admin.post("/problems/tiny/test-sets/2/activate")
        start(admin, problem="tiny")

    during_first_test(monkeypatch, activate_and_rejudge)
    site.work()
    assert results(learner, [submission_id]) == [("AC", 1)]

    assert admin.post("/rejudges/1/apply").json["total"] == 1
    assert results(learner, [submission_id]) == [("WA", 2)]


def test_starting_again_brings_an_open_preview_up_to_date(site, learner, admin):
    admin.post("/problems/tiny/added-tests", json={"input": SLY_INPUT})
    quick_version(site)
    learner.judged(RIGHT)
    rejudge = start(admin, problem="tiny")
    site.work()
    admin.post("/problems/tiny/test-sets/1/activate")
    learner.judged(SLY)
    admin.post("/problems/tiny/test-sets/2/activate")
    assert admin.get(rejudge).json["missing"] == 1

    assert start(admin, problem="tiny") == rejudge
    site.work()

    preview = admin.get(rejudge).json
    assert [preview[key] for key in ("total", "done", "changed", "missing")] == [2, 2, 1, 0]


def test_an_overtaken_preview_says_what_it_leaves_out(site, learner, admin, ids):
    first, same = start(admin, submission=ids[2]), start(admin, submission=ids[2], verdict="AC")
    whole = start(admin, problem="tiny")
    site.work()
    admin.post(f"{first}/apply")

    assert admin.post(f"{same}/apply").status_code == 409
    for view in (admin.get(whole).json, admin.post(f"{whole}/apply").json):
        assert (view["total"], view["changed"], view["skipped"]) == (3, 0, 1)
    assert admin.get(first).json["changed"] == 1
    assert results(learner, ids) == [("AC", 2), ("WA", 2), ("WA", 2)]


def test_an_author_replaces_no_problem_of_another(site, learner, admin, monkeypatch):
    import_problem(site.service, admin.viewer, "other", read_folder(TINY))
    monkeypatch.setitem(vars(AUTHOR), "rule", lambda *_: True)

    with pytest.raises(Conflict, match="is taken"):
        import_problem(site.service, learner.viewer, "other", read_folder(TINY), replace=True)


@pytest.fixture
def runs(monkeypatch):
    """The inputs that programs have been run on for a verdict."""
    real, inputs = Runner.run_once, []

    def run_once(runner, box, stdin, *others, **options):
        inputs.append(stdin)
        return real(runner, box, stdin, *others, **options)

    monkeypatch.setattr(Runner, "run_once", run_once)
    return inputs


def test_a_rejudge_of_changed_tests_runs_only_those(site, learner, admin, runs):
    ids = [learner.judged(source)["id"] for source in (RIGHT, "print(-1)", "(", SLY)]
    admin.post("/problems/tiny/added-tests", json={"input": SLY_INPUT})
    quick_version(site, seed=admin.get("/problems/tiny/test-sets/1").json["seed"])
    runs.clear()

    rejudge = start(admin, problem="tiny", changed_only=True)
    site.work()

    assert runs.count(SLY_INPUT.encode()) == 2
    assert len(runs) == 2
    assert admin.post(f"{rejudge}/apply").json["changed_only"] is True
    assert results(learner, ids) == [("AC", 2), ("WA", 2), ("CE", 2), ("WA", 2)]

    everything = start(admin, problem="tiny")
    site.work()
    assert len(runs) > 20
    assert [admin.get(everything).json[key] for key in ("changed_only", "changed")] == [False, 0]


def test_results_on_pruned_tests_are_not_kept(site, learner, admin, runs):
    right = learner.judged(RIGHT)
    quick_version(site, seed=admin.get("/problems/tiny/test-sets/1").json["seed"])
    admin.post("/problems/tiny/test-sets/1/prune")
    site.service.library.test_set.cache_clear()
    runs.clear()

    start(admin, problem="tiny", changed_only=True)
    site.work()

    assert len(runs) == len(right["tests"])


def test_kept_results_never_replace_a_later_judging(site, learner, admin, ids, monkeypatch):
    everything = start(admin, submission=ids[0])
    site.work()
    changed_only = start(admin, submission=ids[0], changed_only=True)
    during_first_test(monkeypatch, lambda: admin.post(f"{everything}/apply"))
    site.work()

    assert admin.get(changed_only).json["skipped"] == 1
