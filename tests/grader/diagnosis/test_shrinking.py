"""Shrinking, with plain functions in place of a validator and a program."""

from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pansa_grader.diagnosis.shrinking import Declared, Scale, Text, edited, explore, shrink
from pansa_problems.input_format import Integers, Table


class Reader:
    """A strict reader of lines, with which each grammar below is written."""

    def __init__(self, data):
        assert data.endswith(b"\n")
        self.lines = iter(data.decode()[:-1].split("\n"))

    def word(self, alphabet, length=None):
        line = next(self.lines)
        assert line
        assert set(line) <= set(alphabet)
        assert length in (None, len(line))
        return line

    def ints(self, count=None, low=-(10**9), high=10**9):
        values = [int(token) for token in next(self.lines).split(" ")]
        assert count in (None, len(values))
        assert all(low <= value <= high for value in values)
        return values

    def count(self):
        return self.ints(1, 1)[0]


def parsed(grammar, data):
    """What the grammar reads from the input, or None if the input breaks it."""
    try:
        reader = Reader(data)
        value = grammar(reader)
    except (AssertionError, ValueError, StopIteration, RuntimeError):
        return None
    return value if next(reader.lines, None) is None else None


def lightest_of(grammar, text, fails, asked=None, **options):
    def is_valid(data):
        if asked is not None:
            asked.append(len(data))
        return parsed(grammar, data) is not None

    def checked(data):
        value = parsed(grammar, data)
        assert value is not None, "an invalid candidate was run"
        return fails(value)

    assert checked(text.encode())
    return shrink(text.encode(), is_valid, checked, **options)


def shrunk(grammar, text, fails, asked=None, **options):
    return lightest_of(grammar, text, fails, asked, **options).data.decode()


