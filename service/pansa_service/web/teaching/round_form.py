"""The form that plans a round. It holds what was typed as text, so a refusal loses none of it."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from wtforms import (
    FieldList,
    FormField,
    IntegerField,
    SelectChoice,
    SelectField,
    SelectMultipleField,
)

from pansa_problems.languages import LANGUAGES
from pansa_problems.messages import message
from pansa_service.courses.managing import MAX_TITLE_LENGTH, timezones
from pansa_service.errors import Invalid
from pansa_service.names import printable
from pansa_service.rounds.plans import (
    MAX_CODE_LENGTH,
    MAX_PROBLEMS,
    PlannedProblem,
    RoundPlan,
    check_points,
)
from pansa_service.rounds.reading import RoundView
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import RoundKind, Scoring
from pansa_service.web import forms
from pansa_service.web.teaching.fields import decimal_in, local_text, moment_in, refuse, whole_in

_TIMES = ("opens_at", "due_at", "closes_at")
_USUAL_POINTS = PlannedProblem.model_fields["points"].default
_USUAL_PENALTY = RoundPlan.model_fields["penalty_minutes"].default


class ProblemRow(forms.Form):
    problem = forms.line(64)
    points = forms.line(20)


class RoundForm(forms.Form):
    kind = SelectField(choices=list(RoundKind))
    title = forms.line(MAX_TITLE_LENGTH, required=True)
    slug = forms.line(64)
    # In which the times were shown, though the course's zone may have changed since.
    zone = SelectField(choices=lambda: list(map(SelectChoice, timezones())))
    opens_at = forms.line(40)
    due_at = forms.line(40)
    closes_at = forms.line(40)
    late_percent_per_day = forms.line(20)
    duration_minutes = forms.line(20)
    code = forms.line(MAX_CODE_LENGTH)
    scoring = SelectField(choices=list(Scoring), default=Scoring.ICPC)
    penalty_minutes = forms.line(20, default=str(_USUAL_PENALTY))
    freeze_minutes = forms.line(20)
    languages = SelectMultipleField(choices=list(map(SelectChoice, LANGUAGES)))
    problems = FieldList(FormField(ProblemRow), max_entries=2 * MAX_PROBLEMS)
    search = forms.line(200)
    based_on = IntegerField(default=0)

    @classmethod
    def blank(cls, slug: str, zone: str, kind: RoundKind) -> "RoundForm":
        """It opens at the start of this hour, and is due at the end of the day in a week."""
        opens_at = utc_now().astimezone(ZoneInfo(zone)).replace(minute=0)
        due_at = (opens_at + timedelta(days=7)).replace(hour=23, minute=59)
        # An exam that opened at once by mistake would show its problems, so it gets no such times.
        times = (opens_at, due_at) if kind == RoundKind.ASSIGNMENT else (None, None)
        typed = {name: local_text(at, zone) for name, at in zip(_TIMES, times, strict=False)}
        return cls(formdata=None, slug=slug, zone=zone, kind=kind, **typed)

    @classmethod
    def of(cls, stored: RoundView) -> "RoundForm":
        figures = ("late_percent_per_day", "duration_minutes", "freeze_minutes", "code")
        return cls(
            formdata=None,
            **{name: local_text(getattr(stored, name), stored.timezone) for name in _TIMES},
            **{name: str(getattr(stored, name) or "") for name in figures},
            kind=stored.kind,
            title=stored.title,
            zone=stored.timezone,
            scoring=stored.scoring if stored.kind == RoundKind.CONTEST else Scoring.ICPC,
            penalty_minutes=str(stored.penalty_minutes),
            problems=[{"problem": it.problem, "points": str(it.points)} for it in stored.problems],
            languages=list(stored.languages),
            based_on=stored.edits,
        )

    @property
    def chosen(self) -> list[str]:
        return [printable(row["problem"]) for row in self.problems.data]

    def rearrange(self, action: str) -> None:
        """Follow a button of the problems' list: `add:SLUG`, `remove:SLUG`, `up:` or `down:`."""
        verb, _, slug = action.partition(":")
        rows, chosen = self.problems.data, self.chosen
        if verb == "add" and slug not in chosen:
            if len(rows) >= MAX_PROBLEMS:
                raise Invalid("A round has at most %(most)s problems.", most=MAX_PROBLEMS)
            points = rows[-1]["points"] if rows else str(_USUAL_POINTS)
            rows.append({"problem": slug, "points": points})
        elif verb in ("remove", "up", "down") and slug in chosen:
            row = rows.pop(place := chosen.index(slug))
            if verb != "remove":
                rows.insert(max(0, place - 1) if verb == "up" else place + 1, row)
        while self.problems.entries:
            self.problems.pop_entry()
        self.problems.last_index = -1
        for row in rows:
            self.problems.append_entry(row)

    def planned(self, stored: RoundView | None = None) -> dict[str, Any]:
        """Fields of `RoundPlan`, less any time that still reads as the `stored` round's does.

        A stored time may have seconds, or be one that the clocks repeat; reading it back would
        move it.
        """
        self.check()
        kind, zone = RoundKind(self.kind.data), self.zone.data
        is_assignment, is_contest = kind == RoundKind.ASSIGNMENT, kind == RoundKind.CONTEST
        times: dict[str, datetime | None] = {}
        for name in _TIMES:
            if name == "closes_at" and not (is_assignment and self.closes_at.data):
                times[name] = None
            elif not stored or self[name].data != local_text(getattr(stored, name), zone):
                times[name] = moment_in(self[name], zone)
        late_percent = decimal_in(self.late_percent_per_day) if is_assignment else None
        plan = {
            **times,
            "kind": kind,
            "title": self.title.data,
            "problems": tuple(_planned(row.form) for row in self.problems),
            "languages": tuple(self.languages.data or ()),
            "late_percent_per_day": late_percent or Decimal(0),
            "duration_minutes": whole_in(self.duration_minutes) if kind == RoundKind.EXAM else None,
            "code": None if is_assignment else self.code.data,
            "scoring": Scoring(self.scoring.data) if is_contest else Scoring.POINTS,
            "freeze_minutes": (whole_in(self.freeze_minutes) or 0) if is_contest else 0,
        }
        if plan["scoring"] == Scoring.ICPC:
            plan["penalty_minutes"] = whole_in(self.penalty_minutes) or 0
        return plan

    def check(self) -> None:
        """The rows' errors are nested, so they are looked at first."""
        for row in self.problems:
            row.form.check()
        super().check()


def _planned(row: ProblemRow) -> PlannedProblem:
    points = decimal_in(row.points)
    if points is None:
        refuse(row.points, message("Give each problem its points."))
    try:
        check_points(points)
    except Invalid as refusal:
        refuse(row.points, refusal.message)
    return PlannedProblem(problem=row.data["problem"], points=points)
