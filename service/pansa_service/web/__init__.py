"""The pages. Each route reads its form, calls use cases and renders what they return."""

from flask import Flask

from pansa_service.service import Service
from pansa_service.web import (
    accounts,
    admin,
    api_docs,
    failed_tests,
    notes,
    problems,
    progress,
    reports,
    security,
    solving,
    submissions,
    teaching,
    templating,
    traces,
)

_PAGES = (
    accounts,
    admin,
    api_docs,
    failed_tests,
    notes,
    problems,
    progress,
    reports,
    solving,
    submissions,
    teaching,
    traces,
)


def install(app: Flask, service: Service) -> None:
    templating.install(app)  # first, since it chooses the class of Jinja's environment
    security.install(app, service)
    for module in _PAGES:
        app.register_blueprint(module.routes)
