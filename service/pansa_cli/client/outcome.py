"""Showing a verdict and its diagnosis, given as the API's JSON, and the exit status for them.

The server may be older than the client, so a field that the first release lacks is read with `get`.
"""

from typing import Any

from pansa_cli.terminal import Failed, say, say_block, user_language, with_plain_spaces
from pansa_problems.messages import Message, joined, message
from pansa_problems.quantities import mebibytes, milliseconds, percent
from pansa_problems.verdict_names import verdict_name

Json = dict[str, Any]
ACCEPTED, REJECTED, NO_VERDICT = 0, 1, 2
_TRANSCRIPT_LINES = 120


class NoVerdict(Failed):
    exit_code = NO_VERDICT


def exit_status(submission: Json) -> int:
    """A judge error or a cancellation says nothing of the program."""
    if submission["verdict"] in (None, "JE"):
        return NO_VERDICT
    return ACCEPTED if submission["verdict"] == "AC" else REJECTED


def show_verdict(submission: Json) -> None:
    verdict = submission["verdict"]
    if verdict is None:
        say(message("Cancelled"), bold=True)
        return
    parts: list[Message | str] = [verdict, verdict_name(verdict)]
    if submission["score"] is not None:
        parts.append(_score(submission))
    if submission["time_ms"] is not None:
        usage = milliseconds(submission["time_ms"]), mebibytes(submission["memory_kib"])
        parts += map(with_plain_spaces, usage)
    say(joined(parts, "  "), colour="green" if verdict == "AC" else "red", bold=True)
    for subtask in submission["subtasks"]:
        title = _in_user_language(subtask.get("title")) or subtask["name"].removeprefix("secret/")
        say(f"  {title}: {subtask['verdict'] or '-'} {_score(subtask)}")
    _show_first_failure(submission["tests"], is_sealed=submission.get("sealed", False))
    if error := submission["compile_error"]:
        say(_at_line(error["line"], error["message"]))
    if verdict == "JE":
        say(message("This is the judge's fault, not yours."))
    if cause := submission["judge_error"]:
        say(cause)
    if note := submission.get("speed_note"):
        say(_in_user_language(note))
    if dispute := submission.get("dispute"):
        say(_in_user_language(dispute["summary"]), colour="yellow")
    if submission.get("sealed"):
        say(
            message(
                "Until the exam or contest has ended for everyone, only the overall result and the "
                "samples are shown."
            )
        )


def show_diagnosis(diagnosis: Json, source: str) -> None:
    for hint in diagnosis["hints"]:
        text = _at_line(hint["line"], _in_user_language(hint["message"]))
        say(message("Hint: %(hint)s", hint=text), colour="yellow")
    if example := diagnosis["counterexample"]:
        _show_counterexample(example, message("It fails on this input"))
    if (test := diagnosis.get("failed_test")) and test["input"] != (example or {}).get("input"):
        title = message("Test %(number)s, the first hidden test that failed", number=test["number"])
        _show_counterexample(test, title)
    if profile := diagnosis["profile"]:
        _show_profile(profile, source.split("\n"))
    if note := diagnosis["note"]:
        say(_in_user_language(note))


def _show_first_failure(tests: list[Json], *, is_sealed: bool) -> None:
    """A sealed submission lists its samples alone, so the number of tests is not known."""
    for number, test in enumerate(tests, start=1):
        if test["verdict"] not in (None, "AC"):
            result = f"{test['verdict']} {test['exception'] or ''}".rstrip()
            named = {"number": number, "result": result}
            if is_sealed:
                say(message("Sample %(number)s: %(result)s", **named))
            else:
                say(message("Test %(number)s of %(total)s: %(result)s", total=len(tests), **named))
            if transcript := test.get("transcript"):
                _show_transcript(transcript)
            return


def _show_transcript(turns: list[Json]) -> None:
    """In the notation of the package format's `.interaction` files."""
    lines = []
    for turn in turns:
        mark = "<" if turn["speaker"] == "judge" else ">"
        lines += ["..."] if turn["skipped"] else []
        lines += (f"{mark} {line}" for line in turn["text"].removesuffix("\n").split("\n"))
    title = message("Transcript, with < before the judge's lines")
    say_block(title, "\n".join(lines), most=_TRANSCRIPT_LINES)


def _show_counterexample(example: Json, title: Message) -> None:
    line = example["difference"]["line"] if example["difference"] else None
    say_block(title, example["input"])
    say_block(message("Expected"), example["expected"], marked_line=line)
    say_block(message("Your output"), example["actual"], marked_line=line)
    if checker_message := example.get("checker_message"):
        say_block(message("The checker's message"), checker_message)
    if example["traceback"]:
        say_block(message("Error"), example["traceback"])


def _show_profile(profile: Json, lines: list[str]) -> None:
    if profile["hot_lines"]:
        time, memory = message("Where the time goes"), message("Where the memory goes")
        say(time if profile["measure"] == "time" else memory, bold=True)
    for hot in profile["hot_lines"]:
        text = "".join(lines[hot["line"] - 1 : hot["line"]]).strip()
        say(joined([f"  {percent(hot['share']):>4}", _at_line(hot["line"], text[:200])], "  "))
    if profile["summary"]:
        say(_in_user_language(profile["summary"]))


def _score(result: Json) -> str:
    return f"{result['score']}/{result['max_score']}"


def _at_line(line: int | None, text: str) -> Message | str:
    return message("line %(line)s: %(text)s", line=line, text=text) if line else text


def _in_user_language(wordings: dict[str, str] | None) -> str:
    """An author may have written a title in one language alone."""
    wordings = wordings or {}
    return wordings.get(user_language()) or next(filter(None, wordings.values()), "")
