"""Finding a package's programs, and reading those that are written in Python 3."""

import ast
import posixpath
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping

from pansa_problems.constants import substitute
from pansa_problems.documents import read_text
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_problems.messages import Explained
from pansa_problems.package import PackageError, Program
from pansa_problems.reader.additions import PANSA_YAML, read_additions

MAX_PROGRAM_FILE_BYTES = 1 << 20
MAX_PROGRAMS = 500  # in one folder, such as `submissions/`
DOCUMENT_ENDINGS = (".md", ".txt", ".yaml", "README")  # of files that are never programs
HEADER_ENDINGS = (".h", ".hh", ".hpp", ".hxx", ".inc")
ELF_MAGIC = b"\x7fELF"  # how a compiled program starts

# Takes the files, a program's path, the constants, and the declared entry and language.
ReadProgram = Callable[
    [Mapping[str, bytes], str, Mapping[str, str], str | None, str | None], Program
]

_PYTHON_ENDINGS = (".py", ".py3", ".pypy", ".pypy3")
_OTHER_LANGUAGES = {
    "C#": ".cs",
    "Checktestdata": ".ctd",
    "Go": ".go",
    "Haskell": ".hs .lhs",
    "Java bytecode": ".jar",
    "JavaScript": ".js",
    "Kotlin": ".kt",
    "Pascal": ".pas",
    "Python 2": ".py2",
    "Ruby": ".rb",
    "Rust": ".rs",
    "VIVA": ".viva",
}
_LANGUAGE_BY_ENDING = {e: name for name, es in _OTHER_LANGUAGES.items() for e in es.split()} | {
    ending: language.title
    for name, language in LANGUAGES.items()
    for ending in language.endings
    if name != DEFAULT_LANGUAGE
}
_ENTRY_NAMES = ("__main__.py", "main.py", "run")
_PYTHON_SHEBANG = re.compile(rb"#![^\n]*(python|pypy)")
_PYTHON_2_SHEBANG = re.compile(r"#![^\n]*(python|pypy)2")
_PYTHON_2_HINT = re.compile(r"\bprint +[^ (]|\bexcept \w+, |\b(raw_input|xrange)\b")
_PYTHON_2_NAMES = {"raw_input", "xrange"}


class CannotRun(Explained):
    """Why Pansa cannot run a program, worded to follow its path."""


def programs_in(paths: Iterable[str], folder: str, depth: int = 1) -> list[str]:
    """The paths of the files and folders that lie `depth` levels below a folder."""
    length = folder.count("/") + 1 + depth
    below = (path.split("/") for path in paths if path.startswith(f"{folder}/"))
    found = sorted({"/".join(names[:length]) for names in below if len(names) >= length})
    if len(found) > MAX_PROGRAMS:
        raise PackageError(
            "%(folder)s/ holds more than %(most)s programs", folder=folder, most=MAX_PROGRAMS
        )
    return [path for path in found if not path.endswith(DOCUMENT_ENDINGS)]


def paths_of(files: Mapping[str, bytes], path: str) -> dict[str, str]:
    """The paths of the files of the program in a file or a folder, by their names within it."""
    if path in files:
        paths = {posixpath.basename(path): path}
    else:
        paths = {p.removeprefix(f"{path}/"): p for p in files if p.startswith(f"{path}/")}
    if not paths:
        raise CannotRun("is not in the package")
    return paths


def read_source(files: Mapping[str, bytes], path: str, constants: Mapping[str, str]) -> str:
    return substitute(read_text(files, path, MAX_PROGRAM_FILE_BYTES), constants)


def language_title(name: str) -> str | None:
    """The language that a file's ending stands for, whether or not Pansa has it. Not Python 3."""
    return _LANGUAGE_BY_ENDING.get(posixpath.splitext(name)[1])


def is_python(name: str, content: bytes) -> bool:
    return name.endswith(_PYTHON_ENDINGS) or bool(
        "." not in name and _PYTHON_SHEBANG.match(content)
    )


