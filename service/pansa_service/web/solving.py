"""A problem's own page: its statement, and the form that runs or submits a source."""

import hashlib
from contextlib import suppress

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import FileField

from pansa_problems.language_choice import language_of_file, written_in
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES, PYPY
from pansa_problems.sources import MAX_SOURCE_BYTES
from pansa_problems.verdicts import Verdict
from pansa_service.errors import NotFound, Refusal, Unauthenticated
from pansa_service.http.arrival import arrived_at
from pansa_service.http.context import current_service
from pansa_service.problems.catalog import ProblemView, get_problem, open_problem
from pansa_service.problems.notes import get_note
from pansa_service.problems.texts import read_source
from pansa_service.rounds.counting import destination
from pansa_service.rounds.reading import RoundView, get_round
from pansa_service.runs import trials
from pansa_service.runs.trials import RunView
from pansa_service.submissions import sending
from pansa_service.submissions.reading import get_submission
from pansa_service.web import forms
from pansa_service.web.addresses import query_id, see_other
from pansa_service.web.errors import form_again
from pansa_service.web.identity import viewer
from pansa_service.web.preferences import language

routes = Blueprint("solving", __name__)

_WAIT_S = 1
_PAGE, _RUN = "problems/show.html", "problems/run.html"


class Solution(forms.Form):
    """With no source in it, the browser fills in its own draft."""

    source = forms.text(None)
    file = FileField()
    language = forms.line(40, default=DEFAULT_LANGUAGE)
    stdin = forms.text(None)
    action = forms.line(20)  # "samples" or "input" runs the source; anything else submits it
    key = forms.request_key()
    scope = forms.line(300)
    round = forms.line(64)  # that the page said the submission would go to

    def sent_source(self) -> bytes | str:
        """The chosen file, or else what was typed. A file can be read once."""
        upload = request.files.get(self.file.name)
        return upload.read(MAX_SOURCE_BYTES + 1) if upload else str(self.data["source"])

    def language_by_ending(self, source: bytes | str) -> str | None:
        """The language that the chosen file's name says, if there is a file and it says any."""
        upload = request.files.get(self.file.name)
        if upload and isinstance(source, bytes):
            return language_of_file(upload.filename or "", source)
        return None

    def follow_file(self, source: bytes | str) -> None:
        """Let a file's ending choose the language. A Python file keeps the chosen interpreter."""
        named, chosen = self.language_by_ending(source), self.data["language"]
        if named and (chosen not in LANGUAGES or written_in(chosen) != named):
            self.language.data = named


@routes.get("/problems/<slug>")
def show(slug: str) -> ResponseReturnValue:
    service = current_service()
    # First, since a visitor must be asked to sign in before a round's hidden problem is found.
    named = _named_round(NotFound)
    try:
        problem = open_problem(service, viewer(), slug, language())
    except NotFound:
        if named is None:
            raise
        return redirect(f"/rounds/{named.slug}")  # which says why its problems are closed
    if problem.slug != slug:
        query = request.query_string.decode(errors="replace")
        return redirect(url_for(".show", slug=problem.slug) + (query and f"?{query}"))
    form, shown = Solution(language=PYPY if problem.needs_pypy else DEFAULT_LANGUAGE), {}
    if run_id := query_id("run"):
        form = Solution(data=vars(trials.get_request(service, viewer(), run_id)))
        shown = _about(trials.get_run(service, viewer(), run_id, wait_s=_WAIT_S))
    elif submission_id := query_id("edit"):
        earlier = get_submission(service, viewer(), submission_id)
        form = Solution(source=earlier.source, language=earlier.language)
        shown = {"compile_error": earlier.compile_error}
    return render_template(_PAGE, form=form, **_setting(problem, named), **shown)


@routes.post("/problems/<slug>")
def send(slug: str) -> ResponseReturnValue:
    """With `fragment`, which the editor's script adds, a run is answered by its part alone."""
    form = Solution()
    source = form.sent_source()
    form.follow_file(source)
    try:
        form.check()
        if form.action.data in ("samples", "input"):
            return _run(slug, form, source)
        return _submit(slug, form, source)
    except Refusal as refusal:
        return _refused(slug, form, source, refusal)


@routes.get("/runs/<int:run_id>/live")
def live_run(run_id: int) -> str:
    run = trials.get_run(current_service(), viewer(), run_id, wait_s=_WAIT_S)
    return render_template(_RUN, **_about(run))


