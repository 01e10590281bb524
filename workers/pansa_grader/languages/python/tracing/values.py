"""Values as short texts, for a trace. This file runs in a box, on any supported interpreter.

Invariant: no code of the program's runs here. A value is known by its type alone and read through
the built-in types' own methods, so no `__repr__`, `__iter__`, `__getattr__`, `__hash__`, property
or metaclass is ever reached, and no iterator is advanced.
"""

import sys
from collections import OrderedDict, deque
from itertools import islice
from types import GetSetDescriptorType, MemberDescriptorType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

CUT = "\u2026"
WIDTH = 200
_DEEPEST = 4
_MOST_INT_BITS = 600
_MOST_ORDERED_KEYS = 1000
_name_of = vars(type)["__name__"].__get__
_bases_of = vars(type)["__mro__"].__get__
_members_of = vars(type)["__dict__"].__get__
_SEQUENCES: "tuple[tuple[Any, str, str], ...]" = (
    (list, "[", "]"),
    (tuple, "(", ")"),
    (set, "{", "}"),
    (frozenset, "{", "}"),
    (deque, "[", "]"),
)
# Types of the standard library whose own `repr` is safe, by module.
_TRUSTED = (("decimal", "Decimal"), ("fractions", "Fraction"), ("datetime", "date"))


def shown(value: "Any") -> str:
    """The value on one line of at most WIDTH characters. What is cut off is never looked at."""
    text = ""
    for piece in _pieces(value, ()):
        text += piece
        if len(text) > WIDTH:
            return text[: WIDTH - 1] + CUT
    return text


def shown_error(error: BaseException) -> str:
    arguments = vars(BaseException)["args"].__get__(error)
    return (_title(type(error)) + "(" + ", ".join(map(shown, arguments[:3])) + ")")[:WIDTH]


def _title(kind: type) -> str:
    return repr(str.__getitem__(_name_of(kind), slice(40)))[1:-1]


def _pieces(value: "Any", outer: "tuple[int, ...]") -> "Iterator[str]":
    kind = type(value)
    if (simple := _simple(value, kind)) is not None:
        yield simple
    elif id(value) in outer or len(outer) >= _DEEPEST:
        yield CUT
    else:
        yield from _compound(value, kind, (*outer, id(value)))


def _simple(value: "Any", kind: type) -> "str | None":
    if value is None or kind is bool or kind is range or kind is complex:
        return repr(value)
    if issubclass(kind, int):
        bits = int.bit_length(value)
        return int.__repr__(value) if bits <= _MOST_INT_BITS else f"<int of {bits} bits>"
    if issubclass(kind, float):
        return float.__repr__(value)
    base: Any
    for base in (str, bytes, bytearray):
        if issubclass(kind, base):
            return repr(base.__getitem__(value, slice(WIDTH)))
    return None


def _compound(value: "Any", kind: type, outer: "tuple[int, ...]") -> "Iterator[str]":
    for base, opening, closing in _SEQUENCES:
        if issubclass(kind, base):
            length = base.__len__(value)
            if base is tuple and length == 1:
                closing = ",)"
            if opening == "{" and not length:
                return iter((_title(kind) + "()",))
            if kind is not base or base is frozenset or base is deque:
                opening, closing = _title(kind) + "(" + opening, closing + ")"
            return _listed(opening, (_pieces(it, outer) for it in base.__iter__(value)), closing)
    if issubclass(kind, dict) and (items := _items(value, kind)) is not None:
        pairs = (_listed("", (_pieces(it, outer) for it in pair), "", ": ") for pair in items)
        if kind is dict:
            return _listed("{", pairs, "}")
        return _listed(_title(kind) + "({", pairs, "})")
    if any(kind is getattr(sys.modules.get(module), name, None) for module, name in _TRUSTED):
        return iter((repr(value),))
    if _is_the_programs(kind) and not issubclass(kind, (type, dict)):
        named = (_listed(f"{name}=", [_pieces(it, outer)], "") for name, it in _fields(value, kind))
        return _listed(_title(kind) + "(", named, ")")
    return iter((f"<{_title(kind)}>",))


def _items(value: "Any", kind: type) -> "Iterable[tuple[Any, Any]] | None":
    """None for an OrderedDict whose order cannot be had without hashing the program's objects."""
    if not issubclass(kind, OrderedDict):
        return dict.items(value)  # a Counter too, which its own `repr` would sort
    is_plain = all(type(key) is int or type(key) is str for key in dict.keys(value))
    is_safe = kind is OrderedDict and len(value) <= _MOST_ORDERED_KEYS and is_plain
    return OrderedDict.items(value) if is_safe else None


def _is_the_programs(kind: type) -> bool:
    module = _members_of(kind).get("__module__")
    return type(module) is str and module in ("__main__", "main")


def _fields(value: "Any", kind: type) -> "Iterator[tuple[str, Any]]":
    """An object's attributes, from the descriptors that the interpreter made for its classes."""
    for base in filter(_is_the_programs, _bases_of(kind)):
        for name, member in _members_of(base).items():
            found = []
            if type(member) is GetSetDescriptorType and member.__name__ == "__dict__":
                found = list(islice(dict.items(member.__get__(value)), WIDTH))
            elif type(member) is MemberDescriptorType:
                try:
                    found = [(name, member.__get__(value))]
                except AttributeError:  # a slot that is not set
                    continue
            yield from (pair for pair in found if type(pair[0]) is str and pair[0].isidentifier())


def _listed(
    opening: str, parts: "Iterable[Iterator[str]]", closing: str, between: str = ", "
) -> "Iterator[str]":
    yield opening
    for number, part in enumerate(parts):
        if number:
            yield between
        yield from part
    yield closing
