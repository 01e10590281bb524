"""What Python's own hints say. Each function is named for its hint's code."""

from pansa_grader.hints import quoted
from pansa_grader.languages.toolkit import Version
from pansa_problems.diagnoses import Hint
from pansa_problems.messages import Message, message


def input_prompt(prompt: str, line: int | None = None) -> Hint:
    words = message(
        'input() prints its prompt, so "%(prompt)s" became part of your output. Call input() with '
        "nothing in the brackets.",
        prompt=quoted(prompt),
    )
    return Hint("input-prompt", words, line)


def recursion_limit(line: int | None = None) -> Hint:
    words = message(
        "Your program passed Python's limit on the depth of recursion. Check that the recursion "
        "ends; if it does, raise the limit with sys.setrecursionlimit() or use a loop."
    )
    return Hint("recursion-limit", words, line)


def digit_limit(line: int | None = None) -> Hint:
    words = message(
        "Python refuses to turn an integer of so many digits into text, or back. If the answer is "
        "a remainder, take it first; otherwise call sys.set_int_max_str_digits(0)."
    )
    return Hint("digit-limit", words, line)


def missing_module(module: str, line: int | None = None) -> Hint:
    words = message(
        "The module %(module)s is not available here. Only the standard library is.",
        module=quoted(module),
    )
    return Hint("missing-module", words, line)


def python_2(old: str, new: str, line: int | None = None) -> Hint:
    words = message(
        "%(old)s is Python 2, and the judge runs Python 3. Write %(new)s instead.",
        old=old,
        new=new,
    )
    return Hint("python-2", words, line)


def newer_python(
    feature: str, needed: Version, version: Version, line: int | None = None
) -> Hint | None:
    """None if the judge's `version` has the feature."""
    if version >= needed:
        return None
    words = message(
        "%(feature)s needs Python %(needed)s or later, and this judge's is %(version)s.",
        feature=feature,
        needed="{}.{}".format(*needed),
        version="{}.{}".format(*version),
    )
    return Hint("newer-python", words, line)


def input_is_text(line: int | None = None) -> Hint:
    words = message(
        "input() gives text, even if the text is digits. To calculate with it, turn it into a "
        "number first, as in n = int(input())."
    )
    return Hint("input-is-text", words, line)


def several_values(text: str, line: int | None = None) -> Hint:
    words = message(
        'The line "%(text)s" holds several values, so it cannot be read as one number. Split it '
        "first, as in a, b = map(int, input().split()).",
        text=quoted(text),
    )
    return Hint("several-values", words, line)


def index_range(line: int | None = None) -> Hint:
    words = message(
        "An index was past the end of a list or a string. With n items the indices run from 0 to "
        "n - 1, and an empty one has none. Check where your loop starts and stops."
    )
    return Hint("index-range", words, line)


def misspelt_name(name: str, alike: str, line: int | None = None) -> Hint:
    words = message(
        'Python does not know the name "%(name)s" here. Did you mean "%(alike)s"? Spelling and '
        "capitals must match exactly.",
        name=quoted(name),
        alike=quoted(alike),
    )
    return Hint("misspelt-name", words, line)


def indentation(line: int | None = None) -> Hint:
    words = message(
        "The indentation is wrong here. After a line that ends with a colon, indent by four more "
        "spaces; line up the lines of one block exactly; and do not mix tabs with spaces."
    )
    return Hint("indentation", words, line)


def try_pypy(before: Message, after: str) -> Hint:
    words = message(
        "On one input your program took %(before)s as Python, but %(after)s as PyPy, which runs "
        "the same source. Choosing PyPy as the language may be enough.",
        before=before,
        after=after,
    )
    return Hint("try-pypy", words)