@routes.post("/source-text")
def source_text() -> ResponseReturnValue:
    """A file as the judge will read it, its language, and a note if it is not Unicode."""
    form = Solution()
    sent = form.sent_source()
    try:
        source = read_source(sent)
    except Refusal as refusal:
        return form_again(refusal, _RUN)
    note = render_template(_RUN, encoding=source.encoding)
    return {"text": source.text, "language": form.language_by_ending(sent), "note": note}


def _named_round(ignored: type[Refusal]) -> RoundView | None:
    """The round through which the viewer came. Without it, the page is the problem's plain one."""
    with suppress(ignored):
        if slug := request.args.get("round"):
            return get_round(current_service(), viewer(), slug)
    return None


def _setting(problem: ProblemView, named: RoundView | None) -> dict[str, object]:
    """What the page shows around its form."""
    if named and named.problems and not named.entry(problem.slug):
        named = None
    service = current_service()
    going = destination(service, viewer(), problem.slug, named)
    return {
        "problem": problem,
        "awaited": problem.awaited_tests,
        "address": url_for(".show", slug=problem.slug, round=named.slug if named else None),
        "within": going.rounds[0] if going.round else named,
        "destination": going,
        "note": _own_note(problem),
        "offered": {it.name: it for it in problem.languages if going.takes(it.name)},
        **_scopes(problem),
    }


def _own_note(problem: ProblemView) -> str:
    with suppress(Refusal):  # a visitor has none, and an exam puts it away
        return get_note(current_service(), viewer(), problem.slug).text
    return ""


def _scopes(problem: ProblemView) -> dict[str, str]:
    """What the browser keeps drafts under: the viewer's, and those written before signing in.

    An exam has drafts of its own, so that none from before it is offered.
    """
    own = f"{viewer().id or ''}:{problem.slug}"
    if viewer().sitting:
        own += ":exam-" + "-".join(map(str, sorted(viewer().sitting)))
    return {"scope": own, "visitor_scope": own if viewer().sitting else f":{problem.slug}"}


def _refused(
    slug: str, form: Solution, source: bytes | str, refusal: Refusal
) -> ResponseReturnValue:
    if isinstance(refusal, Unauthenticated):
        refusal = Unauthenticated("You were signed out, so nothing was sent. Sign in again.")
    if "fragment" in request.form:
        return form_again(refusal, _RUN)
    if not form.data["source"].strip():  # a file is still on its disk; what was typed is not
        with suppress(Refusal):
            form.source.data = read_source(source).text
    try:
        problem = get_problem(current_service(), viewer(), slug, language())
    except Refusal:  # it may have closed along with its exam
        return form_again(refusal, "problems/unsent.html", source=form.data["source"])
    setting = _setting(problem, _named_round(Refusal))
    if viewer().id is None:
        # The source is its writer's, who was signed out meanwhile, and not the next visitor's.
        setting["scope"] = form.data["scope"]
    return form_again(refusal, _PAGE, form=form, **setting)


def _submit(slug: str, form: Solution, source: bytes | str) -> ResponseReturnValue:
    key, source_language = None, form.data["language"]
    if form.key.data:
        # A double click repeats all three; going back to edit the source does not.
        key = hashlib.sha256(repr((form.key.data, source_language, source)).encode()).hexdigest()
    submission_id = sending.submit(
        current_service(),
        viewer(),
        slug,
        source,
        source_language,
        idempotency_key=key,
        round_slug=form.round.data or None,
        arrived_at=arrived_at(),
    )
    return see_other(url_for("submissions.show", submission_id=submission_id))


def _run(slug: str, form: Solution, source: bytes | str) -> ResponseReturnValue:
    stdin = form.data["stdin"].encode() if form.action.data == "input" else None
    run = trials.start_run(current_service(), viewer(), slug, source, stdin, form.data["language"])
    if "fragment" in request.form:
        return render_template(_RUN, **_about(run))
    return see_other(
        url_for(".show", slug=run.problem, round=request.args.get("round"), run=run.id)
    )


def _about(run: RunView) -> dict[str, object]:
    """What the run's template shows."""
    about: dict[str, object] = {"run": run, "encoding": run.encoding}
    if any(trial.verdict == Verdict.OLE for trial in run.trials):
        with suppress(Refusal):  # the problem may have been hidden since
            about["limits"] = get_problem(current_service(), viewer(), run.problem).limits
    return about
