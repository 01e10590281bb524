"""Files that a problem puts with every solution: a library to call, a driver, or data."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field

FOR_ALL = "default"  # the folder under `include/` for the languages that have none of their own
PYTHON_DRIVER = "__main__.py"

# The solution keeps its file's name, by which tracebacks and hints find its lines.
_STAND_IN = """\
with open(__file__[: -len({module!r}) - 3] + {entry!r}, "rb") as _file:
    exec(compile(_file.read(), {entry!r}, "exec"))
"""


@dataclass(frozen=True)
class Included:
    """What one language's solutions get."""

    sources: Mapping[str, str]
    data_files: Mapping[str, bytes] = field(default_factory=dict)
    driver: str | None = None  # the source that is started in place of the solution
    module: str | None = None  # the name under which a Python driver imports the solution

    def beside(self, files: Mapping[str, str], entry: str) -> tuple[dict[str, str], str | None]:
        """A solution's sources joined by these, and the name that the driver has among them.

        An included file replaces one of the same name, as the format says. But a solution that is
        one file did not choose its name, so then the included file steps aside.
        """
        sources, driver = dict(self.sources), self.driver
        if len(files) == 1 and entry in sources and (entry == driver or not entry.endswith(".py")):
            folder, name = posixpath.split(entry)
            aside = posixpath.join(folder, f"included_{name}")
            sources[aside] = sources.pop(entry)
            driver = aside if driver == entry else driver
        if self.module and f"{self.module}.py" not in files:
            sources[f"{self.module}.py"] = _STAND_IN.format(module=self.module, entry=entry)
        return {**files, **sources}, driver
