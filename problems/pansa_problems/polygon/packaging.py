"""Puts the parts of a Polygon package together as a package of the 2025-09 format."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from pansa_problems.cleaning import Kind
from pansa_problems.contents import Content, LazyFiles
from pansa_problems.documents import write_yaml
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_problems.messages import message
from pansa_problems.package import SAMPLE
from pansa_problems.polygon import statements
from pansa_problems.polygon.description import PROBLEM_XML, Description, unreadable, unsupported
from pansa_problems.polygon.programs import Programs, read_programs
from pansa_problems.polygon.tests import Layout, Test, lay_out, not_the_full_package, read_tests
from pansa_problems.reader.additions import PANSA_YAML
from pansa_problems.reader.any_language import language_of_file
from pansa_problems.reader.metadata import FORMAT_VERSION, MAX_TITLE_LENGTH, PROBLEM_YAML
from pansa_problems.reader.solutions import SUBMISSIONS_YAML
from pansa_problems.zips.model import Judging
from pansa_problems.zips.reading import with_line_end
from pansa_problems.zips.settings import with_limits

_TESTSET = "tests"
_GIVEN_SOLUTION = "accepted/given-solution"
_OUTPUT_MIB = 64  # Polygon states no limit
_MOST_TAGS = 50


def polygon_package(
    found: Description,
    name: str,
    *,
    samples: int,
    solution: bytes | None,
    solution_name: str,
    ignore_prompts: bool,
    keep_data: bool,
) -> LazyFiles:
    """Raises PackageError. `name` is the title if there is none.

    The first `samples` tests are shown, if the package marks none as a sample. A `solution` that
    came beside the package is the reference; the ending of `solution_name` gives its language.
    """
    testset = _testset(found)
    tests = read_tests(found, testset)
    if not any(test.is_sample for test in tests):
        tests = [replace(test, is_sample=test.number <= samples) for test in tests]
    programs = read_programs(found)
    if solution:
        ending = LANGUAGES[language_of_file(solution_name) or DEFAULT_LANGUAGE].endings[0]
        source = found.cleaner.clean(f"solution{ending}", lambda: (solution,), Kind.PROGRAM)
        programs.files[f"submissions/{_GIVEN_SOLUTION}{ending}"] = b"".join(source())
        programs.additions["reference"] = _GIVEN_SOLUTION + ending
    is_interactive = "interactor" in programs.additions
    unanswered = [f"{test.input_path}.a" for test in tests if test.answer_path is None]
    if unanswered and (is_interactive or "reference" not in programs.additions):
        raise not_the_full_package(unanswered)
    points_are = None
    if programs.gives_points:
        is_percent = found.problem.find("judging[@treat-points-from-checker-as-percent='true']")
        points_are = "points" if is_percent is None else "percent"
    layout = lay_out(testset, tests, points_are=points_are)
    additions = programs.additions
    additions.update(strict=False, ignore_prompts=ignore_prompts)
    if points_are == "percent":
        additions["protocols"]["full_points"] = 100
    if titles := dict(_subtask_titles(layout)):
        additions["subtasks"] = titles
    documents = {
        PROBLEM_YAML: _problem_yaml(found, testset, name, layout.is_scored, is_interactive),
        PANSA_YAML: additions,
        SUBMISSIONS_YAML: programs.rules,
        **dict(_settings_files(layout, programs)),
    }
    data = dict(_data(found, layout, keep_data))
    files = LazyFiles(data | statements.read_statements(found)) | programs.files
    files |= {path: write_yaml(document) for path, document in documents.items() if document}
    files |= dict(_shown_samples(found, layout, files, is_interactive))
    followed = message("the settings in %(path)s are followed", path=PROBLEM_XML)
    return LazyFiles(files.contents, (*found.cleaner.notes(), followed, *found.notes))


def _testset(found: Description) -> Element:
    problem = found.problem
    for judging in problem.findall("judging"):
        for key, usual in (("input-file", "stdin"), ("output-file", "stdout")):
            if (name := judging.get(key, "")) not in ("", usual):
                raise unsupported(message("programs that use the file %(name)s", name=name[:80]))
        if judging.get("run-count", "1") not in ("", "1"):
            raise unsupported(message("programs that are run several times on each test"))
    if problem.find("files/resources/file/assets/asset[@name='solution']") is not None:
        raise unsupported(message("programs that are compiled together with a grader"))
    testsets = {one.get("name", ""): one for one in problem.findall("judging/testset")}
    if _TESTSET not in testsets:
        raise unreadable()
    for name in sorted(testsets.keys() - {_TESTSET})[:10]:
        found.notes.append(message("the test set %(name)s is not used", name=name[:80]))
    return testsets[_TESTSET]


def _problem_yaml(
    found: Description, testset: Element, name: str, is_scored: bool, is_interactive: bool
) -> dict[str, Any]:
    try:
        time_ms, memory = (int(testset.findtext(f"{k}-limit", "")) for k in ("time", "memory"))
    except ValueError:
        raise unreadable() from None
    with_limits(Judging(settings_path=PROBLEM_XML), time_ms, memory >> 20)  # which checks them
    kind = "scoring" if is_scored else "pass-fail"
    names = (one.get("value", "").strip() for one in found.problem.findall("names/name"))
    fallback = next(filter(None, names), None) or found.problem.get("short-name") or name
    tags = [tag.get("value", "")[:100] for tag in found.problem.findall("tags/tag")]
    return {
        "problem_format_version": FORMAT_VERSION,
        "type": [kind, "interactive"] if is_interactive else kind,
        "name": statements.read_titles(found) or fallback[:MAX_TITLE_LENGTH],
        "uuid": str(uuid.uuid4()),
        **({"keywords": tags[:_MOST_TAGS]} if tags else {}),
        "limits": {"time_limit": time_ms / 1000, "memory": memory >> 20, "output": _OUTPUT_MIB},
    }


def _subtask_titles(layout: Layout) -> Iterator[tuple[str, str | dict[str, str]]]:
    """Statements speak of groups by Polygon's names, which need not count from 1."""
    for folder, name in layout.group_names.items():
        if name.isdigit():
            title = message("Subtask %(number)s", number=name[:20])
            yield folder, {language: title.render(language) for language in ("en", "ko")}
        elif name.strip():
            yield folder, name.strip()[:MAX_TITLE_LENGTH]


