"""The JSON API. Each route reads its input, calls one use case and returns its view."""

from apiflask import APIBlueprint, APIFlask

from pansa_service.api import (
    access,
    bugs,
    collections,
    comments,
    contests,
    copies,
    courses,
    disputes,
    drafts,
    gradebook,
    learners,
    me,
    members,
    openapi,
    probes,
    problems,
    rejudges,
    rosters,
    rounds,
    stuck,
    submissions,
    testsets,
    traces,
    users,
    words,
)

PREFIX = "/api/v1"
_SOLVING = (me, users, problems, submissions, traces, learners)
_MANAGING = (words, drafts, testsets, disputes, rejudges, collections)
_TEACHING = (courses, members, rosters, rounds, contests, gradebook, copies, bugs, comments, stuck)


def install(app: APIFlask) -> None:
    version_1 = APIBlueprint("api", __name__, url_prefix=PREFIX)
    version_1.before_request(access.identify)
    for module in (*_SOLVING, *_MANAGING, *_TEACHING):
        version_1.register_blueprint(module.routes)
    app.register_blueprint(version_1)
    app.register_blueprint(probes.routes)
    openapi.install(app)
