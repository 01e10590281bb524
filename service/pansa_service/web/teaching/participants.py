"""The staff's page of a round's participants, with the forms that give them more time."""

from datetime import datetime
from zoneinfo import ZoneInfo

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import IntegerField, SelectChoice, SelectField
from wtforms.validators import InputRequired, NumberRange

from pansa_service.errors import Conflict, Invalid, NotFound
from pansa_service.http.context import current_service
from pansa_service.rounds import attending, proctoring
from pansa_service.rounds.plans import MAX_MINUTES
from pansa_service.rounds.proctoring import ParticipantView
from pansa_service.rounds.reading import RoundView, get_round
from pansa_service.web import forms
from pansa_service.web.addresses import see_other
from pansa_service.web.errors import form_again
from pansa_service.web.identity import viewer
from pansa_service.web.teaching.times import zoned_text
from pansa_service.web.translation import _

routes = Blueprint("participants", __name__, url_prefix="/participants")

_PAGE = "teaching/participants.html"


class ExtensionForm(forms.Form):
    user = SelectField(validators=[InputRequired()], validate_choice=False)
    minutes = IntegerField(validators=[InputRequired(), NumberRange(0, MAX_MINUTES)])


class ExtraTimeForm(forms.Form):
    extra_minutes = IntegerField(validators=[InputRequired(), NumberRange(1, MAX_MINUTES)])
    key = forms.request_key()


@routes.route("", methods=["GET", "POST"])
def index(slug: str) -> ResponseReturnValue:
    round_, people = get_round(current_service(), viewer(), slug), _people(slug)
    is_for_all = "extra_minutes" in request.form
    one = ExtensionForm(formdata=None) if is_for_all else ExtensionForm()
    everyone = ExtraTimeForm() if is_for_all else ExtraTimeForm(formdata=None)
    named = (SelectChoice(person.user, _described(person)) for person in people)
    one.user.choices = [SelectChoice("", ""), *named]
    context = {"one": one, "everyone": everyone, **_context(round_, people)}
    if request.method != "POST":
        if len(people) == 1:  # found by a search
            one.user.data = people[0].user
        return render_template(_PAGE, **context)
    try:
        flash(_give_extra_time(slug, everyone) if is_for_all else _extend(round_, people, one))
    except (Invalid, Conflict, NotFound) as refusal:
        return form_again(refusal, _PAGE, **context)
    return see_other(url_for(".index", slug=slug, search=request.args.get("search") or None))


@routes.get("/live")
def live(slug: str) -> str:
    context = _context(get_round(current_service(), viewer(), slug), _people(slug))
    return render_template("teaching/participant_rows.html", **context)


def _extend(round_: RoundView, people: list[ParticipantView], form: ExtensionForm) -> str:
    form.check()
    given = attending.extend(
        current_service(), viewer(), round_.slug, form.user.data, form.minutes.data or 0
    )
    return _(
        "The extension of %(name)s is now %(minutes)s min, so their work is due %(due)s.",
        name=next((_described(it) for it in people if it.user == given.user), given.user),
        minutes=given.minutes,
        due=zoned_text(given.due_at, round_.timezone),
    )


def _give_extra_time(slug: str, form: ExtraTimeForm) -> str:
    form.check()
    minutes = form.extra_minutes.data or 0
    proctoring.give_extra_time(
        current_service(),
        viewer(),
        slug,
        minutes,
        request_key=form.key.data or "",
        based_on=request.form.get("based_on", type=int),
    )
    return _("Everyone has %(minutes)s min more.", minutes=minutes)


def _people(slug: str) -> list[ParticipantView]:
    search = request.args.get("search", "")
    return proctoring.list_participants(current_service(), viewer(), slug, search=search).items


def _described(person: ParticipantView) -> str:
    return f"{person.display_name or person.user} ({person.student_id or person.user})"


def _context(round_: RoundView, people: list[ParticipantView]) -> dict[str, object]:
    zone = ZoneInfo(round_.timezone)
    today = round_.now.astimezone(zone).date()

    def short(moment: datetime | None) -> str:
        """A table of hundreds of times names their zone once, and leaves out today's date."""
        if moment is None:
            return "\N{EN DASH}"
        local = moment.astimezone(zone)
        return f"{local:%H:%M:%S}" if local.date() == today else f"{local:%Y-%m-%d %H:%M}"

    return {"round": round_, "people": people, "short": short}
