"""The files in a program's folder that are not its sources, such as a checker's word list."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from pansa_problems.constants import substitute
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.messages import Message, message
from pansa_problems.package import Package, PackageError, Program
from pansa_problems.reader.notes import skipped_program
from pansa_problems.reader.programs import ELF_MAGIC, HEADER_ENDINGS

MAX_DATA_FILE_BYTES = 32 << 20  # of all programs together: a built test set stores them


def with_data_files(package: Package, notes: list[Message]) -> Package:
    """The package with each program given the rest of its folder.

    Where that is too much, the optional programs in compiled languages that are folders give way.
    """
    try:
        return _with_all_data_files(package)
    except PackageError as error:
        solvers = (s.program for s in package.solutions if s.program != package.reference)
        compiled = (
            p for p in (*package.input_validators, *solvers) if p.language != DEFAULT_LANGUAGE
        )
        names = sorted(program.name for program in compiled if program.name not in package.files)
        reason = message("cannot be read: %(cause)s", cause=error)
        notes.extend(skipped_program(name, reason) for name in names)
        return _with_all_data_files(package.without(names))


def _with_all_data_files(package: Package) -> Package:
    reader = _DataFileReader(package.files, package.constants)
    generator = package.generator
    return replace(
        package,
        output_validator=package.output_validator and reader.whole(package.output_validator),
        interactor=package.interactor and reader.whole(package.interactor),
        input_validators=tuple(map(reader.whole, package.input_validators)),
        generator=generator and replace(generator, program=reader.whole(generator.program)),
        seed_generators=tuple(map(reader.whole, package.seed_generators)),
        single_generators=tuple(map(reader.whole, package.single_generators)),
        reference=package.reference and reader.whole(package.reference),
        independent=package.independent and reader.whole(package.independent),
        solutions=tuple(replace(s, program=reader.whole(s.program)) for s in package.solutions),
    )


class _DataFileReader:
    def __init__(self, files: Mapping[str, bytes], constants: Mapping[str, str]) -> None:
        self._files = files
        self._constants = constants
        self._read: dict[str, bytes] = {}
        self._size = 0

    def whole(self, program: Program) -> Program:
        if program.name in self._files:
            return program
        folder = f"{program.name}/"
        names = (path.removeprefix(folder) for path in self._files if path.startswith(folder))
        others = (name for name in names if name not in program.files)
        data = {n: self._content(folder + n) for n in others if self._is_data(folder + n)}
        return replace(program, data_files=data)

    def _is_data(self, path: str) -> bool:
        """Authors leave their own builds, and headers that nothing includes, in these folders."""
        return not (path.endswith(HEADER_ENDINGS) or self._files[path].startswith(ELF_MAGIC))

    def _content(self, path: str) -> bytes:
        if path not in self._read:
            content = self._files[path]
            self._size += len(content)
            if self._size > MAX_DATA_FILE_BYTES:
                raise PackageError(
                    "%(path)s: the programs' data files are larger than %(size)s MiB together",
                    path=path,
                    size=MAX_DATA_FILE_BYTES >> 20,
                )
            if self._constants:
                with suppress(UnicodeDecodeError):
                    content = substitute(content.decode(), self._constants).encode()
            self._read[path] = content
        return self._read[path]
