"""Hints from the first error that javac reported."""

import re

from pansa_grader.languages.java.compiling import NO_MAIN
from pansa_grader.languages.java.hints import wording
from pansa_grader.languages.toolkit import Version
from pansa_problems.diagnoses import Hint
from pansa_problems.results import CompileError

_CLASSES_BY_PACKAGE = {
    "java.util": """
        ArrayDeque ArrayList Arrays Collections Comparator Deque HashMap HashSet LinkedList List
        Map PriorityQueue Queue Scanner Set Stack StringTokenizer TreeMap TreeSet
    """,
    "java.io": """
        BufferedReader BufferedWriter InputStreamReader IOException OutputStreamWriter PrintWriter
        StreamTokenizer
    """,
    "java.math": "BigDecimal BigInteger",
}
_PACKAGES = {name: key for key, names in _CLASSES_BY_PACKAGE.items() for name in names.split()}
_UNKNOWN_NAME = re.compile(r".*: error: cannot find symbol\n +symbol: +(?:class|variable) (\w+)")
_UNREPORTED = re.compile(r".*: error: unreported exception java\.\w+\.(\w+);")


def compile_hints(source: str, error: CompileError, version: Version) -> tuple[Hint, ...]:
    if error.message == NO_MAIN:
        return (wording.no_main(),)
    if (unknown := _UNKNOWN_NAME.match(error.message)) and unknown[1] in _PACKAGES:
        return (wording.missing_import(unknown[1], _PACKAGES[unknown[1]], error.line),)
    if unreported := _UNREPORTED.match(error.message):
        return (wording.checked_exception(unreported[1], error.line),)
    return ()
