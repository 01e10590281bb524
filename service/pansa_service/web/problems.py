"""The list of problems, and each one's figures and files."""

import hashlib
import io
import posixpath
from typing import get_args

from flask import Blueprint, Response, render_template, request, send_file

from pansa_problems.labels import EASIEST, HARDEST, MAX_TAG_LENGTH
from pansa_service.http.context import current_service
from pansa_service.problems import catalog, searching
from pansa_service.problems.searching import OwnStatus, ProblemFilters
from pansa_service.rounds.agenda import get_agenda
from pansa_service.submissions.listing import problem_statistics
from pansa_service.views import PAGE_SIZE
from pansa_service.web import forms
from pansa_service.web.identity import viewer
from pansa_service.web.preferences import language

routes = Blueprint("problems", __name__)

# An SVG opened by itself is a document, and must not act as a page of this site.
FILE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_MOST_WITHOUT_FILTERS = 12  # so few problems can be taken in at a glance


class Search(forms.Form):
    search = forms.line(200)
    collection = forms.line(64)
    tag = forms.line(MAX_TAG_LENGTH)
    difficulty = forms.line(10)
    status = forms.line(10)
    has_statement = forms.line(10)

    def filters(self) -> ProblemFilters:
        """A value that no list on the page offers is as if it were absent."""
        typed = self.data
        difficulties = {str(level): level for level in range(EASIEST, HARDEST + 1)}
        return ProblemFilters(
            search=typed["search"],
            collection=typed["collection"],
            tag=typed["tag"],
            difficulty=difficulties.get(typed["difficulty"]),
            status=typed["status"] if typed["status"] in get_args(OwnStatus) else None,
            has_statement={"true": True, "false": False}.get(typed["has_statement"]),
        )


@routes.get("/")
def index() -> str:
    service, form = current_service(), Search(request.args)
    form.check()
    filters, cursor = form.filters(), request.args.get("cursor")
    page = searching.list_problems(
        service, viewer(), filters, language(), order="number", cursor=cursor, limit=PAGE_SIZE
    )
    has_filters = (
        page.total > _MOST_WITHOUT_FILTERS
        or filters != ProblemFilters(filters.search)
        or any(problem.collection for problem in page.items)
    )
    is_narrowed = filters != ProblemFilters()
    return render_template(
        "problems/index.html",
        page=page,
        form=form,
        is_narrowed=is_narrowed,
        choices=searching.filter_choices(service, viewer()) if has_filters else None,
        agenda=None if is_narrowed or cursor else get_agenda(service, viewer()),
    )


@routes.get("/problems/<slug>/statistics")
def statistics(slug: str) -> str:
    service = current_service()
    return render_template(
        "problems/statistics.html",
        problem=catalog.get_problem(service, viewer(), slug, language()),
        statistics=problem_statistics(service, viewer(), slug, request.args.get("language")),
    )


@routes.get("/problems/<slug>/files/<path:path>")
def file(slug: str, path: str) -> Response:
    data, media_type = catalog.get_asset(current_service(), viewer(), slug, path)
    response = send_file(
        io.BytesIO(data),
        media_type,
        as_attachment=media_type == "application/octet-stream",
        download_name=posixpath.basename(path),
        etag=hashlib.sha256(data).hexdigest(),
    )
    response.headers["Content-Security-Policy"] = FILE_POLICY
    response.headers["Cache-Control"] = "private, no-cache"
    return response
