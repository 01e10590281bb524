"""How long does the gradebook of 500 learners by 60 problems take, with 100,000 submissions?

Nothing is kept between requests, so a read after a rejudge takes as long as any other.

python benchmarks/gradebook.py [--sqlite]
"""

import argparse
import os
import random
from datetime import timedelta
from statistics import median

import stage
from sqlalchemy import insert, select, text

from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import (
    Course,
    Member,
    Override,
    Participation,
    Problem,
    Round,
    RoundProblem,
    Submission,
    User,
)

LEARNERS, ROUNDS, PROBLEMS_A_ROUND, SUBMISSIONS = 500, 12, 5, 100_000
EXAMS = (5, 11)  # the other rounds are assignments, one a week
DAY, HOUR = timedelta(days=1), timedelta(hours=1)
SOURCE = stage.RIGHT + "# a line of a learner's program\n" * 15
GRADEBOOKS = ("/api/v1/courses/cs1/gradebook", "/courses/cs1/gradebook")


def add(session, model, rows):
    session.execute(insert(model.__table__), rows)


def fill(session, dice):
    """A tenth of the work on assignments is late, and a third of it names no round."""
    staff = list(session.scalars(select(User.id).order_by(User.id)))
    users = range(1000, 1000 + LEARNERS)
    names = [{"id": id_, "name": f"{id_:08}", "name_key": f"{id_:08}"} for id_ in users]
    add(session, User, [{**name, "session_key": ""} for name in names])
    add(session, Course, [{"id": 1, "slug": "cs1", "title": "CS 1", "timezone": "Asia/Seoul"}])
    add(session, Member, [{"course_id": 1, "user_id": id_, "role": "assistant"} for id_ in staff])
    learner = {"course_id": 1, "role": "learner", "display_name": "김민지"}
    add(session, Member, [{**learner, "user_id": id_, "student_id": f"{id_:08}"} for id_ in users])
    tiny = dict(session.execute(select(Problem.__table__)).mappings().one())
    for week in range(ROUNDS):
        problems = range(1000 + week * PROBLEMS_A_ROUND, 1000 + (week + 1) * PROBLEMS_A_ROUND)
        add(session, Problem, [{**tiny, "id": id_, "slug": f"problem-{id_}"} for id_ in problems])
        opens_at = utc_now() - (ROUNDS - 1 - week) * 7 * DAY - HOUR
        add_round(session, dice, week, opens_at, users, problems)
        count = len(range(week, SUBMISSIONS, ROUNDS))
        sent = [submission(dice, week, opens_at, users, problems) for _ in range(count)]
        add(session, Submission, sorted(sent, key=lambda row: row["created_at"]))


def add_round(session, dice, week, opens_at, users, problems):
    is_exam, key = week in EXAMS, {"round_id": week + 1}
    due_at = opens_at + (3 * HOUR if is_exam else 7 * DAY)
    plan = {"id": week + 1, "slug": f"week-{week}", "title": f"Week {week}", "course_id": 1}
    plan |= {"opens_at": opens_at, "due_at": due_at, "scoring": "points"}
    plan |= {"penalty_minutes": 0, "freeze_minutes": 0}
    if is_exam:
        plan |= {"kind": "exam", "duration_minutes": 120, "over_at": due_at}
        own = [{"user_id": id_, "started_at": opens_at + id_ % 60 * HOUR / 60} for id_ in users]
    else:
        plan |= {"kind": "assignment", "closes_at": due_at + 3 * DAY, "over_at": due_at + 5 * DAY}
        own = [{"user_id": id_, "extension_minutes": 2880} for id_ in dice.sample(users, 15)]
    add(session, Round, [{**plan, "late_percent_per_day": 0 if is_exam else 10}])
    entries = [{"problem_id": id_, "position": n, "points": 20} for n, id_ in enumerate(problems)]
    add(session, RoundProblem, [key | entry for entry in entries])
    add(session, Participation, [key | row for row in own])
    given = {"problem_id": problems[0], "points": 15, "reason": "Appeal", "author": "kim"}
    add(session, Override, [{**key, **given, "user_id": id_} for id_ in dice.sample(users, 10)])


def submission(dice, week, opens_at, users, problems):
    user_id = dice.choice(users)
    if week in EXAMS:
        after = (user_id % 60 / 60 + 2 * dice.random()) * HOUR
    else:
        after = dice.uniform(*((7, 10) if dice.random() < 0.1 else (0, 7))) * DAY
    score = dice.choice((0, 0, 10, 25, 40, 55, 70, 85, 100, 100, 100))
    verdict = "AC" if score == 100 else "WA"
    is_named = week in EXAMS or dice.random() < 2 / 3
    return {
        "user_id": user_id,
        "problem_id": dice.choice(problems),
        "round_id": week + 1 if is_named else None,
        "courses": None if is_named else "[1]",
        "created_at": opens_at + after,
        "verdict": "JE" if dice.random() < 0.001 else verdict,
        "score": score,
        "max_score": 100,
        "status": "finished",
        "closed": True,
        "language": "python3",
        "source": SOURCE,
    }


def prepare(cluster):
    with cluster.service.database.write() as session:
        fill(session, random.Random(14))
    if cluster.settings.database_url:  # as autovacuum soon would
        with cluster.service.database.engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT").execute(
                text("VACUUM ANALYZE")
            )


def load(client, path):
    client.http.get(client.url + path).raise_for_status()


def measure_first(cluster, client, path, times):
    """A new web server's first request also compiles its templates and its queries."""
    taken = []
    for _ in range(times):
        web = cluster.start_web()
        taken.append(stage.timed_ms(lambda: load(client, path)))
        web.stop()
    print(f"{path}, first after a restart: median {median(taken):.0f} ms", flush=True)


def measure(client, web, path, times):
    load(client, path)
    before = stage.cpu_s(web.pid)
    taken = [stage.timed_ms(lambda: load(client, path)) for _ in range(times)]
    cpu_ms = (stage.cpu_s(web.pid) - before) * 1000 / times
    print(f"{path}: median {median(taken):.0f} ms, web server's CPU {cpu_ms:.0f} ms", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sqlite", action="store_true")
    options = parser.parse_args()
    with (
        stage.built_store(bundled=False) as store,
        stage.installation(store, postgres=not options.sqlite, redis=False) as cluster,
    ):
        assistant = cluster.user("assistant")
        prepare(cluster)
        os.sync()  # or the disk would still be busy with the rows
        for path in GRADEBOOKS:
            measure_first(cluster, assistant, path, 3)
        web = cluster.start_web()
        for path in GRADEBOOKS:
            measure(assistant, web, path, 15)
        for path in (
            *("/rounds/week-0/scores", "/submissions"),
            *("/api/v1/submissions?round=week-11", "/api/v1/submissions?round=week-0"),
        ):
            measure(assistant, web, path, 5)
        for path in ("gradebook?format=csv", "gradebook?format=xlsx", "sources"):
            measure(assistant, web, f"/courses/cs1/{path}", 1)


if __name__ == "__main__":
    main()
