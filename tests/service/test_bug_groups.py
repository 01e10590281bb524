from pansa_problems.bugs import Probe
from pansa_service.bugs.grouping import Suspect, group

PROBES = {key: Probe(key * size) for size, key in enumerate("abcd", start=1)}


def suspect(outputs, former=None):
    """`outputs` has a character for each probe: what the program printed, or "." if it passed."""
    pairs = zip(PROBES, outputs, strict=True)
    return Suspect(frozenset(it for it in pairs if it[1] != "."), former and tuple(former))


def bugs(*suspects, noted=()):
    found = group(suspects, PROBES, set(map(tuple, noted)))
    return [it and "".join(it.bug) for it in found]


def test_programs_that_fail_alike_share_their_shortest_input():
    assert bugs(*[suspect(".12.")] * 3, suspect("....")) == ["b1", "b1", "b1", None]


def test_one_input_tells_bugs_apart_by_the_wrong_output():
    assert bugs(suspect("1..."), suspect("2..."), suspect("1...")) == ["a1", "a2", "a1"]


def test_an_input_that_everybody_fails_alike_does_not_hide_two_causes():
    assert bugs(suspect("0111"), suspect("0111"), suspect("0222")) == ["b1", "b1", "a0"]


def test_a_shared_bug_holds_programs_that_each_have_another_too():
    assert bugs(suspect("01.."), suspect("0.1."), suspect("0..1")) == ["a0"] * 3


def test_a_group_keeps_its_name_when_a_shorter_input_is_found():
    assert bugs(suspect("11..", "b1"), suspect("11..", "b1"), suspect("11..")) == ["b1"] * 3


def test_a_noted_bug_keeps_its_members_and_takes_only_newcomers_like_them():
    known = [suspect("0111", "a0"), suspect("0222", "b2")]
    newcomers = [suspect("0111"), suspect("0222"), suspect(".111")]
    assert bugs(*known, *newcomers, noted=["a0"]) == ["a0", "b2", "a0", "b2", "b1"]


def test_a_noted_bug_that_everyone_has_mended_takes_the_next_who_has_it():
    assert bugs(suspect("0111"), noted=["c1"]) == ["c1"]


def test_nobody_stays_in_a_bug_that_they_no_longer_show():
    assert bugs(suspect("..3.", "a0"), noted=["a0"]) == ["c3"]
