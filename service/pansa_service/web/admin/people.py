"""Users, and the audit log."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from pansa_service.access.permissions import MANAGE_USERS, SITE, require
from pansa_service.accounts import users
from pansa_service.errors import Refusal
from pansa_service.http.context import current_service
from pansa_service.operations import audit
from pansa_service.views import Page
from pansa_service.web.addresses import query_id, see_other
from pansa_service.web.admin import audit_wording
from pansa_service.web.admin.forms import UserForm
from pansa_service.web.errors import form_again
from pansa_service.web.identity import viewer

routes = Blueprint("people", __name__)
_USERS = "admin/users.html"


@routes.get("/users")
def index() -> ResponseReturnValue:
    return render_template(_USERS, page=_listed(), form=UserForm())


@routes.post("/users")
def change() -> ResponseReturnValue:
    """A one-time password is shown in the answer itself, so that no cookie or address holds it.

    A reload sends the form's key again, and so shows the same password and changes nothing.
    """
    require(viewer(), MANAGE_USERS, SITE)
    service, form = current_service(), UserForm()
    action, name, key = request.form.get("action"), form.name.data or "", form.key.data or ""
    try:
        form.check()
        match action:
            case "add":
                password = users.add_user(
                    service,
                    viewer(),
                    name,
                    None,
                    is_admin=form.admin.data,
                    is_teacher=form.teacher.data,
                    request_key=key,
                )
            case "reset":
                password = users.reset_password(service, viewer(), name, request_key=key)
            case _:
                if action in ("disable", "enable"):
                    users.set_disabled(service, viewer(), name, action == "disable")
                elif action in ("make-teacher", "unmake-teacher"):
                    users.set_teacher(service, viewer(), name, action == "make-teacher")
                return see_other(url_for(".index", search=request.args.get("search")))
    except Refusal as refusal:
        typed = form if action == "add" else UserForm(formdata=None)
        return form_again(refusal, _USERS, page=_listed(), form=typed)
    blank = UserForm(formdata=None)
    return render_template(_USERS, page=_listed(), form=blank, one_time=(name, password))


@routes.get("/audit")
def audit_log() -> ResponseReturnValue:
    page = audit.list_entries(current_service(), viewer(), cursor=query_id("cursor"))
    return render_template("admin/audit.html", page=page, wording=audit_wording)


def _listed() -> Page[users.ListedUser]:
    search = request.args.get("search", "")
    return users.list_users(current_service(), viewer(), search=search, cursor=query_id("cursor"))
