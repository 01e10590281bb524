"""Turns a sanitizer's report into a hint: the program's own line, and the cause in plain words.

The report shares standard error with the program, so nothing of it is kept but a line number that
the source has, numbers, and the names of types.
"""

import re

from pansa_grader.hints import quoted
from pansa_grader.languages.gcc.hints import wording
from pansa_grader.languages.gcc.hints.crashes import FAILED_ASSERT, UNCAUGHT, own_line
from pansa_problems.diagnoses import Hint
from pansa_problems.messages import Message, joined, message

STACK_OVERFLOW = "stack-overflow"

_START = re.compile(r"^.*?(?:: runtime error: |==ERROR: AddressSanitizer: )", re.MULTILINE)
_OWN_PLACE = re.compile(r"(?<![\w.-])main\.(?:c|cpp):(\d{1,9})\b")
_LIBRARY_CHECK = re.compile(r"Assertion '(.{1,200})' failed\.\n")
_ON_CHECKING = message("Your program was run again, with extra checks, on an input that it fails.")


def fault_hint(stderr: str, source: str) -> Hint | None:
    """None if there is no report, or none of a kind that is known here."""
    start = _START.search(stderr)
    if start is None:
        return None
    # Later paragraphs say where the memory was allocated, which is not where the fault is.
    before, report = stderr[: start.start()], stderr[start.start() :].partition("\n\n")[0]
    place = _OWN_PLACE.search(report)
    line = own_line(place[1], source) if place else None
    what = stderr[start.end() :].partition("\n")[0]
    if what.startswith("ABRT"):
        if thrown := UNCAUGHT.search(before):
            return wording.uncaught_exception(thrown[1], line)
        if FAILED_ASSERT.search(before):
            return wording.failed_assert(line)
        broken = _LIBRARY_CHECK.search(before)
        found = _container_fault(broken[1]) if broken else None
    else:
        text = source.split("\n")[line - 1] if line else ""
        found = _arithmetic_fault(what) or _memory_fault(what, report, text)
    return Hint(found[0], joined([_ON_CHECKING, found[1]]), line) if found else None


def passes_with_zeroes() -> Hint:
    words = message(
        "This time it gave the right answer. The usual cause of such a difference is a local "
        "variable that is read before it is set: in this run those start at zero, but in judging "
        "they start with any value."
    )
    return Hint("unset-variable", joined([_ON_CHECKING, words]))


def _arithmetic_fault(what: str) -> tuple[str, Message] | None:
    overflow = r"signed integer overflow: ([-+*\d ]{5,100}) cannot be represented in type '(.+?)'"
    if sum_ := re.match(overflow, what):
        advice = message("Use a wider type, or take the remainder after each step.")
        if sum_[2] == "int":
            advice = message("Calculate in long long, or take the remainder after each step.")
        words = message(
            "It calculated %(calculation)s, and the result does not fit in the type %(type)s.",
            calculation=sum_[1],
            type=quoted(sum_[2]),
        )
        return "integer-overflow", joined([words, advice])
    if re.match(r"(?:negation|division) of -|\S+ is outside the range of repres", what):
        return "integer-overflow", message("A value did not fit in its integer type.")
    if shift := re.match(r"shift exponent (-?\d{1,20}) is", what):
        return "bad-shift", message(
            "It shifted by %(bits)s bits, which the type does not allow. An int can be shifted by "
            "0 to 31, and a long long, such as 1LL, by 0 to 63.",
            bits=shift[1],
        )
    if what.startswith(("division by zero", "FPE")):
        return "division-by-zero", message("It took an integer quotient or remainder by zero.")
    if what.startswith("execution reached the end of a value-returning"):
        return "missing-return", message(
            "This function ended without a return, although its type promises a value. In C++ that "
            "can crash or hang a program, even if the value is not used. Return one on every path, "
            "or declare the function void."
        )
    return None


def _memory_fault(what: str, report: str, text: str) -> tuple[str, Message] | None:
    """`text` is the line of the source that the report names."""
    is_near_null = what.startswith("SEGV") and "the zero page" in report
    if index := re.match(r"index (-?\d{1,20}) out of bounds for type '[^[]*\[(\d{1,20})\]", what):
        return "out-of-bounds", message(
            "It used the index %(index)s in an array whose indices run from 0 to %(last)s.",
            index=index[1],
            last=int(index[2]) - 1,
        )
    if re.match(r"index -?\d+ out of bounds|[a-z-]+-buffer-(?:over|under)flow", what):
        return "out-of-bounds", message(
            "It went outside an array. Check the index against the array's size, and that a string "
            "has room for its closing '\\0'."
        )
    if is_near_null and "scanf" in text and "&" not in text:
        return "bad-address", message(
            "scanf was given something that is not the address of a variable. A number needs &, as "
            "in &n."
        )
    if "null pointer" in what or is_near_null:
        return "null-pointer", message("It used a pointer that is null, or that was never set.")
    if what.startswith(("SEGV", "BUS")):
        return "bad-address", message(
            "It touched memory that is not its own, as through an index far outside an array."
        )
    if re.match(r"heap-use-after-free|stack-use-after-(?:scope|return)", what):
        return "use-after-free", message(
            "It used memory that had been given up: by free or delete, at the end of a block, or "
            "by a container that grew or shrank, which spoils pointers, references and iterators."
        )
    if re.match(r"attempting (?:double-)?free", what):
        return "bad-free", message("It freed memory twice, or memory that it had not allocated.")
    if what.startswith("stack-overflow"):
        return STACK_OVERFLOW, message(
            "It ran out of stack. Check that the recursion ends, and make large local arrays "
            "global."
        )
    return None


def _container_fault(condition: str) -> tuple[str, Message] | None:
    """The code and words of a hint, from the condition of a C++ library check that failed."""
    if "empty()" in condition:
        return "empty-container", message(
            "It read or removed an item of an empty container, as with top(), front() or pop(). "
            "Check empty() first."
        )
    if re.search(r"<=? (?:this->)?size\(\)", condition):
        return "out-of-bounds", message(
            "It used an index outside a vector, a string or the like. With n items the indices run "
            "from 0 to n - 1, and an empty one has none."
        )
    return None
