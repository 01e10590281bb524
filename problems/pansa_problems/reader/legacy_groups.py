"""The legacy format's default grader, said in terms of `Group`.

A tree is either translated so that every submission gets the score that problemtools would give
it, or refused. There each group has a verdict beside its score. The verdict decides where
`on_reject: break` stops, and a submission that is rejected at the root has no score.
"""

from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from enum import Enum, auto

from pansa_problems.messages import Message, message
from pansa_problems.package import SAMPLE, Aggregation, Group, PackageError
from pansa_problems.reader.data import Folder
from pansa_problems.reader.groups import group_of

LEGACY_KEYS = {"on_reject", "grader_flags", "accept_score", "reject_score"}

_MOST_POINTS = 1_000_000
_SCORE_MODES = ("sum", "avg", "min", "max")
_VERDICT_MODES = ("worst_error", "no_errors", "first_error", "always_accept")
_FLAGS = {*_SCORE_MODES, *_VERDICT_MODES, "ignore_sample", "accept_if_any_accepted"}


class _Accepted(Enum):
    """When the grader accepts a test or a group."""

    IF_ALL_PASS = auto()
    IF_SOME_PASS = auto()
    ALWAYS = auto()


@dataclass(frozen=True)
class _Graded:
    group: Group
    accepted: _Accepted
    is_zero_if_rejected: bool = True
    is_partial: bool = False  # the output validator may give an accepted test less than all


@dataclass(frozen=True)
class _Grader:
    """What a folder's `grader_flags` and `on_reject` say."""

    aggregation: Aggregation
    accepts: _Accepted  # in terms of the folder's own tests and groups
    breaks: bool
    ignores_sample: bool


def legacy_groups(root: Folder, *, checker_scores: bool = False) -> Group:
    """With `checker_scores`, the output validator scores each test, within its group's `range`."""
    grader = _grader(root)
    sample_folder, secret_folder = root.folders
    secret = _grade(secret_folder, checker_scores)
    worthless = group_of(sample_folder, Decimal(0))
    sample = _Graded(worthless, _Accepted.ALWAYS)
    if sample_folder.items:
        sample = _grade(sample_folder, checker_scores and not grader.ignores_sample)
    counts_sample = bool(sample_folder.items) and not grader.ignores_sample
    if not counts_sample:
        if grader.breaks and grader.accepts is _Accepted.ALWAYS and sample.group.max_score:
            raise _inexact(
                root, message("gives the samples' points in place of the others on a failure")
            )
        sample = _Graded(worthless, sample.accepted)
    elif grader.aggregation is not Aggregation.SUM:
        raise _inexact(root, message("does not add the scores of sample and secret up"))
    needs_both = counts_sample and grader.accepts is _Accepted.IF_ALL_PASS
    if needs_both or (not counts_sample and grader.accepts is not _Accepted.ALWAYS):
        sample, secret = _voided(sample, sample_folder), _voided(secret, secret_folder)
    elif grader.accepts is _Accepted.IF_SOME_PASS and not (
        sample.is_zero_if_rejected and secret.is_zero_if_rejected
    ):
        raise _inexact(root, message("may have points although it is rejected"))
    shown, hidden, all_must_pass = sample.group, secret.group, False
    if needs_both and shown.max_score and secret.accepted is not _Accepted.ALWAYS:
        if {sample.accepted, secret.accepted} != {_Accepted.IF_ALL_PASS}:
            raise _inexact(root, message("counts the samples' points only if secret is accepted"))
        if checker_scores:
            all_must_pass = True
        else:
            shown, hidden = worthless, replace(hidden, max_score=shown.max_score + hidden.max_score)
    if (needs_both or grader.breaks) and sample.accepted is not _Accepted.ALWAYS:
        if sample.accepted is _Accepted.IF_SOME_PASS:
            raise _inexact(root, message("depends on samples that may be accepted in part"))
        hidden = replace(hidden, requires=(SAMPLE,))
    if shown.groups:
        raise _inexact(sample_folder, message("has scored groups of its own"))
    max_score = shown.max_score + hidden.max_score
    return replace(
        group_of(root, _within_range(root, max_score) if checker_scores else max_score),
        all_must_pass=all_must_pass,
        aggregation=Aggregation.SUM,
        stops_on_failure=False,
        groups=(shown, hidden),
    )


def check_pass_fail_flags(root: Folder) -> None:
    """Refuse a flag with which the grader would accept a submission that fails a test."""
    for folder in root.walk():
        grader = _grader(folder)
        parts = len(folder.own_tests) + sum(bool(child.items) for child in folder.folders)
        if grader.accepts is _Accepted.ALWAYS and parts:
            flag = "always_accept"
        elif grader.ignores_sample and folder is root and parts > 1:
            flag = "ignore_sample"
        elif grader.accepts is _Accepted.IF_SOME_PASS and parts > 1:
            flag = "accept_if_any_accepted"
        else:
            continue
        raise PackageError(
            "data/%(name)s: `%(flag)s` is not supported in a pass-fail problem",
            name=folder.name,
            flag=flag,
        )


def aggregation_of(folder: Folder) -> Aggregation:
    return _grader(folder).aggregation


