"""Who may use each route, and a request with which the route can do its work.

A rule's key is its route. A further rule for the same route adds its case in brackets.
To add a role, name it in `roles` and make its user in `access_world.make_users`. To add a resource,
make it in `access_world.make_resources`, and give its part of an address in `ADDRESS_PARTS`.
"""

from tests.web.access_rules import (
    authoring,
    collections,
    courses,
    disputes,
    drafts,
    grades,
    helping,
    rounds,
    site,
    solving,
)

RULES = {
    case: rule
    for feature in (
        site,
        solving,
        authoring,
        disputes,
        drafts,
        courses,
        collections,
        rounds,
        grades,
        helping,
    )
    for case, rule in feature.RULES.items()
}
