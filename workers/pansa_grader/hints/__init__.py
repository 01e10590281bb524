"""What the hints say that suit every language. Each function is named for its hint's code."""

import re

from pansa_problems.diagnoses import Hint
from pansa_problems.limits import Limits
from pansa_problems.messages import message
from pansa_problems.quantities import mebibytes

EXAMINED_BYTES = 1024 * 1024  # of an input or an output

_LONGEST_QUOTE = 60
_MIB = 1 << 20
_NOT_A_NUMBER = re.compile(r"[^\s0-9.-]+")
_MOST_WORDS = 100


def quoted(text: str) -> str:
    """A piece of the learner's source or output, short enough for a hint."""
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def may_hold_a_prompt(answer: str, without_prompts: str) -> bool:
    """Whether an answer has text that a program's output, with its prompts taken out, lacks.

    That text may be the reference's own prompt, and then advice to print none would earn WA.
    """
    words = list(dict.fromkeys(_NOT_A_NUMBER.findall(answer)))[:_MOST_WORDS]
    return any(word not in without_prompts for word in words)


def output_limit(limits: Limits) -> Hint:
    size = limits.output_bytes
    in_bytes = message("%(number)s bytes", number=f"{size:,}")
    words = message(
        "Your program printed more than the output limit of %(limit)s. Look for a loop that "
        "prints and never ends, or for debugging output.",
        limit=in_bytes if size % _MIB else mebibytes(size // 1024),
    )
    return Hint("output-limit", words)


def waiting() -> Hint:
    words = message(
        "Your program was stopped while it waited, most likely for a judge that was waiting too. "
        "Flush the output after every line: print(..., flush=True) in Python, fflush(stdout) in C, "
        "std::endl in C++, flush() on your writer in Java. Read only when the judge is due to "
        "write, a line at a time, and never the whole input at once."
    )
    return Hint("waiting", words)


def no_output() -> Hint:
    words = message(
        "Your program ended without printing anything. Only what it prints is judged: check that "
        "the answer is printed, not just returned, and that your function is called."
    )
    return Hint("no-output", words)


def layout() -> Hint:
    words = message(
        "The values are right, but their layout is not. Compare your spaces and line breaks with "
        "the expected output's, and print no brackets, commas or quotes that it lacks."
    )
    return Hint("layout", words)


def exit_status(status: int) -> Hint:
    words = message(
        "Your program ended with exit status %(status)s, and any but 0 is a run-time error. Print "
        "the answer, and stop with exit(0).",
        status=status,
    )
    return Hint("exit-status", words)


def varying_result() -> Hint:
    words = message(
        "Two runs on the same input gave different results. Look for anything that depends on "
        "random numbers, the clock or the order of threads."
    )
    return Hint("varying-result", words)


def end_of_input(line: int | None = None) -> Hint:
    words = message(
        "Your program went on reading after the input had ended. Check how many lines there are, "
        "and which values share a line."
    )
    return Hint("end-of-input", words, line)


def local_file(path: str, line: int | None = None) -> Hint:
    words = message(
        'Your program tried to open the file "%(path)s", but the judge has none of your files. '
        "Read from standard input and print to standard output.",
        path=quoted(path),
    )
    return Hint("local-file", words, line)


def float_digits(printed: str, expected: str) -> Hint:
    words = message(
        "You printed %(printed)s where %(expected)s is expected: they differ only in their last "
        "digits. Floats are not exact, so round the result to the digits that the statement asks "
        "for.",
        printed=quoted(printed),
        expected=quoted(expected),
    )
    return Hint("float-digits", words)


def input_prompt(prompt: str, line: int | None = None) -> Hint:
    words = message(
        'Your program prints "%(prompt)s" to ask for input, and that became part of its output. '
        "Read the input without printing anything.",
        prompt=quoted(prompt),
    )
    return Hint("input-prompt", words, line)


def debug_output(extra: str, to_standard_error: str, line: int | None = None) -> Hint:
    words = message(
        'Your output holds the expected answer, but also other text, such as "%(extra)s". Print '
        "only what the statement asks for; debugging can go to %(call)s, which is not judged.",
        extra=quoted(extra),
        call=to_standard_error,
    )
    return Hint("debug-output", words, line)


def other_language(likeliest: str, sent_as: str, *, is_offered: bool) -> Hint:
    if is_offered:
        words = message(
            "This looks like %(language)s, but it was submitted as %(chosen)s. Choose "
            "%(language)s as the language, and send it again.",
            language=likeliest,
            chosen=sent_as,
        )
    else:
        words = message(
            "This looks like %(language)s, but it was submitted as %(chosen)s. %(language)s is "
            "not offered here.",
            language=likeliest,
            chosen=sent_as,
        )
    return Hint("other-language", words)
