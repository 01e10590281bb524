"""Whatever a package holds is followed, refused by name, or skipped with a note."""

import re

import pytest

from pansa_problems.limits import Limits
from pansa_problems.package import PackageError
from pansa_problems.reader import data_files
from tests.support.packages import ECHO, LEGACY, MODERN, data, package

SCORING = MODERN + "type: scoring\n"
LEGACY_SCORING = LEGACY + "type: scoring\n"
GROUP = "data/secret/test_group.yaml"
STATEMENT = {"statement/problem.en.md": "Echo.\n"}


def notes_of(read):
    return "\n".join(map(str, read.notes))


def names_of(read):
    return [test.name.removeprefix("secret/") for test in read.tests[1:]]


def test_names_that_the_format_excludes_are_no_tests_but_korean_ones_are():
    odd = ["-old", "1 (copy)", "-drafts/2", "가나", "테스트 3"]
    read = package(more=data(*(f"secret/{name}" for name in odd)))
    assert names_of(read) == ["1", "가나", "테스트 3"]
    for named in ("-old.in", "1 (copy).in", "-drafts/2.in", "테스트 3.in"):
        assert named in notes_of(read)
    assert "가나" not in notes_of(read)
    assert "data/secret/-old.in" in read.files


def test_where_no_name_keeps_the_rule_they_are_all_kept_with_a_note():
    read = package(tests=["sample/1", "secret/test 1", "secret/test 2", "secret/-old"])
    assert names_of(read) == ["test 1", "test 2"]
    assert "other judges may leave out" in notes_of(read)


def test_excluded_programs_are_left_out_unless_pansa_yaml_names_them():
    more = {
        "submissions/accepted/-old.py": ECHO,
        "submissions/accepted/my own.py": ECHO,
        "output_validator/check.py": "",
        "output_validator/check (copy).py": "",
        "pansa.yaml": "reference: accepted/my own.py",
    }
    read = package(more=more)
    assert [s.program.entry for s in read.solutions] == ["echo.py", "my own.py"]
    assert list(read.output_validator.files) == ["check.py"]


def test_a_leftover_template_is_no_program():
    more = {
        "output_validators/check/check.py": "",
        "output_validators/check/page.template": "data",
        "output_validators/validate.ctd.template": "",
        "output_validators/other/validate.cpp.template": "",
        "input_validators/validate.py.template": "",
    }
    read = package("validation: custom", more)
    assert read.output_validator.data_files == {"page.template": b"data"}
    assert not read.has_skipped_validators
    assert "validate.ctd.template" in notes_of(read)
    assert package(more={"output_validator/a.py.template": ""}).output_validator is None


def test_every_program_keeps_the_rest_of_its_folder():
    folders = ["output_validator", "input_validators/v", "generators/g", "submissions/accepted/a"]
    more = {f"{folder}/main.py": "" for folder in folders}
    more |= {f"{folder}/tables/n.txt": "{{n}}\r\n" for folder in folders}
    more["pansa.yaml"] = "generator: {program: generators/g}"
    read = package(MODERN + "constants: {n: 7}", more)
    programs = [read.output_validator, *read.input_validators, read.generator.program]
    programs += [read.reference, read.solutions[0].program]
    assert [program.data_files for program in programs] == [{"tables/n.txt": b"7\r\n"}] * 5


def test_data_files_have_a_limit(monkeypatch):
    monkeypatch.setattr(data_files, "MAX_DATA_FILE_BYTES", 3)
    with pytest.raises(PackageError, match=r"words\.txt: the programs' data files are larger"):
        package(more={"output_validator/check.py": "", "output_validator/words.txt": "four"})


@pytest.mark.parametrize(("on_reject", "stops"), [("grade", False), ("first_error", True)])
def test_legacy_grading_keys_overrule_every_group(on_reject, stops):
    more = {
        "data/testdata.yaml": "grader_flags: always_accept",
        "data/secret/testdata.yaml": "accept_score: 3",
    }
    grading = f"grading: {{accept_score: 50, on_reject: {on_reject}}}"
    read = package(LEGACY_SCORING + grading, more, ["secret/1", "secret/2"])
    secret = read.root.groups[1]
    assert (read.max_score, secret.test_score, secret.stops_on_failure) == (100, 50, stops)


def test_limits_on_the_checker_and_on_the_source_are_followed():
    limits = (
        "limits: {validation_time: 300, validation_memory: 4096, validation_output: 99, code: 2}"
    )
    read = package(MODERN + limits, STATEMENT)
    assert read.checker_limits == Limits(300_000, 4096 * 1024, 99 << 20)
    assert (read.source_bytes, read.notes) == (2048, ())


def test_examples_get_the_arguments_of_their_folders():
    more = {
        "input_validators/v.py": "",
        "data/invalid_input/easy/test_group.yaml": "input_validator_args: [easy]",
        "data/invalid_input/easy/1.in": "",
        "data/valid_output/1.yaml": "output_validator_args: [float_tolerance, 1]",
        **{f"data/valid_output/1.{ending}": "" for ending in ("in", "ans", "out")},
    }
    read = package(more=more)
    [path], [example] = read.invalid_inputs, read.output_examples
    assert read.invalid_input_args[path] == {"input_validators/v.py": ("easy",)}
    assert (example.is_valid, example.checker_args) == (True, ("float_tolerance", "1"))


