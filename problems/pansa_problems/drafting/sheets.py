"""Reading a package's fields, and making the package that changed fields ask for."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field

from pansa_problems.documents import write_yaml
from pansa_problems.drafting import judging, programs, table
from pansa_problems.drafting.fields import (
    ARRANGEMENT,
    FUNCTION,
    MEMORY,
    PICTURE,
    POINTS,
    SOLUTION,
    TEST,
    TESTS,
    TIME_LIMIT,
    DraftTest,
    FieldError,
    Fields,
    is_of_words,
)
from pansa_problems.drafting.function import write_function
from pansa_problems.drafting.tree import Loader, Tree
from pansa_problems.drafting.words import check_words, read_word_fields, write_words
from pansa_problems.functions.packaging import exercise_source
from pansa_problems.limits import (
    DEFAULT_MEMORY_MIB,
    DEFAULT_TIME_MS,
)
from pansa_problems.messages import Message, message
from pansa_problems.package import Package, PackageError
from pansa_problems.reader import read_words
from pansa_problems.reader.additions import PANSA_YAML
from pansa_problems.reader.metadata import FORMAT_VERSION, PROBLEM_YAML
from pansa_problems.words import Words


@dataclass(frozen=True)
class Sheet:
    """A package as the editor shows it."""

    tree: Tree
    words: Words
    package: Package | None  # None for a new problem, and for one that can no longer be read
    fields: Fields
    rows: Mapping[str, table.Row] = field(default_factory=dict)  # the tests, by their fields
    locks: Mapping[str, Message] = field(default_factory=dict)  # why something is read-only
    is_new: bool = False

    def lock_against(self, name: str, text: str) -> Message | None:
        """Why this field cannot have this text, if it cannot."""
        if not name.startswith(TEST):
            return self.locks.get(name)
        if TESTS in self.locks or not text:
            return self.locks.get(TESTS)
        test, row = DraftTest.of(text), self.rows.get(name)
        if row is None and test.removed:
            return None
        is_rearranged = row is None or (test.sample, test.removed) != (row.test.sample, "")
        if is_rearranged and ARRANGEMENT in self.locks:
            return self.locks[ARRANGEMENT]
        return self.locks.get(POINTS) if test.points != (row.test.points if row else "") else None


@dataclass(frozen=True)
class Written:
    tree: Tree
    test_names: Mapping[str, str]  # each test's path under `data/`, by its field


def blank_sheet(load: Loader, *, is_function: bool) -> Sheet:
    tree = Tree(load)
    limits = {"time_limit": DEFAULT_TIME_MS // 1000, "memory": DEFAULT_MEMORY_MIB}
    metadata = {"problem_format_version": FORMAT_VERSION, "name": "", "limits": limits}
    tree.write(PROBLEM_YAML, write_yaml(metadata))
    tree.write(PANSA_YAML, write_yaml({"comparison": "lines", "ignore_prompts": True}))
    words = read_words(tree)
    if is_function:
        fields = {FUNCTION: "", TIME_LIMIT: "", MEMORY: str(DEFAULT_MEMORY_MIB)}
    else:
        fields = read_word_fields(tree, words) | judging.read_limit_fields(tree)
        fields |= judging.read_judging_fields(None) | programs.read_program_fields(tree, None)
    return Sheet(tree, words, None, fields, is_new=True)


def read_sheet(tree: Tree, package: Package, known: Mapping[str, str]) -> Sheet:
    """`tree` has the package's files, with the published words. `known` is for `table.field_of`."""
    words = read_words(tree)
    fields = read_word_fields(tree, words)
    if (source := exercise_source(tree)) is not None:
        fields = {name: text for name, text in fields.items() if name.startswith(PICTURE)}
        fields |= {FUNCTION: source} | judging.read_limit_fields(tree)
        return Sheet(tree, words, package, fields, locks={TESTS: _tests_are_derived()})
    rows = {table.field_of(row, known): row for row in table.read_rows(tree, package)}
    fields |= judging.read_limit_fields(tree) | judging.read_judging_fields(package)
    fields |= programs.read_program_fields(tree, package)
    fields |= {name: row.test.text for name, row in rows.items()}
    locks = judging.judging_locks(tree, package) | table.table_locks(tree, package)
    locks |= programs.program_locks(tree, package)
    return Sheet(tree, words, package, fields, rows, locks)


def sheet_of_words(tree: Tree, fault: PackageError) -> Sheet:
    """The sheet of a package that an earlier release took, and that this one would refuse."""
    reason = message(
        "Only the words can be edited here, because the package would be refused today: %(cause)s",
        cause=fault,
    )
    words = read_words(tree)
    return Sheet(tree, words, None, read_word_fields(tree, words), locks={TESTS: reason})


def with_new_words(sheet: Sheet, edits: Fields) -> Tree:
    """The files with the edited words, complete or not, for a preview. Raises PackageError."""
    tree = sheet.tree.copy()
    if FUNCTION in sheet.fields and (FUNCTION in edits or sheet.is_new):
        write_function(tree, sheet.package, sheet.fields[FUNCTION], edits.get(FUNCTION, ""))
    write_words(tree, sheet.words, {"starter": "", **sheet.fields, **edits}, edits.keys())
    return tree


def write_sheet(sheet: Sheet, edits: Fields) -> Written:
    """The package with these fields changed. Raises PackageError, mostly as a FieldError."""
    fields = {**sheet.fields, **edits}
    for name, text in edits.items():
        if reason := sheet.lock_against(name, text):
            raise FieldError(name, reason)
    is_function = FUNCTION in sheet.fields
    if not is_function:
        check_words(sheet.words, fields, edits.keys(), is_new=sheet.is_new)
    tree = with_new_words(sheet, edits)
    names = {name: row.name for name, row in sheet.rows.items()}
    if sheet.is_new:
        tree.set_keys(PROBLEM_YAML, uuid=str(uuid.uuid4()))
    elif all(map(is_of_words, edits)):
        return Written(tree, names)
    if TIME_LIMIT in edits or MEMORY in edits:
        has_solution = is_function or bool(fields[SOLUTION].strip())
        judging.write_limits(tree, fields, has_solution=has_solution)
    if is_function:
        return Written(tree, names)
    table.check_table(fields)
    judging.write_judging(tree, sheet.package, fields, edits.keys())
    programs.write_programs(tree, sheet.package, fields, edits.keys())
    if sheet.is_new or any(name.startswith(TEST) for name in edits):
        in_place = ARRANGEMENT in sheet.locks
        names = table.write_table(tree, sheet.package, sheet.rows, fields, in_place=in_place)
    return Written(tree, names)


def _tests_are_derived() -> Message:
    return message("A function exercise's tests are derived from its file.")
