"""Input and output validators.

An input validator that we cannot run is skipped. An output validator decides verdicts, so one that
we cannot run is refused.
"""

import posixpath
from collections.abc import Mapping, Sequence

from pansa_problems.messages import Message, message
from pansa_problems.package import PackageError, Program
from pansa_problems.reader.metadata import Metadata
from pansa_problems.reader.notes import skipped_program
from pansa_problems.reader.programs import (
    HEADER_ENDINGS,
    CannotRun,
    ReadProgram,
    check_imports,
    programs_in,
)


def input_validator_paths(files: Mapping[str, bytes]) -> list[str]:
    return programs_in(files, "input_validators") + programs_in(files, "input_format_validators")


def skips_validators(files: Mapping[str, bytes], validators: Sequence[Program]) -> bool:
    """Whether the validators' folders hold more than these programs and their loose headers."""
    read = {validator.name for validator in validators}
    read.update(f"{posixpath.dirname(v.name)}/{name}" for v in validators for name in v.files)
    return not read.issuperset(input_validator_paths(files))


def read_input_validators(
    files: Mapping[str, bytes], metadata: Metadata, notes: list[Message], read: ReadProgram
) -> tuple[Program, ...]:
    validators = []
    for path in input_validator_paths(files):
        if path.endswith(HEADER_ENDINGS):
            continue
        try:
            validator = read(files, path, metadata.constant_values, None, None)
            check_imports(validator)
        except CannotRun as reason:
            notes.append(skipped_program(path, reason.message))
        else:
            validators.append(validator)
    return tuple(validators)


def read_output_validator(
    files: Mapping[str, bytes], metadata: Metadata, notes: list[Message], read: ReadProgram
) -> Program | None:
    path = _output_validator_path(files, metadata, notes)
    if path is None:
        return None
    try:
        validator = read(files, path, metadata.constant_values, None, None)
        check_imports(validator)
    except CannotRun as reason:
        raise PackageError(
            "the output validator %(path)s %(reason)s", path=path, reason=reason
        ) from reason
    return validator


def _output_validator_path(
    files: Mapping[str, bytes], metadata: Metadata, notes: list[Message]
) -> str | None:
    if programs_in(files, "output_validator"):
        return "output_validator"
    found = programs_in(files, "output_validators")
    if "custom" in metadata.kinds and not found:
        raise PackageError(
            "problem.yaml asks for custom validation, but no output validator is here"
        )
    if found and metadata.is_legacy and not {"custom", "interactive"} & metadata.kinds:
        notes.append(
            message("output_validators/ is not used: problem.yaml asks for the default validator")
        )
        return None
    if len(found) > 1 and not all(path in files for path in found):
        raise PackageError(
            "several output validators are not supported: %(paths)s", paths=", ".join(found)
        )
    if len(found) > 1:
        return "output_validators"  # loose files, such as a program beside its header
    return found[0] if found else None
