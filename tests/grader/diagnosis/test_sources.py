"""Where counterexamples come from, and when none may be shown. The problem asks for a sum."""

from dataclasses import replace
from decimal import Decimal

import pytest

from pansa_grader.diagnosis import NothingTried, diagnose, find_exposures, shrink_test, try_inputs
from pansa_problems.diagnoses import lacks
from pansa_problems.package import Comparison, Program, Requirement, Solution
from pansa_problems.results import Judgement
from pansa_problems.testsets import TestCase, content_hash
from pansa_problems.verdicts import Verdict

READ = "n = int(input())\nvalues = list(map(int, input().split()))\n"
CORRECT = READ + "print(sum(values))\n"
IGNORES_SIGNS = READ + "print(sum(map(abs, values)))\n"
FAILS_ON_73 = READ + "print(sum(values) + (-73 in values))\n"
SECRET = b"12\n40 41 42 43 44 45 -73 47 48 49 50 51\n"
WRONG = Judgement(Verdict.WA, Decimal(0), Decimal(100))


def printing(data, name="generator.py"):
    return Program.from_source(f"print({data.decode()!r}, end='')", name)


def seeded(values):
    source = f"import random, sys\nrandom.seed(int(sys.argv[1]))\nv = {values}\n"
    return Program.from_source(source + "print(len(v))\nprint(*v)", f"{values}.py")


def accepted(source):
    only_ac = Requirement(frozenset({Verdict.AC}), frozenset())
    return Solution(Program.from_source(source, "second.py"), (only_ac,))


@pytest.fixture
def with_secret(tiny_set):
    """The tiny problem with no generator, one hidden test, and these changes to its package."""

    def with_secret(data=SECRET, **changes):
        answer = b"%d\n" % sum(map(int, data.split()[1:]))
        test = TestCase("secret/1", "secret", content_hash(data), content_hash(answer))
        return replace(
            tiny_set,
            package=replace(tiny_set.package, **{"generator": None, **changes}),
            tests=(*(test for test in tiny_set.tests if test.is_sample), test),
            data={**tiny_set.data, test.input_hash: data, test.answer_hash: answer},
        )

    return with_secret


def from_the_test(runner, test_set, source=FAILS_ON_73):
    return shrink_test(runner, test_set, source, "python3", test_set.tests[-1])


def test_every_generator_that_takes_only_a_seed_is_searched(explain):
    generators = (seeded("[random.randint(0, 9)]"), seeded("[random.randint(0, 9), -73]"))
    diagnosis = explain(FAILS_ON_73, generator=None, seed_generators=generators)
    assert (diagnosis.counterexample.input, diagnosis.from_hidden_test) == ("1\n-73\n", False)


def test_edits_of_the_samples_stand_in_for_a_generator(explain):
    assert explain(IGNORES_SIGNS, generator=None).counterexample.input == "1\n-1\n"


def test_a_hunt_needs_no_generator(runner, with_secret):
    source = READ + "print(sum(values) if n > 1 else 0)"
    (found,) = find_exposures(runner, with_secret(), [(7, source, "python3")], seed=1, total=1)
    assert found.submissions == (7,)


def test_with_a_skipped_validator_only_the_problems_own_input_is_shown(explain):
    generators = (printing(b"2\n5 -73\n"),)
    changes = {"generator": None, "seed_generators": generators, "has_skipped_validators": True}
    assert explain(FAILS_ON_73, **changes).counterexample.input == "2\n5 -73\n"


@pytest.mark.parametrize("data", [SECRET, b"1\n-73\n"])
def test_a_generator_that_prints_a_hidden_test_does_not_reveal_it(runner, with_secret, data):
    test_set = with_secret(data, seed_generators=(printing(data),), input_validators=())
    assert diagnose(runner, test_set, FAILS_ON_73, "python3", WRONG, seed=1).counterexample is None


def test_a_costliest_input_that_is_a_hidden_test_is_not_measured(runner, with_secret, tiny_package):
    source = "import sys\nn = int(sys.argv[3])\nprint(n)\nprint(*[11] * n)"
    program = Program.from_source(source, "generator.py")
    generator = replace(
        tiny_package.generator, program=program, small_sizes=(2,), large_sizes=(12,)
    )
    test_set = with_secret(b"12\n" + b"11 " * 11 + b"11\n", generator=generator)
    too_slow = replace(WRONG, verdict=Verdict.TLE)
    found = diagnose(runner, test_set, CORRECT, "python3", too_slow, seed=1, counterexamples=False)
    assert [point.size for point in found.profile.growth] == [2, 11]


def test_a_hidden_test_is_shrunk_and_marked(runner, with_secret):
    diagnosis = from_the_test(runner, with_secret())
    assert (diagnosis.counterexample.input, diagnosis.from_hidden_test) == ("1\n-73\n", True)


