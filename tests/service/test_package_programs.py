"""A package's compiled programs and its checker's scores, from its import to a result."""

from sqlalchemy import select, update

from pansa_cli.awaiting import await_job
from pansa_service.access.viewer import HOST
from pansa_service.authoring.packages import import_problem
from pansa_service.queue import workers
from pansa_service.storage.models import Job, TestSetRow
from pansa_service.storage.states import JobKind
from pansa_service.testsets.versions import get_test_set
from pansa_worker.crashes import end_stranded
from tests.support.packages import MODERN, package_files

STATED = MODERN + "limits: {time_limit: 1}\n"
OPTIONAL = {"input_validators/v.cpp": "", "submissions/accepted/A.java": ""}


def announce(site, name, *toolchains):
    installed = dict.fromkeys(("python3", *toolchains), "")
    with site.service.database.write() as session:
        workers.heartbeat(session, workers.WorkerFacts(name, 1, 1.0, "", installed))


def queued(site, slug, more):
    """The toolchains of the job that builds such a package."""
    import_problem(site.service, HOST, slug, package_files(STATED, more))
    with site.service.database.read() as session:
        return session.scalar(select(Job.toolchains).order_by(Job.id.desc()))


def test_a_build_goes_to_the_worker_that_can_run_most_of_its_programs(site):
    assert queued(site, "alone", OPTIONAL) == set()
    announce(site, "small", "c")
    announce(site, "large", "cpp", "java")
    assert queued(site, "optional", OPTIONAL) == {"python3", "cpp", "java"}
    assert queued(site, "checked", OPTIONAL | {"output_validator/c.c": ""}) == {"python3", "c"}


def test_with_no_worker_for_its_checker_an_import_says_what_to_install(site, admin):
    announce(site, "small", "c")
    queued(site, "checked", {"output_validator/c.cpp": ""})
    with site.service.database.write() as session:
        end_stranded(site.service, session)
    version = admin.get("/problems/checked/test-sets/1").json
    assert version["status"] == "failed"
    assert "For C++, install g++" in version["report"]["findings"][0]["message"]


def test_what_no_worker_could_take_is_refused_with_what_to_install(site, learner):
    def answers(**toolchains):
        with site.service.database.write() as session:
            session.execute(update(TestSetRow).values(**toolchains))
        sent = {"problem": "tiny", "source": "print(1)"}
        return [learner.post(path, json=sent) for path in ("/submissions", "/runs")]

    announce(site, "small", "c")
    submitted, tried = answers(all_toolchains={"cpp"})
    assert (submitted.status_code < 300, tried.status_code) == (True, 422)
    for refused in answers(checker_toolchains={"cpp"}):
        assert (refused.status_code, "install g++" in refused.text) == (422, True)

    announce(site, "restarting", "cpp")
    with site.service.database.write() as session:
        workers.sign_off(session, "restarting")
    assert all(answer.status_code < 300 for answer in answers(checker_toolchains={"cpp"}))


def test_a_command_that_builds_for_itself_does_not_wait_for_a_missing_compiler(site, monkeypatch):
    queued(site, "checked", {"output_validator/C.java": ""})
    monkeypatch.setenv("PATH", "/nonexistent")
    version = await_job(
        site.service,
        JobKind.BUILD,
        lambda: get_test_set(site.service, HOST, "checked", 1),
        lambda view: view.status != "building",
    )
    assert "install default-jdk-headless" in str(version.report.findings[0].message)


def test_a_checkers_scores_reach_the_result_and_its_page(site, learner):
    checker = (
        "import sys\nopen('score_multiplier.txt', 'w').write(sys.stdin.read() or '0')\nexit(42)"
    )
    more = {"output_validator/c.py": checker, "submissions/accepted/echo.py": "print(1)"}
    files = package_files(STATED + "type: scoring", more, ("sample/1", "secret/1", "secret/2"))
    import_problem(
        site.service, HOST, "parts", files | {p: b"1\n" for p in files if p.endswith(".ans")}
    )
    site.work()
    result = learner.judged("print(0.333 if input() == 'secret/2' else 1)", "parts")
    assert (result["verdict"], result["score"]) == ("WA", 66.65)
    assert [test["points"] for test in result["tests"]] == [None, 50, 16.65]
    site.work()
    assert learner.get(f"/submissions/{result['id']}/diagnosis").json["status"] == "finished"
    page = site.app.test_client().get(f"/submissions/{result['id']}").text
    assert "for only part of their points" in page
    assert "Points: 16.65" in page
