"""What a worker needs to run a package's programs. A toolchain has its language's name, or
stands for a Python package that the problem lists.

A build cannot do without the *required* toolchains. Input validators and the jury's solutions are
*optional*: a build uses those that its worker can run, and the test set keeps only them.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from pansa_problems.languages import LANGUAGES
from pansa_problems.listing import some_of
from pansa_problems.messages import Message, message
from pansa_problems.package import Package, Program
from pansa_problems.python_packages import not_installed, package_of, toolchain_of


def checker_toolchains(package: Package) -> frozenset[str]:
    """What judging needs, besides the submission's own."""
    listed = map(toolchain_of, package.python_packages)
    return toolchains_of(package.output_validator, package.interactor).union(listed)


def required_toolchains(package: Package) -> frozenset[str]:
    """What a build needs."""
    generator = package.generator.program if package.generator else None
    generators = (generator, *package.seed_generators, *package.single_generators)
    tests = package.without_generated_data().tests
    lacks_answers = not package.interactive and any(test.answer_path is None for test in tests)
    answering = package.reference if lacks_answers else None
    return checker_toolchains(package) | toolchains_of(*generators, answering, package.independent)


def optional_toolchains(package: Package) -> frozenset[str]:
    return toolchains_of(*_optional_programs(package))


def all_toolchains(package: Package) -> frozenset[str]:
    """What trials, diagnoses, hunts and added tests need on a test set with this package."""
    tools = toolchains_of(*package.input_validators, package.reference)
    return required_toolchains(package) | tools


def toolchains_of(*programs: Program | None) -> frozenset[str]:
    return frozenset(program.language for program in programs if program)


def limited_to(package: Package, installed: Collection[str]) -> Package:
    """The package without the optional programs that need more than is installed."""
    left_out = [p for p in _optional_programs(package) if toolchains_of(p).difference(installed)]
    if not left_out:
        return package
    note = message(
        "skipped, as this machine cannot run them: %(paths)s. %(advice)s",
        paths=some_of([program.name for program in left_out]),
        advice=what_to_install(toolchains_of(*left_out).difference(installed)),
    )
    return replace(package.without({p.name for p in left_out}), notes=(*package.notes, note))


def what_to_install(missing: Iterable[str]) -> Message:
    names = sorted(missing)
    languages = [LANGUAGES[name] for name in names if name in LANGUAGES]
    if not languages:
        return not_installed(", ".join(filter(None, map(package_of, names))))
    return message(
        "For %(languages)s, install %(packages)s on a worker's machine and restart the worker.",
        languages=", ".join(language.title for language in languages),
        packages=", ".join(language.debian_package for language in languages),
    )


def lack_of(missing: Collection[str]) -> Message:
    """Why a package cannot be built where these toolchains are missing."""
    if all(map(package_of, missing)):
        return what_to_install(missing)
    return message(
        "This problem's checker, generator or reference cannot run here. %(advice)s",
        advice=what_to_install(missing),
    )


def _optional_programs(package: Package) -> list[Program]:
    return [*package.input_validators, *(solution.program for solution in package.solutions)]
