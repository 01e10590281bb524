"""What the readers of other judges' settings files share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from pansa_problems.limits import (
    MAX_MEMORY_MIB,
    MAX_TIME_MS,
    MIN_MEMORY_MIB,
    MIN_TIME_MS,
)
from pansa_problems.package import Comparison, PackageError
from pansa_problems.zips.model import Judging, ZipSubtask
from pansa_problems.zips.pairing import Pair

_MAX_POINTS = 10_000
# testlib's standard checkers that the ICPC default validator can stand in for, with its flags.
_STANDARD_CHECKERS = {
    **dict.fromkeys(("wcmp", "ncmp", "icmp", "hcmp"), ("case_sensitive",)),
    **dict.fromkeys(("yesno", "nyesno"), ()),
    **{f"rcmp{digits}": ("float_tolerance", f"1e-{digits}") for digits in (4, 6, 9)},
}


@dataclass(frozen=True)
class Settings:
    """What a settings file says about judging and about the zip's other files."""

    judging: Judging = field(default_factory=Judging)
    pairs: tuple[Pair, ...] = ()  # empty where the tests are to be found by their names
    replaces_checkers: bool = False  # it names a standard checker, whose copies are not needed


@dataclass(frozen=True)
class Batch:
    """A judge's group of tests. Its parts earn their points apart from each other."""

    name: str
    parts: tuple[ZipSubtask, ...]
    requires: tuple[str, ...] = ()  # the names of earlier batches


def cannot_follow(path: str, setting: str) -> PackageError:
    return PackageError(
        "%(path)s asks for %(setting)s, which Pansa cannot follow; "
        "remove that, or take the file out of the zip",
        path=path,
        setting=f"`{setting[:80]}`",
    )


def listed_file(files: Mapping[str, object], settings_path: str, path: str) -> str:
    """The path of a file that a settings file names, which must be in the zip."""
    if path not in files:
        raise PackageError(
            "%(path)s names %(file)s, which is not in the zip", path=settings_path, file=path[:400]
        )
    return path


def with_limits(judging: Judging, time_ms: int | None, memory_mib: int | None) -> Judging:
    path = judging.settings_path or ""
    if time_ms is not None and not MIN_TIME_MS <= time_ms <= MAX_TIME_MS:
        raise PackageError("%(path)s: the time limit must be from 0.01 to 300 seconds", path=path)
    if memory_mib is not None and not MIN_MEMORY_MIB <= memory_mib <= MAX_MEMORY_MIB:
        raise PackageError("%(path)s: the memory limit must be from 16 to 16384 MiB", path=path)
    return replace(judging, time_limit_ms=time_ms, memory_mib=memory_mib)


def standard_flags(name: str) -> tuple[str, ...] | None:
    """The default validator's flags that stand in for a checker such as `std::wcmp.cpp`, if any."""
    return _STANDARD_CHECKERS.get(name.removeprefix("std::").removesuffix(".cpp"))


def with_standard_checker(judging: Judging, name: str) -> Judging | None:
    """The judging with the comparison of a checker such as `std::wcmp.cpp`, if Pansa has it."""
    flags = standard_flags(name)
    if flags is None:
        return None
    return replace(judging, comparison=Comparison.TOKENS, checker_args=flags)


def with_subtasks(judging: Judging, batches: Iterable[Batch]) -> Judging:
    path = judging.settings_path or ""
    subtasks: list[ZipSubtask] = []
    indexes: dict[str, range] = {}
    for batch in batches:
        if unknown := [name for name in batch.requires if name not in indexes]:
            raise PackageError(
                "%(path)s: subtask %(name)s depends on %(other)s, which is no earlier subtask",
                path=path,
                name=batch.name,
                other=unknown[0],
            )
        requires = tuple(index for name in batch.requires for index in indexes[name])
        indexes[batch.name] = range(len(subtasks), len(subtasks) + len(batch.parts))
        subtasks += (replace(part, requires=requires) for part in batch.parts)
    points = [subtask.points for subtask in subtasks]
    if (
        not all(p.is_finite() and 0 <= p <= _MAX_POINTS for p in points)
        or sum(points) > _MAX_POINTS
    ):
        raise PackageError(
            "%(path)s: the points must add up to between 0 and %(most)s",
            path=path,
            most=_MAX_POINTS,
        )
    return replace(judging, subtasks=tuple(subtasks)) if sum(points, Decimal(0)) else judging
