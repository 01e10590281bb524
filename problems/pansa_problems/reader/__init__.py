"""Reads a package in the legacy, a draft or the 2025-09 format.

What would change a verdict or a score is either carried over exactly or refused by name. What
would not, such as a solution in Kotlin, is skipped with a note.

Invariant: `_read_core` keeps the meaning that the first release gave to a package, and refuses
none that it took, because that release's test sets are still read with it. A new rule goes in
`read_package`, before or after that call.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pansa_problems.documents import fault_in
from pansa_problems.messages import Message, message
from pansa_problems.package import (
    Comparison,
    Generator,
    Group,
    Package,
    PackageError,
    PlannedTest,
    Program,
)
from pansa_problems.reader.additions import PANSA_YAML, Additions, read_additions
from pansa_problems.reader.any_language import read_program
from pansa_problems.reader.data import SCORING_KEYS, DataReader, Folder
from pansa_problems.reader.data_files import with_data_files
from pansa_problems.reader.examples import INVALID_INPUT_FOLDERS, inputs_in, with_examples
from pansa_problems.reader.groups import (
    pass_fail_groups,
    scored_groups,
    tests_in_order,
    with_titles,
)
from pansa_problems.reader.included import read_included
from pansa_problems.reader.interactive import with_interaction
from pansa_problems.reader.legacy_groups import LEGACY_KEYS, check_pass_fail_flags, legacy_groups
from pansa_problems.reader.metadata import FORMAT_VERSION, Metadata, read_metadata, read_names
from pansa_problems.reader.names import files_in_use
from pansa_problems.reader.programs import CannotRun, ReadProgram, read_only_python
from pansa_problems.reader.protocols import with_protocols
from pansa_problems.reader.solutions import read_solutions
from pansa_problems.reader.solvers import with_solver_settings
from pansa_problems.reader.starter import find_starter
from pansa_problems.reader.texts import find_statements, find_titles
from pansa_problems.reader.unused import account_for_the_rest
from pansa_problems.reader.validators import (
    read_input_validators,
    read_output_validator,
    skips_validators,
)
from pansa_problems.words import Words

_SETTINGS = re.compile(r"(problem|pansa|submissions/submissions|data/.*)\.yaml")


def read_words(files: Mapping[str, bytes]) -> Words:
    """A package's words, from files that need hold no tests and no programs."""
    metadata = read_names(files)
    statements = find_statements(files, metadata, notes=[])
    additions = read_additions(files)
    return Words(
        files=files,
        titles=find_titles(files, metadata, statements),
        statements=statements,
        aliases=additions.aliases,
        credit=metadata.credit,
        licence=metadata.licence,
        tags=metadata.tags,
        difficulty=additions.difficulty,
        constants=metadata.constant_values,
        starter=find_starter(files, notes=[]),
    )


def read_as_first_release(files: Mapping[str, bytes]) -> Package:
    """The package of a test set that was built under schema 0001, which stored only its files."""
    metadata = read_metadata(files, notes=[]).model_copy(update={"grading": {}})
    package, _ = _read_core(files, metadata, [], read_only_python)
    return package


def read_package(files: Mapping[str, bytes]) -> Package:
    """Raises PackageError. Loads settings, statements and programs, but never test data."""
    notes: list[Message] = []
    metadata = read_metadata(files, notes)
    used = files_in_use(files, notes)
    package, data = _read_core(used, metadata, notes, read_program)
    _refuse_what_is_not_text(package)
    package = with_examples(
        package, DataReader(used, metadata, package.input_validators, notes), notes
    )
    additions = read_additions(files)
    package = with_data_files(with_interaction(package, metadata, additions, notes), notes)
    package = replace(package, included=read_included(used, package.constants))
    notes.extend(account_for_the_rest(package, metadata, data))
    starter = find_starter(files, notes)
    return replace(
        with_protocols(with_solver_settings(package, additions), additions.protocols),
        files=files,
        starter=starter,
        light_tools=additions.light_tools,
        trim_outputs=additions.trim_outputs,
        licence=metadata.licence,
        tags=metadata.tags,
        difficulty=additions.difficulty,
        root=with_titles(package.root, additions.subtask_titles),
        checker_limits=metadata.checker_limits,
        source_bytes=metadata.source_bytes,
        full_score_accepts=package.scored,
        empty_output_ok=additions.empty_output_ok,
        notes=tuple({str(note): note for note in notes}.values()),  # each once
    )


