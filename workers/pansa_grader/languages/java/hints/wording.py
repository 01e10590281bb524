"""What Java's hints say. Each function is named for its hint's code."""

from pansa_grader.hints import quoted
from pansa_problems.diagnoses import Hint
from pansa_problems.messages import Message, message


def no_main() -> Hint:
    words = message(
        "A Java program starts in public static void main(String[] args). Put a method with "
        "exactly those words in the class Main, and have it read the input and print the answer."
    )
    return Hint("no-main", words)


def missing_import(name: str, package: str, line: int | None) -> Hint:
    words = message(
        "%(name)s has to be imported. Add this line at the top: import %(package)s.*;",
        name=name,
        package=package,
    )
    return Hint("missing-import", words, line)


def checked_exception(name: str, line: int | None) -> Hint:
    words = message(
        "This call may throw %(name)s, which Java makes you declare. Write throws %(name)s after "
        "the parameters of this method, and of each method that calls it.",
        name=name,
    )
    return Hint("checked-exception", words, line)


def index_range(index: str, length: str, line: int | None) -> Hint:
    words = message(
        "Your program used the index %(index)s where the length is %(length)s. Indices start at 0 "
        "and end one below the length.",
        index=index,
        length=length,
    )
    return Hint("index-range", words, line)


def index_range_somewhere(line: int | None = None) -> Hint:
    words = message(
        "Your program used an index outside an array, a list or a string. Check its size for the "
        "smallest and the largest input."
    )
    return Hint("index-range", words, line)


def null_value(line: int | None = None) -> Hint:
    words = message(
        "Your program used a value that is null. An array of objects holds null until you fill "
        "it, get gives null for a missing key, and readLine does at the end of the input."
    )
    return Hint("null-value", words, line)


def not_a_number(text: str, line: int | None) -> Hint:
    words = message(
        'Your program tried to read "%(text)s" as one number. Split a line into its values, for '
        "instance with StringTokenizer, and convert each by itself.",
        text=quoted(text),
    )
    return Hint("not-a-number", words, line)


def other_kind_of_value(line: int | None = None) -> Hint:
    words = message(
        "A value was not the kind of number that your program tried to read. Check the order of "
        "the values, and use long for those beyond about two billion."
    )
    return Hint("not-a-number", words, line)


def empty_text_as_number(line: int | None) -> Hint:
    words = message(
        "Your program tried to read empty text as a number. After nextInt, nextLine gives the "
        "rest of the same line; and split gives an empty piece between two spaces."
    )
    return Hint("not-a-number", words, line)


def number_too_large(text: str, line: int | None) -> Hint:
    words = message(
        "The number %(text)s does not fit the type that you read it as. An int holds about two "
        "billion and a long 18 digits; beyond that, use BigInteger.",
        text=quoted(text),
    )
    return Hint("number-too-large", words, line)


def no_more_tokens(line: int | None) -> Hint:
    words = message(
        "Your program asked a StringTokenizer for more values than its line has. Check which "
        "values share a line, and make a new StringTokenizer for each line."
    )
    return Hint("no-more-tokens", words, line)


def several_readers(line: int | None) -> Hint:
    words = message(
        "Your program found no more input, and it makes more than one reader of System.in. The "
        "first takes in more than it returns, so make one and use it everywhere."
    )
    return Hint("several-readers", words, line)


def division_by_zero(line: int | None) -> Hint:
    words = message(
        "Your program divided an integer by zero, or took a remainder of that. Check which inputs "
        "make the divisor 0."
    )
    return Hint("division-by-zero", words, line)


def thread_stack(line: int | None = None) -> Hint:
    words = message(
        "A thread that your program started ran out of stack. If the recursion does end, call it "
        "straight from main, whose stack may use the whole memory limit here."
    )
    return Hint("thread-stack", words, line)


def slow_streams(before: Message, after: str) -> Hint:
    words = message(
        "Reading and printing take most of the time. On one input your program took %(before)s, "
        "and %(after)s with a quicker Scanner and buffered output. Read with BufferedReader and "
        "StringTokenizer, and gather the output in a StringBuilder.",
        before=before,
        after=after,
    )
    return Hint("slow-streams", words)
