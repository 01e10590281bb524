"""`pansa judge`."""

import json
import sys
from pathlib import Path

import click

from pansa_cli.client import outcome
from pansa_cli.client.outcome import Json, NoVerdict
from pansa_cli.client.source_file import read_source, tell_encoding
from pansa_cli.terminal import Failed
from pansa_problems.language_choice import allows, titles_of
from pansa_problems.languages import LANGUAGES
from pansa_problems.messages import message
from pansa_problems.quantities import plain_number
from pansa_problems.testsets import draw_seed


@click.command()
@click.argument("problem")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--language", type=click.Choice(list(LANGUAGES)), help="By default, FILE's ending decides."
)
@click.option("--seed", type=int, help="Of the generated tests; random by default.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def judge(problem: str, file: Path, language: str | None, seed: int | None, as_json: bool) -> None:
    """Grade FILE on this machine, with no server. PROBLEM is a name or a package's path.

    Exits with 0 if it is accepted, 1 if it is rejected, and 2 if it got no verdict.
    """
    if sys.platform != "linux":
        raise NoVerdict("The sandbox needs Linux. Use WSL2, or `pansa submit` to a server.")
    source = read_source(file)
    tell_encoding(file, source.encoding)
    language = language or source.language
    try:
        result = _grade(problem, source.text, language, draw_seed() if seed is None else seed)
    except Failed as failure:
        raise NoVerdict(failure.message) from None
    if as_json:
        click.echo(json.dumps({**result, "encoding": source.encoding}))
    else:
        outcome.show_verdict(result)
        if result["diagnosis"]:
            outcome.show_diagnosis(result["diagnosis"], source.text)
    sys.exit(outcome.exit_status(result))


def _grade(problem: str, source: str, language: str, seed: int) -> Json:
    """The result in the shape that the API gives."""
    # Imported here, as they load only on Linux.
    from pansa_cli.local import find_package, local_runner
    from pansa_cli.progress import progress_bars
    from pansa_grader.building import build_test_set
    from pansa_grader.diagnosis import diagnose
    from pansa_grader.judge import judge
    from pansa_problems.reader.languages import allowed_languages
    from pansa_problems.reports import Checks, Progress, Severity

    with local_runner() as runner, progress_bars() as show:
        if language not in runner.sandbox.interpreters:
            needed = LANGUAGES[language].debian_package
            raise Failed(f"{language} is not installed here. On Debian: apt install {needed}")
        package = find_package(problem)
        if not allows(allowed := allowed_languages(package.files), language):
            raise Failed(
                message(
                    "This problem does not take %(language)s. It takes only: %(allowed)s.",
                    language=LANGUAGES[language].title,
                    allowed=titles_of(allowed),
                )
            )
        build = build_test_set(runner, package, seed, checks=Checks.QUICK, on_progress=show)
        if (test_set := build.test_set) is None:
            errors = [str(f.message) for f in build.report.findings if f.severity == Severity.ERROR]
            raise Failed("The tests cannot be built: " + " ".join(errors))
        total = len(test_set.tests)
        judgement = judge(
            runner, test_set, source, language, lambda i, _: show(Progress("judge", i + 1, total))
        )
        diagnosis = None
        if judgement.verdict not in ("AC", "JE"):
            show(Progress("search", 0, 1))
            diagnosis = diagnose(runner, test_set, source, language, judgement, seed=seed)
    result = _as_json(judgement)
    return result | {
        "tests": [test or {"verdict": None} for test in result["tests"]],
        "time_ms": judgement.time_ms,
        "memory_kib": judgement.memory_kib,
        "seed": seed,
        "diagnosis": _as_json(diagnosis) if diagnosis else None,
    }


def _as_json(facts: object) -> Json:
    """A dataclass with its messages in words and its scores as numbers, as the API gives them."""
    from pydantic import TypeAdapter

    fields = TypeAdapter(type(facts)).dump_python(facts)
    plain: Json = json.loads(json.dumps(fields, default=plain_number))
    return plain
