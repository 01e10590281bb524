import random
from dataclasses import fields, replace
from decimal import Decimal

import pytest

from pansa_grader.judge import judge
from pansa_grader.reuse import DECIDING_FIELDS, results_that_hold
from pansa_grader.scoring import judgement_of, run_in_order
from pansa_problems.limits import LanguageLimits, LimitOverride, Limits
from pansa_problems.package import Aggregation, Comparison, Package, Program
from pansa_problems.results import TestResult
from pansa_problems.verdicts import Verdict
from pansa_problems.words import Words
from tests.support.grading import SUM, group, set_without_data

LIMITS = LanguageLimits(Limits(1000, 1024, 1024))
CHECKER = Program.from_source("raise SystemExit(42)")
# Each test's key holds what matters of these, or they serve only a build or a diagnosis.
OTHER_FIELDS = """
    time_limit_ms memory_kib output_bytes language_limits timing root tests source_bytes
    full_score_accepts input_validators has_skipped_validators invalid_inputs invalid_input_args
    output_examples empty_output_ok generator seed_generators single_generators solvers_must_agree
    input_format reference independent solutions strict needs_pypy notes
"""


def test_every_field_of_a_package_is_known_to_decide_results_or_not():
    own = {field.name for field in fields(Package)} - {field.name for field in fields(Words)}
    assert own == {*DECIDING_FIELDS, *OTHER_FIELDS.split()}


def random_set(rng):
    kinds = [Aggregation.PASS_FAIL, Aggregation.SUM, Aggregation.MIN]
    first = group("secret/a", 60, rng.choice(kinds), 20)
    requires = rng.choice([(), ("sample",), ("secret/a",)])
    second = group("secret/b", 40, rng.choice(kinds), 10, requires=requires)
    secret = group("secret", 100, Aggregation.SUM, groups=(first, second))
    bare = set_without_data(secret, {"secret/a": rng.randint(1, 4), "secret/b": rng.randint(1, 4)})
    tests = [
        replace(
            test,
            input_hash=rng.choice("abcde"),
            answer_hash=rng.choice("xxxy"),
            checker_args=rng.choice([(), (), (), ("loose",)]),
        )
        for test in bare.tests
    ]
    package = replace(bare.package, output_validator=CHECKER)
    return replace(bare, package=package, tests=tuple(tests), limits=LIMITS)


def pretend(runner, test_set, program, known=None):
    """The judgement of a program whose results are a function of its number and of the test."""

    def run(index):
        test = test_set.tests[index]
        rng = random.Random(f"{program} {test.input_hash} {test.answer_hash} {test.checker_args}")
        verdict = rng.choice([Verdict.AC] * 5 + [Verdict.WA, Verdict.TLE])
        groups = {it.name: it.aggregation for it in test_set.package.root.walk()}
        is_halved = rng.random() < 0.3 and groups[test.group] is not Aggregation.PASS_FAIL
        share = Decimal("0.5") if is_halved and verdict is Verdict.AC else None
        stdout = "shown" if test.is_sample else None
        return TestResult(verdict, rng.randrange(1000), 1, stdout=stdout, share=share)

    results = run_in_order(test_set, lambda index: (known or {}).get(index) or run(index))
    return replace(
        judgement_of(test_set, results),
        limits=runner.limits(test_set, "python3"),
        interpreter=runner.sandbox.toolchains["python3"],
    )


def test_keeping_results_gives_the_judgement_of_running_everything(runner):
    rng, kept = random.Random(20), 0
    for program in range(400):
        before, after = random_set(rng), random_set(rng)
        earlier = pretend(runner, before, program)
        known = results_that_hold(runner, after, "python3", before, earlier)
        kept += len(known)
        assert pretend(runner, after, program, known) == pretend(runner, after, program)
    assert kept > 100


@pytest.fixture(scope="module")
def accepted(runner, tiny_set):
    return judge(runner, tiny_set, SUM)


def with_package(**changes):
    return lambda test_set: replace(test_set, package=replace(test_set.package, **changes))


def with_more_time_for(language):
    overrides = {language: LimitOverride(time_ms=54_321)}
    return lambda it: replace(it, limits=replace(it.limits, overrides=overrides))


@pytest.mark.parametrize(
    ("change", "holds"),
    [
        (with_package(titles={"en": "Another"}, reference=None), True),
        (with_more_time_for("java"), True),
        (with_more_time_for("python3"), False),
        (with_package(output_validator=CHECKER), False),
        (with_package(comparison=Comparison.JOINED_LINES), False),
        (with_package(ignore_prompts=True), False),
    ],
)
def test_other_limits_or_another_checker_void_every_result(
    runner, tiny_set, accepted, change, holds
):
    known = results_that_hold(runner, change(tiny_set), "python3", tiny_set, accepted)
    assert known == (dict(enumerate(accepted.tests)) if holds else {})


def test_another_interpreter_or_time_factor_voids_them_too(runner, tiny_set, accepted):
    older = replace(accepted, interpreter="CPython 3.9.0")
    assert results_that_hold(runner, tiny_set, "python3", tiny_set, older) == {}
    slower = replace(runner, time_factor=runner.time_factor * 2)
    assert results_that_hold(slower, tiny_set, "python3", tiny_set, accepted) == {}


def test_a_test_that_was_there_twice_keeps_both_of_its_results(runner, tiny_set, accepted):
    twice = replace(tiny_set, tests=(tiny_set.tests[-1],) * 2)
    results = (accepted.tests[-1], TestResult(Verdict.TLE, 1, 1))
    known = results_that_hold(runner, twice, "python3", twice, replace(accepted, tests=results))
    assert known == dict(enumerate(results))


def test_only_the_unknown_tests_run(runner, tiny_set, accepted):
    known, ran = dict(enumerate(accepted.tests)), []
    assert judge(runner, tiny_set, "(no box is opened", known=known) == accepted
    del known[3]
    judgement = judge(
        runner, tiny_set, "print(-99)", on_test=lambda i, _: ran.append(i), known=known
    )
    assert (judgement.verdict, ran, judgement.tests[:3]) == ("WA", [3], accepted.tests[:3])
