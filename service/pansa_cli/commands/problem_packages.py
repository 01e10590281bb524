"""`pansa problem`: the commands about packages as files."""

import math
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import click

from pansa_cli.commands.problem_tests import await_build, empty_output_option
from pansa_cli.hosting import opened_service
from pansa_cli.local import find_package, local_runner
from pansa_cli.progress import progress_bars
from pansa_cli.reports import show_report
from pansa_cli.terminal import Failed, say
from pansa_grader.building import build_test_set
from pansa_problems.files import default_slug, read_path
from pansa_problems.limits import (
    DEFAULT_MEMORY_MIB,
    DEFAULT_TIME_MS,
    MAX_MEMORY_MIB,
    MAX_TIME_MS,
    MIN_MEMORY_MIB,
    MIN_TIME_MS,
)
from pansa_problems.package import PackageError
from pansa_problems.reader import read_package
from pansa_problems.reports import Checks
from pansa_problems.sources import MAX_SOURCE_BYTES
from pansa_problems.template import new_package
from pansa_problems.testsets import draw_seed
from pansa_problems.zips.packaging import DEFAULT_SAMPLES, Choices
from pansa_service.access.viewer import HOST
from pansa_service.authoring import exporting, packages
from pansa_service.storage.states import HiddenTests

_encoding_option = click.option(
    "--encoding", help="Of the text files that are not Unicode, such as cp1252; guessed by default."
)
_keep_data_option = click.option(
    "--keep-data", is_flag=True, help="Take the test data byte for byte, line ends and all."
)
hidden_tests_option = click.option(
    "--hidden-tests",
    type=click.Choice(HiddenTests, case_sensitive=False),
    help="What a learner sees of a hidden test that they fail: nothing, which is a new problem's "
    "default; the test made small, from which a determined learner can recover tests; or the test.",
)
_LOOSE_TEST_OPTIONS = (
    click.option(
        "--title", help="For loose tests; by default the statement's heading or the name."
    ),
    click.option(
        "--time-limit",
        type=click.FloatRange(MIN_TIME_MS / 1000, MAX_TIME_MS // 1000),
        metavar="SECONDS",
        help=f"For loose tests; by default their settings', or {DEFAULT_TIME_MS / 1000:g}.",
    ),
    click.option(
        "--memory-limit",
        type=click.IntRange(MIN_MEMORY_MIB, MAX_MEMORY_MIB),
        metavar="MIB",
        help=f"For loose tests; by default their settings', or {DEFAULT_MEMORY_MIB}.",
    ),
    click.option(
        "--samples",
        type=click.IntRange(min=0),
        metavar="COUNT",
        help=f"Loose tests to show if none is named as a sample; {DEFAULT_SAMPLES} by default.",
    ),
    click.option(
        "--solution",
        type=click.File("rb"),
        help="A program that answers loose tests with no output.",
    ),
    click.option(
        "--keep-prompts", is_flag=True, help="For loose tests: count input()'s prompt as output."
    ),
)


def _loose_test_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the flags for a zip or folder of tests that is no package; `_choices` takes them."""
    for option in reversed(_LOOSE_TEST_OPTIONS):
        command = option(command)
    return command


def _choices(
    title: str | None,
    time_limit: float | None,
    memory_limit: int | None,
    samples: int | None,
    solution: IO[bytes] | None,
    keep_prompts: bool,
) -> Choices:
    if time_limit is not None and math.isnan(time_limit):  # which is in every range
        raise click.BadParameter("is not a number", param_hint="--time-limit")
    source = solution.read(MAX_SOURCE_BYTES + 1) if solution else None
    if source is not None and not 0 < len(source) <= MAX_SOURCE_BYTES:
        raise click.BadParameter(
            f"is empty, or larger than {MAX_SOURCE_BYTES >> 10} KiB", param_hint="--solution"
        )
    name = Path(solution.name).name if solution else ""
    time_limit_ms = None if time_limit is None else round(time_limit * 1000)
    return Choices(title, time_limit_ms, memory_limit, samples, source, keep_prompts, name)


@click.command()
@click.argument("folder", metavar="SLUG", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Make a small working package, to be changed into your own problem."""
    try:
        folder.mkdir(parents=True)
        for name, data in new_package(folder.name).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
    except OSError as error:
        raise Failed(f"{error.filename}: {error.strerror}") from None
    say(f"Made {folder}. Check it with `pansa problem verify {folder}`.")


@click.command()
@click.argument("name", metavar="PATH_OR_SLUG")
@click.option("--seed", type=int, help="Of the generated tests; random by default.")
@click.option("--mutants", is_flag=True, help="Measure the mutation score too.")
@_encoding_option
@_keep_data_option
@empty_output_option
@_loose_test_options
def verify(
    name: str,
    seed: int | None,
    mutants: bool,
    encoding: str | None,
    keep_data: bool,
    empty_output_ok: bool,
    **flags: Any,
) -> None:
    """Build a package's tests and run the gate on them, with no server."""
    choices = _choices(**flags)
    seed = draw_seed() if seed is None else seed
    checks = Checks.MUTANTS if mutants else Checks.FULL
    with local_runner() as runner, progress_bars() as show:
        # The options are about files that come in, so with them NAME can only be a path.
        if encoding or keep_data or choices != Choices():
            files = read_path(name, encoding=encoding, keep_data=keep_data, choices=choices)
            package = read_package(files)
        else:
            package = find_package(name)
        build = build_test_set(
            runner,
            package,
            seed,
            checks=checks,
            on_progress=show,
            notes=getattr(package.files, "notes", ()),
            empty_output_ok=empty_output_ok,
        )
    say(f"Seed {seed}")
    show_report(build.report)
    sys.exit(0 if build.report.passed else 1)


@click.command("import")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--slug", help="By default the folder's or the file's name.")
@click.option("--hidden", is_flag=True, help="Keep the problem from learners for now.")
@hidden_tests_option
@_encoding_option
@_keep_data_option
@empty_output_option
@_loose_test_options
def import_package(
    path: Path,
    slug: str | None,
    hidden: bool,
    hidden_tests: HiddenTests | None,
    encoding: str | None,
    keep_data: bool,
    empty_output_ok: bool,
    **flags: Any,
) -> None:
    """Import a folder, .zip, .kpp or a function's .py; importing again makes a new version.

    A folder or zip may also hold loose tests, such as 1.in and 1.out, and a statement.md.
    A folder of a testcase.ac checkout, such as boj/1184, gets the slug boj-1184.
    """
    try:
        files = read_path(path, encoding=encoding, keep_data=keep_data, choices=_choices(**flags))
    except PackageError as error:
        raise Failed(f"The package cannot be used: {error}") from None
    slug = slug or default_slug(path)
    with opened_service() as service:
        version = packages.import_problem(
            service,
            HOST,
            slug,
            files,
            hidden=hidden,
            hidden_tests=hidden_tests,
            empty_output_ok=empty_output_ok,
        )
        await_build(service, version)


@click.command()
@click.argument("slug")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def export(slug: str, file: Path) -> None:
    """Write the problem, with its active tests, to FILE as a zip."""
    with opened_service() as service:
        _, archive = exporting.export_problem(service, HOST, slug)
    try:
        with archive, file.open("wb") as destination:
            shutil.copyfileobj(archive, destination)
    except OSError as error:
        raise Failed(f"{file}: {error.strerror}") from None
    say(f"Wrote {file}. It holds the hidden tests.")


COMMANDS = [new, verify, import_package, export]
