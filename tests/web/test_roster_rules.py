"""What a roster and a course's staff may not do to accounts."""

from pansa_service.access.viewer import HOST
from pansa_service.accounts import sessions, tokens, users
from tests.support.rosters import KEY, TWO_NAMESAKES, fields, load, logins, signs_in
from tests.support.site import PASSWORD, Caller


def test_a_bad_row_keeps_every_row_out(course):
    roster = "학번,아이디\n0056,\n2.02E+07,\n12,\n0034,lee\n"
    preview = load(course.teacher, roster, "dry_run=true")
    assert [bad["row"] for bad in preview.json["bad_rows"]] == [3, 4, 5]
    assert preview.json["gone"] == []  # ann's row is among the bad ones

    reply = load(course.teacher, roster, "remove_gone=true")

    assert reply.status_code == 422
    assert "Row 4: 12 differs from the student number of ann, 0012" in reply.json["detail"]
    assert logins(course) == ["kim", "root", "lee", "ann", "bob"]
    assert course.admin.get("/users?search=0056").json["items"] == []
    assert load(course.teacher, TWO_NAMESAKES, "dryrun=true").status_code == 422
    assert load(course.assistant, TWO_NAMESAKES).status_code == 403


def test_existing_accounts_and_staff_stay_as_they_are(course):
    course.site.user("0056", password=PASSWORD)

    reply = load(course.teacher, "login,name\n0056,Jo\nlee,Al\n")

    [(_, _, warning), staff] = fields(reply, "status", "password", "warning")
    assert fields(reply, "status", "password")[0] == ("added", None)
    assert warning.startswith("No roster made this account.")
    assert staff == ("staff", None, None)
    assert not signs_in(course, "0056", PASSWORD).must_change_password
    assert course.assistant.get("/courses/cs1").json["role"] == "assistant"
    assert course.teacher.post("/courses/cs1/members/0056/password").status_code == 403
    assert course.teacher.post("/courses/cs1/slips").json["items"] == []


def test_another_course_cannot_take_over_an_account(course):
    load(course.teacher, TWO_NAMESAKES)
    course.teacher.post("/courses", json={"slug": "cs2", "title": "CS 2"})

    reply = load(course.teacher, "학번,성명\n0056,박서준\n0078,이하늘\n", slug="cs2")

    assert fields(reply, "status", "password") == [("added", None)] * 2
    assert "a different name" in reply.json["items"][1]["warning"]
    assert "a different name" not in reply.json["items"][0]["warning"]
    assert course.teacher.post("/courses/cs2/members/0056/password").status_code == 403
    assert course.teacher.post("/courses/cs2/slips").json["items"] == []


def test_staff_cannot_reset_one_who_has_gained_rights(course):
    load(course.teacher, TWO_NAMESAKES)
    course.admin.post("/courses", json={"slug": "cs2", "title": "CS 2"})
    course.admin.call("PUT", "/courses/cs2/members/0056", json={"role": "assistant"})
    users.set_teacher(course.site.service, HOST, "0078", True)

    for name in ("0056", "0078", "kim"):
        assert course.teacher.post(f"/courses/cs1/members/{name}/password").status_code == 403
    assert course.teacher.post("/courses/cs1/slips").json["items"] == []


def test_new_passwords_spare_a_chosen_one_unless_they_are_asked_for_by_name(course):
    service = course.site.service
    first = dict(fields(load(course.teacher, TWO_NAMESAKES, headers=KEY), "name", "password"))
    viewer = signs_in(course, "0056", first["0056"]).viewer
    sessions.change_password(service, viewer, first["0056"], PASSWORD)
    learner = Caller(course.site, viewer, tokens.create_token(service, HOST, "0056"))

    assert course.assistant.post("/courses/cs1/slips").status_code == 403
    assert learner.post("/courses/cs1/members/0078/password").status_code == 403
    assert fields(course.teacher.post("/courses/cs1/slips"), "name") == [("0078",)]
    assert not signs_in(course, "0078", first["0078"])
    assert fields(load(course.teacher, TWO_NAMESAKES, headers=KEY), "password") == [(None,)] * 2
    assert learner.get("/me").status_code == 200

    assert course.assistant.post("/courses/cs1/members/0056/password").status_code == 200
    assert learner.get("/me").status_code == 401
    assert not signs_in(course, "0056", PASSWORD)
