"""Small packages, written out in the test that needs them."""

import io
import stat
import zipfile

from pansa_problems.editing import changed, limit_changes, word_changes
from pansa_problems.reader import read_package, read_words

MODERN = "problem_format_version: 2025-09\nname: Echo\n"
LEGACY = "name: Echo\n"
ECHO = "print(input())\n"


def edit_package(files, details):
    """The package's files with the words and the limits of these `Details`."""
    changes = word_changes(read_words(files), details.language, details.title, details.statement)
    files = changed(files, changes)
    return changed(files, limit_changes(files, details.time_limit_ms, details.memory_mib))


def encoded(files):
    """Text becomes bytes, and a file given as None is left out."""
    return {
        path: content.encode() if isinstance(content, str) else content
        for path, content in files.items()
        if content is not None
    }


def data(*names):
    """Tests whose answer is their input, which is their name."""
    return {f"data/{name}{ending}": f"{name}\n" for name in names for ending in (".in", ".ans")}


def package_files(problem_yaml=MODERN, more=(), tests=("sample/1", "secret/1")):
    base = {"problem.yaml": problem_yaml, "submissions/accepted/echo.py": ECHO}
    return encoded(base | data(*tests) | dict(more))


def package(*args, **kwargs):
    return read_package(package_files(*args, **kwargs))


def zipped(files, links=(), method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for path, content in encoded(files).items():
            archive.writestr(path, content)
        for path, target in dict(links).items():
            member = zipfile.ZipInfo(path)
            member.external_attr = (stat.S_IFLNK | 0o777) << 16
            archive.writestr(member, target)
    return buffer.getvalue()


def zipped_with_name(name: bytes, content, others):
    """As Windows and macOS write a name: in their own encoding, with no flag to say so."""
    stand_in = "@" * len(name)
    return zipped({stand_in: content, **others}).replace(stand_in.encode(), name)
