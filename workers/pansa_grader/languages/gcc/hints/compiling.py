"""Hints for a source that gcc or g++ refuses, from the first error that it gives."""

import re

from pansa_grader.hints import quoted
from pansa_grader.hints.pasting import pasted_character
from pansa_grader.languages.toolkit import Version
from pansa_problems.diagnoses import Hint
from pansa_problems.messages import Message, message
from pansa_problems.results import CompileError

_LONGEST_LINE = 1000  # keeps the patterns quick on any source
_PLAIN_QUOTES = str.maketrans("‘’`", "'''")
_QUOTED_SOURCE = re.compile(r" *[0-9+]* \|")
_ERROR = re.compile(r": (?:fatal )?error: |undefined reference|relocation truncated")
_NOTE_ON_A_LIBRARY = re.compile(r"^(?!main\.)\S+: note: ", re.MULTILINE)
_ODD_CHARACTER = re.compile(r"stray '\\[0-9]|extended character")
_UNKNOWN_NAME = re.compile(
    r"'(\w+)' (?:was not declared|undeclared|does not name a|is not a member of 'std'"
    r"|in namespace 'std' does not name|has not been declared)"
    r"|(?:unknown type name|undefined reference to|implicit declaration of function) '(\w+)'"
    r"|([\w./]+): No such file"
)
_STRING_OR_COMMENT = re.compile(r"""(["'])(?:\\.|(?!\1)[^\\])*\1|//.*|/\*.*?\*/""")
_NOT_STANDARD = re.compile(
    r"(?:s?scanf|s?printf|gets|strn?cpy|strcat)_s|_?getch|_?itoa|strrev|strupr|strlwr|__int64"
    r"|(?i:conio|windows|stdafx|pch|tchar)\.h"
)
_NAMES_BY_HEADER = {
    "algorithm": "sort reverse min max lower_bound upper_bound unique fill max_element min_element",
    "iomanip": "setprecision setw setfill",
    "iostream": "cin cout cerr endl",
    "map": "map",
    "numeric": "accumulate gcd lcm iota",
    "queue": "queue priority_queue",
    "set": "set multiset",
    "stack": "stack",
    "string": "string to_string stoi getline",
    "vector": "vector",
}
_HEADERS = {name: header for header, names in _NAMES_BY_HEADER.items() for name in names.split()}


def compile_hints(source: str, error: CompileError, version: Version) -> tuple[Hint, ...]:
    """At most one hint, since later errors mostly follow from the first."""
    told = [line[:_LONGEST_LINE].translate(_PLAIN_QUOTES) for line in error.message.split("\n")]
    told = [line for line in told if not _QUOTED_SOURCE.match(line)]
    start, stop, *_ = [n for n, line in enumerate(told) if _ERROR.search(line)] + [len(told)] * 2
    first, notes = "".join(told[start : start + 1]), "\n".join(told[start:stop])
    lines = source.split("\n")
    text = lines[error.line - 1] if error.line and 0 < error.line <= len(lines) else ""
    code = _STRING_OR_COMMENT.sub("", text[:_LONGEST_LINE])
    if _ODD_CHARACTER.search(first) and (pasted := pasted_character(code, error.line)):
        return (pasted,)
    found = _known_error(first, notes) or _unknown_name(first, notes, source)
    return (Hint(*found, error.line),) if found else ()


def _known_error(first: str, notes: str) -> tuple[str, Message] | None:
    """The code and words of a hint on any error but an unknown name."""
    if re.search(r"expected (?:',' or )?';' (?:before|after)|expected ';', identifier", first):
        return "missing-semicolon", message(
            "A semicolon seems to be missing on this line, or at the end of the one before it."
        )
    if re.search(r"expected (?:'}'|declaration or statement) at end of input", first):
        return "missing-brace", message(
            "The source ends while a block is still open. Check that each { has its }."
        )
    if re.search(r"undefined reference to 'main'|'::main' must return", first):
        return "no-main", message(
            "A program starts at a function that is declared as int main(), and this one has none."
        )
    if re.search(r"relocation truncated|size (?:'\d+' )?of array .*(?:too large|exceeds)", first):
        return "array-too-large", message(
            "Your arrays are too large to compile. Multiply out their sizes: a million ints take "
            "4 MB, and all must fit in the memory limit."
        )
    if re.search(r"'operator<<' \(operand types are 'std::istream|>>' \(.* 'std::ostream", first):
        return "stream-arrows", message(
            "The arrows point the wrong way. Read with cin >> x, and print with cout << x."
        )
    if (call := re.search(r"call to '(min|max)\(", first)) and "conflicting types" in notes:
        return "mixed-types", message(
            "%(name)s needs two values of one type. Name the type, as in %(name)s<%(type)s>(a, b).",
            name=call[1],
            type="double" if re.search("double|float", first) else "long long",
        )
    clash = re.search(r"reference to '(\w+)' is ambiguous|(\w+)[][\d ]*' redeclared as diff", first)
    if clash and _NOTE_ON_A_LIBRARY.search(notes):
        return "name-taken", message(
            'The standard library already uses the name "%(name)s". Give yours another.',
            name=quoted(clash[1] or clash[2]),
        )
    return None


def _unknown_name(first: str, notes: str, source: str) -> tuple[str, Message] | None:
    unknown = _UNKNOWN_NAME.search(first)
    if unknown is None:
        return None
    name = quoted(unknown[unknown.lastindex or 0])
    if _NOT_STANDARD.fullmatch(name):
        return "not-standard", message(
            "%(name)s belongs to Windows compilers, and the judge uses gcc on Linux. Use the "
            "standard library instead, such as scanf for scanf_s.",
            name=name,
        )
    if "undefined reference" in first or "No such file" in first:
        return None
    is_cpp = "undeclared" not in first and "unknown type" not in first and "implicit" not in first
    header = _HEADERS.get(name) if is_cpp else None
    has_header = header and re.search(rf"#\s*include\s*<({header}|bits/stdc\+\+\.h)>", source)
    is_bare = "'std'" not in first and not re.search(r"using\s+namespace\s+std\b", source)
    if f"did you mean 'std::{name}'" in first or (has_header and is_bare):
        return "missing-std", message(
            'Write std::%(name)s, or put "using namespace std;" after the #include lines.',
            name=name,
        )
    if named := re.search(r"'#include <([\w./]+)>'|include '<([\w./]+)>'", notes):
        header, has_header = named[1] or named[2], None
    if header and not has_header:
        return "missing-include", message(
            'To use the standard library\'s "%(name)s", add #include <%(header)s> at the top.',
            name=name,
            header=header,
        )
    if alike := re.search(r"did you mean '([\w:]+)'", first):
        return "misspelt-name", message(
            'The name "%(name)s" is not declared here. Did you mean "%(alike)s"? Spelling and '
            "capitals must match exactly.",
            name=name,
            alike=quoted(alike[1]),
        )
    return "undeclared-name", message(
        'The name "%(name)s" is not declared here. A name can be used only below its declaration, '
        "and inside the braces or the loop that declared it.",
        name=name,
    )
