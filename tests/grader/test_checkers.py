import pytest

from pansa_grader.checkers import compare_lines, compare_tokens
from pansa_grader.protocols import validator_says
from pansa_grader.sandbox import Ending
from pansa_grader.tool_errors import ToolError
from tests.support.grading import facts


@pytest.mark.parametrize(
    ("output", "verdict"),
    [
        (b"1 2\nab\n", "AC"),
        (b"1 2\nab", "AC"),
        (b"1 2 \t\r\nab\r\n\r\n \n", "AC"),
        (b"1  2\nab\n", "PE"),
        (b" 1 2\nab\n", "PE"),
        (b"\n1 2\nab\n", "PE"),
        (b"1 2\n\nab\n", "PE"),
        (b"1 2 ab\n", "PE"),
        (b"1 2\rab\n", "PE"),
        (b"1 2\nAB\n", "WA"),
        (b"1 2\na b\n", "WA"),
        (b"1 2\nab\n0\n", "WA"),
        (b"1 2\nab\0\n", "WA"),
        (b"1 2\nab\xa0\n", "WA"),
        ("1 2\nab\u00a0\n".encode(), "WA"),
        (b"", "WA"),
    ],
)
def test_lines_ignore_only_space_at_their_ends_and_blank_lines_at_the_end(output, verdict):
    assert compare_lines(output, b"1 2\nab\n") == verdict


@pytest.mark.parametrize(
    ("args", "output", "answer", "verdict"),
    [
        ("", " YES\v\f1\r\n", "yes\n1\n", "AC"),
        ("", "É", "é", "WA"),
        ("", "1.0", "1", "WA"),
        ("", "1 2", "1", "WA"),
        ("", "\n", "", "AC"),
        ("case_sensitive", "YES", "yes", "WA"),
        ("space_change_sensitive", "A b\n", "a b\n", "AC"),
        ("space_change_sensitive", "a\tb\n", "a b\n", "PE"),
        ("space_change_sensitive", "a b", "a b\n", "PE"),
        ("space_change_sensitive", " a b\n", "a b\n", "PE"),
        ("space_change_sensitive", "a  c\n", "a b\n", "WA"),
        ("space_change_sensitive float_tolerance 0.1", "1.05 2\n", "1 2\n", "AC"),
        ("float_absolute_tolerance 0.1", "1.1", "1.0", "AC"),
        ("float_absolute_tolerance 0.1", "1.1001", "1.0", "WA"),
        ("float_absolute_tolerance 0.1", "1001", "1000", "WA"),
        ("float_relative_tolerance 0.1", "-110", "-100", "AC"),
        ("float_relative_tolerance 0.1", "110", "99.9", "WA"),
        ("float_relative_tolerance 0.1", "0.001", "0", "WA"),
        ("float_relative_tolerance 0.1 float_absolute_tolerance 1", "1 110", "0 100", "AC"),
        ("float_tolerance 1e-6", "+.5 5. 3.14E+2 -0", "0.5 5 314 0", "AC"),
        ("float_tolerance 1e-6 float_tolerance 1e-3", "2.001", "2", "AC"),
        ("float_tolerance 1e-3 float_tolerance 1e-6", "2.001", "2", "WA"),
        ("float_tolerance 1 float_relative_tolerance 0", "101", "100", "AC"),
        ("float_tolerance 1 float_relative_tolerance 0", "102", "100", "WA"),
        ("float_tolerance 0", "2.0", "2", "AC"),
        ("float_tolerance 1e-6", "Case 1", "case 1.0", "AC"),
        ("float_tolerance 1e-6 case_sensitive", "Case 1", "case 1", "WA"),
        ("float_tolerance 1e-6 case_sensitive", "1E0", "1e0", "AC"),
        ("float_tolerance 1e-6", "1 1", "1", "WA"),
        ("float_tolerance 1e-6", "nan", "1", "WA"),
        ("float_tolerance 1e-6", "NaN", "nan", "AC"),
        ("float_tolerance 1e-6", "infinity", "inf", "WA"),
        ("float_tolerance 1e-6", "1_0", "10", "WA"),
        ("float_tolerance 1e-6", "0xa", "10", "WA"),
        ("float_tolerance 1e-6", "1e" + "9" * 40, "1", "WA"),
        ("float_tolerance 1e-6", "-9e999999", "9e999999", "WA"),
    ],
)
def test_tokens_follow_the_icpc_default_validator(args, output, answer, verdict):
    assert compare_tokens(output.encode(), answer.encode(), args.split()) == verdict


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("ignore_case", "no argument 'ignore_case'"),
        ("float_tolerance", "followed by a number"),
        ("float_tolerance -1", "followed by a number"),
    ],
)
def test_flags_that_the_format_forbids_are_our_fault(args, cause):
    with pytest.raises(ToolError, match=cause):
        compare_tokens(b"1", b"1", args.split())


@pytest.mark.parametrize(
    "run",
    [
        facts(status=0),
        facts(status=42, ending=Ending.SIGNALLED),
        facts(status=42, ending=Ending.CPU_LIMIT),
        facts(status=42, files={"score.txt": b"three"}),
        facts(status=42, files={"score_multiplier.txt": b"1.5"}),
        facts(status=42, files={"score_multiplier.txt": b"1", "score.txt": b"1"}),
        facts(status=42, files={"nextpass.in": b""}),
    ],
)
def test_an_output_validator_must_plainly_accept_or_reject(run):
    with pytest.raises(ToolError, match="check"):
        validator_says("check", run)


@pytest.mark.parametrize(("status", "most_bytes"), [(42, 256), (43, 2048)])
def test_an_output_validators_messages_are_bounded_text(status, most_bytes):
    files = {"judgemessage.txt": b"x" * 100_000, "teammessage.txt": b"a\0\xff\n"}
    checked = validator_says("check", facts(status=status, files=files))
    assert (checked.judge_message, checked.team_message) == ("x" * most_bytes, "a\ufffd\ufffd")
