"""The audit log's entries in the viewer's language. They are stored in English."""

import re

from pansa_problems.messages import Message, message, verbatim
from pansa_service.operations.audit import AuditView

# Every action that `audit.record` is given; a test finds any that is missing.
ACTIONS = (
    message("activate tests"),
    message("add administrator"),
    message("add test"),
    message("add user"),
    message("apply rejudge"),
    message("cancel build"),
    message("cancel hunt"),
    message("cancel submission"),
    message("change course"),
    message("change reference"),
    message("change round"),
    message("confirm empty output"),
    message("copy course"),
    message("create token"),
    message("delete course"),
    message("delete problem"),
    message("delete round"),
    message("disable user"),
    message("discard draft"),
    message("discard rejudge"),
    message("dismiss dispute"),
    message("download tests"),
    message("edit limits"),
    message("edit tags"),
    message("edit words"),
    message("enable user"),
    message("end exam"),
    message("export grades"),
    message("export problem"),
    message("export sources"),
    message("give extra time"),
    message("hide collection"),
    message("hide problem"),
    message("import collection"),
    message("import problem"),
    message("join course"),
    message("keep failed tests secret"),
    message("load roster"),
    message("make course"),
    message("make round"),
    message("make teacher"),
    message("override score"),
    message("post announcement"),
    message("prune tests"),
    message("publish draft"),
    message("publish problem"),
    message("regenerate tests"),
    message("reissue slips"),
    message("remove announcement"),
    message("remove comment"),
    message("remove member"),
    message("remove note on bug"),
    message("remove override"),
    message("remove test"),
    message("reset password"),
    message("restore words"),
    message("remove collection"),
    message("retry failed builds"),
    message("retry submission"),
    message("show collection"),
    message("search accepted submissions"),
    message("set extension"),
    message("set member"),
    message("show failed tests"),
    message("show failed tests shrunk"),
    message("start exam"),
    message("start rejudge"),
    message("unfreeze scoreboard"),
    message("unmake teacher"),
    message("write note on bug"),
)
_ACTORS = (message("(command line)"), message("(automatic)"))
_BY_ENGLISH = {known.id: known for known in ACTIONS}
_PART_OF_A_PROBLEM = re.compile(r"(\S+) (version|words|added test) (\d+)")


def actor(entry: AuditView) -> Message:
    return next((known for known in _ACTORS if known.id == entry.actor), verbatim(entry.actor))


def action(entry: AuditView) -> Message:
    return _BY_ENGLISH.get(entry.action, verbatim(entry.action))


def subject(entry: AuditView) -> Message:
    found = _PART_OF_A_PROBLEM.fullmatch(entry.subject)
    match found.groups() if found else ():
        case slug, "version", number:
            return message("%(slug)s version %(number)s", slug=slug, number=number)
        case slug, "words", number:
            return message("%(slug)s words %(number)s", slug=slug, number=number)
        case slug, "added test", number:
            return message("%(slug)s added test %(number)s", slug=slug, number=number)
    return verbatim(entry.subject)
