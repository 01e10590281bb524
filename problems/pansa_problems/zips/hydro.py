"""Hydro's `config.yaml`: limits, the comparison, and subtasks with their points."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field

from pansa_problems.contents import Content
from pansa_problems.documents import Section, parse_yaml, validate
from pansa_problems.package import Comparison, PackageError, Protocol
from pansa_problems.zips.checkers import unusable_checker
from pansa_problems.zips.model import Judging, ZipSubtask
from pansa_problems.zips.pairing import Pair, find_pairs, named_samples, shared_folder
from pansa_problems.zips.settings import (
    Batch,
    Settings,
    cannot_follow,
    listed_file,
    with_limits,
    with_standard_checker,
    with_subtasks,
)

_Score = Annotated[int, Field(ge=0)]
_QUANTITY = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([a-z]*)")
_MILLISECONDS = {"": 1, "ms": 1, "s": 1000}
_MEBIBYTES = {"": 1.0} | {
    letter + rest: size
    for letter, size in (("k", 1 / 1024), ("m", 1.0), ("g", 1024.0))
    for rest in ("", "b", "ib")
}
_SUBTASK_IN_NAME = re.compile(r"(\d+)[-_]\d+\.[^/]*$")
_EXACT = ("case_sensitive", "space_change_sensitive")
_PROTOCOLS = {"kattis": Protocol.ICPC, "testlib": Protocol.TESTLIB}


class _Limited(Section):
    time: str | None = None
    memory: str | None = None


class _Case(_Limited):
    id: int | None = None
    input: str
    output: str
    score: _Score = 0


class _Subtask(_Limited):
    id: int | None = None
    type: str = "min"
    score: _Score = 0
    requires: tuple[int, ...] = Field((), alias="if")
    cases: tuple[_Case, ...] = ()


class _Config(_Limited):
    type: str = "default"
    checker_type: str = "default"
    checker: str | dict[str, str] = ""
    cases: tuple[_Case, ...] = ()
    subtasks: tuple[_Subtask, ...] = ()
    detail: Any = None  # how much a result shows, which decides no verdict


def read_hydro(path: str, text: str, files: Mapping[str, Content]) -> Settings:
    config = validate(_Config, path, parse_yaml(path, text))
    _refuse_other_keys(path, config)
    if config.type != "default":
        raise cannot_follow(path, f"type: {config.type}")
    if config.cases and config.subtasks:
        raise cannot_follow(path, "cases + subtasks")
    given = (_Subtask(type="sum", cases=config.cases),) if config.cases else config.subtasks
    found = [] if all(subtask.cases for subtask in given) else find_pairs(files)[0]
    subtasks = [_with_cases(path, number, one, found) for number, one in enumerate(given, start=1)]
    for section in (*subtasks, *(case for subtask in subtasks for case in subtask.cases)):
        _refuse_other_keys(path, section)
    judging = with_limits(
        _comparison(path, config, files),
        _limit(path, "time", _MILLISECONDS, config, subtasks),
        _limit(path, "memory", _MEBIBYTES, config, subtasks),
    )
    return Settings(with_subtasks(judging, _batches(path, subtasks)), _pairs(path, subtasks, files))


def _refuse_other_keys(path: str, section: Section) -> None:
    for key, value in (section.model_extra or {}).items():
        if value:
            raise cannot_follow(path, key)


def _comparison(path: str, config: _Config, files: Mapping[str, Content]) -> Judging:
    judging = Judging(settings_path=path)
    if config.checker_type == "default":
        return replace(judging, comparison=Comparison.LINES)
    if config.checker_type == "strict":
        return replace(judging, comparison=Comparison.TOKENS, checker_args=_EXACT)
    name = config.checker if isinstance(config.checker, str) else config.checker.get("file", "")
    if not name:
        raise cannot_follow(path, f"checker_type: {config.checker_type}")
    checker = shared_folder([path]) + name
    is_built_in = config.checker_type == "testlib" and checker not in files
    if is_built_in and (standard := with_standard_checker(judging, name)):
        return standard
    if config.checker_type not in _PROTOCOLS:
        raise unusable_checker(checker, path)
    return replace(
        judging,
        checker_path=listed_file(files, path, checker),
        checker_protocol=_PROTOCOLS[config.checker_type],
        full_points=Decimal(1) if config.checker_type == "testlib" else None,
    )


def _with_cases(path: str, number: int, given: _Subtask, found: list[Pair]) -> _Subtask:
    """The subtask with its id, and its cases by their paths in the zip."""
    folder, number = shared_folder([path]), number if given.id is None else given.id
    cases = [
        case.model_copy(update={"input": folder + case.input, "output": folder + case.output})
        for case in given.cases
    ] or [  # with none listed, `2-1.in` belongs to subtask 2, and `7.in` to the first
        _Case(input=pair.input, output=pair.output)
        for pair in found
        if pair.input and pair.output and _subtask_number(pair.input) == number
    ]
    if not cases:
        raise PackageError("%(path)s: subtask %(name)s has no tests", path=path, name=number)
    return given.model_copy(update={"id": number, "cases": tuple(cases)})


def _subtask_number(path: str) -> int:
    return int(named[1]) if (named := _SUBTASK_IN_NAME.search(path)) else 1


def _limit(
    path: str, key: str, units: Mapping[str, float], config: _Config, subtasks: list[_Subtask]
) -> int | None:
    """The limit that every test has. Pansa has no limits for single tests."""
    overall = getattr(config, key)
    texts = {
        getattr(case, key) or getattr(subtask, key) or overall
        for subtask in subtasks
        for case in subtask.cases
    }
    limits = {text and _quantity(path, key, text, units) for text in texts or {overall}}
    if len(limits) > 1:
        raise PackageError(
            "%(path)s gives some tests a `%(key)s` of their own, and Pansa has one for all",
            path=path,
            key=key,
        )
    return None if (limit := limits.pop()) in (None, "") else int(limit)


def _quantity(path: str, key: str, text: str, units: Mapping[str, float]) -> int:
    parts = _QUANTITY.fullmatch(text.strip().lower())
    if not parts or parts[2] not in units:
        raise cannot_follow(path, f"{key}: {text}")
    return round(float(parts[1]) * units[parts[2]])


def _batches(path: str, subtasks: list[_Subtask]) -> Iterator[Batch]:
    subtasks = sorted(subtasks, key=lambda subtask: subtask.id or 0)
    for subtask, score in zip(subtasks, _shares(100, [s.score for s in subtasks]), strict=True):
        names, own = [case.input for case in subtask.cases], [c.score for c in subtask.cases]
        if subtask.type == "sum":
            shares = zip(_shares(score, own), names, strict=True)
            parts = tuple(ZipSubtask(Decimal(share), (name,)) for share, name in shares)
        elif subtask.type == "min":
            parts = (ZipSubtask(Decimal(min(one or score for one in own)), tuple(names)),)
        else:
            raise cannot_follow(path, f"type: {subtask.type}")
        yield Batch(str(subtask.id), parts, tuple(map(str, subtask.requires)))


def _shares(total: int, scores: Sequence[int]) -> list[int]:
    """The scores, with what is left of the total dealt out to the zeros; the last get the more."""
    count = scores.count(0)
    left = max(total - sum(scores), 0)
    dealt = ((left + place) // count for place in range(count))
    return [score or next(dealt) for score in scores]


def _pairs(path: str, subtasks: list[_Subtask], files: Mapping[str, Content]) -> tuple[Pair, ...]:
    outputs: dict[str, str] = {}
    for case in (case for subtask in subtasks for case in subtask.cases):
        output = listed_file(files, path, case.output)
        if (other := outputs.setdefault(listed_file(files, path, case.input), output)) != output:
            raise PackageError(
                "%(one)s and %(other)s belong to the same test, and differ", one=other, other=output
            )
    samples = named_samples(outputs)
    return tuple(Pair(name, output, name in samples) for name, output in outputs.items())
