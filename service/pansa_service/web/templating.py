"""What every template can use."""

import hashlib
from collections.abc import MutableMapping
from functools import cache
from pathlib import Path
from typing import Any

from flask import Flask, Response, g, request
from flask.templating import Environment
from jinja2 import select_autoescape

from pansa_problems.language_choice import titles_of, written_in
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_problems.messages import SITE_LANGUAGES
from pansa_problems.verdicts import Verdict
from pansa_service.access import permissions
from pansa_service.http.context import current_service
from pansa_service.problems.catalog import takes_calls
from pansa_service.problems.languages import site_languages
from pansa_service.web import formats, preferences, translation
from pansa_service.web.addresses import here
from pansa_service.web.differences import marked_outputs
from pansa_service.web.forms import new_request_key
from pansa_service.web.highlighting import highlighted
from pansa_service.web.identity import viewer
from pansa_service.web.plots import growth_plot
from pansa_service.web.security import style_nonce

_STATIC = Path(__file__).parent / "static"
_FILTERS = (*formats.FILTERS, highlighted, marked_outputs, titles_of, written_in, growth_plot)


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """A copy, where Jinja gives a view that each import and each global's lookup must walk."""
        return {**self.globals, **(d or {})}


def install(app: Flask) -> None:
    app.jinja_environment = _Environment
    jinja = app.jinja_env
    jinja.autoescape = select_autoescape(default=True)
    jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.add_extension("jinja2.ext.do")
    jinja.add_extension("jinja2.ext.i18n")
    jinja.install_gettext_callables(  # type: ignore[attr-defined]
        translation.lookup, translation.lookup_plural, newstyle=True
    )
    jinja.filters.update({function.__name__: function for function in _FILTERS})
    jinja.globals.update(
        asset=asset,
        here=here,
        new_request_key=new_request_key,
        may=lambda name: permissions.may(viewer(), getattr(permissions, name), permissions.SITE),
        takes_calls=lambda slug: takes_calls(current_service(), slug),
        site_languages=_site_languages,
        offers_compilers=_offers_compilers,
        style_nonce=style_nonce,
        language=preferences.language,
        theme=preferences.theme,
        SITE_LANGUAGES=SITE_LANGUAGES,
        SOURCE_LANGUAGES=LANGUAGES,
        VERDICTS=tuple(Verdict),
    )
    app.context_processor(lambda: {"viewer": viewer(), "settings": current_service().settings})
    app.after_request(preferences.remember)
    app.after_request(_keep_assets)


@cache
def asset(name: str) -> str | None:
    """A static file's address, which changes with its content; None if it was not built."""
    path = _STATIC / name
    if not path.exists():
        return None
    return f"/static/{name}?v={hashlib.sha256(path.read_bytes()).hexdigest()[:10]}"


def _site_languages() -> tuple[str, ...]:
    if "site_languages" not in g:
        g.site_languages = site_languages(current_service())
    offered: tuple[str, ...] = g.site_languages
    return offered


def _offers_compilers() -> bool:
    """Whether the site has more than Python. If it has not, pages offer no choice of languages."""
    return any(written_in(name) != DEFAULT_LANGUAGE for name in _site_languages())


def _keep_assets(response: Response) -> Response:
    if request.endpoint == "static" and "v" in request.args and response.status_code == 200:
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    return response
