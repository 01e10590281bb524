"""The files under `include/`, which are put with every solution before it is compiled."""

import posixpath
import sys
from collections.abc import Mapping
from contextlib import suppress

from pansa_problems.constants import substitute
from pansa_problems.documents import fault_in
from pansa_problems.included import FOR_ALL, PYTHON_DRIVER, Included
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES, PYPY
from pansa_problems.messages import message
from pansa_problems.package import PackageError
from pansa_problems.reader.any_language import MAIN
from pansa_problems.reader.programs import HEADER_ENDINGS, imported_modules, paths_of

MAX_INCLUDED_BYTES = 2 << 20  # in one language's folder: each stored solution has a copy


def read_included(files: Mapping[str, bytes], constants: Mapping[str, str]) -> dict[str, Included]:
    """By language. A language's own folder stands in for `include/default/`."""
    folders = {path.split("/")[1] for path in files if path.startswith("include/")}
    found = {}
    for language in LANGUAGES:
        code = DEFAULT_LANGUAGE if language == PYPY else language  # the format has no other name
        if folder := next((name for name in (code, FOR_ALL) if name in folders), None):
            found[language] = _read_folder(files, f"include/{folder}", code, constants)
    return found


def included_python_names(files: Mapping[str, bytes]) -> list[str]:
    """The names of the files that a solution in Python may import."""
    folders = (f"include/{DEFAULT_LANGUAGE}/", f"include/{FOR_ALL}/")
    return [path.split("/", 2)[2] for path in files if path.startswith(folders)]


def _read_folder(
    files: Mapping[str, bytes], folder: str, language: str, constants: Mapping[str, str]
) -> Included:
    sources, data_files, size = {}, {}, 0
    endings = LANGUAGES[language].endings + HEADER_ENDINGS
    for name, path in paths_of(files, folder).items():
        size += len(content := files[path])
        if size > MAX_INCLUDED_BYTES:
            raise PackageError(
                "%(path)s is larger than %(size)s KiB", path=folder, size=MAX_INCLUDED_BYTES >> 10
            )
        data_files[name] = content
        with suppress(UnicodeDecodeError):
            text = substitute(content.decode(), constants)
            data_files[name] = text.encode()
            if name.endswith(endings):
                sources[name] = text
                del data_files[name]
        if name.endswith(endings) and name not in sources:
            raise PackageError("%(path)s is not text; save it as UTF-8", path=path)
    if language == DEFAULT_LANGUAGE:
        return _for_python(folder, sources, data_files)
    # Java starts the class that the format names. Elsewhere the linker takes whichever has `main`.
    starters = (name for name, text in sources.items() if MAIN.search(text))
    drivers = (n for n in starters if language != "java" or n == LANGUAGES[language].file_name)
    return Included(sources, data_files, next(drivers, None))


def _for_python(folder: str, sources: dict[str, str], data_files: dict[str, bytes]) -> Included:
    """A source has no file name here, so it is given the one under which the driver imports it."""
    if PYTHON_DRIVER not in sources and "main.py" in sources:  # its name in the legacy format
        sources[PYTHON_DRIVER] = sources.pop("main.py")
    if PYTHON_DRIVER not in sources:
        return Included(sources, data_files)
    own = {posixpath.splitext(name.split("/")[0])[0] for name in sources}
    imported = {
        module for text in sources.values() for module in imported_modules(text, anywhere=True)
    }
    wanted = sorted(imported - own - sys.stdlib_module_names)
    if len(wanted) > 1 or "main.py" in sources:
        cause = message("it is not clear under which name the driver imports a submission")
        raise fault_in(folder, cause)
    return Included(sources, data_files, PYTHON_DRIVER, module=next(iter(wanted), None))
