"""The fields that say how a problem is judged: its limits, its comparison and so on."""

from collections.abc import Collection, Sequence
from decimal import Decimal

from pansa_problems.drafting.fields import (
    COMPARISON,
    IGNORE_PROMPTS,
    MEMORY,
    ON,
    PYTHON_PACKAGES,
    TIME_LIMIT,
    TOLERANCE,
    FieldError,
    Fields,
    as_stored,
    names_in,
    number_in,
    plain,
)
from pansa_problems.drafting.tree import Tree
from pansa_problems.editing import limit_changes
from pansa_problems.limits import (
    MAX_MEMORY_MIB,
    MAX_TIME_MS,
    MIN_MEMORY_MIB,
    MIN_TIME_MS,
)
from pansa_problems.messages import Message, message
from pansa_problems.package import SAMPLE, SECRET, Comparison, Package
from pansa_problems.python_packages import fault_in_list
from pansa_problems.reader.additions import AS_WITHOUT_IT, PANSA_YAML
from pansa_problems.reader.data import SETTINGS_FILES, settings_path
from pansa_problems.reader.metadata import DOMJUDGE_INI, PROBLEM_YAML, read_metadata

COMPARISONS = ("lines", "tokens", "caseless", "float")
DEFAULT_TOLERANCE = "0.000001"
_CASE, _FLOAT = "case_sensitive", "float_tolerance"
_FOLDERS = (f"data/{SAMPLE}", f"data/{SECRET}")


def read_limit_fields(tree: Tree) -> dict[str, str]:
    metadata = read_metadata(tree, notes=[])
    time_ms = metadata.time_limit_ms
    seconds = plain(Decimal(time_ms) / 1000) if time_ms else ""
    return {TIME_LIMIT: seconds, MEMORY: str(metadata.limits.memory)}


def read_judging_fields(package: Package | None) -> dict[str, str]:
    """`package` is None for a new problem."""
    comparison, tolerance = (_comparison_of(package) or ("", "")) if package else ("lines", "")
    return {
        COMPARISON: comparison,
        TOLERANCE: tolerance or DEFAULT_TOLERANCE,
        IGNORE_PROMPTS: ON if package is None or package.ignore_prompts else "",
        PYTHON_PACKAGES: ", ".join(package.python_packages if package else ()),
    }


def judging_locks(tree: Tree, package: Package) -> dict[str, Message]:
    """Why some of these fields cannot be changed in this package, by their names."""
    locks = {}
    if package.output_validator:
        locks[COMPARISON] = message(
            "This problem's own checker decides whether an output is right."
        )
    elif _comparison_of(package) is None or _has_flags_elsewhere(tree):
        locks[COMPARISON] = message(
            "This problem's package compares outputs in a way that these choices cannot express."
        )
    return locks | ({TOLERANCE: locks[COMPARISON]} if COMPARISON in locks else {})


def write_limits(tree: Tree, fields: Fields, *, has_solution: bool) -> None:
    typed = fields[TIME_LIMIT].strip()
    seconds = number_in(typed, str(MIN_TIME_MS / 1000), str(MAX_TIME_MS / 1000))
    memory = number_in(fields[MEMORY], str(MIN_MEMORY_MIB), str(MAX_MEMORY_MIB))
    if seconds is None and (typed or not has_solution):
        raise FieldError(TIME_LIMIT, message("The time limit must be from 0.01 to 300 seconds."))
    if memory is None or memory % 1:
        fault = message("The memory limit must be a whole number from 16 to 16384 MiB.")
        raise FieldError(MEMORY, fault)
    tree.change(limit_changes(tree, round(seconds * 1000) if seconds else None, int(memory)))


def write_judging(
    tree: Tree, package: Package | None, fields: Fields, changed: Collection[str]
) -> None:
    if IGNORE_PROMPTS in changed:
        add_to_settings(tree, ignore_prompts=True if fields[IGNORE_PROMPTS] else None)
    if PYTHON_PACKAGES in changed:
        names = names_in(fields[PYTHON_PACKAGES])
        if fault := fault_in_list(names):
            raise FieldError(PYTHON_PACKAGES, fault)
        add_to_settings(tree, python_packages=names or None)
    if COMPARISON in changed or (TOLERANCE in changed and fields[COMPARISON] == "float"):
        _write_comparison(tree, package, fields)


def add_to_settings(tree: Tree, **values: object) -> None:
    """Set keys of `pansa.yaml`. A package that gains this file is otherwise judged as before."""
    if PANSA_YAML not in tree:
        values = {**AS_WITHOUT_IT, **values}
    tree.set_keys(PANSA_YAML, **values)


def reset_comparison(tree: Tree) -> None:
    """Drop the flags, which mean one thing to a checker and another without one."""
    _write_comparison(tree, None, {COMPARISON: "lines"})


def comparison_choice(comparison: Comparison, args: Sequence[str]) -> tuple[str, str] | None:
    """The choice and its tolerance, or None if no choice means the same."""
    if comparison is Comparison.LINES:
        return "lines", ""
    if comparison is Comparison.JOINED_LINES:
        return None
    match [arg for arg in args if arg != _CASE]:
        case []:
            return "tokens" if args else "caseless", ""
        case [name, tolerance] if name == _FLOAT:
            return "float", as_stored(TOLERANCE, tolerance)
    return None


def _comparison_of(package: Package) -> tuple[str, str] | None:
    flags = {test.checker_args for test in package.tests}
    if package.output_validator or len(flags) != 1:
        return None
    return comparison_choice(package.comparison, flags.pop())


def _has_flags_elsewhere(tree: Tree) -> bool:
    """Whether flags are set in a place that `_write_comparison` does not rewrite."""
    known = {settings_path(tree, folder) for folder in _FOLDERS}
    settings = (p for p in tree if p.startswith("data/") and p.endswith(".yaml") and p not in known)
    is_in_ini = "special_compare_args" in tree.text(DOMJUDGE_INI)
    return is_in_ini or any(b"output_validator_" in tree[path] for path in settings)


def _write_comparison(tree: Tree, package: Package | None, fields: Fields) -> None:
    choice, args = fields[COMPARISON], []
    was_float = package and (_comparison_of(package) or ("",))[0] == "float"
    ignored_case = package and was_float and _CASE not in package.tests[0].checker_args
    if choice == "tokens" or (choice == "float" and not ignored_case):
        args.append(_CASE)
    if choice == "float":
        tolerance = number_in(fields[TOLERANCE], "1e-30", "1000")
        if tolerance is None:
            fault = message("The tolerance must be a positive number, such as 0.000001.")
            raise FieldError(TOLERANCE, fault)
        args += [_FLOAT, plain(tolerance)]
    if choice == "lines" or PANSA_YAML in tree:
        add_to_settings(tree, comparison="lines" if choice == "lines" else "tokens")
    is_legacy = read_metadata(tree, notes=[]).is_legacy
    tree.set_keys(PROBLEM_YAML, validator_flags=" ".join(args) if args and is_legacy else None)
    for folder in _FOLDERS:
        tree.set_keys(
            settings_path(tree, folder) or f"{folder}/{SETTINGS_FILES[0]}",
            output_validator_flags=None,
            output_validator_args=args if args and not is_legacy else None,
        )
