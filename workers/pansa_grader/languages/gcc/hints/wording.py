"""What the hints on a crash of C or C++ say. Each function is named for its hint's code."""

from pansa_grader.hints import quoted
from pansa_problems.diagnoses import Hint
from pansa_problems.messages import joined, message

_BAD_ADDRESS = message(
    "It touched memory that is not its own. The usual causes are an index outside an array, a null "
    "or stale pointer, and taking from an empty container."
)
_UNREACHABLE = message(
    "It reached code that the compiler took to be unreachable. The usual causes are a function "
    "that ends without return, a null pointer and a division by zero."
)
SIGNALS = {
    "SIGSEGV": _BAD_ADDRESS,
    "SIGBUS": _BAD_ADDRESS,
    "SIGFPE": message("This usually means that it took an integer quotient or remainder by zero."),
    "SIGABRT": message(
        "It called abort(), or the standard library did. The library does so on a failed assert, "
        "an uncaught exception, memory that is freed twice, or an array written past its end."
    ),
    "SIGILL": _UNREACHABLE,
    "SIGTRAP": _UNREACHABLE,
    "SIGSYS": message("It made a system call that the judge does not allow."),
}
_BAD_SIZE = message("A size that is negative or far too large is the usual cause.")
_EXCEPTIONS = {
    "std::out_of_range": message(
        "at() and substr() throw it for a position or key that is not there, and stoi() for a "
        "number that does not fit in an int."
    ),
    "std::invalid_argument": message("stoi() and its like throw it for text that is not a number."),
    "std::length_error": _BAD_SIZE,
    "std::bad_array_new_length": _BAD_SIZE,
}


def signal(name: str) -> Hint:
    ended = message("Your program was ended by the signal %(name)s.", name=name)
    return Hint("signal", joined([ended, SIGNALS[name]]))


def uncaught_exception(name: str, line: int | None = None) -> Hint:
    thrown = message(
        "Your program threw an exception of type %(name)s, and nothing caught it.",
        name=quoted(name),
    )
    return Hint("uncaught-exception", joined(filter(None, [thrown, _EXCEPTIONS.get(name)])), line)


def failed_assert(line: int | None = None) -> Hint:
    words = message(
        "The condition of an assert was false, which stops the program. Check what it assumes "
        "against the statement's constraints."
    )
    return Hint("failed-assert", words, line)


def exit_status(status: int) -> Hint:
    words = message(
        "Your program ended with exit status %(status)s, and any but 0 is a run-time error. The "
        "status is what main returns, so declare it as int main(), print the answer, and return 0.",
        status=status,
    )
    return Hint("exit-status", words)


def varying_result() -> Hint:
    words = message(
        "Two runs on the same input gave different results. Look for a variable that is read "
        "before it is set, an index outside an array, and anything that depends on the clock."
    )
    return Hint("varying-result", words)
