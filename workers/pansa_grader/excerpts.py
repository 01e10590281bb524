"""How much of a program's output is kept, as text that any database and page can hold.

Invariant: a cut falls between two characters of UTF-8, never within one.
"""

import codecs
import re

KEPT_OUTPUT_BYTES = 4096  # of a failed sample
_LONG_OUTPUT_BYTES = 64 * 1024  # this and the next are for diagnoses and trials
_LONG_ERROR_BYTES = 8 * 1024
_LINE_BYTES = 300
_CUT = "…"
_REST_OF_A_CHARACTER = re.compile(rb"\A[\x80-\xbf]{1,3}")


def first_bytes(output: bytes, size_bytes: int) -> bytes:
    """At most so many bytes of the start, without a character that the cut would split."""
    if len(output) <= size_bytes:
        return output
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    decoder.decode(output[max(size_bytes - 3, 0) : size_bytes])
    unfinished, _ = decoder.getstate()
    return output[: size_bytes - len(unfinished)]


def last_bytes(output: bytes, size_bytes: int) -> bytes:
    """At most so many bytes of the end, without a character that the cut would split."""
    if len(output) <= size_bytes:
        return output
    return _REST_OF_A_CHARACTER.sub(b"", output[len(output) - size_bytes :])


def head(output: bytes, size_bytes: int = KEPT_OUTPUT_BYTES) -> str:
    return _as_text(first_bytes(output, size_bytes))


def tail(output: bytes, size_bytes: int = KEPT_OUTPUT_BYTES) -> str:
    return _as_text(last_bytes(output, size_bytes))


def start_of(output: bytes) -> str:
    return head(output, _LONG_OUTPUT_BYTES) + (_CUT if is_cut(output) else "")


def is_cut(output: bytes) -> bool:
    """Whether `start_of` leaves some of it out."""
    return len(output) > _LONG_OUTPUT_BYTES


def end_of(errors: bytes) -> str:
    return (_CUT if len(errors) > _LONG_ERROR_BYTES else "") + tail(errors, _LONG_ERROR_BYTES)


def last_line(output: bytes) -> str:
    return tail(output.rstrip(), _LINE_BYTES).rpartition("\n")[2].strip()


def _as_text(output: bytes) -> str:
    return output.decode(errors="replace").replace("\0", "\ufffd")