def read_only_python(
    files: Mapping[str, bytes],
    path: str,
    constants: Mapping[str, str],
    entry: str | None = None,
    language: str | None = None,
) -> Program:
    """A program as the first release read it, which knew no other language and no script."""
    if language and not language.startswith(("python3", "pypy3")):
        raise CannotRun("is written in %(language)s", language=language)
    paths = paths_of(files, path)
    if title := next(filter(None, map(language_title, sorted(paths))), None):
        raise CannotRun("is written in %(language)s", language=title)
    if "build" in paths or ("run" in paths and not is_python("run", files[paths["run"]])):
        raise CannotRun("is built or started by a shell script")
    return python_program(files, path, constants, entry)


def python_program(
    files: Mapping[str, bytes], path: str, constants: Mapping[str, str], entry: str | None
) -> Program:
    sources = {
        name: read_source(files, source, constants)
        for name, source in sorted(paths_of(files, path).items())
        if is_python(name, b"" if "." in name else files[source])
    }
    if not sources:
        raise CannotRun("is not written in any of Pansa's languages")
    entry = _entry(sources, entry)
    if _is_python_2(sources[entry]):
        raise CannotRun("is written in %(language)s", language="Python 2")
    return Program(name=path, files=sources, entry=entry, python_packages=_listed_packages(files))


def _listed_packages(files: Mapping[str, bytes]) -> tuple[str, ...]:
    is_worth_parsing = b"python_packages" in files.get(PANSA_YAML, b"")
    return read_additions(files).python_packages if is_worth_parsing else ()


def check_imports(program: Program, included: Iterable[str] = ()) -> None:
    """A box has the standard library, and the Python packages that the problem lists.

    `included` are the names of the files that will be put beside the program.
    """
    if program.language != DEFAULT_LANGUAGE:
        return
    own = {name.split("/")[0].removesuffix(".py") for name in (*program.files, *included)}
    for module in imported_modules(program.files[program.entry]):
        if module not in {*own, *program.python_packages, *sys.stdlib_module_names}:
            raise CannotRun("needs the module %(module)s", module=module)


def imported_modules(source: str, *, anywhere: bool = False) -> Iterator[str]:
    """The modules that it always imports; with `anywhere`, also those under `try` or `def`."""
    try:
        statements = ast.walk(_parse(source)) if anywhere else _parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # the build reports a program that does not compile
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            yield statement.module.partition(".")[0]


def _parse(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source)


def _entry(sources: Mapping[str, str], declared: str | None) -> str:
    if declared:
        if declared not in sources:
            raise CannotRun(
                "has no file %(name)s, which is given as its entry point", name=declared
            )
        return declared
    if named := next((name for name in _ENTRY_NAMES if name in sources), None):
        return named
    imported = {module for source in sources.values() for module in imported_modules(source)}
    scripts = [name for name in sources if name.removesuffix(".py") not in {*imported, "__init__"}]
    if len(sources) > 1 and len(scripts) != 1:
        raise CannotRun("has several Python files and no __main__.py")
    return (scripts or list(sources))[0]


def _is_python_2(source: str) -> bool:
    if _PYTHON_2_SHEBANG.match(source):
        return True
    if not _PYTHON_2_HINT.search(source):
        return False
    try:
        nodes = list(ast.walk(_parse(source)))
    except SyntaxError as error:
        return bool(_PYTHON_2_HINT.search(error.text or ""))
    except (ValueError, RecursionError, MemoryError):
        return False
    names = [node for node in nodes if isinstance(node, ast.Name)]
    used = {name.id for name in names}
    defined = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    defined.update(node.name for node in nodes if isinstance(node, ast.FunctionDef))
    # A program written for both versions looks at the version or catches the NameError.
    is_portable = "NameError" in used or "version_info" in source
    return bool(_PYTHON_2_NAMES & used - defined) and not is_portable
