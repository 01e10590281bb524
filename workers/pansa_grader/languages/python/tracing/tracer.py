"""Runs a learner's program in a box, and reports its steps. The grader never imports this file.

Records go to standard output between two marks, in among what the program prints, so each step's
place in the output needs no counting. A step's record is a line of `event, number, depth, value`,
then for each frame a line of `function, line, variables left out` and its names and values, all
between tabs. The record `gap` says that steps are left out.
"""

import atexit
import builtins
import os
import sys
from _thread import get_ident
from opcode import opname
from types import BuiltinFunctionType, FunctionType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # In a box, that file's text comes just before this one's.
    from pansa_grader.languages.python.tracing.values import shown, shown_error

MOST_FRAMES = 8
MOST_VARIABLES = 30  # of one frame
STEP_CHARACTERS = 3000
MOST_COUNTED = 300_000  # steps; the rest of the run goes at full speed
_OUR_FRAMES = 4  # that lie under the program's, or above them when a step is counted
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_NOT_DATA = (ModuleType, FunctionType, BuiltinFunctionType, type)
_IS_FUNCTION = 1  # CO_OPTIMIZED


class Tracer:
    """Records the first `head` steps, those from `tail` on, and how the run ends."""

    def __init__(self, names: "dict[str, Any]", channel: int, mark: str, head: int, tail: int):
        self.names, self.channel, self.mark = names, channel, mark
        self.head, self.tail = head, tail
        self.output = sys.stdout
        self.count = 0
        self.in_gap = self.has_crashed = False
        self.stacks: dict[int, list[Any]] = {}  # by thread
        self.last_line = 1  # of the top level
        self.on_event = self.trace  # one object, so that it can be recognised

    def trace(self, frame: "Any", event: str, value: object) -> "Any":
        if event == "call":
            if not self.is_own(frame) or frame.f_code.co_name in _COMPREHENSIONS:
                return None
            self.stacks.setdefault(get_ident(), []).append(frame)
        elif event == "line":
            self.count += 1
            if self.count <= self.head or self.count >= self.tail:
                self.step("line", self.stacks[get_ident()])
            elif not self.in_gap:
                self.gap()
            elif self.count > MOST_COUNTED:
                self.stacks[get_ident()].clear()
                sys.settrace(None)
                return None
        elif event == "return":
            self.leave(frame, value)
        return self.on_event

    def is_own(self, frame: "Any") -> bool:
        """Whether the frame is the program's top level or a function of it, not a class's body."""
        code = frame.f_code
        is_in_file = frame.f_globals is self.names and code.co_filename == "main.py"
        return is_in_file and bool(code.co_flags & _IS_FUNCTION or code.co_name == "<module>")

    def leave(self, frame: "Any", value: object) -> None:
        stack, code = self.stacks[get_ident()], frame.f_code
        if code.co_name == "<module>":
            self.last_line = frame.f_lineno or 1
        # The same event comes when a generator yields, and when an exception passes through.
        elif opname[code.co_code[frame.f_lasti]].startswith("RETURN_"):
            self.count += 1
            if self.count <= self.head or self.count >= self.tail or len(stack) == 1:
                self.step("return", stack, value)
            elif not self.in_gap:
                self.gap()
        del stack[-1:]

    def crash(self, _: object, error: BaseException, traceback: "Any") -> None:
        """The traceback still has the frames, however long ago tracing stopped."""
        frames: list[Any] = []
        lines: list[int] = []
        while traceback:
            frame, line = traceback.tb_frame, traceback.tb_lineno
            if frame.f_code.co_filename == "main.py" and frame.f_globals is not self.names:
                if frames:  # the stack ran out in this file, as the last frame was being entered
                    del frames[-1:], lines[-1:]
                    break
            # Python 3.11.2 lists the frame that was being entered twice.
            elif self.is_own(frame) and (frames[-1:], lines[-1:]) != ([frame], [line]):
                frames.append(frame)
                lines.append(line)
            traceback = traceback.tb_next
        self.has_crashed = True
        self.note_if_stopped()
        self.finish("crash", frames, error, lines)

    def end(self, top_level: "Any") -> None:
        if not self.has_crashed:
            self.finish("end", [top_level], None, [self.last_line])

    def finish(self, event: str, frames: "list[Any]", value: object, lines: "list[int]") -> None:
        sys.settrace(None)
        self.count += 1
        self.step(event, frames, value, lines)

    def note_if_stopped(self) -> None:
        """A full stack ends tracing, and so can the program."""
        if sys.gettrace() is not self.on_event and not self.in_gap:
            self.gap()

    def gap(self) -> None:
        self.write("gap")
        self.in_gap = True

    def step(
        self, event: str, stack: "list[Any]", value: "Any" = None, lines: "list[int] | None" = None
    ) -> None:
        try:
            text = {"return": shown, "crash": shown_error}.get(event, lambda _: "")(value)
            rows = [f"{event}\t{self.count}\t{len(stack)}\t{text}"]
            room = STEP_CHARACTERS
            for at in range(len(stack))[: -MOST_FRAMES - 1 : -1]:
                rows.append(self.describe(stack[at], lines[at] if lines else None, room))
                room -= len(rows[-1])
            self.write("\n".join(rows))
            self.in_gap = False
        except Exception:  # as when the stack is nearly full; the program must not get it
            if not self.in_gap:
                self.in_gap = True
                os.write(self.channel, f"{self.mark}gap{self.mark}".encode())

    def describe(self, frame: "Any", line: "int | None", room: int) -> str:
        cells: list[str] = []
        left_out = 0
        for name, value in list(frame.f_locals.items()):
            is_data = not issubclass(type(value), _NOT_DATA)
            if type(name) is not str or not name.isidentifier() or name[:2] == "__" or not is_data:
                continue
            if room <= 0 or len(cells) >= MOST_VARIABLES:
                left_out += 1
                continue
            cells.append(f"{name[:60]}\t{shown(value)}")
            room -= len(cells[-1])
        place = f"{frame.f_code.co_name[:60]}\t{line or frame.f_lineno or 1}\t{left_out}"
        return "\t".join([place, *cells])

    def write(self, record: str) -> None:
        try:  # noqa: SIM105 (contextlib would be one more frame on a stack that may be full)
            self.output.flush()
        except (OSError, ValueError):  # the program has closed it
            pass
        os.write(self.channel, f"{self.mark}{record}{self.mark}".encode(errors="backslashreplace"))


