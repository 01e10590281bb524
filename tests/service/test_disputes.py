"""What a problem says of its tests, and what happens when its answers are contested."""

import pytest
from sqlalchemy import select

from pansa_cli.client.outcome import show_verdict
from pansa_problems.diagnoses import Counterexample, Diagnosis
from pansa_problems.reports import Disagreement, Side
from pansa_problems.verdicts import Verdict
from pansa_service.access.viewer import HOST
from pansa_service.authoring.packages import import_problem, package_files
from pansa_service.collections.importing import import_collection
from pansa_service.copies.likeness import are_alike, sketch_of
from pansa_service.copies.tokens import tokens_of
from pansa_service.disputes import reports
from pansa_service.operations import audit
from pansa_service.problems.finding import active_set, find_problem
from pansa_service.storage.models import WrongOutputRow
from pansa_service.testsets.disagreements import record_disagreement
from pansa_worker.jobs import diagnoses
from tests.support.courses import Class
from tests.support.pages import Tab, build_quickly, text_of
from tests.support.site import RIGHT, WRONG
from tests.support.testcase_ac import write_checkout

# The task is to double a number. The faulty program is right on the sample alone.
FAULTY = "print(int(input()) + 2)\n"
DOUBLING = (
    "print(2 * int(input()))\n",
    "import sys\nfor line in sys.stdin:\n    n = int(line)\n    sys.stdout.write(str(n + n))\n",
    "def twice(text):\n    return sum([int(text)] * 2)\nanswer = twice(input().strip())\n"
    "print(f'{answer}')\n",
)
REFERENCE, SECOND = "submissions/accepted/first.py", "submissions/accepted/second.py"
DISAGREEMENTS = "/problems/double/disagreements"
on_sqlite = pytest.mark.parametrize("database", ["sqlite"])


def add_problem(site, reference=FAULTY, second=None, sample_answer="4"):
    files = {
        "problem.yaml": "problem_format_version: 2025-09\nname: Double\nlimits: {time_limit: 1}\n",
        "pansa.yaml": "reference: accepted/first.py\nsolvers_must_agree: true\n"
        "generators: [generators/g.py]\n"
        "tests: {secret: [{name: g, generator: generators/g.py, count: 2}]}\n",
        "generators/g.py": "import sys\nprint(5000 + int(sys.argv[1]) % 4000)\n",
        "data/sample/1.in": "2\n",
        "data/sample/1.ans": f"{sample_answer}\n",
        REFERENCE: reference,
        **({SECOND: second} if second else {}),
    }
    import_problem(site.service, HOST, "double", {p: text.encode() for p, text in files.items()})
    planned = site.visitor.get("/problems/double").json
    build_quickly(site)
    return planned


def dispute(caller):
    return caller.get("/problems/double").json["dispute"]


def listed(admin):
    return admin.get(DISAGREEMENTS).json["items"]


def choose(admin, found, **choice):
    return admin.post(f"{DISAGREEMENTS}/{found['id']}/reference", json=choice)


def report(caller, submission_id, reason="2 × 3 is 6."):
    return caller.call("PUT", f"/submissions/{submission_id}/report", json={"reason": reason})


def find_dissent(site, data):
    """As a diagnosis does, on an input that is no test."""
    with site.service.database.write() as session:
        active = active_set(session, find_problem(session, HOST, "double").id)
        sides = (Side(REFERENCE, "1\n"), Side(SECOND, "2\n"))
        record_disagreement(session, active.id, Disagreement(data, sides))


@pytest.fixture
def site(undiagnosed_site):
    return undiagnosed_site


