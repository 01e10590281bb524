"""What the site says of PyPy, and which languages a hint may advise."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from pansa_service.queue import workers
from pansa_service.storage.models import Problem
from tests.support.pages import Tab

IN_JAVA = "public class Main {}"


@pytest.fixture(autouse=True)
def languages(site):
    facts = workers.WorkerFacts("all", 1, 1.0, "", dict.fromkeys(["python3", "pypy3", "java"], "1"))
    with site.service.database.write() as session:
        workers.heartbeat(session, facts)


def restrict(site, *names):
    with site.service.database.write() as session:
        session.execute(update(Problem).values(languages=frozenset(names)))


def test_a_problem_that_needs_pypy_says_so_and_starts_with_it(site, learner, monkeypatch):
    def shown():
        page = Tab(site, learner).get("/problems/tiny").page
        chosen = page.select_one("[name=language] [selected]")["value"]
        return learner.get("/problems/tiny").json["needs_pypy"], chosen, str(page.select("#pypy"))

    assert shown() == (False, "python3", "[]")
    read = site.service.library.test_set

    def needing(test_set_id):
        test_set = read(test_set_id)
        return replace(test_set, package=replace(test_set.package, needs_pypy=True))

    monkeypatch.setattr(site.service.library, "test_set", needing)
    assert shown()[:2] == (True, "pypy3")
    assert "choose PyPy" in shown()[2]
    restrict(site, "python3")
    assert shown()[:2] == (True, "python3")
    assert "not under CPython" in shown()[2] and "choose PyPy" not in shown()[2]


def test_a_hint_advises_only_a_language_that_the_problem_and_the_round_take(site, learner, admin):
    def advice(**fields):
        submission_id = learner.submit(IN_JAVA, **fields)
        site.work()
        (hint,) = learner.get(f"/submissions/{submission_id}/diagnosis").json["hints"]
        return hint["message"]["en"]

    assert "Choose Java" in advice()
    restrict(site, "python3")
    assert "Java is not offered" in advice()
    restrict(site)
    now = datetime.now(UTC)
    plan = {
        "slug": "cup",
        "title": "Cup",
        "kind": "contest",
        "problems": [{"problem": "tiny", "points": 1}],
        "opens_at": (now - timedelta(hours=1)).isoformat(),
        "due_at": (now + timedelta(hours=1)).isoformat(),
        "languages": ["python3"],
    }
    assert admin.post("/rounds", json=plan).status_code == 201
    assert "Java is not offered" in advice(round="cup")
