"""Dropping the edges of a graph or tree, and renumbering the vertices that remain.

An edge is either deleted, with the vertices that no other edge has, or contracted, so that its two
ends become one. Contracting keeps a tree a tree, and a connected graph connected.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from pansa_grader.diagnosis.shrinking.cuts import (
    counts_what_follows,
    remains_of,
    renamed,
    with_numbers,
)
from pansa_grader.diagnosis.shrinking.layouts import one_each
from pansa_grader.diagnosis.shrinking.lightest import Lightest, Outcome
from pansa_grader.diagnosis.shrinking.spans import Axis, Span, overlap, spans_of
from pansa_grader.diagnosis.shrinking.subsets import Depth, keep_few
from pansa_grader.diagnosis.shrinking.text import Place, Text, width

_HEADER_LINES = 3
_HEADER_TOKENS = 4
_MOST_READINGS = 3
_NAME_DIGITS = 10


@dataclass(frozen=True)
class _Minor:
    """What is left of a graph."""

    edges: Sequence[int]  # by their place in the list of edges
    vertices: Sequence[int]  # rising
    merged: dict[int, int]  # the vertex that each contracted one has become


@dataclass(frozen=True)
class _Graph:
    """One reading of an input as a graph."""

    text: Text
    vertex_count: Place
    edge_count: Place | None  # None in a tree, or wherever the vertices' count gives the edges'
    rows: range
    edges: list[tuple[int, int]]

    @cached_property
    def names(self) -> range:
        first = 0 if any(0 in edge for edge in self.edges) else 1
        return range(first, first + int(self.text.token(self.vertex_count)))

    @cached_property
    def lists_lower_end_first(self) -> bool:
        return len(self.edges) > 2 and all(low < high for low, high in self.edges)

    @cached_property
    def lists(self) -> list[Span]:
        """The spans that have an item for each vertex."""
        found: list[Span] = []
        is_small = len(self.names) <= len(self.text.data)
        for span in spans_of(self.text, self.vertex_count) if is_small else ():
            is_free = not overlap(span.rows, self.rows) and not any(map(span.clashes_with, found))
            if is_free and span.layout.length == len(self.names) and span.rarity <= 2:
                found.append(span)
        return found

    def deleting(self, kept: Sequence[int], also: Sequence[int] = ()) -> _Minor:
        vertices = {*also, *(end for at in kept for end in self.edges[at])}
        return _Minor(kept, sorted(vertices) or self.names[:1], {})

    def contracting(self, kept: Sequence[int]) -> _Minor:
        parents: dict[int, int] = {}

        def root(vertex: int) -> int:
            while vertex in parents:
                parents[vertex] = parents.get(parents[vertex], parents[vertex])  # shortens paths
                vertex = parents[vertex]
            return vertex

        for at in set(range(len(self.edges))).difference(kept):
            low, high = sorted(map(root, self.edges[at]))
            if low != high:
                parents[high] = low
        merged = {vertex: root(vertex) for vertex in list(parents)}
        distinct: dict[frozenset[int], int] = {}
        for at in kept:
            ends = frozenset(merged.get(end, end) for end in self.edges[at])
            if len(ends) == 2:
                distinct.setdefault(ends, at)
        vertices = {vertex for ends in distinct for vertex in ends}
        return _Minor(list(distinct.values()), sorted(vertices) or self.names[:1], merged)

    def inputs(self, minor: _Minor) -> Iterator[bytes]:
        """The minor written out, by each guess at which other numbers name vertices."""
        first = self.names.start

        def rename(value: int) -> int:
            if value not in self.names:
                return value
            return first + max(bisect_right(minor.vertices, minor.merged.get(value, value)) - 1, 0)

        counts = {self.vertex_count: len(minor.vertices)}
        if self.edge_count:
            counts[self.edge_count] = len(minor.edges)
        header = self.vertex_count[0]
        items = [vertex - first for vertex in minor.vertices]
        for lists in dict.fromkeys([tuple(self.lists), tuple(self.lists[:1]), ()]):
            edges = Span(Axis.LINES, self.rows, one_each(len(self.rows)))
            remains = remains_of(self.text, {edges: minor.edges, **dict.fromkeys(lists, items)})
            for at in minor.edges:
                line = remains[self.rows[at]]
                ends = list(map(rename, self.edges[at]))
                if self.lists_lower_end_first:
                    ends.sort()
                remains[self.rows[at]] = [*(b"%d" % end for end in ends), *line[2:]]
            others = [
                row
                for row in remains
                if row > header
                and not any(row in span.rows for span in (edges, *lists))
                and not counts_what_follows(self.text, row)
            ]
            for rows, skipped in (([header, *others], 0), (others, 0), (others, 1), ([], 0)):
                changed = {row: renamed(remains[row], rename, skipped) for row in rows}
                yield self.text.render(with_numbers(remains | changed, counts).values())


def shrink_graphs(lightest: Lightest, depth: Depth) -> None:
    text = lightest.text
    for graph in islice(_readings(text), _MOST_READINGS if lightest.declared.may_be_a_graph else 0):
        everything = range(len(graph.edges))
        ends = (graph.names[0], graph.names[-1])  # a path is often asked for between these
        for reduce in (graph.contracting, graph.deleting, partial(graph.deleting, also=ends)):
            keep = _Keeping(lightest, graph, reduce, depth is Depth.THOROUGH)
            may_have_spare_vertices = reduce != graph.contracting and depth is not Depth.ENDS
            if not (may_have_spare_vertices and keep(everything) is Outcome.KEPT):
                keep_few(len(everything), keep, depth)
            if lightest.data is not text.data:
                return


@dataclass
class _Keeping:
    """Offers the graph with only some of its edges, until that has been refused too often."""

    lightest: Lightest
    graph: _Graph
    reduce: Callable[[Sequence[int]], _Minor]
    thorough: bool
    refused_bytes: int = 0  # since the last valid input

    def __call__(self, kept: Sequence[int]) -> Outcome:
        best = Outcome.HEAVIER
        if self.graph.text.is_too_costly(self.refused_bytes):
            return best
        for data in self.graph.inputs(self.reduce(kept)):
            best = max(best, self.lightest.offer(data))
            self.refused_bytes = 0 if best >= Outcome.PASSES else self.refused_bytes + len(data)
            is_settled = best is Outcome.KEPT or (best is Outcome.PASSES and not self.thorough)
            if is_settled or self.graph.text.is_too_costly(self.refused_bytes):
                break
        return best


def _readings(text: Text) -> Iterator[_Graph]:
    """Counted lines whose first two integers are no larger than an integer near the start."""
    header = {
        place: value
        for row in range(min(len(text.lines), _HEADER_LINES))
        if width(text.lines[row]) <= _HEADER_TOKENS
        for place, value in text.numbers_in(row).items()
        if value > 0
    }
    lists = [
        (span, place)
        for place, value in header.items()
        if value <= len(text.lines)
        for span in spans_of(text, place)
        if span.axis is Axis.LINES and span.rarity <= 2 and len(span.rows) in (value, value - 1)
    ]
    for span, counter in sorted(lists, key=lambda found: (found[1][0], found[0].rarity)):
        if edges := _edges(text, span.rows):
            largest = max(map(max, edges))
            starts_at_one = min(map(min, edges)) > 0
            is_exact = len(edges) == header[counter]
            for place, value in header.items():
                is_before = place < counter and is_exact
                fits = value > max(largest - starts_at_one, 1)
                if fits and (is_before or (place == counter and not is_exact)):
                    yield _Graph(text, place, counter if is_before else None, span.rows, edges)


def _edges(text: Text, rows: range) -> list[tuple[int, int]]:
    lines = text.lines[rows.start : rows.stop]
    if all(len(line) > 1 and _is_name(line[0]) and _is_name(line[1]) for line in lines):
        return [(int(line[0]), int(line[1])) for line in lines]
    return []


def _is_name(token: bytes) -> bool:
    return token.isdigit() and len(token) < _NAME_DIGITS
