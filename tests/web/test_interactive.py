"""An interactive problem through the API and on its pages."""

import pytest

from pansa_cli.client.outcome import show_verdict
from pansa_service.access.viewer import HOST
from pansa_service.authoring.packages import import_problem
from tests.support.dialogues import BISECTING, guessing_files
from tests.support.pages import Tab, build_quickly

ONLY_FIVE = "input()\nfor _ in range(5):\n    print(5)\n    if input() == 'right': break"
MARKUP = "input(); print('<b>x</b>', flush=True)"


@pytest.fixture
def guess(site):
    import_problem(site.service, HOST, "guess", guessing_files())
    build_quickly(site)


def test_an_interactive_problem_from_its_page_to_its_transcripts(site, admin, guess, capsys):
    learner = site.user("learner")
    tab = Tab(site, learner)
    problem = learner.get("/problems/guess").json
    assert problem["interactive"]
    assert problem["samples"][0]["dialogue"][1] == {
        "speaker": "program",
        "text": "10\n",
        "skipped": 0,
    }
    assert "flush=True" in tab.text("/problems/guess", "#interactive")
    assert "버퍼를 비워야" in Tab(site, learner, "ko").text("/problems/guess", "#interactive")
    assert tab.text("/problems/guess", ".dialogue .program pre") == "10 5"

    run = learner.post("/runs", json={"problem": "guess", "source": BISECTING}).json
    site.work()
    run = learner.get(f"/runs/{run['id']}").json
    assert (run["verdict"], run["transcript"]) == ("AC", problem["samples"][0]["dialogue"])
    assert tab.text(f"/problems/guess?run={run['id']}", "#run .judge pre") == "go lower right"

    on_sample = learner.judged(MARKUP, "guess")
    assert tab.text(f"/submissions/{on_sample['id']}", "#failure .program pre") == "<b>x</b>"
    show_verdict(on_sample)
    assert "< go\n    > <b>x</b>\n    < no" in capsys.readouterr().out
    site.work()

    on_hidden = learner.judged(ONLY_FIVE, "guess")
    site.work()
    page = f"/submissions/{on_hidden['id']}"
    assert [bool(test["transcript"]) for test in on_hidden["tests"]] == [True, False]
    assert tab.text(page, ".dialogue pre") == "go 5 right"
    assert "has no counterexamples" in tab.text(page)
    assert admin.read(on_hidden["id"])["tests"][1]["transcript"] is None
    seen_by_another = site.user("other").read(on_hidden["id"])["tests"]
    assert [test["transcript"] for test in seen_by_another] == [None, None]


def test_an_added_test_is_refused_with_the_reason(site, admin, guess):
    admin.post("/problems/guess/added-tests", json={"input": "3\n"})
    site.work()
    (added,) = admin.get("/problems/guess/added-tests").json["items"]
    assert (added["status"], "is interactive" in added["error"]) == ("rejected", True)
