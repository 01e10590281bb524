import pytest

from pansa_service.copies.likeness import Comparison
from pansa_service.copies.tokens import MAX_TOKENS, tokens_of
from tests.support.results import send

ORIGINAL = """\
import sys
def best(values, limit):
    total = top = 0
    for value in values:
        total = max(total + value, value)
        if total > top and total % limit != 3:
            top = total
    return top
count = int(input())
print(best([int(word) for word in input().split()][:count], 7))
"""
DISGUISED = '''\
def f(xs,m):
  """All my own."""
  s=t=0   # <script>alert(1)</script>

  for x in xs:
    s=max(s+x,
          x)
    if s>t and s%m!=3: t=s
  return t
n=int(input())
print(f([int(w) for w in input().split()][:n],7))
'''
INDEPENDENT = """\
n = int(input())
numbers = list(map(int, input().split()))
sums = [sum(numbers[i:j]) for i in range(n) for j in range(i + 1, n + 1)]
while sums and sums[-1] < 0:
    sums.pop()
print(max(sums or [0]))
"""
PATH = "/rounds/hw/problems/tiny/similarity"


def texts(source, language="python3"):
    return [token.text for token in tokens_of(source, language)]


def compared(*sources, starters=()):
    read = [[tokens_of(text, "python3") for text in texts] for texts in (sources, starters)]
    return Comparison(*read)


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("python3", ORIGINAL, DISGUISED),
        ("python3", "sum = 'a b'\nprint(sum)", 'total="a b";print(total)'),
        (
            "cpp",
            "#include <cstdio>\nint main() { int n; if (n) { n += 2; } }",
            "using namespace std;\nint main()\n{\n  int 개수; // a count\n  if (개수) 개수+=2;\n}",
        ),
        ("python3", "n = 1\nprint(n)", "import os; package = 1\nfrom a import b\nprint(package)"),
        ("cpp", "int main() {}", "using namespace std; int main() {}"),
        ("java", "class A {}", "package hw; import static a.B.*; class A {}"),
        ("c", "int f(int a) { return a * 2; }", "/* twice */ int\ntwice(int b){return b*2;}"),
        (
            "java",
            "import java.util.*;\nclass A { int f(int a) { return a; } }",
            "package hw;\nclass Main {\n  /** Doc. */\n  int same(int b) {\n return b; }\n}",
        ),
    ],
)
def test_names_comments_and_layout_make_no_difference(language, one, other):
    assert texts(one, language) == texts(other, language) != []


def test_a_disguised_copy_is_the_closest_pair_and_its_lines_are_marked():
    comparison = compared(INDEPENDENT, ORIGINAL, DISGUISED)
    first, *others = comparison.closest(10)
    assert (first.first, first.second, first.score) == (1, 2, 1)
    assert max(pair.score for pair in others) < 0.3
    assert comparison.matching_lines(2, 1) == (1, 3, 5, 6, 7, 8, 9, 10, 11)
    assert not comparison.is_slight(1)


def test_starter_code_and_what_most_wrote_count_for_nothing():
    two = (ORIGINAL + "print(1)", ORIGINAL + "del x[2]")
    assert compared(*two).closest(1)[0].score > 0.9
    assert compared(*two, starters=[ORIGINAL]).closest(1) == []
    assert compared(*[ORIGINAL] * 9, INDEPENDENT).closest(1) == []


def test_very_short_programs_cannot_rank_high():
    comparison = compared(*["print(int(input()) * 2)"] * 2, "")
    (pair,) = comparison.closest(10)
    assert pair.score < 0.5
    assert all(map(comparison.is_slight, range(3)))


def test_a_huge_source_is_cut_and_long_ones_are_winnowed(monkeypatch):
    assert len(texts("a+1\n" * 10_000)) == MAX_TOKENS
    monkeypatch.setattr("pansa_service.copies.likeness._TOKENS_WITHOUT_WINNOWING", 60)
    first = compared(INDEPENDENT, ORIGINAL, DISGUISED).closest(1)[0]
    assert (first.first, first.second, first.score) == (1, 2, 1)


def test_staff_get_the_pairs_of_counted_sources_as_they_change(course, clock):
    course.round()
    cho = course.site.user("cho")
    course.add("cho", "learner")
    clock.set(hours=5)
    copied = send(course.bob, round="hw", source=DISGUISED, hours=2)
    send(course.bob, ("WA", 0, 100), round="hw", source="print(0)", hours=3)
    first = send(course.ann, round="hw", source=ORIGINAL)
    assert course.assistant.get(PATH).json["status"] == "queued"
    course.assistant.get(PATH)  # a reload queues nothing more
    course.site.work()

    found = course.assistant.get(PATH).json
    assert (found["status"], found["compared"]) == ("finished", 2)
    assert [(it["users"], it["score"]) for it in found["items"]] == [(["bob", "ann"], 1)]
    sides = course.teacher.get(f"{PATH}/{first}/{copied}").json["sides"]
    assert [(it["user"], it["source"]) for it in sides] == [("ann", ORIGINAL), ("bob", DISGUISED)]

    send(cho, ("WA", 0, 100), round="hw", source=INDEPENDENT)
    assert course.assistant.get(PATH).json["status"] == "queued"
    course.site.work()
    assert course.assistant.get(PATH).json["compared"] == 3

    course.teacher.call("DELETE", "/courses/cs1/members/bob")
    assert all("bob" not in it["users"] for it in course.assistant.get(PATH).json["items"])
    assert course.teacher.get(f"{PATH}/{first}/{copied}").status_code == 404