def run(source: str, mark: str, head: int, tail: int) -> None:
    code = compile(source, "main.py", "exec", dont_inherit=True)
    is_exercise = __name__ != "__main__"
    module = sys.modules[__name__] = ModuleType(__name__)
    names = vars(module)
    names.update(__file__=__file__, __builtins__=builtins)
    if is_exercise:
        # Results go to descriptor 3, which is the real standard output, and printed text to
        # standard error. Here the two change places, since records belong among the printed text.
        results = os.dup(2)
        os.dup2(3, 1)
        os.dup2(3, 2)
        os.dup2(results, 3)
    tracer = Tracer(names, os.dup(1), mark, head, tail)
    sys.setrecursionlimit(sys.getrecursionlimit() + _OUR_FRAMES)
    if "threading" in source:
        import threading

        threading.settrace(tracer.on_event)
    if is_exercise:
        vars(sys).update(__excepthook__=tracer.crash)
        try:
            exec(code, names)
        finally:
            sys.settrace(tracer.on_event)  # the calls are made once this has returned
        return
    # At exit, since the program's threads and its own handlers may work until then.
    atexit.register(tracer.end, _TopLevel(code, names))
    sys.settrace(tracer.on_event)
    try:
        exec(code, names)
    except SystemExit:
        raise
    except BaseException as error:
        tracer.crash(None, error, error.__traceback__)
        raise
    finally:
        if not tracer.has_crashed:
            tracer.note_if_stopped()


class _TopLevel:
    """Stands for the top level's frame once that has ended."""

    def __init__(self, code: "Any", names: "dict[str, Any]") -> None:
        self.f_code, self.f_locals = code, names
