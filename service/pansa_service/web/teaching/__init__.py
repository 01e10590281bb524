"""The pages of courses and rounds, for their staff and their learners."""

from flask import Blueprint

from pansa_service.web.teaching import (
    bugs,
    comments,
    contests,
    copies,
    courses,
    gradebook,
    people,
    planning,
    rosters,
    rounds,
    stuck,
    times,
)

routes = Blueprint("teaching", __name__, template_folder="templates")
for _module in (
    courses,
    people,
    rosters,
    rounds,
    planning,
    contests,
    gradebook,
    copies,
    bugs,
    comments,
    stuck,
):
    routes.register_blueprint(_module.routes)
for _filter in (times.in_zone, times.zoned_text):
    routes.add_app_template_filter(_filter)
