"""What makes a package interactive: the program that talks to submissions."""

from dataclasses import replace

from pansa_problems.documents import fault_in
from pansa_problems.messages import Message, message
from pansa_problems.package import Package, PackageError, Program, Protocol
from pansa_problems.reader.additions import PANSA_YAML, Additions
from pansa_problems.reader.any_language import read_program
from pansa_problems.reader.metadata import Metadata
from pansa_problems.reader.programs import CannotRun, check_imports

# Other judges do not bound the queries' size at all, and real solutions write tens of MiB.
DEFAULT_OUTPUT_BYTES = 64 << 20


def with_interaction(
    package: Package, metadata: Metadata, additions: Additions, notes: list[Message]
) -> Package:
    if "interactive" not in metadata.kinds:
        if additions.interactor:
            raise fault_in(PANSA_YAML, message("`interactor` needs `type: interactive`"))
        return package
    if additions.calls or additions.independent:
        reason = message("an interactive problem takes no `calls` and no `independent`")
        raise fault_in(PANSA_YAML, reason)
    if not (package.output_validator or additions.interactor):
        raise PackageError("an interactive problem needs an output validator to talk to programs")
    if package.output_examples:
        notes.append(message("examples of outputs are not used in an interactive problem"))
    is_declared = "output" in metadata.limits.model_fields_set
    return replace(
        package,
        interactive=True,
        interactor=_interactor(package, additions.interactor) if additions.interactor else None,
        output_bytes=package.output_bytes if is_declared else DEFAULT_OUTPUT_BYTES,
        output_examples=(),
        solvers_must_agree=False,  # they give no output to compare
    )


def _interactor(package: Package, path: str) -> Program:
    try:
        program = read_program(package.files, path, package.constants)
        check_imports(program)
    except CannotRun as reason:
        raise PackageError(
            "the interactor %(path)s %(reason)s", path=path, reason=reason
        ) from reason
    return replace(program, protocol=Protocol.TESTLIB)
