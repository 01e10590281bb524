"""Finding a problem: by search, filter, number and tag."""

import unicodedata

from sqlalchemy import select

from pansa_service.problems.words import publish, published_words
from pansa_service.storage.models import Problem
from tests.support.results import send
from tests.support.shelves import shelve
from tests.support.site import RIGHT


def found(caller, **query):
    page = caller.get("/problems", query_string={"order": "number", **query}).json
    return [item["slug"] for item in page["items"]]


def walked(caller, **query):
    slugs, cursor = [], ""
    while cursor is not None:
        page = caller.get("/problems", query_string={**query, "limit": 2, "cursor": cursor}).json
        slugs, cursor = slugs + [item["slug"] for item in page["items"]], page["next"]
    return slugs


def test_search_filters_and_orders(site, learner, admin):
    shelve(site, "a", 10000, "Große 구간 합", "dp, Greedy", "difficulty: 4")
    shelve(site, "a", 999, "1000")
    shelve(site, "b", 1000, "100% sure", "dp")
    send(learner, problem="a-999")
    send(learner, ("WA", 0, 100), problem="b-1000")
    send(learner, "JE", problem="a-10000")

    assert walked(learner) == ["a-10000", "a-999", "b-1000", "tiny"]
    assert walked(learner, order="number") == ["tiny", "a-999", "a-10000", "b-1000"]
    exact_first = ["tiny", "b-1000", "a-999", "a-10000"]
    assert walked(learner, order="number", search="1000번") == exact_first
    for search in ("GROSSE", "간합", unicodedata.normalize("NFD", "구간")):
        assert found(learner, search=search) == ["a-10000"]
    assert found(learner, search="%") == ["b-1000"]
    assert found(learner, collection="A") == ["a-999", "a-10000"]
    assert found(learner, collection="-") == found(learner, has_statement=True) == ["tiny"]
    assert found(learner, collection="\0") == found(learner, tag="\0") == []
    assert found(learner, tag="DP", collection="a") == found(learner, difficulty=4) == ["a-10000"]
    assert found(learner, status="solved") == ["a-999"]
    assert found(learner, status="tried") == ["b-1000"]
    assert found(learner, status="unsolved") == ["tiny", "a-10000", "b-1000"]
    assert found(site.visitor, status="solved") == []
    page = learner.get("/problems?limit=1").json
    assert (page["total"], page["solved"]) == (4, 1)
    assert learner.get("/problems?order=number&cursor=tiny").status_code == 422

    admin.call("PATCH", "/problems/b-1000/state", json={"hidden": True})
    admin.call("PUT", "/problems/b-1000/labels", json={"tags": ["secret"], "difficulty": 1})
    assert learner.get("/problem-filters").json == {
        "collections": [{"slug": "a", "title": "A"}],
        "tags": ["dp", "greedy"],
        "difficulties": [4],
    }


def test_a_number_names_one_problem_or_is_refused_with_the_slugs(site, learner, admin):
    def named(name):
        return learner.get(f"/problems/{name}").json.get("slug")

    shelve(site, "a", 7, "2048")
    for collection, number in (("a", 2048), ("a", 1000), ("b", 7)):
        shelve(site, collection, number)

    assert (named("2048"), named("1000")) == ("a-2048", "tiny")
    refusal = learner.post("/submissions", json={"problem": "7", "source": RIGHT})
    assert refusal.status_code == 422
    assert refusal.json["detail"].endswith("a-7, b-7.")
    for slug in ("a-7", "tiny"):
        admin.call("PATCH", f"/problems/{slug}/state", json={"hidden": True})
    assert (named("7"), named("1000")) == ("b-7", None)


def test_staffs_labels_outlast_the_packages_until_they_are_reset(site, admin):
    def put(tags, **more):
        body = {"tags": tags, "difficulty": 5, **more}
        return admin.call("PUT", "/problems/a-1/labels", json=body)

    shelve(site, "a", 1, keywords="dp", more="difficulty: 2")
    stamp = admin.get("/problems/a-1/labels").json["stamp"]
    for _ in range(2):
        assert put([" Two  Pointers", "", "그리디"], based_on=stamp).status_code == 200
    assert put(["other"], based_on=stamp).status_code == 409
    for refused in (put(["x" * 41]), put(list(map(str, range(21)))), put([], difficulty=6)):
        assert refused.status_code == 422

    with site.service.database.read() as session:
        problem = session.scalars(select(Problem).filter_by(slug="a-1")).one()
        revision_id = published_words(session, problem).revision_id
    words = site.service.library.words(revision_id)
    with site.service.database.write() as session:
        publish(session, session.get_one(Problem, problem.id), 1, words)
    shown = site.visitor.get("/problems/a-1").json
    assert (shown["tags"], shown["difficulty"]) == (["two pointers", "그리디"], 5)
    reset = admin.call("DELETE", "/problems/a-1/labels").json
    assert (reset["tags"], reset["difficulty"], reset["set_by_staff"]) == (["dp"], 2, False)


def test_tags_are_hidden_while_they_would_help(course, clock):
    def sees(caller):
        ways = {
            caller.get("/problems/tiny").json["tags"] == ["sums"],
            found(caller, tag="sums") == ["tiny"],
            caller.get("/problem-filters").json["tags"] == ["sums"],
        }
        assert len(ways) == 1
        return ways.pop()

    visitor = course.site.visitor
    course.admin.call("PUT", "/problems/tiny/labels", json={"tags": ["sums"], "difficulty": None})
    course.round("hw")
    course.round("timed", "exam", duration_minutes=30)
    course.ann.post("/rounds/timed/start", json={})
    assert [sees(it) for it in (course.ann, course.bob, visitor)] == [False, True, True]
    course.round("cup", "contest")
    assert [sees(it) for it in (course.bob, visitor, course.assistant)] == [False, False, True]
    clock.set(days=2)
    assert sees(course.ann)
    course.admin.call("PATCH", "/problems/tiny/state", json={"exam": True})
    assert [sees(course.ann), sees(course.admin)] == [False, True]


def test_staff_write_a_missing_statement_and_no_tests_are_built(site, admin):
    shelve(site, "a", 1)
    words = {"language": "ko", "title": "메아리", "statement": "그대로 출력하시오."}
    assert admin.post("/problems/a-1/words", json=words).status_code == 200

    assert [it["status"] for it in admin.get("/problems/a-1/test-sets").json["items"]] == [
        "unbuilt"
    ]
    shown = site.visitor.get("/problems/1").json
    assert shown["has_statement"]
    assert "그대로" in shown["statement"]