def test_pansa_yaml_gives_subtasks_their_titles():
    more = {f"data/secret/{name}/test_group.yaml": "max_score: 10" for name in "abc"}
    more["pansa.yaml"] = "subtasks: {secret/a: {en: Small, ko: 작은 입력}, secret/b: 100%}"
    read = package(SCORING, more, [f"secret/{name}/1" for name in "abc"])
    first, second, third = (subtask.title for subtask in read.root.subtasks())
    assert (str(first), first.render("ko")) == ("Small", "작은 입력")
    assert (second.render("ko"), third) == ("100%", None)


@pytest.mark.parametrize(
    ("problem_yaml", "more", "cause"),
    [
        (MODERN + "limits: {validation_time: 601}", {}, "validation_time: should be less"),
        (MODERN + "limits: {validation_memory: lots}", {}, "validation_memory: should be a valid"),
        (MODERN + "limits: {code: 0}", {}, "limits.code: should be greater"),
        (LEGACY_SCORING + "grading: {on_reject: never}", {}, "grading: on_reject"),
        (LEGACY_SCORING + "grading: {reject_score: 1}", {}, "points for a failed test"),
        (MODERN, {GROUP: "output_validator_args: {check: x}"}, "output_validator_args"),
        (LEGACY, {GROUP: "", "data/secret/testdata.yaml": ""}, "testdata.yaml: only one"),
        (LEGACY, {"output_validator/a.py": "", "output_validators/b.py": ""}, "only one"),
        (
            SCORING,
            {GROUP: "score_aggregation: min", "data/secret/a/test_group.yaml": ""},
            "secret/a/test_group.yaml: this group has no tests",
        ),
        (
            SCORING,
            {"data/secret/a/b/test_group.yaml": "max_score: 5", **data("secret/a/b/1")},
            "max_score: this folder is no group",
        ),
        (SCORING, {"pansa.yaml": "subtasks: {secret/x: X}"}, "no subtask secret/x"),
        (MODERN, {"output_validator/a.py": b"# \x81\xff"}, "output_validator/a.py is not text"),
        (MODERN, {"statement/problem.md": b"\x81\xff"}, "problem.md is not text"),
    ],
    ids=range(13),
)
def test_what_could_change_a_result_is_refused_by_name(problem_yaml, more, cause):
    with pytest.raises(PackageError, match=re.escape(cause)):
        package(problem_yaml, more)


@pytest.mark.parametrize(
    ("problem_yaml", "more", "named"),
    [
        (MODERN + "limits: {compilation_time: 1}", {}, "`limits.compilation_time` is not used"),
        (MODERN + "limits: {validation_passes: 3}", {}, "`limits.validation_passes`"),
        (MODERN + "limits: {code: 256}", {}, "larger than the 128 KiB"),
        (LEGACY + "grading: {accept_score: 5}", {}, "`grading.accept_score` is not used"),
        (LEGACY_SCORING + "grading: {show_test_data_groups: false}", {}, "show_test_data_groups"),
        (LEGACY_SCORING, {"data/testdata.yaml": "range: 0 100"}, "`range` ends at 100"),
        (LEGACY, {"domjudge-problem.ini": "points = 3\ncolor = red"}, "`points` is not used"),
        (MODERN, {GROUP: "max_score: 5"}, "`max_score` is not used"),
        (SCORING, {"data/secret/1.yaml": "max_score: 5"}, "1.yaml: `max_score` is not used"),
        (MODERN, {"data/secret/1.yaml": "full_feedback: true"}, "`full_feedback` is not used"),
        (MODERN, {GROUP: "input_validator_args: {absent: [1]}"}, "input_validator_args.absent"),
        (MODERN, {GROUP: "", "data/secret/testdata.yaml": ""}, "not used: data/secret/testdata"),
        (SCORING, {"data/secret/a/test_group.yaml": ""}, "this group has no tests"),
        (MODERN, {"data/secret/2.IN": ""}, "not used: data/secret/2.IN"),
        (MODERN, {"data/secret/1.hint": ""}, "not used: data/secret/1.hint"),
        (MODERN, {"data/extra/1.in": ""}, "not used: data/extra/1.in"),
        (MODERN, {"submissions/a.py": ""}, "not used: submissions/a.py"),
        (MODERN, {"include/go/a.go": ""}, "not used: include/go/"),
        (LEGACY, {"graders/a.py": ""}, "not used: graders/"),
        (MODERN, {"data/invalid_input/1.in": ""}, "not checked"),
        (MODERN, data("valid_output/1"), "there is no data/valid_output/1.out"),
        (MODERN, {"submissions/submissions.yaml": "accepted: {message: x}"}, "`message`"),
        (MODERN, {"submissions/submissions.yaml": "a*: {sample: {message: x}}"}, "`message`"),
    ],
    ids=range(23),
)
def test_what_could_not_gets_one_note(problem_yaml, more, named):
    [note] = package(problem_yaml, STATEMENT | more).notes
    assert named in str(note)
    assert note.render("ko") != str(note)


def test_what_is_only_for_the_jurys_eyes_needs_no_note():
    more = dict.fromkeys(["data/secret/1.desc", "data/secret/1.png", "data/README.md"], "")
    assert package(more=STATEMENT | more).notes == ()
