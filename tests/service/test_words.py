"""A problem's words and its tests each have their own history."""

from pansa_problems.files import read_archive, read_folder
from pansa_problems.reader import read_package
from pansa_service.access.viewer import HOST
from pansa_service.authoring import exporting, limits, packages
from tests.support.pages import build_quickly
from tests.support.site import RIGHT, quick_version
from tests.support.stores import TINY

STATEMENT = "statement/problem.en.md"


def edit(admin, statement="Add up.", **more):
    body = {"language": "en", "title": "Total", "statement": statement, **more}
    return admin.post("/problems/tiny/words", json=body)


def shown(site):
    problem = site.visitor.get("/problems/tiny").json
    return problem["title"], problem["statement"].strip()


def import_again(site, **changes):
    files = {**read_folder(TINY), STATEMENT: b"Imported.\n", **changes}
    packages.import_problem(site.service, HOST, "tiny", files)


def history(admin):
    items = admin.get("/problems/tiny/words").json["items"]
    return [(item["version"], item["published"]) for item in items]


def test_fixing_a_typo_leaves_the_tests_the_results_and_a_rejudge_alone(site, learner, admin):
    submission = learner.judged(RIGHT)
    rejudge = admin.post("/rejudges", json={"problem": "tiny"}).json["id"]
    site.work()

    assert edit(admin).json["author"] == "teacher"

    assert shown(site) == ("Total", "<p>Add up.</p>")
    assert site.visitor.get("/problems/total").json["test_set"] == 1
    assert learner.read(submission["id"])["newer_test_set"] is None
    assert admin.post(f"/rejudges/{rejudge}/apply").json["status"] == "applied"


def test_words_outlast_activating_regenerating_and_new_limits(site, admin):
    quick_version(site)
    edit(admin)

    admin.post("/problems/tiny/test-sets/1/activate")
    quick_version(site)
    limits.edit_limits(site.service, HOST, "tiny", 700, 64)
    build_quickly(site)

    problem = site.visitor.get("/problems/tiny").json
    assert (problem["test_set"], problem["limits"]["time_ms"]) == (4, 700)
    assert shown(site) == ("Total", "<p>Add up.</p>")


def test_an_import_brings_its_words_only_once_its_tests_have_passed(site, admin):
    before = shown(site)
    import_again(site, **{"data/sample/1.ans": b"12345\n"})
    assert edit(admin).status_code == 409
    build_quickly(site)
    assert shown(site) == before

    import_again(site)
    assert shown(site) == before
    build_quickly(site)

    assert shown(site) == ("Sum", "<p>Imported.</p>")
    assert history(admin) == [(3, True), (2, False), (1, False)]


def test_earlier_words_can_be_restored_even_after_their_tests_were_pruned(site, admin):
    before = shown(site)
    import_again(site)
    build_quickly(site)
    admin.post("/problems/tiny/test-sets/1/prune")

    for _ in range(2):
        assert admin.post("/problems/tiny/words/1/restore").json["version"] == 3
    admin.post("/problems/tiny/test-sets/2/activate")

    assert shown(site) == before
    assert admin.get("/problems/tiny/words/2").json["statements"]["en"] == "Imported.\n"


def test_an_edit_of_words_that_have_changed_since_is_refused(site, admin):
    for _ in range(2):  # the second is a double click, which changes nothing
        assert edit(admin, based_on=1).json["version"] == 2

    assert edit(admin, "From another tab.", based_on=1).status_code == 409
    assert shown(site) == ("Total", "<p>Add up.</p>")


def test_an_export_has_the_published_words(site, admin):
    edit(admin)

    _, archive = exporting.export_problem(site.service, HOST, "tiny")

    with archive:
        package = read_package(read_archive(archive))
        assert package.titles == {"en": "Total", "ko": "합 구하기"}
        assert package.files[STATEMENT] == b"Add up.\n"
