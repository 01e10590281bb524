"""Run as a script, unconfined: prints what a box needs to know about this interpreter.

With no arguments it prints the interpreter's path and version. Given the paths of the box's
modules, it prints the files that the interpreter needs, and those modules compiled. Given
`--packages` or `--libraries` and the paths of such, it prints the shared libraries that they need.
"""

import marshal
import os
import sys

PLAIN_MARSHAL = 2  # the version of the format that every interpreter shares


def identity() -> object:
    name = {"cpython": "CPython", "pypy": "PyPy"}.get(sys.implementation.name, "Python")
    description = f"{name} {dotted(sys.implementation.version)}"
    if name != "CPython":
        description += f" (Python {dotted(sys.version_info)})"
    # A virtual environment adds only packages, and programs may not use those.
    executable = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    return executable, description, tuple(sys.version_info[:2])


def dotted(version: "tuple[object, ...]") -> str:
    return ".".join(map(str, version[:3]))


def needs(modules: "list[str]") -> object:
    folders = [folder for folder in sys.path if os.path.isdir(folder)]
    code = marshal.dumps(list(map(compiled, modules)))
    return folders, zone_folders(), shared_libraries(c_modules(folders)), code


def zone_folders() -> "list[str]":
    try:
        from zoneinfo import TZPATH
    except ImportError:
        return []
    return [folder for folder in TZPATH if os.path.isdir(folder)]


def compiled(path: str) -> object:
    """A module's full name and its code."""
    name = path[path.rindex("/pansa_") + 1 :].removesuffix(".py").replace("/", ".")
    with open(path, "rb") as file:
        code = compile(file.read(), "<sandbox>", "exec", optimize=2)
    return name, code


def c_modules(folders: "list[str]") -> "list[str]":
    return [
        os.path.join(folder, name)
        for folder in folders
        for name in os.listdir(folder)
        if name.endswith(".so") and not name.startswith(("_test", "_xx", "xx"))
    ]


def shared_libraries(paths: "list[str]") -> "list[str]":
    """Load these libraries, and ask the loader which files that took, by its own names for them."""
    import ctypes

    libc = ctypes.CDLL(None)
    libc.dlopen(b"libgcc_s.so.1", os.RTLD_LAZY)  # the C library loads it to end a thread
    for path in paths:
        libc.dlopen(os.fsencode(path), os.RTLD_LAZY)
    found = []

    def note(info: "ctypes._Pointer[ctypes.c_char_p]", size: int, data: int) -> int:
        found.append(os.fsdecode(info[1]))  # dlpi_name
        return 0

    callback = ctypes.CFUNCTYPE(
        ctypes.c_int, ctypes.POINTER(ctypes.c_char_p), ctypes.c_size_t, ctypes.c_void_p
    )
    libc.dl_iterate_phdr(callback(note), None)
    return [path for path in found if os.path.isabs(path)]


def package_libraries(paths: "list[str]") -> "list[str]":
    """Import the packages, so that one which was built for another Python fails here."""
    sys.path += map(os.path.dirname, paths)
    sys.stdout = sys.stderr
    for path in paths:
        __import__(os.path.basename(path).removesuffix(".py"))
    return shared_libraries(c_modules([folder for path in paths for folder, _, _ in os.walk(path)]))


if __name__ == "__main__":
    del sys.path[0]
    output = sys.stdout.buffer
    if sys.argv[1:2] == ["--packages"]:
        answer: object = package_libraries(sys.argv[2:])
    elif sys.argv[1:2] == ["--libraries"]:
        answer = shared_libraries(sys.argv[2:])
    else:
        answer = needs(sys.argv[1:]) if sys.argv[1:] else identity()
    output.write(marshal.dumps(answer, PLAIN_MARSHAL))  # type: ignore[arg-type]
