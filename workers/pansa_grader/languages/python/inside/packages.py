"""Makes a problem's Python packages importable, though a box may not read their parent folder."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec

# Read by the numerical libraries when they load. Time is that of all threads, so more gain nothing.
_THREAD_COUNTS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")


class _Finder:
    def __init__(self, entries: "dict[str, str]") -> None:
        self._entries = entries

    def find_spec(self, name: str, path: object, target: object = None) -> "ModuleSpec | None":
        # The same function as in `importlib.util`, which is slow to import.
        from _frozen_importlib_external import spec_from_file_location

        entry = self._entries.get(name)
        return spec_from_file_location(name, entry) if entry else None


def offer_packages(entries: "dict[str, str]", preloaded: "Sequence[str]") -> None:
    """`entries` has each package's first file. Runs do not pay for importing `preloaded`."""
    for name in _THREAD_COUNTS:
        os.putenv(name, "1")
    sys.meta_path.append(_Finder(entries))
    had_ctypes = "ctypes" in sys.modules
    for name in preloaded:
        try:
            __import__(name)
        except (Exception, SystemExit):
            continue  # the program will meet it for itself
    sys.stdout.flush()  # or else every run would print what an import did
    if not had_ctypes:
        sys.modules.pop("ctypes", None)  # a run that has imported it ends by the slow way
    if random := sys.modules.get("numpy.random"):
        os.register_at_fork(after_in_child=random.seed)