def test_with_no_validator_a_hidden_test_stays_whole(runner, with_secret):
    diagnosis = from_the_test(runner, with_secret(input_validators=()))
    assert diagnosis.counterexample.input.encode() == SECRET


def test_a_hidden_test_that_now_passes_shows_nothing(runner, with_secret):
    diagnosis = from_the_test(runner, with_secret(), CORRECT)
    assert diagnosis.counterexample is None
    assert "did not happen again" in str(diagnosis.note)


def test_a_hidden_test_that_is_too_slow_shows_the_lines_and_not_the_input(runner, with_secret):
    diagnosis = from_the_test(runner, with_secret(), READ + "while True: n += 1\n")
    assert (diagnosis.counterexample, diagnosis.profile.hot_lines[0].line) == (None, 3)


def test_a_profile_uses_a_generator_that_takes_only_a_seed(explain):
    generators = (seeded("[1] * random.choice([1, 40])"),)
    slow = READ + "while n == 40: pass\nprint(sum(values))"
    profile = explain(slow, Verdict.TLE, generator=None, seed_generators=generators).profile
    assert [(point.size, point.stopped) for point in profile.growth] == [(4, False), (83, True)]
    assert profile.hot_lines[0].line == 3


def test_a_wrong_reference_is_reported_and_blames_nobody(runner, tiny_set):
    reference = Program.from_source(IGNORES_SIGNS, "first.py")
    package = replace(tiny_set.package, reference=reference, solutions=(accepted(CORRECT),))
    test_set = replace(tiny_set, package=package)
    diagnosis = diagnose(runner, test_set, CORRECT, "python3", WRONG, seed=1)
    sides = [(side.source, side.output) for side in diagnosis.disagreement.sides]
    assert (diagnosis.counterexample, diagnosis.disagreement.input) == (None, "1\n-1\n")
    assert sides == [("first.py", "1\n"), ("second.py", "-1\n")]
    assert "reported to the staff" in str(diagnosis.note)
    (trial,) = try_inputs(runner, test_set, CORRECT, "python3", b"1\n-1\n")
    assert (trial.verdict, trial.expected) == (None, None)
    with pytest.raises(NothingTried, match=r"first\.py and second\.py give different answers"):
        find_exposures(runner, test_set, [(1, CORRECT, "python3")], seed=1, total=1)


def test_where_shrinking_meets_a_disagreement_the_test_itself_is_shown(runner, with_secret):
    needs_two = accepted(READ + "print(values[1] if values == [-73] else sum(values))")
    diagnosis = from_the_test(runner, with_secret(solutions=(needs_two,)))
    assert diagnosis.counterexample.input.encode() == SECRET
    assert "IndexError" in diagnosis.disagreement.sides[1].output


def test_no_new_input_is_shown_if_this_worker_cannot_ask_the_second_solution(explain):
    second = accepted(CORRECT)
    elsewhere = replace(second, program=replace(second.program, language="rust"))
    assert explain(IGNORES_SIGNS, solutions=(second,), independent=None).counterexample
    assert not explain(IGNORES_SIGNS, solutions=(elsewhere,), independent=None).counterexample


@pytest.mark.parametrize("otherwise", ["1 / 0", "print(__import__('random').random())"])
def test_a_reference_that_crashes_or_varies_proves_nothing(explain, otherwise):
    source = READ + f"print(sum(values)) if min(values) >= 0 else {otherwise}"
    reference = Program.from_source(source, "reference.py")
    found = explain(CORRECT, reference=reference, solutions=(), independent=None)
    assert found.counterexample is None


def test_a_checker_that_refuses_the_references_own_answer_proves_nothing(explain):
    checker = Program.from_source("exit(42 if int(input()) >= 0 else 43)", "checker")
    assert explain(CORRECT, output_validator=checker).counterexample is None


def test_a_tolerance_that_each_test_sets_holds_on_new_inputs(explain, tiny_package):
    tests = tuple(replace(t, checker_args=("float_tolerance", "1e-6")) for t in tiny_package.tests)
    decimals = READ + "print(sum(values) + 0.0 if min(values) < 0 else sum(values))"
    found = explain(decimals, tests=tests, comparison=Comparison.TOKENS)
    assert (found.counterexample, found.inputs_tried > 10) == (None, True)


def test_what_a_problem_lacks_is_listed_with_the_most_useful_first(tiny_package):
    bare = replace(tiny_package, reference=None, input_validators=(), generator=None)
    assert [lack.code for lack in lacks(bare)] == ["reference", "validator", "generator"]
    assert lacks(tiny_package) == ()
