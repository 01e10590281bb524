import io
import zipfile

import pytest

from pansa_problems.files import read_archive, read_folder
from pansa_service.access.viewer import HOST
from pansa_service.authoring.exporting import export_problem
from pansa_service.authoring.packages import import_problem
from tests.support.site import RIGHT, SLY, SLY_INPUT, WRONG, quick_version
from tests.support.stores import TINY

SETS = "/problems/tiny/test-sets"


@pytest.fixture
def site(undiagnosed_site):
    return undiagnosed_site


def data_of(admin, version):
    with zipfile.ZipFile(io.BytesIO(admin.get(f"{SETS}/{version}/archive").data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def statuses(admin):
    return {item["version"]: item["status"] for item in admin.get(SETS).json["items"]}


def test_a_regenerated_set_passes_the_gate_and_grades_the_next_submission(site, learner, admin):
    earlier = learner.judged(RIGHT)["id"]

    response = admin.post(SETS, json={"seed": 7, "activate": True})
    assert (response.status_code, response.json["status"]) == (202, "building")
    site.work()

    built = admin.get(response.headers["Location"]).json
    assert (built["version"], built["status"], built["seed"]) == (2, "active", 7)
    assert built["report"]["passed"] and built["report"]["cross_checked"] >= 10
    assert {row["verdict"] for row in built["report"]["solutions"]} == {"AC", "WA"}
    assert learner.judged(RIGHT)["test_set"] == 2
    assert (learner.read(earlier)["test_set"], learner.read(earlier)["newer_test_set"]) == (1, 2)


def test_the_same_seed_gives_the_same_bytes_and_another_gives_others(site, admin):
    for seed in (5, 5, 6):
        quick_version(site, seed=seed, activate=False)

    assert data_of(admin, 2) == data_of(admin, 3) != data_of(admin, 4)
    assert {name.rpartition(".")[2] for name in data_of(admin, 2)} == {"in", "ans"}
    assert all(name.startswith("data/") for name in data_of(admin, 2))
    assert statuses(admin) == {1: "active", 2: "ready", 3: "ready", 4: "ready"}


def test_the_active_seed_keeps_generated_tests_that_were_imported_as_files(site, admin):
    _, exported = export_problem(site.service, HOST, "tiny")
    with exported:
        seed = import_problem(site.service, HOST, "tiny", read_archive(exported)).seed
    site.work()

    admin.post(SETS, json={"seed": seed})
    admin.post(SETS, json={"seed": seed + 1})
    site.work()

    assert data_of(admin, 2) == data_of(admin, 3) != data_of(admin, 4)


def test_a_failed_build_names_the_program_and_changes_nothing(site, learner, admin):
    files = read_folder(TINY) | {"submissions/accepted/not_really.py": WRONG.encode()}
    import_problem(site.service, HOST, "tiny", files)
    site.work()

    (finding,) = admin.get(f"{SETS}/2").json["report"]["findings"]
    assert finding["program"].endswith("not_really.py") and finding["test"]
    assert statuses(admin) == {1: "active", 2: "failed"}
    assert admin.post(f"{SETS}/2/activate").status_code == 409
    assert learner.judged(RIGHT)["test_set"] == 1

    admin.post(SETS)  # from the active package, not from the one that failed
    site.work()
    assert statuses(admin)[3] == "ready"


def test_an_old_version_can_be_activated_again_until_it_is_pruned(site, learner, admin):
    submission_id = learner.judged(WRONG)["id"]
    before = learner.read(submission_id)["tests"]
    quick_version(site)

    assert admin.post(f"{SETS}/1/activate").json["status"] == "active"
    assert admin.post(f"{SETS}/1/prune").status_code == 409
    admin.post(f"{SETS}/2/activate")
    assert admin.post(f"{SETS}/1/prune").json["status"] == "pruned"

    assert admin.post(f"{SETS}/1/activate").status_code == 409
    assert admin.get(f"{SETS}/1/archive").status_code == 409
    assert learner.read(submission_id)["tests"] == before
    assert learner.judged(RIGHT)["verdict"] == "AC"


@pytest.mark.parametrize("body", [{"seed": "7"}, {"seed": 2**63}, {"seed": 1.5}, {"sed": 7}])
def test_a_bad_seed_is_refused(admin, body):
    response = admin.post(SETS, json=body)

    assert response.status_code == 422
    assert next(iter(body)) in response.json["detail"]


def test_only_an_administrator_sees_or_makes_test_sets(site, learner):
    for method, path in (("GET", SETS), ("POST", SETS), ("GET", f"{SETS}/1/archive")):
        assert site.visitor.call(method, path).status_code == 401
        assert learner.call(method, path, data="not JSON").status_code == 403


def test_an_added_test_is_validated_answered_and_joins_every_later_version(site, learner, admin):
    assert learner.judged(SLY)["verdict"] == "AC"
    saved = (io.BytesIO(SLY_INPUT.replace("\n", " \r\n").strip().encode("utf-16")), "my.in")

    good = admin.post("/problems/tiny/added-tests", data={"input": saved})
    bad = admin.post("/problems/tiny/added-tests", json={"input": "1\n101\n"})
    site.work()

    accepted, rejected = (admin.get(reply.headers["Location"]).json for reply in (good, bad))
    assert (accepted["status"], accepted["input"], accepted["answer"]) == (
        "accepted",
        SLY_INPUT,
        "78\n",
    )
    assert rejected["status"] == "rejected" and "100" in rejected["error"]
    assert (
        admin.post("/problems/tiny/added-tests", json={"input": SLY_INPUT}).json["id"]
        == accepted["id"]
    )
    assert not accepted["in_active_version"]
    for _ in range(2):
        quick_version(site)
        assert learner.judged(SLY)["verdict"] == "WA"
    assert admin.get(good.headers["Location"]).json["in_active_version"]
    admin.post(f"{SETS}/1/activate")
    assert not admin.get(good.headers["Location"]).json["in_active_version"]

    assert admin.call("DELETE", good.headers["Location"]).status_code == 204
    quick_version(site)
    assert learner.judged(SLY)["verdict"] == "AC"


def test_a_hunt_finds_the_input_that_breaks_accepted_submissions(site, learner, admin, tiny_set):
    known = {tiny_set.data[t.input_hash].decode() for t in tiny_set.tests}
    memorised = f"d = open(0).read()\nprint(sum(map(int, d.split()[1:])) + (d not in {known}))"
    cheats = [learner.judged(memorised + "#" * n)["id"] for n in range(2)]
    learner.judged(RIGHT)

    location = admin.post("/problems/tiny/hunts").headers["Location"]
    assert admin.post("/problems/tiny/hunts").headers["Location"] == location
    site.work()

    hunt = admin.get(location).json
    assert (hunt["status"], hunt["searched"]) == ("finished", 3)
    assert {i for exposure in hunt["exposures"] for i in exposure["submissions"]} == set(cheats)


def test_a_cancelled_hunt_records_nothing_and_another_can_start(site, learner, admin):
    learner.judged(RIGHT)
    location = admin.post("/problems/tiny/hunts").headers["Location"]

    for _ in range(2):
        assert admin.post(f"{location}/cancel").json["status"] == "cancelled"
    site.work()

    assert admin.get(f"{location}?wait=60").json["status"] == "cancelled"
    assert admin.post("/problems/tiny/hunts").headers["Location"] != location
