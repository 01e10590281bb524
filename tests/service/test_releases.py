"""What an earlier release stored. Each file was written by the release of that schema.

A restore loads the rows into that schema, and then migrates them as `pansa migrate` would.
test_upgrades.py goes through a larger installation.
"""

from contextlib import closing

import pytest

from pansa_service.accounts.sessions import sign_in
from pansa_service.accounts.tokens import create_token
from pansa_service.operations.backups.restoring import restore_backup
from tests.support.releases import RELEASES, changed_answers, recorded_in
from tests.support.site import PASSWORD, RIGHT, Caller, Site

BACKUPS = sorted(RELEASES.glob("*.backup"))


def signed_in(site, name):
    viewer = sign_in(site.service, name, PASSWORD).viewer
    return Caller(site, viewer, create_token(site.service, viewer, name))


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.stem)
def test_it_opens_whole_and_goes_on(backup, database, make_empty, sandbox):
    settings = make_empty(database)
    restore_backup(settings, backup)

    with closing(Site(settings, sandbox)) as site:
        learner, admin = signed_in(site, "민지"), signed_in(site, "teacher")
        rejudged, wrong, broken, waiting = map(learner.read, (1, 2, 3, 4))
        assert (rejudged["source"], rejudged["score"], rejudged["test_set"]) == (RIGHT, 100, 2)
        assert [test["verdict"] for test in rejudged["tests"]] == ["AC"] * 10
        assert [past["test_set"] for past in rejudged["history"]] == [1]
        assert (wrong["verdict"], wrong["newer_test_set"]) == ("WA", 2)
        assert learner.get("/submissions/2/diagnosis").json["counterexample"]["input"] == "1\n-1\n"
        assert broken["compile_error"]["column"] == 6
        assert learner.get("/runs/1").json["stdout"] == "7\n"
        assert admin.get("/rejudges/1").json["status"] == "applied"
        versions = admin.get("/problems/tiny/test-sets").json["items"]
        assert [version["status"] for version in versions] == ["active", "ready"]
        assert learner.get("/problems/합").json["titles"]["ko"] == "합 구하기"
        assert (waiting["queue_position"], waiting["source"]) == (1, "# 아직\n" + RIGHT)
        site.work()
        assert learner.read(4)["verdict"] == "AC"


def test_a_course_opens_whole_and_goes_on(database, make_empty, sandbox, clock):
    recorded, settings = recorded_in(RELEASES / "course"), make_empty(database)
    restore_backup(settings, RELEASES / "course" / "pansa.backup")
    clock.set(days=1, minutes=1)  # when it was saved

    with closing(Site(settings, sandbox)) as site:
        assert changed_answers(site, recorded, every_asker=database == "sqlite") == {}

        site.work()
        teacher = Caller(site, None, recorded["tokens"]["kim"])
        assert teacher.post("/rejudges/1/apply").json["changed"] == 1
        rows = teacher.get("/courses/cs1/gradebook").json["items"]
        assert {row["user"]: row["totals"] for row in rows if row["total"]} == {
            "ann": {"lab": 0, "hw": 8.75, "cup": 0, "exam": 0},
            "bob": {"lab": 0, "hw": 2.25, "cup": 0, "exam": 10},
        }
