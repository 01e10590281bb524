"""Whether each of a package's programs speaks the ICPC format's protocol or testlib's.

`pansa.yaml` may say so. Otherwise a program is testlib's only if its source leaves no doubt. The
two protocols accept with different exit codes, so a checker that is taken for the wrong kind
accepts nothing, and fails the build.
"""

import re
from dataclasses import replace

from pansa_problems.package import Package, Program, Protocol
from pansa_problems.reader.additions import Protocols
from pansa_problems.reader.any_language import TESTLIB_HEADER
from pansa_problems.reader.programs import HEADER_ENDINGS

_STARTS_AS_CHECKER = re.compile(r"\bregister(TestlibCmd|Interaction)\s*\(\s*\w+\s*,\s*\w+\s*\)")
_STARTS_AS_VALIDATOR = re.compile(r"\bregisterValidation\s*\(")
# Copies of testlib.h that were patched for ICPC judges give this macro the value 42.
_OK_CODE = re.compile(r"#[ \t]*define[ \t]+OK_EXIT_CODE[ \t]+(\w+)")
_STOCK_OK_CODES = {"0", "0xAC"}
_GIVES_POINTS = re.compile(r"\bquitp\s*\(|\bscore(_multiplier)?\.txt|\baccept_with_score\s*\(")
PARTIAL_VERDICT = re.compile(r"\b_pc\s*\(")  # testlib's; judges differ on what it is worth


def with_protocols(package: Package, declared: Protocols) -> Package:
    checker, generator = package.output_validator, package.generator
    if checker:
        checker = replace(checker, protocol=declared.output_validator or checker_protocol(checker))
    if generator:
        program = replace(generator.program, protocol=declared.generator)
        generator = replace(generator, program=program)
    validators = (
        replace(validator, protocol=declared.input_validators or _validator_protocol(validator))
        for validator in package.input_validators
    )
    return replace(
        package,
        output_validator=checker,
        input_validators=tuple(validators),
        generator=generator,
        full_points=declared.full_points,
    )


def checker_protocol(checker: Program) -> Protocol:
    """The protocol of a checker or an interactor for which none is declared."""
    codes = {code for text in checker.files.values() for code in _OK_CODE.findall(text)}
    is_testlibs = codes <= _STOCK_OK_CODES and _STARTS_AS_CHECKER.search(own_source(checker))
    return Protocol.TESTLIB if is_testlibs else Protocol.ICPC


def gives_points(checker: Program) -> bool:
    """Whether the checker's own code seems to give scores. A header may offer that unused."""
    sources = (text for name, text in checker.files.items() if not name.endswith(HEADER_ENDINGS))
    return any(map(_GIVES_POINTS.search, sources))


def own_source(program: Program) -> str:
    """The text of a program's files, without the library that declares all of testlib's calls."""
    return "\n".join(text for name, text in program.files.items() if TESTLIB_HEADER not in name)


def _validator_protocol(validator: Program) -> Protocol:
    is_testlibs = _STARTS_AS_VALIDATOR.search(own_source(validator))
    return Protocol.TESTLIB if is_testlibs else Protocol.ICPC
