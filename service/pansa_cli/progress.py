"""Progress bars on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from pansa_problems.reports import Progress

_PARTS_FOR_A_LINE = 1000
_STEPS = {
    "generate": "Generating inputs",
    "validate": "Validating inputs",
    "answer": "Running the reference",
    "time-limit": "Deriving the time limit",
    "cross-check": "Cross-checking the reference",
    "solutions": "Running the package's programs",
    "mutants": "Running mutants",
    "search": "Searching fresh inputs",
    "judge": "Running tests",
    "rejudge": "Rejudging",
    "import": "Importing problems",
}


def step_title(step: str) -> str:
    return _STEPS.get(step, step)


@contextmanager
def progress_bars() -> Iterator[Callable[[Progress], None]]:
    """Gives the function to report to. Each step gets a bar, or outside a terminal a line.

    There, a step with many parts also gets a line for each thousand.
    """
    console = Console(stderr=True)
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
    )
    steps: dict[str, bars.TaskID] = {}
    display = bars.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    )

    def show(progress: Progress) -> None:
        if progress.step not in steps:
            for earlier in display.tasks:
                display.update(earlier.id, completed=earlier.total)
            name = step_title(progress.step)
            steps[progress.step] = display.add_task(name)
            if display.disable:
                console.out(f"{name}...", highlight=False)
        elif display.disable and progress.done and not progress.done % _PARTS_FOR_A_LINE:
            console.out(f"  {progress.done}/{progress.total}", highlight=False)
        display.update(steps[progress.step], completed=progress.done, total=progress.total)

    with display:
        yield show
