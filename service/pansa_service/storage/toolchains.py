"""A set of toolchains in one column, such as "[cpp][python3]", so that SQL can compare sets."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Dialect, Text, TypeDecorator, func, type_coerce
from sqlalchemy.orm import InstrumentedAttribute

Column = InstrumentedAttribute[frozenset[str]]


class Toolchains(TypeDecorator[frozenset[str]]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: frozenset[str] | None, dialect: Dialect) -> str:
        return "".join(f"[{name}]" for name in sorted(value or ()))

    def process_result_value(self, value: str | None, dialect: Dialect) -> frozenset[str]:
        return frozenset(value[1:-1].split("][") if value else ())


def all_among(needed: Column, installed: Collection[str]) -> ColumnElement[bool]:
    """Whether the installed toolchains account for every character of the needed ones.

    This is a sum, because SQLite cannot parse more than about thirty nested calls of `replace`.
    """
    text = type_coerce(needed, Text)
    length: ColumnElement[int] = func.length(text)
    rests = [func.length(func.replace(text, f"[{name}]", "")) for name in sorted(installed)]
    return sum(rests, length) == length * len(rests)


def allows(allowed: Column, language: InstrumentedAttribute[str]) -> ColumnElement[bool]:
    """Whether a column of the languages that are allowed holds this one, or is empty."""
    names = type_coerce(allowed, Text)
    return (names == "") | names.contains("[" + language + "]")


def together(language: InstrumentedAttribute[str], others: Column) -> ColumnElement[str]:
    return "[" + language + "]" + type_coerce(others, Text)
