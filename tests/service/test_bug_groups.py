from dataclasses import replace

from pansa_problems.bugs import Probe
from pansa_service.bugs.grouping import Suspect, group, join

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


def misordered(outputs, former=None):
    """Its output on the probe `b` has the right items in a wrong order."""
    return replace(suspect(outputs, former), deviations=frozenset({("b", "~")}))


def test_lone_programs_are_gathered_by_a_deviation_and_by_nothing_less():
    lone = [misordered(".1.."), misordered(".2.."), suspect(".3.."), suspect(".4..")]
    assert bugs(*lone) == ["b~", "b~", "b3", "b4"]


def test_a_deviation_takes_nobody_from_a_group_with_one_result():
    assert bugs(*[misordered(".1..")] * 2, misordered(".2..")) == ["b1", "b1", "b2"]


def test_a_small_group_is_gathered_whole_or_not_at_all():
    crowd, pair = [suspect("...9")] * 60, [misordered("01.."), suspect("02..")]
    assert bugs(*crowd, *pair, misordered(".3.."))[60:] == ["a0", "a0", "b3"]
    assert bugs(*crowd, *[misordered("01..")] * 2, misordered(".3.."))[60:] == ["b~"] * 3


def test_a_noted_deviation_takes_a_newcomer_unless_another_group_is_more_like_it():
    known = [misordered(".1..", "b~"), misordered(".2..", "b2"), misordered(".2..", "b2")]
    found = bugs(*known, misordered(".2.."), misordered(".3.."), noted=["b~"])
    assert found[3:] == ["b2", "b~"]


def test_a_replaced_failure_joins_a_group_and_founds_none():
    grouped = [suspect("01..", "a0")]
    late = [suspect("0..."), suspect("..2."), suspect("...3")]
    assert join(late, grouped, noted={("c", "2")}) == [("a", "0"), ("c", "2"), None]