def _settings_files(layout: Layout, programs: Programs) -> Iterator[tuple[str, dict[str, Any]]]:
    """A validator is told each test's group, as it is in Polygon."""
    for folder in {**layout.settings, **layout.tests}:
        settings = dict(layout.settings.get(folder, {}))
        if tests := layout.tests.get(folder):
            groups = {test.group for test in tests}
            shared = groups.pop() if len(groups) == 1 else ""
            settings["input_validator_args"] = _validator_args(shared)
            if programs.checker_args:
                settings["output_validator_args"] = list(programs.checker_args)
            for test in (test for test in tests if test.group != shared):
                own = {"input_validator_args": _validator_args(test.group)}
                yield f"{_stem(folder, test, layout)}.yaml", own
        yield f"data/{folder}/test_group.yaml", settings


def _validator_args(group: str) -> list[str]:
    return ["--testset", _TESTSET, *(("--group", group) if group else ())]


def _stem(folder: str, test: Test, layout: Layout) -> str:
    """Tests keep Polygon's numbers, written so that they sort as text."""
    return f"data/{folder}/{test.number:0{max(2, len(str(layout.tests[folder][-1].number)))}}"


def _data(found: Description, layout: Layout, keep_data: bool) -> Iterator[tuple[str, Content]]:
    cleaned: dict[str, Content] = {}  # a sample may be in a subtask too
    for folder, tests in layout.tests.items():
        for test in tests:
            for ending, path in ((".in", test.input_path), (".ans", test.answer_path)):
                if path and path not in cleaned:
                    content = found.cleaner.clean(path, found.files[path], Kind.TEST_DATA)
                    cleaned[path] = content if keep_data else partial(with_line_end, content)
                if path:
                    yield _stem(folder, test, layout) + ending, cleaned[path]


def _shown_samples(
    found: Description, layout: Layout, files: LazyFiles, is_interactive: bool
) -> Iterator[tuple[str, bytes]]:
    """The files that show a sample as the statement does, where that is not as it is run."""
    samples: Sequence[Test] = layout.tests.get(SAMPLE, ())
    shown = statements.shown_samples(found) if samples else []
    if len(shown) != len(samples):
        return
    for test, texts in zip(samples, shown, strict=True):
        stem = _stem(SAMPLE, test, layout)
        if is_interactive and (dialogue := statements.as_interaction(*texts)):
            yield f"{stem}.interaction", dialogue.encode()
            continue
        for path, text in zip((f"{stem}.in", f"{stem}.ans"), texts, strict=True):
            if files.get(path) != text.encode():
                yield f"{path}.statement", text.encode()
