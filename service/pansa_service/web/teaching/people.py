"""The People page of a course, each member's own form, and joining by the course's link."""

from contextlib import suppress

from flask import Blueprint, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectChoice, SelectField

from pansa_service.accounts.users import MAX_NAME_LENGTH
from pansa_service.courses import joining, managing, members, slips
from pansa_service.courses.members import MAX_DETAIL_LENGTH, Details
from pansa_service.errors import Conflict, Forbidden, Invalid, NotFound, Refusal
from pansa_service.http.context import current_service
from pansa_service.names import name_key
from pansa_service.storage.models import Role
from pansa_service.web import forms
from pansa_service.web.addresses import query_id, see_other
from pansa_service.web.errors import explain, form_again
from pansa_service.web.identity import viewer
from pansa_service.web.translation import _

routes = Blueprint("people", __name__)


class DetailsForm(forms.Form):
    display_name = forms.line(MAX_DETAIL_LENGTH)
    student_id = forms.line(MAX_DETAIL_LENGTH)
    email = forms.line(MAX_DETAIL_LENGTH)


class RoleForm(forms.Form):
    role = SelectField(
        choices=lambda: [SelectChoice(*each) for each in role_names().items()],
        default=Role.LEARNER.value,
    )


class NewMemberForm(DetailsForm, RoleForm):
    name = forms.line(MAX_NAME_LENGTH, required=True)


class JoinForm(forms.Form):
    display_name = forms.line(MAX_DETAIL_LENGTH, required=True)
    student_id = forms.line(MAX_DETAIL_LENGTH)


class KeyForm(forms.Form):
    key = forms.request_key()


def role_names() -> dict[str, str]:
    return {"learner": _("Learner"), "assistant": _("Assistant"), "teacher": _("Teacher")}


@routes.get("/courses/<slug>/people")
def index(slug: str) -> ResponseReturnValue:
    return render_template("teaching/people.html", **_people(slug, NewMemberForm()))


@routes.post("/courses/<slug>/people")
def add(slug: str) -> ResponseReturnValue:
    form = NewMemberForm()
    try:
        form.check()
        typed = (form.display_name.data, form.student_id.data, form.email.data)
        member = members.set_member(
            current_service(),
            viewer(),
            slug,
            form.name.data or "",
            Role(form.role.data),
            Details(*(text or None for text in typed)),
            keep_role=True,
        )
    except (Invalid, Conflict, NotFound) as refusal:
        return form_again(refusal, "teaching/people.html", **_people(slug, form))
    flash(_("%(name)s is in the course.", name=member.name))
    return see_other(url_for(".index", slug=slug))


@routes.post("/courses/<slug>/link")
def link(slug: str) -> ResponseReturnValue:
    is_open = request.form.get("action") == "open"
    managing.change_course(current_service(), viewer(), slug, open_to_link=is_open)
    return see_other(url_for(".index", slug=slug))


@routes.route("/courses/<slug>/people/<name>", methods=["GET", "POST"])
def member(slug: str, name: str) -> ResponseReturnValue:
    """The role has a form of its own, so that saving a name in an old tab cannot undo it."""
    service = current_service()
    course, found = managing.get_course(service, viewer(), slug), _member(slug, name)
    if not course.may_manage:
        raise Forbidden("Only a teacher of the course may do this.")
    is_role = "role" in request.form
    details = DetailsForm(formdata=None if is_role else request.form or None, obj=found)
    role = RoleForm(formdata=request.form if is_role else None, obj=found)
    context = {"course": course, "member": found, "details": details, "role": role}
    if request.method != "POST":
        return render_template("teaching/member.html", **context)
    try:
        if is_role:
            role.check()
            members.change_member(service, viewer(), slug, name, Role(role.role.data), Details())
        else:
            details.check()
            members.change_member(service, viewer(), slug, name, None, Details(**details.data))
    except Refusal as refusal:
        return form_again(refusal, "teaching/member.html", **context)
    flash(_("The changes to %(name)s are saved.", name=found.name))
    return _back(slug, name if is_role else "")


@routes.post("/courses/<slug>/people/<name>/remove")
def remove(slug: str, name: str) -> ResponseReturnValue:
    managing.get_course(current_service(), viewer(), slug)
    try:
        with suppress(NotFound):  # as after a double click
            members.remove_member(current_service(), viewer(), slug, name)
    except Conflict as refusal:
        flash(explain(refusal), "error")
        return _back(slug)
    flash(_("The member is removed. Their account and their work are kept."))
    return _back(slug, name)


@routes.route("/courses/<slug>/people/<name>/password", methods=["GET", "POST"])
def password(slug: str, name: str) -> ResponseReturnValue:
    """The password is shown in the answer itself, so that no cookie or address holds it."""
    service, form = current_service(), KeyForm()
    course, found = managing.get_course(service, viewer(), slug), _member(slug, name)
    if request.method != "POST":
        return render_template("teaching/member_password.html", course=course, member=found)
    try:
        form.check()
        slip = slips.reset_learner(service, viewer(), slug, name, request_key=form.key.data or "")
    except Refusal as refusal:
        return form_again(refusal, "teaching/member_password.html", course=course, member=found)
    return render_template("teaching/slips.html", course=course, slips=[slip])


@routes.route("/join/<code>", methods=["GET", "POST"])
def join(code: str) -> ResponseReturnValue:
    """A visitor is sent to sign in or up, and comes back here."""
    service, form = current_service(), JoinForm()
    invitation = joining.read_invitation(service, viewer(), code)
    if invitation.role is None:
        if request.method != "POST":
            return render_template("teaching/join.html", invitation=invitation, form=form)
        try:
            form.check()
            joining.join(service, viewer(), code, **form.data)
        except Refusal as refusal:
            return form_again(refusal, "teaching/join.html", invitation=invitation, form=form)
    flash(_("You are in this course."))
    return see_other(f"/courses/{invitation.course}")


def _member(slug: str, name: str) -> members.MemberView:
    return members.get_member(current_service(), viewer(), slug, name)


def _people(slug: str, form: NewMemberForm) -> dict[str, object]:
    service, search = current_service(), request.args.get("search", "")
    cursor = query_id("cursor") or 0
    return {
        "course": managing.get_course(service, viewer(), slug),
        "page": members.list_members(service, viewer(), slug, search=search, cursor=cursor),
        "form": form,
        "role_names": role_names(),
    }


def _back(slug: str, whose_role: str = "") -> ResponseReturnValue:
    """A teacher who has changed their own role may no longer be allowed on the People page."""
    if name_key(whose_role) == name_key(viewer().name):
        return see_other("/courses")
    return see_other(url_for(".index", slug=slug))
