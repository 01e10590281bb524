"""What a forked child does: compile the program, or run it as `python3 main.py` would."""

import _io
import _signal  # type: ignore[import-not-found]
import _thread
import atexit
import builtins
import gc
import os
import sys
import time
from marshal import dumps, loads

from pansa_grader.sandbox.confine import MAX_DESCRIPTORS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

NOTE = MAX_DESCRIPTORS - 1  # the descriptor that takes the name of an uncaught exception

_Module = type(sys)
_Function: "Any" = type(lambda: None)
_Generator: "Any" = type(_ for _ in ())
_PLAIN = {dict, list, set, tuple, map, type(len), type(list[int]), _Function, _Module}
_STREAMS = (_io.TextIOWrapper, _io.BufferedReader, _io.FileIO)
_IN_MEMORY = (_io.BytesIO, _io.StringIO)
_CPYTHON = sys.implementation.name == "cpython"
_BRIEF_SECONDS = 0.02


def compile_entry(folder: str, entry: str, started: str) -> None:
    """Print the marshalled code of the file that is started, which is the entry or its driver.

    If either has an error, print its line, column and message, and exit with 1.
    """
    try:
        for name in dict.fromkeys((entry, started)):
            with open(os.path.join(folder, name), "rb") as file:
                source = file.read()
            if b"\0" in source:
                line = source.count(b"\n", 0, source.index(b"\0")) + 1
                raise SyntaxError("source code cannot contain null bytes", (name, line, 0, ""))
            code = compile(source, name, "exec", dont_inherit=True)
        output, status = dumps(code), 0
    except SyntaxError as error:
        text = f"{error.lineno or 0} {error.offset or 0} {type(error).__name__}: {error.msg}"
        output, status = text.encode(errors="replace"), 1
    except (MemoryError, RecursionError, OverflowError, ValueError) as error:
        text = f"0 0 {type(error).__name__}: {str(error) or 'the source is too complex to compile'}"
        output, status = text.encode(errors="replace"), 1
    sys.stdout.buffer.write(output)
    sys.stdout.buffer.flush()
    os._exit(status)


def note_memory_errors_in_threads() -> None:
    """Report a thread's MemoryError, which would end only that thread and pass for success."""
    show = getattr(_thread, "_excepthook", None)

    def excepthook(uncaught: "_thread._ExceptHookArgs") -> None:
        if issubclass(uncaught.exc_type, MemoryError):
            _note(uncaught.exc_type)
        show(uncaught)  # type: ignore[misc]

    if show:
        _thread._excepthook = excepthook
        if threading := sys.modules.get("threading"):  # from 3.14 on, `ctypes` has imported it
            vars(threading).update(excepthook=excepthook, __excepthook__=excepthook)


def flush_when_asked() -> None:
    def flush_and_end(*_: object) -> None:
        try:
            sys.stdout.flush()
        finally:
            os._exit(1)

    _signal.signal(_signal.SIGXCPU, flush_and_end)


def silence_prompts() -> None:
    """Have `input` ignore its prompt."""
    read_line = builtins.input

    def input(prompt: object = "", /) -> str:
        return read_line()

    builtins.input = input


def rehearse() -> None:
    """Read, print and prepare to leave as a run does, on streams that lead nowhere.

    The interpreter fills caches when it first does these, and each page of them that a child had
    to write would be copied.
    """
    with open(os.devnull) as source, open(os.devnull, "w") as sink:
        streams, sys.stdin, sys.stdout = (sys.stdin, sys.stdout), source, sink
        try:
            print(0)
            input()
        except EOFError:
            pass
        finally:
            sys.stdin, sys.stdout = streams
    _nothing_to_finalize()


def as_main(code: bytes, path: str) -> "Callable[[], object]":
    """The program as a function, since calling one takes no more of the stack than its frame."""
    main = sys.modules["__main__"] = _Module("__main__")
    names = main.__dict__
    names["__annotations__"], names["__builtins__"] = {}, builtins
    names["__file__"], names["__cached__"] = path, None
    if not _CPYTHON:
        return lambda: exec(loads(code), names)
    return _Function(loads(code), names)  # type: ignore[no-any-return]


def run(main: "Callable[[], object]") -> object:
    """Run the program, and return what `sys.exit` would be given."""
    try:
        main()
    except SystemExit as request:
        return request.code
    except BaseException as error:
        uncaught = error
    else:
        return None
    show_uncaught(uncaught)
    return 1


def show_uncaught(error: BaseException) -> None:
    """Print the traceback, without the frames of the box's own code."""
    _note(type(error))
    trace = last = _programs_frame(error.__traceback__)
    while last:
        following = _programs_frame(last.tb_next)
        if following is not last.tb_next:
            last.tb_next = following
        last = following
    sys.excepthook(type(error), error.with_traceback(trace), trace)


def _programs_frame(trace: "Any") -> "Any":
    while trace and trace.tb_frame.f_code.co_filename == "<sandbox>":
        trace = trace.tb_next
    return trace


def leave(status: object) -> None:
    """End at once if nobody could tell; otherwise by the interpreter's own, slower shutdown."""
    code = 0 if status is None else status
    if type(code) is int and 0 <= code < 256 and _nothing_to_finalize():
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except Exception:
            pass  # the shutdown will meet it again, and answer as it always does
        else:
            os._exit(code)
    raise SystemExit(status)


def _nothing_to_finalize() -> bool:
    # A longer run gains little, and listing its objects could add to its peak memory.
    if not _CPYTHON or time.process_time() > _BRIEF_SECONDS:
        return False
    if _thread._count() or atexit._ncallbacks() or "ctypes" in sys.modules:
        return False
    if getattr(sys, "stdout", None) is not getattr(sys, "__stdout__", None):
        return False
    if getattr(sys, "stderr", None) is not getattr(sys, "__stderr__", None):
        return False
    objects = gc.get_objects()  # the server's own are frozen, and so left out
    if id(sys.modules.get("__main__")) not in map(id, objects):
        return False  # the program has frozen its own too
    return _PLAIN.issuperset(map(type, objects)) or _finalizers_change_nothing(objects)


def _finalizers_change_nothing(objects: "list[Any]") -> bool:
    finalized = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    return not finalized or all(_is_safe_to_drop(it) for it in objects if type(it) in finalized)


def _is_safe_to_drop(thing: "Any") -> bool:
    if type(thing) is _Generator:  # one that has no `try` or `with` ends without a trace
        return not getattr(thing.gi_code, "co_exceptiontable", True)
    try:
        return type(thing) in _IN_MEMORY or (type(thing) in _STREAMS and not thing.writable())
    except ValueError:  # closed or detached
        return True


def _note(kind: "type[BaseException]") -> None:
    name = "MemoryError" if issubclass(kind, MemoryError) else kind.__name__
    try:  # noqa: SIM105 (importing contextlib would make every fork dearer)
        os.write(NOTE, name.encode(errors="replace")[:100] + b"\n")
    except OSError:
        pass
