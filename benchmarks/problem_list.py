"""How long do the list of problems, its search and a learner's page take on a large site?

python benchmarks/problem_list.py [--quick] [--sqlite]

The rows are synthetic: 7,000 problems in two collections, and a million submissions, of which the
learner who asks has sent 5,000. `--quick` stores a tenth of the others' submissions.
"""

import argparse
import itertools
import os
import secrets
from statistics import median

import requests
import stage
from sqlalchemy import text

from pansa_service.access.viewer import HOST
from pansa_service.accounts import users
from pansa_service.storage.models import Collection, Problem, TestSetRow

PROBLEMS, USERS, OWN_SUBMISSIONS = 7000, 2000, 5000
LISTS = (
    ("", "search=1184", "search=구간", "search=nothing"),
    ("", "collection=b", "tag=tag+7", "difficulty=3", "has_statement=true"),
    ("", "status=unsolved", "status=tried"),
)


def copy_first(cluster, model, **columns):
    table = model.__tablename__
    same = {it.name: stage.first(table, it.name) for it in model.__table__.c if it.name != "id"}
    stage.repeat_rows(cluster, table, PROBLEMS, **same | columns)


def add_problems(cluster):
    with cluster.service.database.write() as session:
        session.add_all(Collection(slug=slug, title=slug) for slug in "ab")
    copy_first(
        cluster,
        Problem,
        id="100 + n",
        slug="'p-' || (1000 + n)",
        titles="""'{"ko": "구간 합 구하기 ' || n || '"}'""",
        search_key="'p-' || (1000 + n) || ' 구간합구하기' || n",
        collection_id="1 + n % 10 / 9",
        number="1000 + n",
        has_statement="n % 50 = 0",
        difficulty="1 + n % 5",
    )
    unbuilt = {"status": "'unbuilt'", "report": "NULL", "frozen_package": "NULL"}
    copy_first(cluster, TestSetRow, problem_id="100 + n", **unbuilt)
    stage.repeat_rows(cluster, "aliases", PROBLEMS, key="'' || (1000 + n)", problem_id="100 + n")
    for tag in ("'tag ' || (n % 30)", "'topic ' || (n % 170)"):
        stage.repeat_rows(cluster, "problem_tags", PROBLEMS, problem_id="100 + n", tag=tag)


def add_submissions(cluster, count):
    """The learner's are spread among the others', as they would be on the disk."""
    names = {"name": "'user ' || n", "name_key": "'user ' || n", "session_key": "''", "turn": 0}
    flags = dict.fromkeys(("must_change_password", "is_admin", "disabled"), "FALSE")
    made = stage.first("users", "created_at")
    stage.repeat_rows(cluster, "users", USERS, **names, **flags, created_at=made)
    learner, step = "(SELECT id FROM users WHERE name = 'ada')", count // OWN_SUBMISSIONS
    stage.copy_first_submission(
        cluster,
        count,
        user_id=f"CASE WHEN n % {step} = 0 THEN {learner} ELSE 3 + n % {USERS - 1} END",
        problem_id=f"101 + (n / {step} / 2 + n % {step} * 31) % {PROBLEMS}",
        verdict="CASE WHEN n % 7 < 3 THEN 'AC' ELSE 'WA' END",
    )
    if cluster.settings.database_url:  # as autovacuum soon would
        with cluster.service.database.engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT").execute(
                text("VACUUM ANALYZE")
            )
    os.sync()


def signed_in(cluster, password):
    browser = requests.Session()
    browser.trust_env = False
    form = browser.get(f"{cluster.url}/sign-in").text
    token = form.partition('name="csrf_token" value="')[2].partition('"')[0]
    fields = {"csrf_token": token, "name": "ada", "password": password}
    assert "/users/ada" in browser.post(f"{cluster.url}/sign-in", fields).text
    return browser


def report(what, client, addresses, repeats):
    def median_ms(address):
        def load():
            client.get(address).raise_for_status()

        load()  # the first request also compiles the templates and the queries
        return median(stage.timed_ms(load) for _ in range(repeats))

    times = {address: median_ms(address) for address in addresses}
    slowest = max(times, key=times.get)
    print(
        f"{what}: median {median(times.values()):.0f} ms; slowest {times[slowest]:.0f} ms", end=""
    )
    print(f" for /{slowest.split('/', 3)[3]}")


def measure(cluster, quick):
    password, url = secrets.token_hex(), cluster.url
    caller = cluster.user("first")
    caller.judged(stage.RIGHT, "tiny")
    users.add_user(cluster.service, HOST, "ada", password)
    add_problems(cluster)
    add_submissions(cluster, 100_000 if quick else 1_000_000)
    browser, repeats = signed_in(cluster, password), 3 if quick else 7
    queries = ["&".join(filter(None, parts)) for parts in itertools.product(*LISTS)]
    queries = [*queries[:: 7 if quick else 1], "cursor=2.1.7000.p-7000"]
    report(f"the page, {len(queries)} filters", browser, [f"{url}/?{q}" for q in queries], repeats)
    api = [f"{url}/api/v1/problems?order=number&{query}" for query in queries]
    report("the API, 200 a page", caller.http, [*api, f"{url}/api/v1/problems"], repeats)
    report("one's own page", browser, [f"{url}/users/ada"], repeats)
    report("another's page", cluster.visitor.http, [f"{url}/users/ada"], repeats)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--sqlite", action="store_true")
    options = parser.parse_args()
    with (
        stage.built_store(bundled=False) as store,
        stage.installation(store, postgres=not options.sqlite) as cluster,
    ):
        cluster.start_web()
        cluster.start_worker()
        measure(cluster, options.quick)


if __name__ == "__main__":
    main()