@on_sqlite
def test_a_problem_says_what_its_tests_can_tell(site, learner, capsys):
    planned = add_problem(site, DOUBLING[0], DOUBLING[1])["assurance"]
    built = learner.get("/problems/double").json["assurance"]
    facts = ("origin", "input_bytes_at_most", "confirmed", "small")
    assert [planned[name] for name in facts] == ["generated", None, None, False]
    assert [built[name] for name in facts] == ["generated", 1024, True, True]
    assert "not the jury's" in Tab(site).text("/problems/double", "#assurance")

    accepted = learner.judged(DOUBLING[2], "double")
    show_verdict(accepted)
    assert "Speed was not checked" in capsys.readouterr().out
    assert "속도" in Tab(site, learner, "ko").text(f"/submissions/{accepted['id']}", "#speed")
    # The largest test of `tiny` is one that its author made to be the hardest.
    assert learner.get("/problems/tiny").json["assurance"]["small"] is False
    assert learner.judged(RIGHT)["speed_note"] is None


@on_sqlite
def test_copies_and_commonplace_outputs_dispute_nothing(site, admin):
    add_problem(site)
    copy = "# mine\nimport math\n" + DOUBLING[0].replace(" * ", "*")
    users = [site.user(name) for name in ("a", "b", "c")]
    for user, source in zip(users, (DOUBLING[0], copy, DOUBLING[1]), strict=True):
        assert user.judged(source, "double")["verdict"] == "WA"
    users[2].judged(DOUBLING[2], "double")  # one user counts once
    for output in ("", "0", "4"):
        users[0].judged(f"print(4 if input() == '2' else '{output}')", "double")

    with site.service.database.read() as session:
        assert len(session.scalars(select(WrongOutputRow.submission_id)).all()) == 4
    assert listed(admin) == []


@on_sqlite
@pytest.mark.parametrize(("answer", "is_kept"), [(3, True), (0, False)])
def test_an_output_of_1_is_commonplace_only_in_place_of_0(site, learner, answer, is_kept):
    add_problem(site, f"print(4 if input() == '2' else {answer})")
    assert learner.judged("print(4 if input() == '2' else 1)", "double")["verdict"] == "WA"
    with site.service.database.read() as session:
        assert bool(session.scalar(select(WrongOutputRow.submission_id))) == is_kept


@on_sqlite
def test_a_bug_that_a_class_shares_is_no_dispute_once_a_learner_passes(site, admin):
    add_problem(site)
    assert admin.judged(FAULTY, "double")["verdict"] == "AC"  # staff do not count
    for number, source in enumerate(DOUBLING):
        site.user(f"u{number}").judged(source, "double")
    assert dispute(site.visitor)["kind"] == "programs"
    site.user("solver").judged(FAULTY, "double")
    assert (dispute(site.visitor), len(listed(admin))) == (None, 1)


@on_sqlite
def test_a_reference_may_overrule_a_sample(site, learner, admin):
    add_problem(site, DOUBLING[0], sample_answer="5")
    (found,) = listed(admin)
    assert choose(admin, found, solution=REFERENCE).status_code == 202
    site.work()
    assert learner.get("/problems/double").json["samples"][0]["output"] == "4\n"


@on_sqlite
def test_a_waiting_submission_can_become_the_reference_and_an_import_keeps_it(
    site, learner, admin, tmp_path
):
    root = tmp_path / "checkout"
    folder = write_checkout(root, {"correct_a.py": FAULTY})  # wrong on its sample
    import_collection(site.service, HOST, root)
    waiting = learner.submit(DOUBLING[1], "77")
    site.work()
    assert learner.read(waiting)["status"] == "queued"
    assert learner.get("/problems/77").json["dispute"]["takes_submissions"] is False

    (found,) = admin.get("/problems/77/disagreements").json["items"]
    choosing = f"/problems/77/disagreements/{found['id']}/reference"
    assert admin.post(choosing, json={"submission": waiting}).status_code == 202
    site.work()
    assert (learner.read(waiting)["verdict"], learner.read(waiting)["dispute"]) == ("AC", None)

    (folder / "correct_a.py").write_text(FAULTY + "# changed\n")
    import_collection(site.service, HOST, root)
    files = package_files(site.service, HOST, "77")
    assert files[f"submissions/accepted/submission_{waiting}.py"] == DOUBLING[1].encode()
    assert "data/sample/1-sample_1.ans" in files


