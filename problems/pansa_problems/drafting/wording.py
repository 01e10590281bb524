"""What the reader and the gate say about a package, in the editor's words."""

from collections.abc import Mapping
from dataclasses import replace

from pansa_problems.drafting.table import COPY_OF_SAMPLE
from pansa_problems.drafting.words import language_name
from pansa_problems.messages import Message, joined, message
from pansa_problems.package import Package
from pansa_problems.reports import EMPTY_OUTPUT_PASSES, Finding
from pansa_problems.words import Words

Labels = Mapping[str, Message]  # what the editor calls a path or a test's name


def statement_labels(words: Words) -> Labels:
    return {
        path: message("%(language)s statement", language=language_name(language))
        for language, path in words.statements.items()
    }


def package_labels(package: Package, test_numbers: Mapping[str, int]) -> Labels:
    """`test_numbers` has the table's number of each test, by its name in the package."""
    numbers = {COPY_OF_SAMPLE: 1, **test_numbers}
    labels = {name: message("Test %(number)s", number=number) for name, number in numbers.items()}
    if reference := package.reference:
        labels[reference.name] = (
            message("Your function") if package.calls else message("The reference solution")
        )
    if checker := package.output_validator:
        labels[checker.name] = message("Checker")
    if len(package.input_validators) == 1:
        labels[package.input_validators[0].name] = message("Input validator")
    for test in package.tests if package.calls else ():
        labels[test.name] = (
            message("A generated call") if test.generator_args else message("A call in your file")
        )
    if package.calls and package.generator:
        labels[package.generator.program.name] = message("The generator of calls")
        labels |= {v.name: message("The check of the arguments") for v in package.input_validators}
    return {**statement_labels(package), **labels}


def relabelled(said: Message, labels: Labels) -> Message:
    """The message with each value that is a known path or name replaced by its label."""
    values = {
        name: relabelled(value, labels) if isinstance(value, Message) else _label(value, labels)
        for name, value in said.values.items()
    }
    return replace(said, values=values)


def finding_in_words(finding: Finding, labels: Labels) -> Message:
    if finding.code == EMPTY_OUTPUT_PASSES:
        return message(
            "A program that prints nothing would be accepted. Check the outputs and the "
            "reference solution, or confirm that this is meant."
        )
    about = (name for name in (finding.test, finding.program) if name)
    places = [labels.get(name, name) for name in about if name not in str(finding.message)]
    said = relabelled(finding.message, labels)
    return joined([joined(places, " · "), said], ": ") if places else said


def _label(value: str | int | float, labels: Labels) -> str | int | float | Message:
    return labels.get(value, value) if isinstance(value, str) else value
