"""The entry point. Nothing heavy is imported until a command needs it."""

import gc
import importlib
import sys
from types import ModuleType

import click

# Each command's line in `pansa --help`, which must not have to import it.
COMMANDS = {
    "serve": "Run everything: the web server, a worker and their broker.",
    "login": "Remember a server and your token.",
    "submit": "Send a solution, and show its verdict.",
    "judge": "Grade a solution on this machine, with no server.",
    "web": "Run the web server alone.",
    "worker": "Run a worker alone.",
    "migrate": "Create or upgrade the database.",
    "backup": "Write all of the data to a file.",
    "restore": "Load a backup into the database.",
    "doctor": "Check that this machine can grade.",
    "problem": "Write, check and import problems, and manage their tests.",
    "collection": "Import, hide and remove whole collections of problems.",
    "rejudge": "Grade submissions again on the active tests.",
    "course": "Make courses, load their rosters and export their grades.",
    "user": "Add and manage users.",
    "token": "Make API tokens.",
}


def _import_for_good(name: str) -> ModuleType:
    """Import out of the collector's sight, which saves a short command a quarter of its time."""
    if name in sys.modules:
        return sys.modules[name]
    gc.disable()
    try:
        return importlib.import_module(name)
    finally:
        gc.freeze()
        gc.enable()


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = _import_for_good(f"pansa_cli.commands.{cmd_name}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pansa")
def main() -> None:
    """Pansa, an online judge for Python, C, C++ and Java."""