@on_sqlite
def test_a_report_takes_the_counterexample_and_survives_a_refusal(make_site, monkeypatch):
    site = make_site(diagnoses_per_hour=5)
    learner, admin = site.user("ann"), site.user("root", admin=True)
    found = Diagnosis(counterexample=Counterexample("1\n-1\n", "-1\n", "1\n", Verdict.WA))
    monkeypatch.setattr(diagnoses, "diagnose", lambda *given, **options: found)
    address, tab = f"/submissions/{learner.submit(WRONG)}", Tab(site, learner)
    site.work()
    assert tab.get(address).page.select_one("#reporting a")["href"] == f"{address}/report"

    refused = tab.post(f"{address}/report", {"reason": "가" * 1001})
    assert (refused.status_code, text_of(refused, "textarea")) == (422, "가" * 1001)
    for _ in range(2):
        sent = tab.post(f"{address}/report", {"reason": "<b>Signs\0</b>"})
        assert sent.status_code == 303
    (row,) = admin.get("/problems/tiny/disagreements").json["items"]
    assert (row["input"], [s["output"] for s in row["sides"]]) == ("1\n-1\n", ["-1\n", "1\n"])
    assert "<b>Signs</b>" in Tab(site, admin).text("/admin/problems/tiny", "#disagreements")


def test_a_renamed_or_padded_copy_is_alike_and_another_program_is_not():
    source = "\n".join(f"a = [x * {n} for x in b if x % {n + 1}]" for n in range(40))
    padded = source.replace("a =", "total =") + "\nwhile not b:\n    b.append(len(b) ** 2)\n" * 9
    one, copy, other = (sketch_of(tokens_of(it, "python3")) for it in (source, padded, DOUBLING[2]))
    assert (are_alike(one, copy), are_alike(one, other)) == (True, False)


def test_agreeing_programs_dispute_a_reference_and_one_of_them_replaces_it(site, admin):
    add_problem(site)
    users, sent = [site.user(name) for name in ("a", "b", "c")], []
    for user, source in zip(users, DOUBLING, strict=True):
        assert dispute(user) is None
        sent.append(user.judged(source, "double"))
    assert (sent[-1]["dispute"]["kind"], dispute(users[0])["takes_submissions"]) == ("programs", 1)

    (found,) = listed(admin)
    number = int(found["input"])
    assert [int(side["output"]) for side in found["sides"]] == [number + 2, *[2 * number] * 3]
    assert [side["program"] for side in found["sides"]] == [FAULTY, *DOUBLING]
    told = Tab(site, users[0]).text("/submissions/1") + Tab(site).text("/problems/double")
    assert "Disputed" in told and not any(str(it) in told for it in (number, 2 * number))

    tab, form = Tab(site, admin), {"submission": sent[1]["id"], "key": "once"}
    for _ in range(2):
        chosen = tab.post(f"/admin{DISAGREEMENTS}/{found['id']}/reference", form)
        assert chosen.location == "/admin/problems/double/versions/2"
    site.work()
    assert (dispute(users[0]), listed(admin), users[0].read(1)["verdict"]) == (None, [], "WA")
    assert package_files(site.service, HOST, "double")[f"overruled/{REFERENCE}"] == FAULTY.encode()
    assert "change reference" in [it.action for it in audit.list_entries(site.service, HOST).items]
    assert choose(admin, found, submission=1).status_code == 409

    admin.post("/rejudges", json={"problem": "double"})
    site.work()
    admin.post("/rejudges/1/apply")
    assert [admin.read(it["id"])["verdict"] for it in sent] == ["AC"] * 3


