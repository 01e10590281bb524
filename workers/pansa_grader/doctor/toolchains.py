"""Says why a language is not offered on this machine."""

from collections.abc import Container

from pansa_grader.languages import TOOLKITS
from pansa_grader.sandbox import SandboxError
from pansa_problems.languages import LANGUAGES


def why_left_out(offered: Container[str]) -> dict[str, str]:
    """What is wrong with each language that is not among those offered."""
    reasons = {}
    for name, toolkit in TOOLKITS.items():
        if name not in offered:
            try:
                toolkit.find_runtime(name, LANGUAGES[name].command)
            except SandboxError as error:
                reasons[name] = str(error)
    return reasons
