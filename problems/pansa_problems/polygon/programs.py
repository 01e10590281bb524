"""A Polygon package's checker, interactor, validators and solutions, in the format's folders."""

import posixpath
import re
from dataclasses import dataclass, field
from typing import Any
from xml.etree.ElementTree import Element

from pansa_problems.cleaning import Kind
from pansa_problems.languages import LANGUAGES
from pansa_problems.messages import message
from pansa_problems.package import PackageError
from pansa_problems.polygon.description import Description, unreadable, unsupported
from pansa_problems.reader.any_language import read_program
from pansa_problems.reader.notes import skipped_program
from pansa_problems.reader.programs import (
    MAX_PROGRAM_FILE_BYTES,
    MAX_PROGRAMS,
    CannotRun,
    check_imports,
)
from pansa_problems.reader.protocols import PARTIAL_VERDICT
from pansa_problems.zips.settings import standard_flags

INTERACTOR = "interactor"

# By how a source's `type` starts. For any other type, the file's own ending decides.
_LANGUAGES = {
    "cpp": "cpp",
    "c.": "c",
    "java": "java",
    **dict.fromkeys(("python.3", "python.pypy3"), "python3"),
}
_PYTHON_2 = re.compile(r"pythonx?\.(2|pypy2)")
_FOLDERS_BY_TAG = {
    "main": "accepted",
    "accepted": "accepted",
    "rejected": "rejected",
    "wrong-answer": "wrong_answer",
    "presentation-error": "wrong_answer",
    "time-limit-exceeded": "time_limit_exceeded",
    "memory-limit-exceeded": "run_time_error",
    "time-limit-exceeded-or-memory-limit-exceeded": "brute_force",
    "time-limit-exceeded-or-accepted": "slow_or_accepted",
}
_GIVES_POINTS = re.compile(r"\b(quitp|_points)\b")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?(\*/|\Z)", re.DOTALL)


@dataclass
class Programs:
    files: dict[str, bytes] = field(default_factory=dict)
    additions: dict[str, Any] = field(default_factory=dict)  # for pansa.yaml
    rules: dict[str, Any] = field(default_factory=dict)  # for submissions.yaml
    checker_args: tuple[str, ...] = ()
    gives_points: bool = False


def read_programs(found: Description) -> Programs:
    """A checker or an interactor that cannot run is refused. Any other program is skipped."""
    programs = Programs()
    programs.additions["protocols"] = {"input_validators": "testlib"}
    if (checker := found.problem.find("assets/checker")) is None:
        raise unreadable()
    name = checker.get("name", "")
    if name.startswith("std::") and (flags := standard_flags(name)) is not None:
        programs.additions["comparison"], programs.checker_args = "tokens", flags
    elif (kind := checker.get("type", "testlib")) != "testlib":
        raise unsupported(message("a checker of the type %(name)s", name=kind[:80]))
    else:
        _add_judge(found, programs, checker, "output_validator")
        programs.additions["protocols"]["output_validator"] = "testlib"
    if (interactor := found.problem.find("assets/interactor")) is not None:
        _add_judge(found, programs, interactor, INTERACTOR)
        programs.additions["interactor"] = INTERACTOR
    validators = found.problem.findall("assets/validators/validator")
    for validator in (validators + found.problem.findall("assets/validator"))[:MAX_PROGRAMS]:
        _add_optional(found, programs, validator, "input_validators")
    for solution in found.problem.findall("assets/solutions/solution")[:MAX_PROGRAMS]:
        _add_solution(found, programs, solution)
    return programs


def _add_judge(found: Description, programs: Programs, asset: Element, folder: str) -> None:
    path = _source(asset).get("path") or asset.get("name") or asset.tag
    try:
        entry = _add(found, programs, asset, folder)
    except CannotRun as reason:
        raise PackageError(
            "%(path)s decides verdicts, but it %(reason)s", path=path[:400], reason=reason
        ) from None
    code = _COMMENT.sub("", programs.files[entry].decode())
    if PARTIAL_VERDICT.search(code):
        raise unsupported(message("the partial verdicts (`_pc`) of %(path)s", path=path))
    programs.gives_points |= bool(_GIVES_POINTS.search(code))


