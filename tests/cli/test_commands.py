import zipfile
from pathlib import Path

from pansa_cli.main import COMMANDS
from pansa_service.accounts.sessions import sign_in
from tests.support.servers import free_port
from tests.support.site import RIGHT, SLY, SLY_INPUT, Caller


def test_every_command_has_its_help(pansa):
    for name in COMMANDS:
        assert name in pansa("--help").stdout
        assert "Usage:" in pansa(name, "--help").stdout


def test_a_user_and_a_token(pansa, site):
    pansa(
        "user",
        "add",
        "김 선생",
        "--admin",
        "--password-stdin",
        input="긴 비밀번호입니다\r\n".encode("cp949"),
    )

    token = pansa("token", "create", "김 선생").stdout

    assert Caller(site, None, token.removesuffix("\n")).get("/me").json["is_admin"]
    assert sign_in(site.service, "김 선생", "긴 비밀번호입니다")
    assert "is taken" in pansa("user", "add", "김 선생", status=1).stderr
    assert "No user" in pansa("token", "create", "nobody", status=1).stderr
    one_time = pansa("user", "reset-password", "김 선생").stdout.strip()
    assert sign_in(site.service, "김 선생", one_time).must_change_password


def test_from_an_added_test_to_an_applied_rejudge_with_no_worker(pansa, learner):
    sly = learner.judged(SLY)["id"]
    Path("bad.in").write_text("0\n")
    Path("good.in").write_text(SLY_INPUT, encoding="utf-16")

    assert "was not added" in pansa("problem", "add-test", "tiny", "bad.in", status=1).stderr
    added = pansa("problem", "add-test", "tiny", "good.in").stdout
    seed = pansa("problem", "versions", "tiny").stdout.split()[-1]
    assert "78" in added and f"pansa problem regenerate tiny --seed {seed} --activate" in added
    built = pansa("problem", "regenerate", "tiny", "--seed", 3, "--activate").stdout
    assert "Passed: 11 tests" in built and "Version 2 of tiny is active" in built
    assert "AC 100 -> WA 0" in pansa("rejudge", "preview", "--verdict", "ac").stdout
    changed_only = pansa("rejudge", "preview", "--verdict", "ac", "--changed-only").stdout
    assert "AC 100 -> WA 0" in changed_only and "apply 2" in changed_only
    assert learner.read(sly)["verdict"] == "AC"

    pansa("rejudge", "apply", 1)

    assert learner.read(sly)["verdict"] == "WA"
    assert "2: accepted, secret" in pansa("problem", "added-tests", "tiny").stdout
    pansa("problem", "remove-test", "tiny", 2)
    assert "accepted" not in pansa("problem", "added-tests", "tiny").stdout
    assert "is pruned" in pansa("problem", "prune", "tiny", 1).stdout
    assert "no tests to use" in pansa("problem", "activate", "tiny", 1, status=1).stderr
    assert [
        line.split()[:2] for line in pansa("problem", "versions", "tiny").stdout.splitlines()
    ] == [
        ["2", "active"],
        ["1", "pruned"],
    ]


def test_builds_and_hunts_are_cancelled(pansa, learner, admin):
    learner.judged(RIGHT)
    admin.post("/problems/tiny/test-sets")
    admin.post("/problems/tiny/hunts")

    assert "is cancelled" in pansa("problem", "cancel", "tiny", 2).stdout
    assert "has ended" in pansa("problem", "cancel", "tiny", 1, status=1).stderr
    assert "is cancelled" in pansa("problem", "cancel-hunt", "tiny").stdout
    assert "No hunt" in pansa("problem", "cancel-hunt", "tiny", status=1).stderr
    assert "nothing to confirm" in pansa("problem", "confirm", "tiny", 1, status=1).stderr


def test_verify_names_the_program_and_the_test_that_fail(pansa):
    pansa("problem", "new", "profit")
    assert "File exists" in pansa("problem", "new", "profit", status=1).stderr
    for slow in Path("profit/submissions/time_limit_exceeded").iterdir():
        slow.write_text("print(0)\n")

    shown = pansa("problem", "verify", "profit", "--seed", 1, status=1).stdout

    assert "error:" in shown and "every_stretch.py" in shown and "secret/01-single" in shown


def test_an_export_imports_hidden_and_takes_submissions_once_published(pansa, learner):
    pansa("problem", "export", "tiny", "Copy.zip")
    assert any(name.endswith(".ans") for name in zipfile.ZipFile("Copy.zip").namelist())

    assert (
        "Version 1 of copy is active" in pansa("problem", "import", "Copy.zip", "--hidden").stdout
    )

    assert "copy: version 1, hidden" in pansa("problem", "list").stdout
    pansa("problem", "set", "copy", "--published")
    assert learner.judged(RIGHT, "copy")["verdict"] == "AC"
    Path("notes.zip").write_text("not a zip")
    assert "cannot be used" in pansa("problem", "import", "notes.zip", status=1).stderr


def test_doctor_reports_what_is_in_use_and_fails_if_the_broker_is_down(pansa):
    down = {"PANSA_REDIS_URL": f"redis://:hunter2@127.0.0.1:{free_port()}"}

    lines = pansa("doctor", env=down, status=1).stdout.splitlines()

    assert [line.split()[1] for line in lines if line.startswith("FAILED")] == ["Broker"]
    shown = "\n".join(lines)
    assert all(
        word in shown
        for word in ("SQLite", "seccomp", "CPython", "Self-test", "PANSA_TIME_FACTOR=")
    )
    assert "hunter2" not in shown
