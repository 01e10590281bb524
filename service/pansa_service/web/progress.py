"""A learner's page: what they solved, what they left failing, and a calendar."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby

from babel.dates import format_skeleton
from flask import Blueprint, render_template, request

from pansa_service.http.context import current_service
from pansa_service.storage.columns import MAX_ID
from pansa_service.submissions.progress import ActiveDay, UserProgress, get_progress, is_timezone
from pansa_service.web.addresses import query_id
from pansa_service.web.identity import viewer
from pansa_service.web.preferences import language

routes = Blueprint("progress", __name__)


@dataclass(frozen=True)
class Month:
    title: str
    days: list[ActiveDay | None]  # None fills the first week up to the month's first day
    submissions: int
    accepted: int


@routes.get("/users/<name>")
def show(name: str) -> str:
    zone = request.args.get("timezone", "")  # a browser may name one that we do not know
    progress = get_progress(
        current_service(),
        viewer(),
        name,
        timezone=zone if is_timezone(zone) else "UTC",
        solved_cursor=query_id("solved_cursor") or MAX_ID,
        failing_cursor=query_id("failing_cursor") or MAX_ID,
    )
    return render_template("progress/show.html", progress=progress, months=_months(progress))


def _months(progress: UserProgress) -> list[Month]:
    active = {it.day: it for it in progress.activity}
    length = (progress.last_day - progress.first_day).days + 1
    dates = (progress.first_day + timedelta(days=offset) for offset in range(length))
    days = (active.get(it) or ActiveDay(day=it, submissions=0, accepted=0) for it in dates)
    by_month = groupby(days, lambda it: it.day.replace(day=1))
    return [_month(first, list(its_days)) for first, its_days in by_month]


def _month(first: date, days: list[ActiveDay]) -> Month:
    return Month(
        title=format_skeleton("yMMM", first, locale=language()),
        days=[*[None] * first.weekday(), *days],
        submissions=sum(it.submissions for it in days),
        accepted=sum(it.accepted for it in days),
    )
