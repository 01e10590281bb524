"""The host's folder of Python packages, of which a box gets only those that its problem lists."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pansa_grader.languages.python.preloading import imported_names
from pansa_grader.sandbox import Installation, SandboxError
from pansa_problems.package import Program
from pansa_problems.python_packages import may_be_listed, not_installed, toolchain_of

MAX_IN_FOLDER = 500

# Parts that a package imports by itself on first use, as `numpy.unique` does.
_LAZY_PARTS = {"numpy": ("ma",)}


@dataclass(frozen=True)
class _Installed:
    path: Path  # its folder or its only file, with links followed
    version: str

    @property
    def entry(self) -> Path:
        return self.path / "__init__.py" if self.path.is_dir() else self.path

    @property
    def folders(self) -> list[str]:
        """A wheel keeps the shared libraries that it brings beside the package, in NAME.libs."""
        beside = self.path.with_name(f"{self.path.name}.libs")
        return [str(folder) for folder in (self.path, beside) if folder.is_dir()]


class PackageFolder:
    """The packages in `folder`, as `pip install --target` leaves them. None has no packages."""

    def __init__(
        self, folder: Path | None, find_libraries: Callable[[Sequence[str]], list[str]]
    ) -> None:
        """`find_libraries` imports the packages at some paths, and names the files it loaded."""
        self._installed = _scan(folder) if folder else {}
        self._find_libraries = find_libraries
        self._libraries: dict[tuple[str, ...], list[str]] = {}

    @property
    def toolchains(self) -> dict[str, str]:
        installed = self._installed.items()
        return {toolchain_of(name): f"{name} {it.version}".strip() for name, it in installed}

    def extend(self, usual: Installation, program: Program) -> Installation:
        names = program.python_packages
        if not names:
            return usual
        if missing := [name for name in names if name not in self._installed]:
            raise SandboxError(str(not_installed(missing[0])))
        listed = [self._installed[name] for name in names]
        if names not in self._libraries:
            self._libraries[names] = self._system_libraries(listed)
        modules = (str(package.path) for package in listed if not package.folders)
        return replace(
            usual,
            data_folders=(*usual.data_folders, *(path for it in listed for path in it.folders)),
            files=tuple(sorted({*usual.files, *modules, *self._libraries[names]})),
        )

    def entries(self, program: Program) -> dict[str, str]:
        return {name: str(self._installed[name].entry) for name in program.python_packages}

    def to_preload(self, program: Program) -> list[str]:
        """The listed packages that the program seems to import, and the parts that it names."""
        if not program.python_packages:
            return []
        words = {word for text in program.files.values() for word in re.findall(r"\w+", text)}
        found = []
        for name in sorted(imported_names(program) & set(program.python_packages)):
            inits = self._installed[name].path.glob("[a-z]*/__init__.py")
            parts = words.union(_LAZY_PARTS.get(name, ())) & {init.parent.name for init in inits}
            found += [name, *(f"{name}.{part}" for part in sorted(parts))]
        return found

    def _system_libraries(self, listed: Iterable[_Installed]) -> list[str]:
        """Such as libstdc++. One that belongs to a package which is not listed stays closed."""
        paths = [package.path for package in listed]
        loaded = map(os.path.normpath, self._find_libraries(list(map(str, paths))))
        return [
            library
            for library in loaded
            if not any(Path(library).is_relative_to(path.parent) for path in paths)
        ]


def _scan(folder: Path) -> dict[str, _Installed]:
    try:
        paths = {path.name.removesuffix(".py"): path for path in sorted(folder.iterdir())}
        found = {
            name: _Installed(path.resolve(), _version(name, path.resolve().parent))
            for name, path in paths.items()
            if may_be_listed(name) and (path.suffix == ".py" or (path / "__init__.py").is_file())
        }
    except OSError as error:
        raise SandboxError(
            f"The folder of Python packages, {folder}, cannot be read: {error.strerror}."
        ) from error
    if len(found) > MAX_IN_FOLDER:
        raise SandboxError(f"{folder} holds more than {MAX_IN_FOLDER} Python packages.")
    return found


def _version(name: str, folder: Path) -> str:
    records = sorted(folder.glob(f"{name}-*.dist-info"))
    return records[-1].stem.partition("-")[2] if records else ""
