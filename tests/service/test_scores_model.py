"""The API's scores against a plain model of the rules, over random terms.

The model shares no code with the service. It counts time in whole seconds from `START`, and
points in fractions.
"""

import random
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import count

from sqlalchemy import select

from pansa_problems.results import Judgement
from pansa_problems.verdicts import Verdict
from pansa_service.rounds import marks
from pansa_service.storage.models import Judging, Rejudge, Submission, TestSetRow
from tests.support.courses import START, at
from tests.support.results import copy_tiny, stored

MINUTE, HOUR, DAY = 60, 3600, 86400
PROBLEMS = ("tiny", "two", "three")
KINDS = ("assignment", "assignment", "exam") * 2 + ("contest",)  # a contest has ICPC scoring


@dataclass
class Plan:
    slug: str
    kind: str
    points: dict
    opens: int
    due: int
    closes: int | None = None
    percent: str = "0"
    duration: int | None = None
    extensions: dict = field(default_factory=dict)
    starts: dict = field(default_factory=dict)
    overrides: dict = field(default_factory=dict)


@dataclass
class Sent:
    user: str
    problem: str
    round: str | None
    time: int
    result: object
    id: int = 0


def own_times(plan, user):
    """When the user's work is due, and when it is no longer taken."""
    due, closes = plan.due, plan.closes
    if closes is None:
        closes = float("inf") if Fraction(plan.percent) else due
    if plan.duration and user in plan.starts:
        due = closes = min(due, plan.starts[user] + plan.duration)
    extra = plan.extensions.get(user, 0)
    return due + extra, closes + extra


def expected_cell(plan, user, problem, everything):
    """The points, and the API's lists that name the cell."""
    if (user, problem) in plan.overrides:
        return Fraction(plan.overrides[user, problem]), {"overridden"}
    due, closes = own_times(plan, user)
    best, was_late, flags = None, False, set()
    for sent in sorted(everything, key=lambda sent: sent.time):
        is_here = sent.round == plan.slug or (sent.round is None and plan.kind == "assignment")
        if (sent.user, sent.problem) != (user, problem) or not is_here:
            continue
        if sent.result == "cancelled" or not plan.opens <= sent.time <= closes:
            continue
        if sent.result in ("queued", "JE"):
            flags |= {"pending", "judge_errors"} if sent.result == "JE" else {"pending"}
            continue
        verdict, score, most = sent.result
        is_shared = Fraction(most) and plan.kind != "contest"
        share = Fraction(score) / Fraction(most) if is_shared else Fraction(verdict == "AC")
        days = next(days for days in count() if sent.time <= due + days * DAY)
        kept = max(0, 1 - days * Fraction(plan.percent) / 100)
        cents = int(Fraction(plan.points[problem]) * share * kept * 100 + Fraction(1, 2))
        if best is None or Fraction(cents, 100) > best:
            best, was_late = Fraction(cents, 100), days > 0
    return best, flags | ({"late"} if was_late else set())


def random_plan(dice, number):
    kind = KINDS[number]
    points = {
        problem: dice.choice(("10", "0.15", "7.5", "33.33", "100", "0"))
        for problem in dice.sample(PROBLEMS, dice.randint(2, 3))
    }
    opens = number * DAY
    if kind == "exam":
        return Plan(f"r{number}", kind, points, opens, opens + 3 * HOUR, duration=2 * HOUR)
    due = opens + dice.choice((1, 3)) * DAY
    if kind == "contest":
        return Plan(f"r{number}", kind, points, opens, due)
    closes = dice.choice((None, due, due + 2 * DAY + HOUR))
    percent = dice.choice(("0", "10", "12.5", "33.33", "60"))
    return Plan(f"r{number}", kind, points, opens, due, closes, percent)


def random_result(dice):
    most = dice.choice(("100", "100", "3", "7.5", "0"))
    score = str(Decimal(dice.randint(0, int(Decimal(most) * 4))) / 4)
    return dice.choice((("AC", most, most), *[("WA", score, most)] * 4))


