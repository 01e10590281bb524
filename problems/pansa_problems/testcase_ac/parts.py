"""Which of a folder's files are references, generators and tests. Their names say so."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from pansa_problems.listing import by_number
from pansa_problems.messages import Message, message
from pansa_problems.reader.any_language import included_names, language_of_file
from pansa_problems.reader.programs import language_title

VALIDATOR, CHECKER = "validator.cpp", "checker.cpp"

_PROGRAMS = ("correct", "rejected", "generator", "singlegen")
_MAIN = re.compile(r"\bmain\s*\(")
_QUICKEST_FIRST = ("cpp", "c", "python3", "java")  # the last needs a toolchain that fewer have


@dataclass(frozen=True)
class Parts:
    """The names of a folder's files, by what they are for. Each test is given with its answer."""

    references: list[str]
    generators: list[str]
    single_generators: dict[str, str | None]
    samples: dict[str, str | None]
    fixed_tests: dict[str, str | None]


def sort_out(names: Collection[str]) -> Parts:
    ordered = sorted(names, key=by_number)
    sources = [name for name in ordered if name.endswith(".py") or language_title(name)]
    answers = {name.replace(".in", ".out", 1) for name in ordered if ".in" in name}
    inputs = {
        name: _present(name.replace(".in", ".out", 1), names) if ".in" in name else None
        for name in ordered
        if (".in" in name or name.startswith("testcase"))
        and not (name in answers or name.startswith(_PROGRAMS))
    }
    return Parts(
        references=[name for name in sources if name.startswith("correct")],
        generators=[name for name in sources if name.startswith("generator")],
        single_generators={
            name: _present(f"{name}.out", names) for name in sources if name.startswith("singlegen")
        },
        samples={name: answer for name, answer in inputs.items() if name.startswith("sample")},
        fixed_tests={name: it for name, it in inputs.items() if not name.startswith("sample")},
    )


def language_of(name: str) -> str | None:
    """None if Pansa does not have the program's language."""
    return "python3" if posixpath.splitext(name)[1] == ".py" else language_of_file(name)


def obstacle_to(name: str, source: str) -> Message | None:
    """Why the program cannot be run, worded to follow its name."""
    language = language_of(name)
    if language is None:
        return message("is written in %(language)s", language=language_title(name))
    if language != "python3" and not _MAIN.search(source):
        return message("has no `main`: problems that are solved by a function are not supported")
    return None


def best_first(sources: Mapping[str, str]) -> Iterator[str]:
    """The references in order, so that the first can give the answers. Few hosts have Boost."""

    def rank(name: str) -> tuple[bool, int]:
        needs_boost = any(it.startswith("boost/") for it in included_names(sources[name]))
        return needs_boost, _QUICKEST_FIRST.index(language_of(name) or "")

    yield from sorted(sources, key=rank)


def _present(name: str, names: Collection[str]) -> str | None:
    return name if name in names else None