def _add_solution(found: Description, programs: Programs, solution: Element) -> None:
    tag = solution.get("tag", "")
    if (folder := _FOLDERS_BY_TAG.get(tag)) is None:
        reason = message("has the tag %(tag)s", tag=tag[:80])
        found.notes.append(skipped_program(_source(solution).get("path", "")[:400], reason))
        return
    if (path := _add_optional(found, programs, solution, f"submissions/{folder}")) is None:
        return
    name = path.removeprefix("submissions/")
    if tag == "main":
        programs.additions["reference"] = name
    elif tag == "memory-limit-exceeded":
        programs.additions.setdefault("verdicts", {})[name] = "MLE"
    elif tag == "time-limit-exceeded-or-accepted":
        programs.rules[folder] = {"permitted": ["AC", "TLE"], "use_for_time_limit": False}


def _add_optional(
    found: Description, programs: Programs, asset: Element, folder: str
) -> str | None:
    path = _source(asset).get("path", "")[:400]
    try:
        return _add(found, programs, asset, folder)
    except CannotRun as reason:
        found.notes.append(skipped_program(path, reason.message))
        if asset.tag == "validator":
            # Its file tells the reader that inputs must keep rules which nothing here checks.
            programs.files[f"{folder}/skipped-{len(programs.files)}"] = path.encode()
        return None


def _add(found: Description, programs: Programs, asset: Element, folder: str) -> str:
    """Put a source in the folder, with the resources that it names. Raises CannotRun."""
    source = _source(asset)
    path, kind = source.get("path", ""), source.get("type", "")
    if path not in found.files:
        raise CannotRun("is not in the package")
    if _PYTHON_2.match(kind):
        raise CannotRun("is written in %(language)s", language="Python 2")
    target = f"{folder}/{_file_name(path, kind)}"
    while target in programs.files:
        target = f"{folder}/_{posixpath.basename(target)}"
    try:
        text = found.text(path, MAX_PROGRAM_FILE_BYTES, Kind.PROGRAM)
        needed = _resources(found, text)
    except PackageError as error:
        raise CannotRun("cannot be read: %(cause)s", cause=error) from None
    if not target.endswith(".py"):
        needed = {name: text for name, text in needed.items() if not name.endswith(".py")}
    is_alone = "/" not in folder and asset.tag != "validator"
    # Python finds its modules only in a folder of the program's own.
    if has_folder := not is_alone and any(name.endswith(".py") for name in needed):
        folder, target = target.removesuffix(".py"), f"{target.removesuffix('.py')}/__main__.py"
    files = {f"{folder}/{name}": text.encode() for name, text in needed.items()}
    files[target] = text.encode()
    program = folder if is_alone or has_folder else target
    check_imports(read_program(files, program, constants={}))
    programs.files |= files
    return folder if has_folder else target


def _resources(found: Description, source: str) -> dict[str, str]:
    """The headers and Python modules that the source uses, itself or through one another."""
    paths = (file.get("path", "") for file in found.problem.findall("files/resources/file"))
    unused = {posixpath.basename(path): path for path in paths if path in found.files}
    if "files/testlib.h" in found.files:
        unused.setdefault("testlib.h", "files/testlib.h")
    needed: dict[str, str] = {}
    waiting = [source]
    while waiting:
        text = waiting.pop()
        included = re.findall(r"""#[ \t]*include[ \t]*["<]([\w.+-]+)""", text)
        imported = re.findall(r"^[ \t]*(?:import|from)[ \t]+(\w+)", text, re.MULTILINE)
        for name in (*included, *(f"{module}.py" for module in imported)):
            if path := unused.pop(name, None):
                needed[name] = found.text(path, MAX_PROGRAM_FILE_BYTES, Kind.PROGRAM)
                waiting.append(needed[name])
    return needed


def _source(asset: Element) -> Element:
    source = asset.find("source")
    return Element("source") if source is None else source


def _file_name(path: str, kind: str) -> str:
    """A name that the format allows, with an ending that says what the source's type says."""
    stem, ending = posixpath.splitext(posixpath.basename(path))
    language = next((name for start, name in _LANGUAGES.items() if kind.startswith(start)), None)
    if language:
        ending = posixpath.splitext(LANGUAGES[language].file_name)[1]
    return re.sub(r"[^\w.-]", "_", (stem[:100].lstrip("-.") or "program") + ending[:20])
