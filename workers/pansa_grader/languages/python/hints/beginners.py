"""Hints for the errors of a first course, from the traceback of a run that the learner may see."""

import builtins
import difflib
import keyword
import math
import re

from pansa_grader.languages.python.hints import wording
from pansa_grader.languages.python.tracebacks import Crash
from pansa_problems.diagnoses import Hint

# A call of `input` whose text is kept as it is, or only split.
_TEXT_READ = r"""input\((?:[^()"']|"[^"]*"|'[^']*')*\)(?:\.r?strip\(\)|\.split\(\))*"""
_KEPT_AS_TEXT = re.compile(rf"^[ \t]*([\w, ]+?) *= *{_TEXT_READ} *(?:#.*)?$", re.MULTILINE)
_USED_AS_READ = re.compile(rf"(?:[-+*/%<>]|range\() *{_TEXT_READ}|{_TEXT_READ} *[-+*/%<>]")
_TEXT_FOR_A_NUMBER = re.compile(
    r"""(?:operand type|not supported between).*'str'|concatenate str \(not "(?:int|float)"\)"""
    r"|'str' object cannot be interpreted as an int|expected integer, got str"
    r"|non-int of type '(?:str|float)'|converted during string formatting"
    r"|must be (?:real number|integers.*), not '?str"
)
_NOT_ONE_NUMBER = re.compile(r"(?:for int\(\) with base 10|convert string to float): b?'(.*)'")
_UNKNOWN_NAME = re.compile(r"name '(\w+)' is not defined")
_UNKNOWN_METHOD = re.compile(r"'(\w+)' object has no attribute '(\w+)'")
_TYPES = {kind.__name__: kind for kind in (str, list, dict, set, tuple, int, float)}
_BUILT_IN_NAMES = [name for name in (*dir(builtins), *keyword.kwlist) if name[0] != "_"]
_STRING_OR_COMMENT = re.compile(r""""[^"\n]*"|'[^'\n]*'|#.*""")
_LONGEST_LINE = 300  # keeps the patterns quick on any source
_MOST_NAMES = 2000
_LEAST_LIKENESS = 0.75


def beginner_hint(crash: Crash, source: str, stdin: str) -> Hint | None:
    lines = [line[:_LONGEST_LINE] for line in source.split("\n")]
    failing = lines[crash.line - 1] if crash.line else ""
    match crash.exception:
        case "TypeError" if _TEXT_FOR_A_NUMBER.search(crash.message[:_LONGEST_LINE]):
            used = set(re.findall(r"\w+", failing)) & names_kept_as_text(source)
            if used or _USED_AS_READ.search(failing):
                return wording.input_is_text(crash.line)
        case "ValueError" if text := _NOT_ONE_NUMBER.search(crash.message):
            values = text[1].removesuffix(r"\n").split()
            if len(values) > 1 and values in map(str.split, stdin.split("\n")):
                return wording.several_values(" ".join(values), crash.line)
        case "IndexError" if "index out of range" in crash.message:
            return wording.index_range(crash.line)
        case "NameError" if name := _UNKNOWN_NAME.match(crash.message):
            code = _STRING_OR_COMMENT.sub("", "\n".join(lines))
            own = list(dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", code)))[:_MOST_NAMES]
            known = [*own, *_BUILT_IN_NAMES]
            if hasattr(math, name[1]):  # `floor` lacks its import, and is no slip for `for`
                known = [other for other in own if other not in _BUILT_IN_NAMES]
            return _misspelt(name[1], known, crash.line)
        case "AttributeError" if method := _UNKNOWN_METHOD.match(crash.message):
            known = dir(_TYPES[method[1]]) if method[1] in _TYPES else []
            return _misspelt(method[2], [name for name in known if name[0] != "_"], crash.line)
    return None


def names_kept_as_text(source: str) -> set[str]:
    """Variables that are given text from `input`, and are never converted or set again."""
    code = "\n".join(line[:_LONGEST_LINE] for line in source.split("\n"))
    read = {name for names in _KEPT_AS_TEXT.findall(code) for name in re.findall(r"\w+", names)}
    rest = _KEPT_AS_TEXT.sub("", code)
    converted = re.findall(r"\b(?:int|float)(?:\(|, *)(\w+)", rest)
    return read - {*converted, *re.findall(r"\b(\w+) *=(?!=)", rest)}


def _misspelt(name: str, known: list[str], line: int | None) -> Hint | None:
    others = [other for other in known if other != name]
    alike = [other for other in others if other.lower() == name.lower()]
    alike += difflib.get_close_matches(name[:_LONGEST_LINE], others, 1, _LEAST_LIKENESS)
    return wording.misspelt_name(name, alike[0], line) if alike else None
