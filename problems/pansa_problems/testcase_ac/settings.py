"""A folder's `metadata.yaml`, and the title, credit and limits that it gives to the package."""

import re
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from pansa_problems.documents import Section
from pansa_problems.limits import (
    DEFAULT_MEMORY_MIB,
    DEFAULT_TIME_MS,
    MAX_MEMORY_MIB,
    MAX_TIME_MS,
    MIN_MEMORY_MIB,
)
from pansa_problems.messages import Message, message
from pansa_problems.package import Timing
from pansa_problems.reader.metadata import FORMAT_VERSION, Title, with_time_limit

_COLLECTION = "testcase.ac"
_OUTPUT_MIB = 64  # the format states no limit
_HANGUL = re.compile("[가-힣]")
_COPYRIGHT = re.compile(r"^Copyright (?:\(c\) )?(?:[\d, -]+ )?(.{1,100})$", re.MULTILINE)
_LICENCE_NAME = re.compile(r"\s*(.{1,60} Licen[cs]e)$", re.MULTILINE)


@dataclass(frozen=True)
class _Allowance:
    time_factor: int
    more_ms: int
    memory_factor: int
    more_mib: int


# What the judge that these problems come from gave to slower languages, by the kind of problem.
_ALLOWANCES = {
    "boj": {
        "python3": _Allowance(3, 2000, 2, 32),
        "pypy3": _Allowance(3, 2000, 2, 128),
        "java": _Allowance(2, 1000, 2, 16),
    }
}


class Settings(Section):
    title: Title = ""
    link: str = Field("", alias="externalLink")
    authors: dict[str, str] = Field(default_factory=dict)  # by file
    # A limit of 0 is not known, as where each subtask had its own.
    given_time_ms: Annotated[int, Field(ge=0, le=MAX_TIME_MS, alias="timeLimitMs")] = 0
    given_memory_mib: Annotated[int, Field(ge=0, le=MAX_MEMORY_MIB, alias="memoryLimitMb")] = 0
    needs_checker: bool = Field(False, alias="isSpecialJudge")
    has_no_input: bool = Field(False, alias="outputOnly")

    @property
    def time_ms(self) -> int:
        return self.given_time_ms or DEFAULT_TIME_MS

    @property
    def memory_mib(self) -> int:
        return self.given_memory_mib or DEFAULT_MEMORY_MIB


def problem_yaml(settings: Settings, place: Sequence[str], licence: str) -> dict[str, Any]:
    """The same for the same folder, so that an unchanged problem can be told by its files."""
    title = settings.title or " ".join(place)
    limits = {"memory": max(settings.memory_mib, MIN_MEMORY_MIB), "output": _OUTPUT_MIB}
    owner, terms = _COPYRIGHT.search(licence), _LICENCE_NAME.match(licence)
    source = {"name": f"{_COLLECTION} ({terms[1]})" if terms else _COLLECTION}
    authors = list(dict.fromkeys([*settings.authors.values(), *(owner.groups() if owner else ())]))
    return {
        "problem_format_version": FORMAT_VERSION,
        "name": {"ko" if _HANGUL.search(title) else "en": title},
        "uuid": str(uuid.uuid5(uuid.NAMESPACE_URL, "/".join((_COLLECTION, *place)))),
        "source": source | ({"url": settings.link} if settings.link else {}),
        **({"credits": {"authors": authors}} if authors else {}),
        **({"license": "permission", "rights_owner": owner[1]} if owner else {}),
        "limits": with_time_limit(limits, settings.time_ms, Timing()),
    }


def language_limits(settings: Settings, place: Sequence[str]) -> dict[str, dict[str, float]]:
    """The `limits` of `pansa.yaml`."""
    return {
        language: {
            "time_limit": min(settings.time_ms * it.time_factor + it.more_ms, MAX_TIME_MS) / 1000,
            "memory": min(settings.memory_mib * it.memory_factor + it.more_mib, MAX_MEMORY_MIB),
        }
        for language, it in _ALLOWANCES.get(place[0], {}).items()
    }


def limit_notes(settings: Settings) -> Iterator[Message]:
    if not settings.given_time_ms:
        yield message(
            "the folder gives no time limit, so it is %(seconds)s s",
            seconds=DEFAULT_TIME_MS // 1000,
        )
    if not settings.given_memory_mib >= MIN_MEMORY_MIB:
        yield message(
            "the folder's memory limit is missing or too low, so it is %(size)s MiB",
            size=max(settings.memory_mib, MIN_MEMORY_MIB),
        )
