"""A bug put straight into the database, for tests of the routes that name one."""

from sqlalchemy import select

from pansa_problems.bugs import Behaviour, Probe
from pansa_problems.verdicts import Verdict
from pansa_service.problems.finding import active_set
from pansa_service.storage.models import Bug, Placement, ProbeRow, Survey

BUGS = "/rounds/hw/problems/tiny/bugs"


def store_bug(site, staff, submission_id):
    """Bug 1 of `hw`, on probe 1, with a note. The submission is in its group."""
    assert staff.get(BUGS).status_code == 200
    probe, behaviour = Probe("1\n-1\n", answer="-1\n"), Behaviour(Verdict.WA, "WA 1", "1\n")
    with site.service.database.write() as session:
        survey_id = session.scalar(select(Survey.id))
        row = ProbeRow(survey_id=survey_id, key=probe.key, probe=probe)
        session.add(Bug(probe=row, symptom=behaviour.symptom, behaviour=behaviour))
    place_in_bug(site, submission_id)
    assert staff.call("PUT", f"{BUGS}/1/note", json={"text": "Try -1."}).status_code == 200


def place_in_bug(site, submission_id):
    with site.service.database.write() as session:
        survey = session.scalar(select(Survey))
        survey.test_set_id = active_set(session, survey.problem_id).id
        keys = {"survey_id": survey.id, "submission_id": submission_id}
        session.merge(Placement(**keys, test_set_id=survey.test_set_id, bug_id=1))
