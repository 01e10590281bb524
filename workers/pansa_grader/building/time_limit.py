"""The time limit of a package that states none, derived as the ICPC format specifies."""

import math
from collections.abc import Callable
from dataclasses import replace

from pansa_grader.building.bench import Bench
from pansa_grader.building.expectations import covered, must_be_quick
from pansa_grader.building.log import Log
from pansa_grader.building.pypy import under_pypy
from pansa_grader.sandbox import DoesNotCompile
from pansa_grader.tools import ToolError
from pansa_problems.languages import DEFAULT_LANGUAGE, PYPY
from pansa_problems.limits import LanguageLimits, LimitOverride
from pansa_problems.messages import message
from pansa_problems.package import Solution
from pansa_problems.results import TestResult
from pansa_problems.verdicts import Verdict

DEFAULT_TIME_LIMIT_MS = 5_000
# Solutions are measured under this limit. One that needs more was not written for our Python.
MEASURING_LIMIT_MS = 30_000

_PYTHONS = (DEFAULT_LANGUAGE, PYPY)


def derive_limits(bench: Bench, log: Log) -> LanguageLimits:
    """With the least multiple of the resolution that leaves the slowest solution its margin."""
    package = bench.test_set.package
    bounding = [s for s in package.solutions if any(map(must_be_quick, s.requirements))]
    measured = [
        (slowest_ms, solution)
        for solution in log.each("time-limit", bounding)
        if (slowest_ms := _bounding_ms(bench, solution)) is not None
    ]
    if not any(solution.must_pass for _, solution in measured):
        log.warning(
            message(
                "The package states no time limit, and has no accepted solution that passes "
                "here to derive one from. The limit is the default, %(limit)s ms.",
                limit=DEFAULT_TIME_LIMIT_MS,
            )
        )
        return package.limits(DEFAULT_TIME_LIMIT_MS)
    slowest_ms, slowest = max(measured, key=lambda pair: pair[0])
    timing = package.timing
    needed_ms = slowest_ms / bench.tools.runner.time_factor * timing.ac_to_time_limit
    limit_ms = max(1, math.ceil(needed_ms / timing.resolution_ms)) * timing.resolution_ms
    log.note(
        message(
            "The package states no time limit. It is %(limit)s ms, at least "
            "%(margin)s times the %(time)s ms that this program takes.",
            limit=limit_ms,
            margin=f"{timing.ac_to_time_limit:g}",
            time=slowest_ms,
        ),
        program=slowest.program.name,
    )
    has_python = any(s.must_pass and s.program.language in _PYTHONS for _, s in measured)
    if has_python or limit_ms >= DEFAULT_TIME_LIMIT_MS:
        return package.limits(limit_ms)
    return _with_time_for_python(package.limits(limit_ms), log)


def _with_time_for_python(limits: LanguageLimits, log: Log) -> LanguageLimits:
    """Python keeps the limit that it has on a machine with no compiler, unless it has its own."""
    given = {name: limits.overrides.get(name, LimitOverride()) for name in _PYTHONS}
    raised = {
        n: replace(o, time_ms=DEFAULT_TIME_LIMIT_MS) for n, o in given.items() if not o.time_ms
    }
    if DEFAULT_LANGUAGE in raised:
        log.note(
            message(
                "No accepted solution in Python shows that this is enough for it, "
                "so Python gets %(limit)s ms.",
                limit=DEFAULT_TIME_LIMIT_MS,
            )
        )
    return replace(limits, overrides={**limits.overrides, **raised})


def _bounding_ms(bench: Bench, solution: Solution) -> int | None:
    """The solution's time; under PyPy where that under CPython would not make a sound limit.

    A jury that also has compiled solutions shares one limit among all languages, and timed its
    Python under PyPy. With CPython's time, its slow compiled solutions would pass.
    """
    package, program = bench.test_set.package, under_pypy(bench.tools, solution.program)
    if program is None:
        return _measure(bench, solution)
    is_shared = any(s.program.language not in _PYTHONS for s in package.solutions)
    # A solution within this time leaves the limit at its least value, whatever runs it.
    negligible_ms = package.timing.resolution_ms / package.timing.ac_to_time_limit
    own_ms = (
        _measure_within(bench, solution, negligible_ms) if is_shared else _measure(bench, solution)
    )
    if own_ms is not None:
        return own_ms
    pypy_ms = _measure(bench, replace(solution, program=program))
    if not is_shared:
        return pypy_ms
    if pypy_ms is None:
        return _measure(bench, solution)
    # CPython can take minutes over all tests, and counts only if it is the quicker.
    own_ms = _measure_within(bench, solution, pypy_ms) if pypy_ms > negligible_ms else None
    return pypy_ms if own_ms is None else own_ms


def _measure_within(bench: Bench, solution: Solution, most_ms: float) -> int | None:
    """As `_measure`, but None as soon as a test takes longer than this."""
    time_ms = math.ceil(most_ms / bench.tools.runner.time_factor)
    test_set = replace(bench.test_set, limits=bench.test_set.package.limits(time_ms))
    hurried = Bench(bench.tools, test_set, dict(bench.known))
    slowest_ms = _measure(hurried, solution)
    # A run that was stopped early says nothing about the real limit.
    bench.known.update({key: r for key, r in hurried.known.items() if r.verdict is not Verdict.TLE})
    return slowest_ms


def _measure(bench: Bench, solution: Solution) -> int | None:
    """None if it misses its verdicts, which is reported when the solutions are checked."""
    try:
        with bench.open(solution) as result_on:
            return _slowest_ms(bench, solution, result_on)
    except (DoesNotCompile, ToolError):
        return None


def _slowest_ms(
    bench: Bench, solution: Solution, result_on: Callable[[int], TestResult]
) -> int | None:
    slowest_ms = 0
    for requirement in filter(must_be_quick, solution.requirements):
        for index in covered(requirement, bench.test_set):
            result = result_on(index)
            if result.verdict not in requirement.permitted:
                return None
            slowest_ms = max(slowest_ms, result.time_ms)
    return slowest_ms
