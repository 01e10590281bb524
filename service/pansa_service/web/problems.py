"""The list of problems, and each one's figures and files."""

import hashlib
import io
import posixpath

from flask import Blueprint, Response, render_template, request, send_file

from pansa_service.http.context import current_service
from pansa_service.problems import catalog
from pansa_service.rounds.agenda import get_agenda
from pansa_service.submissions.listing import problem_statistics
from pansa_service.web import forms
from pansa_service.web.identity import viewer
from pansa_service.web.preferences import language

routes = Blueprint("problems", __name__)

# An SVG opened by itself is a document, and must not act as a page of this site.
FILE_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Search(forms.Form):
    search = forms.line(200)


@routes.get("/")
def index() -> str:
    form = Search(request.args)
    form.check()
    search, cursor = form.data["search"], request.args.get("cursor")
    page = catalog.list_problems(
        current_service(), viewer(), language(), search=search, cursor=cursor
    )
    agenda = None if search or cursor else get_agenda(current_service(), viewer())
    return render_template(
        "problems/index.html", page=page, form=form, search=search, agenda=agenda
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