def _grade(folder: Folder, checker_scores: bool) -> _Graded:
    settings, grader = folder.settings, _grader(folder)
    if settings.reject_score and folder.own_tests:
        raise _inexact(folder, message("gives points for a failed test"))
    children = [_grade(child, checker_scores) for child in folder.folders]
    most = _most_for_a_test(folder) if checker_scores and folder.own_tests else None
    worth = settings.accept_score if most is None else most
    test = _Graded(group_of(folder, worth), _Accepted.IF_ALL_PASS, is_partial=bool(most))
    parts = [test] * len(folder.own_tests) + children
    max_score = _combine(grader.aggregation, [part.group.max_score for part in parts])
    if checker_scores:
        max_score = _within_range(folder, max_score)
    accepted, is_partial = _acceptance(grader, parts), any(part.is_partial for part in parts)
    one_rejection_decides = grader.accepts is _Accepted.IF_ALL_PASS and len(parts) > 1
    is_zero_if_rejected = (
        not max_score
        or accepted is _Accepted.ALWAYS
        or (
            all(part.is_zero_if_rejected for part in parts)
            and (grader.aggregation is Aggregation.MIN or not one_rejection_decides)
        )
    )
    if not max_score or (
        accepted is _Accepted.IF_ALL_PASS and is_zero_if_rejected and not is_partial
    ):
        return _Graded(group_of(folder, max_score), accepted)
    group = replace(
        group_of(folder, max_score),
        aggregation=grader.aggregation,
        test_score=settings.accept_score,
        most_points=most,
        stops_on_failure=grader.breaks and _can_break(folder, grader, parts),
        groups=tuple(child.group for child in children),
    )
    return _Graded(group, accepted, is_zero_if_rejected, is_partial)


def _most_for_a_test(folder: Folder) -> Decimal:
    if (most := _range_end(folder)) is None:
        raise PackageError(
            "data/%(name)s has no `range` that ends; unbounded scores are not supported",
            name=folder.name,
        )
    return most


def _within_range(folder: Folder, score: Decimal) -> Decimal:
    most = _range_end(folder)
    return score if most is None else min(score, most)


def _range_end(folder: Folder) -> Decimal | None:
    try:
        most = Decimal(str((folder.settings.model_extra or {}).get("range", "")).split()[-1])
    except (IndexError, InvalidOperation):
        return None
    return most if most.is_finite() and 0 <= most <= _MOST_POINTS else None


def _acceptance(grader: _Grader, parts: list[_Graded]) -> _Accepted:
    kinds = {part.accepted for part in parts}
    if grader.accepts is _Accepted.ALWAYS or kinds == {_Accepted.ALWAYS}:
        return _Accepted.ALWAYS
    if kinds == {_Accepted.IF_ALL_PASS} and len(parts) == 1:
        return _Accepted.IF_ALL_PASS
    return grader.accepts if kinds == {_Accepted.IF_ALL_PASS} else _Accepted.IF_SOME_PASS


def _can_break(folder: Folder, grader: _Grader, parts: list[_Graded]) -> bool:
    """A `Group` stops at its first failed test, which must be where the grader stops too."""
    if len(parts) == 1 or all(part.accepted is _Accepted.ALWAYS for part in parts):
        return False
    if not all(p.accepted is _Accepted.IF_ALL_PASS and p.is_zero_if_rejected for p in parts):
        raise _inexact(
            folder, message("stops at a rejected group, but its groups give partial scores")
        )
    if folder.own_tests and folder.folders:
        raise _inexact(folder, message("stops at a failure, and holds both tests and groups"))
    if grader.aggregation is Aggregation.AVERAGE:
        raise _inexact(folder, message("averages only the tests up to the first failure"))
    return True


def _voided(graded: _Graded, folder: Folder) -> _Graded:
    """The group where its rejection takes all points away."""
    if graded.is_zero_if_rejected:
        return graded
    if graded.accepted is not _Accepted.IF_ALL_PASS:
        raise _inexact(folder, message("may have points although it is rejected"))
    if graded.is_partial:
        group = replace(graded.group, all_must_pass=True)
        return replace(graded, group=group, is_zero_if_rejected=True)
    return _Graded(group_of(folder, graded.group.max_score), graded.accepted)


def _grader(folder: Folder) -> _Grader:
    flags = folder.settings.grader_flags.split()[::-1]  # the last of each kind counts
    for flag in set(flags) - _FLAGS:
        raise PackageError(
            "data/%(name)s: the default grader has no flag `%(flag)s`", name=folder.name, flag=flag
        )
    accepts = _Accepted.IF_SOME_PASS if "accept_if_any_accepted" in flags else _Accepted.IF_ALL_PASS
    if next((flag for flag in flags if flag in _VERDICT_MODES), None) == "always_accept":
        accepts = _Accepted.ALWAYS
    return _Grader(
        aggregation=Aggregation(next((flag for flag in flags if flag in _SCORE_MODES), "sum")),
        accepts=accepts,
        breaks=folder.settings.on_reject == "break",
        ignores_sample="ignore_sample" in flags,
    )


def _combine(aggregation: Aggregation, scores: list[Decimal]) -> Decimal:
    if aggregation is Aggregation.MIN:
        return min(scores)
    if aggregation is Aggregation.MAX:
        return max(scores)
    total = sum(scores, Decimal(0))
    return total / len(scores) if aggregation is Aggregation.AVERAGE else total


def _inexact(folder: Folder, reason: Message) -> PackageError:
    return PackageError(
        "data/%(name)s %(reason)s; such scoring is not supported", name=folder.name, reason=reason
    )