def random_submission(dice, plan, user):
    """Mostly at an edge of the user's window, or a second to either side of it."""
    due, closes = own_times(plan, user)
    start = plan.starts.get(user, plan.opens)
    edges = (plan.opens, due, due + DAY, due + 2 * DAY, min(closes, due + 11 * DAY))
    time = dice.choice((dice.choice(edges) + dice.randint(-1, 1), dice.randint(start, due)))
    named = dice.choice((plan.slug, plan.slug, None))
    if plan.kind == "exam" and named:  # an exam takes nothing outside one's own window
        time = dice.choice((due, dice.randint(start, due)))
    result = dice.choice(("queued", "cancelled", "JE", *[random_result(dice)] * 12))
    return Sent(user, dice.choice(list(plan.points)), named, time, result)


class Term:
    """Does each thing both to the site and to the model."""

    def __init__(self, course, clock, seed):
        self.course, self.clock, self.dice = course, clock, random.Random(seed)
        self.learners = {"ann": course.ann, "bob": course.bob}
        self.outsider = course.site.user("outsider")
        for name in ("cho", "dan"):
            self.learners[name] = course.site.user(name)
            course.add(name, "learner")
        copy_tiny(course.site, *PROBLEMS[1:])
        self.plans = [random_plan(self.dice, number) for number in range(len(KINDS))]
        self.sent = []
        for plan in self.plans:
            self.hold(plan)

    def hold(self, plan):
        dice = self.dice
        self.course.round(
            plan.slug,
            plan.kind,
            opens_at=at(seconds=plan.opens),
            due_at=at(seconds=plan.due),
            closes_at=plan.closes and at(seconds=plan.closes),
            late_percent_per_day=float(plan.percent),
            duration_minutes=plan.duration and plan.duration // MINUTE,
            problems=[{"problem": slug, "points": float(it)} for slug, it in plan.points.items()],
        )
        present = dice.sample(list(self.learners), 3)
        for name in present if plan.duration else ():
            plan.starts[name] = plan.opens + dice.choice((0, 30, 150)) * MINUTE
            self.clock.set(seconds=plan.starts[name])
            assert self.learners[name].post(f"/rounds/{plan.slug}/start").status_code == 200
        self.extend(plan)
        with self.course.site.service.database.write() as session:
            for _ in range(30):
                sent = random_submission(dice, plan, dice.choice(present))
                sent.id = stored(
                    session,
                    self.learners[sent.user].viewer.id,
                    sent.result,
                    problem=sent.problem,
                    round=sent.round,
                    sent_at=START + timedelta(seconds=sent.time),
                )
                self.sent.append(sent)
            sent_at = START + timedelta(seconds=plan.opens)
            stored(session, self.outsider.viewer.id, ("AC", 1, 1), sent_at=sent_at)

    def extend(self, plan):
        name, minutes = self.dice.choice(list(self.learners)), self.dice.choice((1, 45, 1500))
        assert self.course.extend(plan.slug, name, minutes).status_code == 200
        plan.extensions[name] = minutes * MINUTE

    def override(self, plan):
        cell = self.dice.choice(list(self.learners)), self.dice.choice(list(plan.points))
        path = f"/rounds/{plan.slug}/scores/{cell[0]}/{cell[1]}/override"
        plan.overrides[cell] = points = self.dice.choice(("0", "3.33", "120"))
        body = {"points": float(points), "reason": "Appeal"}
        assert self.course.teacher.call("PUT", path, json=body).status_code == 200
        if self.dice.random() < 0.3:
            assert self.course.teacher.call("DELETE", path).status_code == 204
            del plan.overrides[cell]

    def shorten(self, plan):
        plan.duration = HOUR
        changes = {"duration_minutes": 60}
        assert self.course.teacher.call("PATCH", f"/rounds/{plan.slug}", json=changes).json["edits"]

    def preview_rejudge(self):
        """Gives what applies it."""
        judged = [sent for sent in self.sent if sent.result not in ("queued", "cancelled")]
        results = [(sent, random_result(self.dice)) for sent in self.dice.sample(judged, 50)]
        with self.course.site.service.database.write() as session:
            session.add(rejudge := Rejudge(total=len(results)))
            common = {"test_set_id": session.scalar(select(TestSetRow.id)), "state": "preview"}
            for sent, (verdict, score, most) in results:
                facts = {"verdict": Verdict(verdict), "score": Decimal(score)}
                facts["max_score"] = Decimal(most)
                keys = {"submission_id": sent.id, "rejudge_id": rejudge.id}
                session.add(Judging(**common, **facts, **keys, result=Judgement(**facts)))

        def apply():
            assert self.course.admin.post(f"/rejudges/{rejudge.id}/apply").status_code == 200
            for sent, result in results:
                sent.result = result

        return apply

    def settle(self):
        """Half of what waits, or met a judge error, gets a result or is taken back."""
        unsettled = [it for it in self.sent if it.result == "queued" or it.result[0] == "JE"]
        assert len(unsettled) > 4
        with self.course.site.service.database.write() as session:
            for sent in unsettled[::2]:
                row = session.get(Submission, sent.id)
                if sent.result == "queued" and self.dice.random() < 0.5:
                    row.status = sent.result = "cancelled"
                else:
                    verdict, score, most = sent.result = random_result(self.dice)
                    row.status, row.verdict = "finished", Verdict(verdict)
                    row.score, row.max_score = Decimal(score), Decimal(most)

    def check(self, path):
        book = self.course.assistant.get(path).json
        plans = {plan.slug: plan for plan in self.plans}
        columns = [(plans[r["slug"]], p["problem"]) for r in book["rounds"] for p in r["problems"]]
        assert [item["user"] for item in book["items"]] == list(self.learners)
        for item in book["items"]:
            totals = dict.fromkeys(item["totals"], 0)
            for place, (plan, problem) in enumerate(columns):
                points, flags = expected_cell(plan, item["user"], problem, self.sent)
                lists = ("late", "overridden", "pending", "judge_errors")
                given = exact(item["points"][place]), {it for it in lists if place in item[it]}
                assert given == (points, flags), (plan, item["user"], problem)
                totals[plan.slug] += points or 0
            assert {slug: exact(total) for slug, total in item["totals"].items()} == totals
            assert exact(item["total"]) == sum(totals.values())

    def check_what_learners_see(self):
        for name, learner in self.learners.items():
            seen = {it["slug"]: it["own"]["total"] for it in learner.get("/rounds").json["items"]}
            for plan in self.plans:
                cells = (expected_cell(plan, name, problem, self.sent) for problem in plan.points)
                assert exact(seen[plan.slug]) == sum(points or 0 for points, _ in cells)

    def check_a_cell(self, plan):
        name, problem = self.dice.choice(list(self.learners)), self.dice.choice(list(plan.points))
        cell = self.course.assistant.get(f"/rounds/{plan.slug}/scores/{name}/{problem}").json
        assert exact(cell["points"]) == expected_cell(plan, name, problem, self.sent)[0]
        earned = [it["earned"] for it in cell["submissions"] if it["earned"] is not None]
        assert cell["earned"] == max(earned, default=None)


def exact(number):
    return None if number is None else Fraction(str(number))


def test_scores_are_those_of_the_model(course, clock, monkeypatch, database):
    monkeypatch.setattr(marks, "_MOST_LISTED_USERS", 1)  # so that four learners are a large class
    term = Term(course, clock, seed=database)
    clock.set(days=30)
    apply_rejudge = term.preview_rejudge()
    term.check("/courses/cs1/gradebook")

    apply_rejudge()
    term.check("/courses/cs1/gradebook")
    term.settle()
    term.check("/courses/cs1/gradebook")

    term.shorten(term.plans[2])
    for plan in term.plans:
        term.extend(plan)
        term.override(plan)
        term.check(f"/rounds/{plan.slug}/scores")
        term.check_a_cell(plan)

    term.check("/courses/cs1/gradebook")
    term.check_what_learners_see()