def _read_core(
    files: Mapping[str, bytes], metadata: Metadata, notes: list[Message], read: ReadProgram
) -> tuple[Package, Folder]:
    if any(path.startswith("static_validator/") for path in files):
        raise fault_in("static_validator/", message("static validators are not supported"))
    additions = read_additions(files)
    output_validator = read_output_validator(files, metadata, notes, read)
    validators = read_input_validators(files, metadata, notes, read)
    data = DataReader(files, metadata, validators, notes).read(additions)
    root = _groups(data, metadata)
    tests = tuple(tests_in_order(data, root))
    jury = read_solutions(files, metadata, additions, notes, read)
    is_ours = PANSA_YAML in files
    if "interactive" not in metadata.kinds:  # there, a missing answer is an empty one
        _check_answers(tests, can_compute=is_ours and jury.reference is not None)
    statements = find_statements(files, metadata, notes)
    package = Package(
        files=files,
        titles=find_titles(files, metadata, statements),
        statements=statements,
        time_limit_ms=metadata.time_limit_ms,
        memory_kib=metadata.limits.memory * 1024,
        output_bytes=metadata.limits.output << 20,
        root=root,
        tests=tests,
        scored="scoring" in metadata.kinds,
        aliases=additions.aliases,
        credit=metadata.credit,
        constants=metadata.constant_values,
        timing=metadata.timing,
        language_limits=additions.language_limits,
        comparison=_comparison(additions, is_ours, () if output_validator else tests),
        output_validator=output_validator,
        input_validators=validators,
        has_skipped_validators=skips_validators(files, validators),
        invalid_inputs=inputs_in(files, INVALID_INPUT_FOLDERS) if is_ours and validators else (),
        generator=_generator(files, metadata, additions),
        seed_generators=tuple(
            _generating_program(files, metadata, path)
            for path in dict.fromkeys(additions.generators)
        ),
        single_generators=tuple(
            _generating_program(files, metadata, path) for path in additions.single_generators
        ),
        solvers_must_agree=additions.solvers_must_agree,
        input_format=additions.input_format,
        reference=jury.reference,
        independent=jury.independent,
        solutions=jury.solutions,
        strict=is_ours and additions.strict,
    )
    return package, data


def _refuse_what_is_not_text(package: Package) -> None:
    """A file in no known encoding comes in as it is, and would be read with characters lost."""
    paths = [path for path in package.statements.values() if not path.endswith(".pdf")]
    paths += (path for path in package.files if _SETTINGS.fullmatch(path))
    for program in filter(None, (package.output_validator, *package.input_validators)):
        is_one_file = program.name in package.files
        paths += [program.name] if is_one_file else (f"{program.name}/{n}" for n in program.files)
    for path in paths:
        try:
            package.files[path].decode()
        except UnicodeDecodeError:
            raise PackageError("%(path)s is not text; save it as UTF-8", path=path) from None


def _groups(data: Folder, metadata: Metadata) -> Group:
    is_earlier = metadata.problem_format_version != FORMAT_VERSION
    if "scoring" not in metadata.kinds:
        if is_earlier:
            check_pass_fail_flags(data)
        return pass_fail_groups(data)
    keys = {key for folder in data.walk() for key in folder.settings.model_fields_set}
    # Early drafts still scored in the legacy way. Keys of the other way must not go unheeded.
    is_legacy = metadata.is_legacy or (is_earlier and bool(keys & LEGACY_KEYS))
    if stray := sorted(keys & (SCORING_KEYS if is_legacy else LEGACY_KEYS)):
        raise PackageError(
            "data/: `%(key)s` has no meaning in version %(version)s of the format",
            key=stray[0],
            version=metadata.problem_format_version,
        )
    if is_legacy:
        return legacy_groups(data, checker_scores="score" in metadata.kinds)
    return scored_groups(data)


def _check_answers(tests: Sequence[PlannedTest], can_compute: bool) -> None:
    unanswered = next((test for test in tests if test.answer_path is None), None)
    if unanswered is None or can_compute:
        return
    if unanswered.input_path:
        raise PackageError(
            "%(path)s has no answer: data/%(name)s.ans",
            path=unanswered.input_path,
            name=unanswered.name,
        )
    raise PackageError("generated tests need a solution in submissions/accepted/")


def _comparison(additions: Additions, is_ours: bool, compared: Sequence[PlannedTest]) -> Comparison:
    flagged = [test for test in compared if test.checker_args]
    if flagged and additions.comparison in (Comparison.LINES, Comparison.JOINED_LINES):
        raise PackageError(
            "pansa.yaml: `comparison: lines` takes no validator flags, but data/%(name)s has some",
            name=flagged[0].name,
        )
    default = Comparison.LINES if is_ours and not flagged else Comparison.TOKENS
    return additions.comparison or default


def _generator(
    files: Mapping[str, bytes], metadata: Metadata, additions: Additions
) -> Generator | None:
    settings = additions.generator
    if settings is None:
        return None
    program = _generating_program(files, metadata, settings.program)
    return Generator(program, settings.size, settings.small_sizes, settings.large_sizes)


def _generating_program(files: Mapping[str, bytes], metadata: Metadata, path: str) -> Program:
    try:
        return read_program(files, path.rstrip("/"), metadata.constant_values)
    except CannotRun as reason:
        raise PackageError(
            "pansa.yaml: the generator %(path)s %(reason)s", path=path, reason=reason
        ) from reason