@on_sqlite
def test_a_mistake_that_a_class_shares_disputes_nothing(course):
    add_problem(course.site)
    course.round(problems=[{"problem": "double"}])
    learners = [course.ann, course.bob, course.site.user("cho")]
    course.add("cho", "learner")
    for learner, source in zip(learners, DOUBLING, strict=True):
        assert learner.judged(source, "double")["verdict"] == "WA"
    assert (dispute(course.ann), listed(course.admin)) == (None, [])


def test_a_first_build_that_disagrees_is_mended_by_choosing_a_solution(site, learner, admin):
    add_problem(site, FAULTY, DOUBLING[0])
    refused = learner.post("/submissions", json={"problem": "double", "source": DOUBLING[1]})
    assert refused.status_code == 409 and "disagree" in refused.json["detail"]
    (found,) = listed(admin)
    assert admin.post(f"{DISAGREEMENTS}/{found['id']}/dismiss").status_code == 409
    assert choose(admin, found, solution="submissions/accepted/none.py").status_code == 422
    assert choose(admin, found).status_code == 422

    assert choose(admin, found, solution=SECOND).status_code == 202
    site.work()
    assert learner.judged(DOUBLING[1], "double")["verdict"] == "AC"
    assert learner.get("/problems/double").json["assurance"]["confirmed"] is False


def test_references_that_disagree_close_a_problem_but_cost_nobody_a_deadline(site, clock):
    course, outsider = Class(site), site.user("outsider")
    add_problem(site, DOUBLING[0], DOUBLING[1])
    waiting = outsider.submit(DOUBLING[2], "double")
    find_dissent(site, "7\n")

    def status(caller):
        body = {"problem": "double", "source": DOUBLING[0]}
        return caller.post("/submissions", json=body).status_code

    site.work()
    assert (outsider.read(waiting)["verdict"], status(outsider)) == ("AC", 409)
    assert "takes no submissions" in Tab(site).text("/problems/double", "#dispute")
    course.round("hw", problems=[{"problem": "double"}])
    assert (status(course.ann), status(outsider)) == (202, 409)

    course.round("cup", "contest", problems=[{"problem": "double"}])
    shown = outsider.get("/problems/double").json
    assert (shown["dispute"], shown["assurance"], status(outsider)) == (None, None, 202)
    assert outsider.read(waiting)["speed_note"] is None
    clock.set(days=60)
    assert (status(course.ann), status(outsider)) == (409, 409)

    (found,) = listed(course.admin)
    for _ in range(2):
        assert course.admin.post(f"{DISAGREEMENTS}/{found['id']}/dismiss").status_code == 204
    find_dissent(site, "8\n")
    assert (dispute(outsider), status(outsider)) == (None, 202)


def test_a_report_marks_the_problem_once_until_it_is_dismissed(site, learner, admin, monkeypatch):
    add_problem(site)
    wrong, right = (learner.judged(it, "double")["id"] for it in (DOUBLING[0], FAULTY))
    assert [report(learner, right).status_code, report(admin, wrong).status_code] == [409, 409]
    assert report(learner, wrong, " ").status_code == 422
    assert report(learner, wrong).json == report(learner, wrong).json
    assert report(learner, wrong, "Another reason").status_code == 409

    (found,) = listed(admin)
    assert int(found["sides"][1]["output"]) == 2 * int(found["input"])
    assert dispute(site.visitor)["kind"] == "report"
    admin.post("/problems/double/test-sets", json={"activate": True})  # the same reference
    build_quickly(site)
    assert dispute(site.visitor)["kind"] == "report"

    admin.post(f"{DISAGREEMENTS}/{found['id']}/dismiss")
    assert (report(learner, wrong).json["dismissed"], dispute(learner)) == (True, None)
    monkeypatch.setattr(reports, "REPORTS_PER_DAY", 1)
    assert report(learner, learner.judged(WRONG)["id"]).status_code == 429
