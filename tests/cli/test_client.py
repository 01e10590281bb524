import json
import subprocess
import sys
from pathlib import Path

import pytest

from pansa_cli.terminal import harmless
from pansa_service.access.viewer import HOST
from pansa_service.collections.importing import import_collection
from tests.support.browser import HOST_NAME, serving, working
from tests.support.courses import at
from tests.support.servers import free_port
from tests.support.site import RIGHT, WRONG
from tests.support.stores import TINY
from tests.support.testcase_ac import write_checkout


@pytest.fixture
def url(site):
    with serving(site) as address, working(site):
        yield address.replace(HOST_NAME, "127.0.0.1")


@pytest.fixture
def submit(pansa, url, learner):
    def run(source, *options, status, problem="tiny", encoding="utf-8", **variables):
        Path("main.py").write_bytes(source.encode(encoding))
        env = {"PANSA_URL": url, "PANSA_TOKEN": learner.token, **variables}
        return pansa("submit", problem, "main.py", *options, status=status, env=env)

    return run


def test_an_accepted_file_exits_with_0_however_it_was_saved(submit):
    assert "AC  Accepted  100/100" in submit("# 합\n" + RIGHT, encoding="utf-16", status=0).stdout


def test_a_rejected_one_exits_with_1_and_shows_its_counterexample(submit):
    shown = submit(WRONG, problem="합", status=1).stdout

    assert "WA  Wrong answer  0/100" in shown
    assert "Expected\n  > -1\nYour output\n  > 1\n" in shown


def test_json_is_one_object_with_the_diagnosis(submit):
    result = json.loads(submit(WRONG, "--json", status=1).stdout)

    assert (result["verdict"], result["diagnosis"]["counterexample"]["expected"]) == ("WA", "-1\n")


def test_a_round_can_be_named_and_a_sealed_result_says_why(submit, admin, clock):
    times = {"opens_at": at(), "due_at": at(days=1), "problems": [{"problem": "tiny"}]}
    admin.post("/rounds", json={"slug": "quiz", "title": "Quiz", "kind": "exam", **times})

    assert "No round is called none" in submit(RIGHT, "--round", "none", status=2).stderr
    shown = submit("print(0)", "--round", "quiz", status=1).stdout

    assert shown.startswith("WA  Wrong answer\nSample 1: WA\nUntil the exam or contest has ended")


def test_a_failed_build_is_explained_and_exits_with_2(submit, site, tmp_path):
    folder = write_checkout(tmp_path / "checkout", {"generator_a.py": "raise SystemExit(1)"})
    import_collection(site.service, HOST, folder)

    said = submit(RIGHT, problem="77", status=2).stderr

    assert "could not be built" in said
    assert "The source is kept" in said


def test_a_korean_terminal_gets_korean(submit):
    assert "1번째 줄" in submit("print(", status=1, LC_ALL="ko_KR.UTF-8").stdout


def test_control_characters_never_reach_the_terminal(submit):
    shown = submit(r"print('\x1b]0;owned\x07\x9b2J\u202e')", status=1).output

    assert r"\x1b]0;owned\x07\x9b2J\u202e" in shown
    assert harmless("한글\tand\nlines") == "한글\tand\nlines"


def test_whatever_keeps_it_from_a_verdict_exits_with_2(submit, pansa, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)
    nowhere = f"http://127.0.0.1:{free_port()}"

    assert "No problem is called none" in submit(RIGHT, problem="none", status=2).stderr
    assert "unknown or was revoked" in submit(RIGHT, status=2, PANSA_TOKEN="x").stderr
    assert "Connection refused\n" in submit(RIGHT, status=2, PANSA_URL=nowhere).stderr
    assert "pansa login" in submit(RIGHT, status=2, PANSA_URL="").stderr
    assert "128 KiB" in submit("#" * 200_000, status=2).stderr
    assert "No such file" in pansa("submit", "tiny", "missing.py", status=2).stderr


def test_login_remembers_a_token_for_its_own_server_alone(pansa, url, learner, tmp_path):
    Path("main.py").write_text(RIGHT)
    assert "unknown" in pansa("login", url, input="pansa_wrong\n", status=2).stderr

    assert "as 민지" in pansa("login", url + "/", input=f"\ufeff{learner.token}\r\n").stdout

    assert (tmp_path / "config/pansa/login.json").stat().st_mode & 0o077 == 0
    pansa("submit", "tiny", "main.py")
    elsewhere = {"PANSA_URL": f"http://127.0.0.1:{free_port()}"}
    assert "no token for" in pansa("submit", "tiny", "main.py", env=elsewhere, status=2).stderr


def test_judge_grades_and_explains_with_no_server(pansa):
    Path("right.py").write_text(RIGHT)
    Path("wrong.py").write_text(WRONG)

    assert "AC  Accepted" in pansa("judge", TINY, "right.py").stdout
    result = json.loads(pansa("judge", "tiny", "wrong.py", "--json", "--seed", 1, status=1).stdout)
    assert (result["verdict"], result["score"], result["max_score"]) == ("WA", 0, 100)
    assert result["diagnosis"]["counterexample"]["input"] == "1\n-1\n"
    assert "No problem is called" in pansa("judge", "none", "right.py", status=2).stderr


def test_judge_gives_messages_as_the_api_does_and_names_a_guessed_encoding(pansa):
    Path("main.py").write_bytes("n = input('똠양꿍')\n".encode("cp949"))

    shown = pansa("judge", TINY, "main.py", "--json", "--seed", 1, status=1)

    result = json.loads(shown.stdout)
    assert result["encoding"] == "cp949"
    assert "was read as cp949" in shown.stderr
    assert result["diagnosis"]["counterexample"]["actual"] == "똠양꿍"
    assert {tuple(hint["message"]) for hint in result["diagnosis"]["hints"]} == {("en", "ko")}


def test_the_client_loads_no_server_code_and_nothing_that_only_linux_has():
    script = (
        "import sys\n"
        "for name in 'fcntl resource termios pwd grp'.split(): sys.modules[name] = None\n"
        "from pansa_cli.main import main\n"
        "for words in ('', 'login', 'submit'):\n"
        "    main([*words.split(), '--help'], standalone_mode=False)\n"
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    output = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )

    loaded = set(output.stdout.splitlines()[-1].split())
    assert "pansa_cli" in loaded
    assert not loaded & {"pansa_service", "pansa_grader", "flask", "sqlalchemy", "pydantic", "rich"}
