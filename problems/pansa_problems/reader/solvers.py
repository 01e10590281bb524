"""How a problem's solutions are run: with prompts ignored, or as modules to make calls in."""

from dataclasses import replace

from pansa_problems.documents import fault_in
from pansa_problems.functions.exercise import read_exercise
from pansa_problems.messages import message
from pansa_problems.package import Package, PackageError
from pansa_problems.reader.additions import Additions


def with_solver_settings(package: Package, additions: Additions) -> Package:
    package = replace(
        package, ignore_prompts=additions.ignore_prompts, python_packages=additions.python_packages
    )
    if additions.calls and (reference := package.reference):
        if validator := package.output_validator:
            raise fault_in(
                validator.name, message("an exercise with `calls` compares values itself")
            )
        try:
            functions = read_exercise(reference.files[reference.entry]).functions
        except PackageError as error:
            raise fault_in(reference.name, error.message) from None
        package = replace(package, functions=functions)
    return replace(
        package,
        reference=package.reference and package.as_solver(package.reference),
        independent=package.independent and package.as_solver(package.independent),
        solutions=tuple(
            replace(s, program=package.as_solver(s.program)) for s in package.solutions
        ),
    )