def lines(*rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def number(r):
    return r.count()


def any_number(r):
    return int(r.word("0123456789"))


def a_list(r):
    return r.ints(r.count())


def doubled(r):
    return r.ints(2 * r.count())


def gaps(r):
    n = r.count()
    return r.ints(n - 1), r.ints(n)


def square(r):
    n = r.count()
    return [r.ints(n) for _ in range(n)]


def paired(r):
    n = r.count()
    return r.ints(n), [r.ints(2) for _ in range(n)]


def board(r):
    n, m, k = r.ints(3, 0)
    assert min(n, m) >= 1
    assert 1 <= k <= max(n, m)
    return n, m, k, "".join([r.word(".*", m) for _ in range(n)])


def maze(r):
    n, m = r.ints(2, 1)
    return [r.word("01", m) for _ in range(n)]


def brackets(r):
    word = rest = r.word("()")
    while "()" in rest:
        rest = rest.replace("()", "")
    assert not rest
    return word


def permutation(r):
    values = a_list(r)
    assert sorted(values) == list(range(1, len(values) + 1))
    return values


def thrice(r):
    word = r.word("abcxyz")
    assert word == word[: len(word) // 3] * 3
    return word


def is_connected(n, edges):
    neighbours = [[] for _ in range(n + 1)]
    for u, v, *_ in edges:
        neighbours[u].append(v)
        neighbours[v].append(u)
    reached, waiting = {1}, [1]
    while waiting:
        new = set(neighbours[waiting.pop()]) - reached
        reached |= new
        waiting += new
    return len(reached) == n


def tree(r):
    n = r.count()
    weights, edges = r.ints(n), [r.ints(2, 1, n) for _ in range(n - 1)]
    assert is_connected(n, edges)
    return weights, edges


def parents(r):
    values = r.ints(r.count() - 1, 1)
    assert all(parent < child for child, parent in enumerate(values, 2))
    return values


def graph(r):
    n, m = r.ints(2, 1)
    edges = [r.ints(3, 1) for _ in range(m)]
    assert all(u != v and max(u, v) <= n for u, v, _ in edges)
    assert len({frozenset(edge[:2]) for edge in edges}) == m
    assert is_connected(n, edges)
    return edges, r.ints(1, 1, n)[0]


def queries(r):
    values = a_list(r)
    ranges = [r.ints(2, 1, len(values)) for _ in range(r.count())]
    assert all(low <= high for low, high in ranges)
    return [values[low - 1 : high] for low, high in ranges]


def cases(r):
    return [[r.ints(2) for _ in range(r.count())] for _ in range(r.count())]


def until_zero(r):
    found = []
    while n := r.ints(1, 0)[0]:
        found.append([r.ints(2) for _ in range(n)])
    return found


def ragged(r):
    rows = [r.ints() for _ in range(r.count())]
    assert all(row[0] == len(row) - 1 > 0 for row in rows)
    return [row[1:] for row in rows]


def has_a_fork(edges):
    return max(Counter(end for edge in edges for end in edge).values(), default=0) > 2


def holds_77(value):
    return value == 77 or (isinstance(value, list | tuple) and any(map(holds_77, value)))


@pytest.mark.parametrize(
    ("grammar", "text", "fails", "least"),
    [
        (a_list, "8\n5 -3 9 77 1 2 -60 4\n", lambda v: max(v) > 50, "1\n51\n"),
        (a_list, "4\n731 5 731 12\n", lambda v: len(set(v)) < len(v) and min(v), "2\n1 1\n"),
        (doubled, "3\n1 2 3 77 5 6\n", holds_77, "1\n0 77\n"),
        (gaps, "5\n1 2 77 4\n5 6 7 8 9\n", holds_77, "2\n77\n0 0\n"),
        (square, "3\n0 0 77\n0 0 0\n0 0 0\n", holds_77, "1\n77\n"),
        (
            square,
            "4\n1 2 3 9\n5 6 7 8\n1 2 3 4\n-9 6 7 8\n",
            lambda rows: rows[0][-1] > 0 > rows[-1][0],
            "2\n0 1\n-1 0\n",
        ),
        (paired, "3\n1 2 3\n4 5\n6 77\n8 9\n", holds_77, "1\n0\n0 77\n"),
        (
            board,
            "3 4 4\n.*..\n**.*\n...*\n",
            lambda b: b[2] == max(b[:2]) and "*" in b[3],
            "1 1 1\n*\n",
        ),
        (board, "4 4 3\n" + "....\n" * 4, lambda b: b[0] == b[1] == b[2] + 1, "2 2 1\n..\n..\n"),
        (board, "2 2 1\n*.\n.*\n", lambda b: b[3].count("*") > 1, "1 2 1\n**\n"),
        (maze, "3 4\n1011\n0110\n1101\n", lambda rows: "010" in rows[-1] + "0", "1 2\n01\n"),
        (brackets, "(()((())))()(())\n", lambda word: "(((" in word, "((()))\n"),
        (lambda r: r.word("abcxyz"), "zyxxcba\n", lambda w: len(set(w)) < len(w), "aa\n"),
        (thrice, "abzc" * 3 + "\n", lambda word: "z" in word, "zzz\n"),
        (any_number, "778" + "5" * 30 + "\n", lambda n: n == 11 or n > 99, "11\n"),
        (lambda r: r.ints(3), "50 50 9\n", lambda v: v[0] == v[1] > 0, "1 1 0\n"),
        (permutation, "6\n2 4 6 5 1 3\n", lambda v: v[0] < v[-1] < max(v), "3\n1 3 2\n"),
        (parents, "7\n1 2 3 4 4 4\n", lambda v: max(map(v.count, v)) > 2, "4\n1 1 1\n"),
        (queries, "6\n1 2 3 4 77 6\n3\n1 2\n4 6\n2 3\n", holds_77, "1\n77\n1\n1 1\n"),
        (cases, "3\n1\n1 2\n3\n3 4\n77 6\n7 8\n2\n9 9\n8 8\n", holds_77, "1\n1\n77 0\n"),
        (until_zero, "1\n1 2\n3\n3 4\n77 6\n7 8\n2\n9 9\n8 8\n0\n", holds_77, "1\n77 0\n0\n"),
        (ragged, "3\n2 5 6\n4 1 2 77 3\n1 9\n", holds_77, "1\n1 77\n"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_each_kind_of_input_shrinks_to_its_least(grammar, text, fails, least):
    assert shrunk(grammar, text, fails) == least


def test_a_tree_is_renumbered_and_keeps_the_weights_of_its_vertices():
    text = "8\n1 2 3 4 5 6 77 8\n8 3\n3 6\n1 8\n6 7\n7 2\n4 5\n7 5\n"

    def forks_at_77(value):
        weights, edges = value
        return 77 in weights and sum(weights.index(77) + 1 in edge for edge in edges) > 2

    weights, edges = parsed(tree, shrunk(tree, text, forks_at_77).encode())
    assert (sorted(weights), len(edges)) == ([0, 0, 0, 77], 3)


def test_a_connected_graph_is_renumbered_with_the_value_that_names_a_vertex():
    text = "6 7\n1 4 5\n4 2 9\n2 6 8\n6 3 2\n3 5 77\n5 6 4\n1 2 3\n5\n"

    def starts_at_77(value):
        edges, start = value
        return any(weight == 77 and start in ends for *ends, weight in edges)

    assert shrunk(graph, text, starts_at_77) in ("2 1\n1 2 77\n1\n", "2 1\n2 1 77\n1\n")


@pytest.mark.parametrize(
    ("fails", "least"),
    [
        (lambda n: n >= 61_234, 61_234),
        (lambda n: n in (7, 99_990), 7),
        (lambda n: n % 330 == 0, 330),
        (lambda n: n > 40_000 and n % 3 == 0, 40_002),
    ],
    ids=["monotone", "rare and small", "periodic", "patchy past a threshold"],
)
def test_a_lone_integer_shrinks_to_the_least_that_fails(fails, least):
    assert shrunk(number, "99990\n", fails) == f"{least}\n"


def test_a_slow_program_gets_near_the_least_in_few_runs():
    runs = []
    assert shrunk(number, "99990\n", lambda n: runs.append(n) or n >= 1234) == "1234\n"
    assert runs.index(1234) < 40


def test_a_list_of_a_megabyte_is_read_only_a_few_times():
    values = Random(1).choices(range(10**8, 10**9), k=100_000)
    values[61_803] = 77
    text, asked = lines([len(values)], values), []
    assert shrunk(a_list, text, lambda values: 77 in values, asked) == "1\n77\n"
    assert sum(asked) < 8 * len(text)


def test_a_large_tree_is_read_only_a_few_times():
    random, n = Random(1), 5000
    names = random.sample(range(1, n + 1), n)
    edges = random.sample([(names[v], names[random.randrange(v)]) for v in range(1, n)], n - 1)
    text, asked = lines([n], [10**6] * n, *edges), []
    result = shrunk(tree, text, lambda value: has_a_fork(value[1]), asked)
    assert result.startswith("4\n0 0 0 0\n")
    assert sum(asked) < 30 * len(text)


def test_one_edge_in_the_middle_of_a_large_graph_is_found_in_few_readings():
    def edges(r):
        n, m = r.ints(2, 1)
        rows = [r.ints(3, 1) for _ in range(m)]
        assert all(low < high <= n for low, high, _ in rows)
        return [weight for *_, weight in rows]

    rows = [(at % 900 + 1, at % 97 + 901, 10**6 + at) for at in range(3000)]
    rows[1701] = (55, 900, 77)
    text, asked = lines([1000, 3000], *rows), []
    assert shrunk(edges, text, lambda weights: 77 in weights, asked) == "2 1\n1 2 77\n"
    assert sum(asked) < 20 * len(text)


def test_cells_that_are_already_clear_cost_nothing():
    text, asked = "16 16 1\n" + ("." * 16 + "\n") * 16, []
    assert shrunk(board, text, lambda b: b[:2] == (16, 16), asked) == text
    assert len(asked) < 2 * 16 * 16


def test_an_integer_within_a_word_is_lowered():
    def fraction(r):
        above, below = r.word("0123456789/").split("/")
        return int(above), int(below)

    assert shrunk(fraction, "100/1000\n", lambda f: f[1] > f[0] > 6) == "7/8\n"


def test_a_keyword_gives_way_to_a_shorter_one_from_the_samples():
    def colours(r):
        words = [next(r.lines), next(r.lines)]
        assert set(words) <= {"red", "blue", "white"}
        return words

    result = shrunk(colours, "white\nwhite\n", lambda w: w[0] != "red", samples=[b"red\nblue\n"])
    assert result == "blue\nred\n"


def test_a_declared_order_of_characters_is_followed():
    def word(r):
        return r.word(".*", 3)

    assert shrunk(word, ".*.\n", bool) == "...\n"
    assert shrunk(word, ".*.\n", bool, declared=Declared.of((Table(1, 3, "*."),))) == "***\n"


def test_declared_counts_save_questions_and_change_no_result():
    declared = Declared.of((Integers(("N", "M", "K")), Table("N", "M", ".*")))
    text, guessing, knowing = "3 3 2\n.*.\n**.\n..*\n", [], []

    def fails(value):
        return value[3].count("*") > 1

    assert shrunk(board, text, fails, guessing) == shrunk(
        board, text, fails, knowing, declared=declared
    )
    assert len(knowing) < len(guessing)


def test_exploring_finds_the_values_that_a_shorter_input_needs():
    lightest = lightest_of(a_list, "4\n30 30 30 30\n", lambda values: sum(values) >= 120)
    assert lightest.data.startswith(b"4\n")
    explore(lightest, Random(1), 200)
    assert lightest.data == b"1\n120\n"


def test_exploring_finds_the_values_that_a_shorter_number_needs():
    lightest = lightest_of(lambda r: r.ints(2, 0), "0 50\n", lambda v: v[1] == 50 or min(v) > 1)
    assert lightest.data == b"0 50\n"
    explore(lightest, Random(1), 100)
    assert lightest.data == b"2 2\n"


@pytest.mark.parametrize(
    ("grammar", "text"),
    [(a_list, "3\n1 2 3\n"), (maze, "2 3\n101\n011\n"), (queries, "2\n4 5\n2\n1 2\n2 2\n")],
)
def test_edits_of_a_sample_are_often_valid_and_some_are_longer(grammar, text):
    random = Random(1)
    made = {edited(Text(text.encode()), random, may_grow=True) for _ in range(200)}
    valid = [data for data in made if parsed(grammar, data) is not None]
    assert len(valid) > 20
    assert max(data.count(b" ") + data.count(b"\n") for data in valid) > len(text.split())


TOKENS = st.sampled_from([b"0", b"1", b"2", b"3", b"4", b"-7", b"01", b"ab", b"", b"1.5", b"\xff"])
TEXTS = st.lists(st.lists(TOKENS, max_size=4).map(b" ".join), max_size=7).map(b"\n".join)


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(TEXTS, st.integers(2, 5))
def test_whatever_the_text_the_result_is_valid_failing_and_no_heavier(data, modulus):
    def is_valid(candidate):
        return candidate.count(b"\n") % 2 == data.count(b"\n") % 2

    def fails(candidate):
        return (sum(candidate) - sum(data)) % modulus == 0

    result = shrink(data, is_valid, fails).data
    assert is_valid(result)
    assert fails(result)
    assert Scale().weight(result) <= Scale().weight(data)
    random = Random(modulus)
    assert all(isinstance(edited(Text(data), random, may_grow=True), bytes) for _ in range(20))
