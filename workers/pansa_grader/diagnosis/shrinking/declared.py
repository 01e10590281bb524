"""What the shrinker takes from a declared `input` shape, with which it has less to guess."""

from dataclasses import dataclass
from itertools import takewhile

from pansa_grader.diagnosis.shrinking.text import Place
from pansa_problems.input_format import InputFormat, Integers, Table


@dataclass(frozen=True)
class Declared:
    simplest_first: bytes = b""  # the characters of the tables
    counts: frozenset[Place] | None = None  # all the integers that count something, if known
    parameters: tuple[Place, ...] = ()  # the other integers before the first table
    may_be_a_graph: bool = True

    @classmethod
    def of(cls, shape: InputFormat | None) -> "Declared":
        """Read a shape. The counts' places are known only if all come before the first table."""
        if not shape:
            return cls()
        tables = [part for part in shape if isinstance(part, Table)]
        header = takewhile(lambda part: isinstance(part, Integers), shape)
        places = {
            name: (row, column)
            for row, part in enumerate(header)
            if isinstance(part, Integers)
            for column, name in enumerate(part.names)
        }
        names = {size for t in tables for size in (t.rows, t.columns) if isinstance(size, str)}
        counts = frozenset(places[name] for name in names) if names <= set(places) else None
        characters = "".join(table.characters or "" for table in tables)
        has_records = any(isinstance(table.columns, int) for table in tables)
        parameters = tuple(place for name, place in places.items() if name not in names)
        return cls(characters.encode(), counts, parameters, may_be_a_graph=has_records)
