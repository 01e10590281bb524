"""The viewer's language and colours. `?lang=` and `?theme=` choose, and a cookie remembers."""

from datetime import timedelta

from flask import Response, g, request

from pansa_problems.messages import SITE_LANGUAGES
from pansa_service.http.languages import accepted_language
from pansa_service.web.addresses import is_page

_CHOICES = {"lang": tuple(SITE_LANGUAGES), "theme": ("auto", "light", "dark")}


def language() -> str:
    chosen: str | None = getattr(g, "language", None)  # a page asks a hundred times
    if chosen is None:
        chosen = g.language = _chosen("lang") or accepted_language()
    return chosen


def theme() -> str:
    return _chosen("theme") or "auto"


def remember(response: Response) -> Response:
    for key, choices in _CHOICES.items():
        if request.args.get(key) in choices and is_page():
            response.set_cookie(
                f"pansa_{key}",
                request.args[key],
                max_age=timedelta(days=365),
                secure=request.is_secure,
                httponly=True,
                samesite="Lax",
            )
    return response


def _chosen(key: str) -> str | None:
    given = (request.args.get(key), request.cookies.get(f"pansa_{key}"))
    return next((value for value in given if value in _CHOICES[key]), None)
