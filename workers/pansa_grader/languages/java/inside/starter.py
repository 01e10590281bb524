"""Starts a JVM in a child of Python's fork server, through JNI's invocation interface.

Nothing is executed, so a Java box refuses every system call that a Python box does. The server
imports this module, so the JVM's library is loaded once for all runs.
"""

import _thread
import ctypes
import marshal
import os
import sys

_JNI_VERSION = 0x000A0000
_DESTROY_VM = 3  # these are places in JNI's tables of functions
_DEFINE_CLASS, _FIND_METHOD, _CALL_METHOD, _NEW_STRING = 5, 113, 143, 163
_Pointer = ctypes.c_void_p
_Function = ctypes.CFUNCTYPE(_Pointer)


class _Settings(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_int),
        ("count", ctypes.c_int),
        ("options", ctypes.POINTER(ctypes.c_char_p)),
        ("ignore_unknown", ctypes.c_bool),
    )


def _read(*path: str) -> bytes:
    with open(os.path.join(*path), "rb") as file:
        return file.read()


_SUPPORT = os.path.dirname(__file__)
_LIBRARY = ctypes.CDLL(os.readlink(os.path.join(_SUPPORT, "libjvm")), ctypes.RTLD_GLOBAL)
_LAUNCHER = [_read(_SUPPORT, "pansa", f"{name}.class") for name in ("Classes", "Launcher")]


def main(entry: str) -> None:
    """Run what the file `launch` beside the entry describes. This never returns."""
    # On a process's first thread, the JVM would need /proc to find its stack.
    _thread.start_new_thread(_start, (os.path.dirname(entry),))
    forever = _thread.allocate_lock()
    forever.acquire()
    forever.acquire()


def _start(folder: str) -> None:
    """The arguments are the stack's bytes, more options for the JVM, `--`, and the program's."""
    try:
        options, words = marshal.loads(_read(folder, "launch"))
        stack_bytes, *args = sys.argv[1:]
        end = args.index("--")
        words = [word.replace("{folder}", folder) for word in words]
        _run_jvm([*options, *args[:end]], [stack_bytes, *words, *args[end + 1 :]])
    except Exception as error:
        os.write(2, f"{error}\n".encode())
        os.abort()
    os._exit(0)


def _run_jvm(options: "list[str]", words: "list[str]") -> None:
    pairs = [field for option in options for field in (os.fsencode(option), None)]
    settings = _Settings(_JNI_VERSION, len(options), (ctypes.c_char_p * len(pairs))(*pairs), True)
    machine, jni = _Pointer(), _Pointer()
    if _LIBRARY.JNI_CreateJavaVM(ctypes.byref(machine), ctypes.byref(jni), ctypes.byref(settings)):
        raise OSError("The JVM could not be created.")
    for code in _LAUNCHER:
        if not (launcher := _call(jni, _DEFINE_CLASS, None, None, code, len(code))):
            raise OSError("The JVM could not load the launcher.")
    text = "\0".join(words).encode("utf-16-le", "surrogatepass")
    argument = _call(jni, _NEW_STRING, text, len(text) // 2)
    method = _call(jni, _FIND_METHOD, launcher, b"launch", b"(Ljava/lang/String;)V")
    _call(jni, _CALL_METHOD, launcher, method, ctypes.byref(argument))
    _call(machine, _DESTROY_VM)  # waits for the program's threads


def _call(interface: _Pointer, place: int, *args: object) -> _Pointer:
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(_Pointer)))[0]
    return _Pointer(_Function(table[place])(interface, *args))
