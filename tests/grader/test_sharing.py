"""Sharing a submission's tests among cores changes nothing but the wait."""

import random
import threading
from collections import Counter
from dataclasses import replace

import pytest

from pansa_grader.building import build_test_set
from pansa_grader.judge import judge
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Ending
from pansa_problems.limits import LanguageLimits, Limits
from pansa_problems.package import Aggregation
from pansa_problems.reports import Checks
from tests.support.grading import foreign, group, set_without_data
from tests.support.pretending import BEHAVIOURS, PretendedSandbox

LIMITS = Limits(1000, 1024, 1024)


@pytest.fixture(autouse=True)
def borrowing_at_once(monkeypatch):
    monkeypatch.setattr("pansa_grader.sharing.DELAY_S", 0)
    monkeypatch.setattr("pansa_grader.sharing.LEAST_TEST_MS", 0)


def random_set(rng):
    kinds = [Aggregation.PASS_FAIL, Aggregation.SUM, Aggregation.MIN]
    groups = []
    for name in "abc":
        earlier = ["sample", *(it.name for it in groups)]
        requires = tuple(rng.sample(earlier, rng.randint(0, 1)))
        groups.append(group(f"secret/{name}", 30, rng.choice(kinds), 5, requires=requires))
    secret = group("secret", 90, Aggregation.SUM, groups=tuple(groups))
    sizes = {it.name: rng.randint(1, 6) for it in groups}
    bare = set_without_data(secret, sizes, scored=rng.random() < 0.8)
    tests = [replace(test, input_hash=test.name, answer_hash="answer") for test in bare.tests]
    data = {"answer": b"right\n", **{test.name: test.name.encode() for test in tests}}
    return replace(bare, tests=tuple(tests), data=data, limits=LanguageLimits(LIMITS))


def without_measures(result):
    return result and replace(result, time_ms=0, memory_kib=0)


def story(runner, test_set, source="", language="python3", known=None):
    """All that a judging announces and gives but its measures, and how many tests were shared."""
    told = []
    judgement = judge(
        runner,
        test_set,
        source,
        language,
        on_test=lambda index, result: told.append((index, without_measures(result))),
        on_wrong=lambda *pair: told.append(pair),
        known=known,
    )
    tests = tuple(map(without_measures, judgement.tests))
    return (told, replace(judgement, tests=tests, shared_tests=0)), judgement.shared_tests


def test_any_sharing_tells_the_story_of_running_in_order():
    verdicts, shared = Counter(), 0
    for seed in range(200):
        rng = random.Random(seed)
        test_set, cores = random_set(rng), rng.randint(1, 3)
        weights = [rng.choice([15, 60]), 3, 1, 2, 1, 0.3, 0.3, 0.3, 1, 0.3]
        plan = {test.name: rng.choices(list(BEHAVIOURS), weights)[0] for test in test_set.tests}
        earlier = enumerate(judge(Runner(PretendedSandbox(plan)), test_set, "").tests)
        known = {i: result for i, result in earlier if result and seed % 3 and rng.random() < 0.3}
        expected, _ = story(Runner(PretendedSandbox(plan)), test_set, known=known)

        sandbox = PretendedSandbox(plan, seed)
        offers = [cores] * rng.choice([3, 30, 300]) + [0]  # now and then, somebody else needs them
        runner = Runner(sandbox, spare_cores=lambda: rng.choice(offers))  # noqa: B023
        found, count = story(runner, test_set, known=known)

        assert found == expected, seed
        assert sandbox.most_at_once <= cores + 1
        assert not any(box.is_open for box in sandbox.boxes)
        assert not any(sandbox.runs[test_set.tests[index].name] for index in known)
        verdicts[found[1].verdict] += 1
        shared += count
    assert verdicts.keys() == {"AC", "WA", "RE", "TLE", "JE"}
    assert shared > 200


def passing_set():
    test_set = random_set(random.Random(1))
    return test_set, PretendedSandbox({test.name: "passes" for test in test_set.tests})


@pytest.mark.parametrize("threshold", ["DELAY_S", "LEAST_TEST_MS"])
def test_a_quick_judging_opens_no_second_box(monkeypatch, threshold):
    monkeypatch.setattr(f"pansa_grader.sharing.{threshold}", 400)
    test_set, sandbox = passing_set()
    judgement = judge(Runner(sandbox, spare_cores=lambda: 1), test_set, "")
    assert (judgement.verdict, judgement.shared_tests, len(sandbox.boxes)) == ("AC", 0, 1)


def test_giving_up_ends_every_lane():
    class LeaseLost(Exception):
        pass

    def give_up():
        raise LeaseLost

    test_set, sandbox = passing_set()
    with pytest.raises(LeaseLost):
        judge(Runner(sandbox, between_runs=give_up, spare_cores=lambda: 2), test_set, "")
    assert len(sandbox.boxes) == 3
    assert not any(box.is_open for box in sandbox.boxes)
    assert "lane" not in [thread.name for thread in threading.enumerate()]


CHECKER = """
import sys
sys.exit(42 if int(sys.stdin.read()) == int(open(sys.argv[2]).read()) else 43)
"""
# Each is wrong on the last test.
SOURCES = {
    "python3": "n = int(input())\nprint(2 * n * (n < 3))",
    "c": '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d", 2*n*(n<3)); }',
    "java": """public class Main { public static void main(String[] args) throws Exception {
        int n = System.in.read() - '0'; System.out.println(n < 3 ? 2 * n : 0); } }""",
}


@pytest.fixture(scope="module")
def checked_set(runner):
    package = foreign({"output_validator/check.py": CHECKER}, "time_limit: 300")
    return build_test_set(runner, package, 1, checks=Checks.QUICK).test_set


@pytest.mark.parametrize("language", SOURCES)
def test_real_programs_and_checkers_run_in_twin_boxes(runner, checked_set, language):
    if language not in runner.sandbox.interpreters:
        pytest.skip(f"{language} is not installed")
    sharing = replace(runner, spare_cores=lambda: 2)
    (_, judgement), shared = story(sharing, checked_set, SOURCES[language], language)
    assert ([test.verdict for test in judgement.tests], shared) == (["AC", "AC", "WA"], 3)


def test_a_run_that_a_failure_has_made_needless_is_cut_short(runner, checked_set):
    source = "import time\ntime.sleep(0.1 if input() == '1' else 1000)\nprint(0)"
    judgement = judge(replace(runner, spare_cores=lambda: 2), checked_set, source)
    assert (judgement.verdict, judgement.tests[1:]) == ("WA", (None, None))


def test_a_box_serves_again_after_a_run_was_cut_short(runner, checked_set):
    program = checked_set.package.submission("while input() == 'on':\n  while 1: pass", "python3")
    limits = checked_set.limits.of("python3")
    with runner.sandbox.open(program) as box:
        assert box.run(b"on\n", limits, is_wanted=lambda: False).ending is Ending.CUT_SHORT
        assert box.run(b"off\n", limits).ending is Ending.EXITED
