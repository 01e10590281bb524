"""The programs under `submissions/`, and the verdicts that the jury expects of them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from pansa_problems import globs
from pansa_problems.documents import Section, fault_in, read_yaml, validate
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.messages import Message, message
from pansa_problems.package import PackageError, Program, Requirement, Solution
from pansa_problems.reader.additions import Additions
from pansa_problems.reader.included import included_python_names
from pansa_problems.reader.metadata import Metadata
from pansa_problems.reader.notes import skipped_program, unused_key
from pansa_problems.reader.programs import (
    HEADER_ENDINGS,
    CannotRun,
    ReadProgram,
    check_imports,
    programs_in,
)
from pansa_problems.verdicts import Verdict

SUBMISSIONS_YAML = "submissions/submissions.yaml"
MAX_PATTERNS = 2000  # in that file, with braces written out

_VERDICTS_BY_WORD = {
    "AC": frozenset({Verdict.AC}),
    "WA": frozenset({Verdict.WA, Verdict.PE}),
    "TLE": frozenset({Verdict.TLE}),
    "RTE": frozenset({Verdict.RE, Verdict.MLE, Verdict.OLE}),
}
_Words = tuple[Literal["AC", "WA", "TLE", "RTE"], ...]
_Score = Annotated[
    Decimal, Field(ge=0, le=10**10), AfterValidator(lambda score: round(score, 9).normalize())
]
_FOLDERS: dict[str, dict[str, Any]] = {
    "accepted": {"permitted": ["AC"]},
    "rejected": {"required": ["RTE", "TLE", "WA"]},
    "wrong_answer": {"permitted": ["AC", "WA"], "required": ["WA"]},
    "time_limit_exceeded": {"permitted": ["AC", "TLE"], "required": ["TLE"]},
    "run_time_error": {"permitted": ["AC", "RTE"], "required": ["RTE"]},
    "brute_force": {"permitted": ["AC", "RTE", "TLE"], "required": ["RTE", "TLE"]},
    "partially_accepted": {"required": ["RTE", "TLE", "WA"]},
}
LEGACY_FOLDERS: dict[str, dict[str, Any]] = _FOLDERS | {
    "wrong_answer": _FOLDERS["wrong_answer"] | {"use_for_time_limit": False},
    "time_limit_exceeded": {"permitted": ["AC", "WA", "TLE"], "required": ["TLE"]},
    "run_time_error": {"required": ["RTE"]},
}
_DOMJUDGE_VERDICTS = re.compile(r"@EXPECTED_RESULTS@:(.*)", re.IGNORECASE)
_DOMJUDGE_SCORE = re.compile(r"@EXPECTED_SCORE@: *([0-9]{1,9}(\.[0-9]{1,9})?)", re.IGNORECASE)
_DOMJUDGE_WORDS = {
    "AC": "CORRECT ACCEPTED",
    "WA": "WRONG-ANSWER NO-OUTPUT PRESENTATION-ERROR",
    "TLE": "TIMELIMIT TIME-LIMIT-EXCEEDED",
    "RTE": "RUN-ERROR RUN-TIME-ERROR OUTPUT-LIMIT MEMORY-LIMIT",
}


class _Rule(Section):
    """An entry of `submissions.yaml`; any other key is a glob of tests with a rule of its own."""

    language: str | None = None
    entrypoint: str | None = None
    authors: Any = None
    message: str | None = None
    model_solution: bool = False
    permitted: _Words | None = None
    required: _Words | None = None
    score: tuple[_Score, _Score] | _Score | None = None
    use_for_time_limit: bool | Literal["lower", "upper"] = True


@dataclass(frozen=True)
class Jury:
    solutions: tuple[Solution, ...]
    reference: Program | None
    independent: Program | None


def read_solutions(
    files: Mapping[str, bytes],
    metadata: Metadata,
    additions: Additions,
    notes: list[Message],
    read: ReadProgram,
) -> Jury:
    rules = _read_rules(files, metadata)
    notes.extend(_unchecked_messages(rules))
    solutions: dict[str, Solution] = {}
    models = []
    for path in programs_in(files, "submissions", depth=2):
        if path.endswith(HEADER_ENDINGS):
            continue
        name = path.removeprefix("submissions/")
        own = [rule for glob, rule in rules.items() if globs.matches(glob, name)]
        try:
            program = _read_solution(files, path, metadata, own, read)
        except CannotRun as reason:
            if name in (additions.reference, additions.independent):
                raise PackageError(
                    "the solution %(path)s %(reason)s", path=path, reason=reason
                ) from reason
            notes.append(skipped_program(path, reason.message))
            continue
        marked = _with_marks(own, program.files[program.entry])
        requirements = (requirement for rule in marked for requirement in _requirements(rule))
        solutions[name] = Solution(program, tuple(requirements), additions.verdicts.get(name))
        if any(rule.model_solution for rule in own):
            models.append(name)
    for name in filter(None, (additions.reference, additions.independent, *additions.verdicts)):
        if name not in solutions:
            raise PackageError(
                "pansa.yaml: there is no program submissions/%(name)s that Pansa can run", name=name
            )
    accepted = [name for name, solution in solutions.items() if solution.must_pass]
    # Python comes first, as it needs no compiler. A build may choose a faster one.
    by_preference = sorted(
        models + accepted, key=lambda name: solutions[name].program.language != DEFAULT_LANGUAGE
    )
    reference = additions.reference or next(iter(by_preference), None)
    return Jury(
        solutions=tuple(solutions.values()),
        reference=solutions[reference].program if reference else None,
        independent=solutions[additions.independent].program if additions.independent else None,
    )


def _read_rules(files: Mapping[str, bytes], metadata: Metadata) -> dict[str, _Rule]:
    entries: dict[str, Any] = dict(LEGACY_FOLDERS if metadata.is_legacy else _FOLDERS)
    for glob, entry in read_yaml(files, SUBMISSIONS_YAML).items():
        if not isinstance(entry, dict | None):
            raise PackageError(
                "%(path)s must consist of `key: value` lines", path=f"{SUBMISSIONS_YAML}: {glob}"
            )
        entries[glob] = entries.get(glob, {}) | (entry or {})
    rules = {g: validate(_Rule, f"{SUBMISSIONS_YAML}: {g}", entry) for g, entry in entries.items()}
    patterns = 0
    for glob in (g for outer, rule in rules.items() for g in (outer, *(rule.model_extra or ()))):
        patterns += len(globs.alternatives(glob))
        if patterns > MAX_PATTERNS:
            raise PackageError(
                "%(path)s has more than %(most)s patterns", path=SUBMISSIONS_YAML, most=MAX_PATTERNS
            )
    return rules


def _unchecked_messages(rules: Mapping[str, _Rule]) -> Iterator[Message]:
    for glob, rule in rules.items():
        inner = (entry for entry in (rule.model_extra or {}).values() if isinstance(entry, dict))
        if rule.message or any(entry.get("message") for entry in inner):
            yield unused_key(f"{SUBMISSIONS_YAML}: {glob}", "message")


def _read_solution(
    files: Mapping[str, bytes], path: str, metadata: Metadata, rules: list[_Rule], read: ReadProgram
) -> Program:
    declared = [rule.language for rule in rules if rule.language]
    others = [name for name in declared if not name.startswith(("python3", "pypy3"))]
    entry = next((rule.entrypoint for rule in rules if rule.entrypoint), None)
    program = read(
        files, path, metadata.constant_values, entry, next(iter(others + declared), None)
    )
    check_imports(program, included_python_names(files))
    return program


def _with_marks(rules: list[_Rule], source: str) -> list[_Rule]:
    """DOMjudge's comments give a score, and verdicts in place of the folder's."""
    mark = _DOMJUDGE_VERDICTS.search(source)
    listed = set(re.findall(r"[A-Z-]+", mark[1].upper().replace("_", "-"))) if mark else set()
    if words := [word for word, names in _DOMJUDGE_WORDS.items() if listed & set(names.split())]:
        rules = [_Rule.model_validate({"permitted": ["AC", *words], "required": words})]
    score = _DOMJUDGE_SCORE.search(source)
    return [*rules, _Rule(score=Decimal(score[1]))] if score else rules


def _requirements(rule: _Rule, tests: str | None = None) -> Iterator[Requirement]:
    permitted = _verdicts(_VERDICTS_BY_WORD if rule.permitted is None else rule.permitted)
    required = _verdicts(rule.required or ())
    if rule.use_for_time_limit == "lower":
        permitted -= {Verdict.TLE}
    if rule.use_for_time_limit == "upper":
        required = frozenset({Verdict.TLE})
    score = (rule.score, rule.score) if isinstance(rule.score, Decimal) else rule.score
    if required or score or permitted != _verdicts(_VERDICTS_BY_WORD):
        yield Requirement(permitted, required, tests, score, bool(rule.use_for_time_limit))
    for glob, entry in (rule.model_extra or {}).items():
        if tests or not isinstance(entry, dict):
            raise fault_in(f"{SUBMISSIONS_YAML}: {glob}", message("unknown key"))
        yield from _requirements(validate(_Rule, f"{SUBMISSIONS_YAML}: {glob}", entry), glob)


def _verdicts(words: Iterable[str]) -> frozenset[Verdict]:
    return frozenset(verdict for word in words for verdict in _VERDICTS_BY_WORD[word])
