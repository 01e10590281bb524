"""What `faults.py` sends, and the work that it catches in the middle for a fault to hit."""

import itertools
import secrets
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from sqlalchemy import select

from pansa_problems.files import read_folder
from pansa_service.access.viewer import HOST
from pansa_service.authoring.packages import import_problem
from pansa_service.collections.importing import import_collection
from pansa_service.storage.models import Problem, TestSetRow
from pansa_service.storage.states import JobKind
from tests.support.faults import KNOWN, freeze_on
from tests.support.site import RIGHT, WRONG
from tests.support.stores import TINY
from tests.support.testcase_ac import DOUBLE, write_checkout

ROUNDS, POINTS = 12, 10
# Worth a second core, on the problem `roomy`, whose time limit is far away.
LONG, LONG_AND_WRONG = (f"import time\ntime.sleep(0.2)\n{source}" for source in (RIGHT, WRONG))
IN_C = """#include <stdio.h>
int main(void) {
    long long count, value, sum = 0;
    for (scanf("%lld", &count); count--; sum += value) scanf("%lld", &value);
    printf("%lld\\n", sum);
}
"""
IN_CPP = "#include <bits/stdc++.h>\n" + IN_C
IN_JAVA = """public class Main {
    public static void main(String[] args) throws Exception {
        String[] words = new String(System.in.readAllBytes()).trim().split("\\\\s+");
        long sum = 0;
        for (int i = 1; i < words.length; i++) sum += Long.parseLong(words[i]);
        System.out.println(sum);
    }
}
"""
MIX = [
    *((source, verdict, "python3") for source, verdict in KNOWN * 2),
    (LONG_AND_WRONG, "WA", "python3"),
    (IN_C, "AC", "c"),
    (IN_C.replace("sum += ", "sum -= "), "WA", "c"),
    (IN_C.replace("}", ""), "CE", "c"),
    (IN_JAVA, "AC", "java"),
]
SLOW_GENERATOR = "import sys, time\ntime.sleep(0.02)\nprint(int(sys.argv[1]) % 1000)\n"


def as_new(source, language):
    """So that no cache spares the compiler."""
    return source if language == "python3" else f"// {secrets.token_hex(8)}\n{source}"


class Term:
    """A course with open assignments, and a collection whose tests are not built yet."""

    def __init__(self, pansa, learners, unbuilt):
        self.pansa = pansa
        self.learners = [pansa.cluster.user(f"learner{number}") for number in range(learners)]
        admin, now = pansa.admin, datetime.now(UTC)
        roomy = read_folder(TINY)
        roomy["problem.yaml"] = roomy["problem.yaml"].replace(b"limit: 0.3", b"limit: 4")
        roomy["pansa.yaml"] = roomy["pansa.yaml"].partition(b"\n")[2]  # without tiny's aliases
        import_problem(pansa.service, HOST, "roomy", roomy)
        admin.finished("/problems/roomy/test-sets/1")
        admin.post("/courses", json={"slug": "cs1", "title": "CS 1"}).raise_for_status()
        for number in range(learners):
            path = f"/courses/cs1/members/learner{number}"
            admin.call("PUT", path, json={"role": "learner"}).raise_for_status()
        for number in range(ROUNDS):
            plan = {"slug": f"hw{number}", "title": "Homework", "course": "cs1"}
            plan |= {"opens_at": now.isoformat(), "due_at": (now + timedelta(1)).isoformat()}
            plan |= {"problems": [{"problem": it, "points": POINTS} for it in ("tiny", "roomy")]}
            admin.post("/rounds", json=plan).raise_for_status()
        checkout = pansa.cluster.folder / "checkout"
        for number in range(1, unbuilt + 1):
            write_checkout(checkout, {"generator_a.py": SLOW_GENERATOR}, f"boj/{number}")
        import_collection(pansa.service, HOST, checkout)
        self._unbuilt = (f"boj-{number}" for number in range(1, unbuilt + 1))
        self._earned = defaultdict(set)

    def sendings(self, learner, count):
        """A learner sends nothing right to a third of the assignments, and so earns 0 there."""
        mix = itertools.islice(itertools.cycle(MIX), learner * 11, learner * 11 + count)
        for number, (source, verdict, language) in enumerate(mix):
            place = number * ROUNDS // count
            if verdict == "AC":
                place = (place + ((place + learner) % 3 == 0)) % ROUNDS
                self._earned[f"learner{learner}"].add(f"hw{place}")
            fields = {"language": language, "round": f"hw{place}"}
            fields["problem"] = "roomy" if source == LONG_AND_WRONG else "tiny"
            yield as_new(source, language), verdict, fields

    def wrong_grades(self):
        rows = self.pansa.admin.get("/courses/cs1/gradebook").json()["items"]
        assert len(rows) == len(self.learners)
        return [
            (row["user"], slug, total)
            for row in rows
            for slug, total in row["totals"].items()
            if total != POINTS * (slug in self._earned[row["user"]])
        ]

    # Each of these gives a job whose process is stopped, and the submission that waits for it.

    def catch_tests(self):
        """After four tests, when an idle core would have been borrowed."""
        pansa, job = self.pansa, None
        while not job:
            sent = pansa.ledger.send(pansa.admin, LONG, "AC", problem="roomy")
            job = freeze_on(pansa.service, sent, when=lambda it: any(it.progress.tests[3:]))
        return job, sent

    def catch_compiler(self):
        job = self.pansa.catch(as_new(IN_CPP, "cpp"), language="cpp")
        return job, job.subject_id

    def catch_build(self):
        pansa = self.pansa
        for slug in self._unbuilt:
            waiting = pansa.ledger.send(pansa.admin, DOUBLE, "AC", problem=slug)
            with pansa.service.database.read() as session:
                first = session.scalar(select(TestSetRow.id).join(Problem).filter_by(slug=slug))
            if job := freeze_on(pansa.service, first, kind=JobKind.BUILD):
                return job, waiting
        raise AssertionError("every build ended before it could be caught")
