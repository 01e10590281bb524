"""From three learners' shared bug to one note that all three see."""

from playwright.sync_api import expect
from sqlalchemy import update

from pansa_problems.functions.packaging import function_package
from pansa_service.access.viewer import HOST
from pansa_service.authoring.packages import import_problem
from pansa_service.storage.models import User
from tests.support.browser import assert_accessible, button, sign_in
from tests.support.courses import Class
from tests.support.pages import build_quickly
from tests.support.site import PASSWORD

EXERCISE = '''"""# Where does it go?

>>> search(4, [1, 6, 8])
1
"""
def search(x: int, seq: list[int]) -> int:
    return sum(item < x for item in seq)

def valid(x, seq):
    return seq == sorted(seq)
'''
# Each returns None if it gets to the end.
SOURCES = {
    "ann": "def search(x, seq):\n    for i, v in enumerate(seq):\n        if x <= v: return i\n",
    "bob": "def search(x, s):\n    for i in range(len(s)):\n        if s[i] >= x: return i\n",
    "cy": "def search(x, s):\n    return next((i for i, v in enumerate(s) if x <= v), None)\n",
}
NOTE = "What if <x> is larger than all?\n반복문이 끝난 뒤를 보세요."


def test_three_learners_share_a_bug_and_all_see_one_note(site, clock, page):
    course, learners = Class(site), {"cy": site.user("cy", password=PASSWORD)}
    learners |= {"ann": course.ann, "bob": course.bob}
    course.add("cy", "learner")
    with site.service.database.write() as session:
        shared = session.get_one(User, learners["cy"].viewer.id).password_hash
        session.execute(update(User).values(password_hash=shared))
    import_problem(site.service, HOST, "search", function_package(EXERCISE))
    build_quickly(site)
    course.round(problems=[{"problem": "search"}])
    sent = {name: it.submit(SOURCES[name], "search", round="hw") for name, it in learners.items()}
    site.work()

    sign_in(page, "lee", then="/rounds/hw")
    page.get_by_role("link", name="Bugs").click()
    expect(page.locator("#ungrouped")).to_contain_text("Still to be run")
    site.work()
    expect(page.locator(".bug h2")).to_have_text("3 learners: search(0, []) returns None, not 0")
    expect(page.locator(".bug .senders li")).to_have_count(3)
    assert_accessible(page)
    page.get_by_role("link", name="Write a note").click()
    page.get_by_label("Note on this bug").fill(NOTE)
    button(page, "Send the note").click()
    expect(page.locator(".bug-note p")).to_have_text(NOTE)

    for name, submission_id in sent.items():
        page.goto("about:blank")
        page.context.clear_cookies()
        sign_in(page, name)
        expect(page.locator("#inbox")).to_contain_text("Unread")
        page.click(f"#inbox a[href^='/submissions/{submission_id}#']")
        expect(page.locator("#bug-note .bug-note p")).to_have_text(NOTE)
        expect(page.locator("#bug-note")).not_to_contain_text("김민지")


def test_a_headline_never_shows_two_long_values_as_the_same(site):
    def headline(actual):
        bug = {"users": ["ann"], "input": "f()", "verdict": "WA", "expected": str([*range(30)])}
        with site.app.test_request_context():
            parts = site.app.jinja_env.get_template("bugs/parts.html").module
            return parts.headline({**bug, "actual": str(actual)}, True)

    assert "returns" in headline([0])
    assert "returns" not in headline([*range(29), 0])
