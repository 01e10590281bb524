import time

import pytest
from itsdangerous import TimestampSigner

from pansa_service.problems import searching
from tests.support.pages import Tab, text_of
from tests.support.site import PASSWORD, RIGHT


def test_a_form_needs_the_token_of_its_own_browser(site, learner):
    tab, other = Tab(site, learner), Tab(site, learner)
    for token in ("", "위조", other.csrf_token()):
        refused = tab.post("/problems/tiny", {"source": RIGHT, "csrf_token": token})
        assert refused.status_code == 403
        assert "out of date" in text_of(refused)
    assert learner.get("/submissions").json["items"] == []


def test_a_form_still_works_days_later(site, learner, monkeypatch):
    tab = Tab(site, learner)
    fields = {"source": RIGHT, "csrf_token": tab.csrf_token()}
    monkeypatch.setattr(TimestampSigner, "get_timestamp", lambda _: int(time.time()) + 3 * 86400)
    assert tab.post("/problems/tiny", fields).location == "/submissions/1"


def test_the_api_takes_no_cookie_and_sets_none(site, learner):
    tab = Tab(site, learner)
    response = tab.post("/api/v1/submissions", {"problem": "tiny", "source": RIGHT})
    assert response.status_code == 401
    assert "Set-Cookie" not in response.headers


def test_a_token_reads_pages_but_sends_no_forms(site, learner):
    learner.submit(RIGHT)
    tab, headers = Tab(site), {"Authorization": f"Bearer {learner.token}"}
    assert "sum(map" in text_of(tab.get("/submissions/1", headers=headers))
    assert tab.post("/account", headers=headers).status_code == 401
    assert tab.get("/", headers={"Authorization": "Bearer revoked"}).status_code == 401


def test_a_proxys_basic_authentication_is_left_alone(site):
    assert Tab(site).get("/", auth=("class", "door")).status_code == 200


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_cookies_are_secure_only_over_https(site, scheme):
    response = Tab(site).get("/sign-in?lang=ko", base_url=f"{scheme}://localhost")
    cookies = response.headers.getlist("Set-Cookie")
    assert len(cookies) == 2
    for cookie in cookies:
        assert "HttpOnly" in cookie and "SameSite=Lax" in cookie
        assert ("Secure" in cookie) == (scheme == "https")


def test_next_never_leads_to_another_site(site, learner):
    tab = Tab(site, learner)
    elsewhere = ["https://other.test", "//other.test", "/\\other.test", "/\t/other.test"]
    for wanted in [*elsewhere, "javascript:alert(1)", "/\r\nSet-Cookie: a=b", "/\n"]:
        assert tab.get("/sign-in", query_string={"next": wanted}).location == "/"


def test_a_private_site_asks_visitors_to_sign_in_and_brings_them_back(make_site):
    site = make_site(private=True)
    site.user("민지", password=PASSWORD)
    tab = Tab(site)
    asked = tab.get("/submissions?verdict=WA&user=민지").location
    assert asked.startswith("/sign-in?")
    back = tab.post(asked, {"name": "민지", "password": PASSWORD}).location
    assert back == "/submissions?verdict=WA&user=%EB%AF%BC%EC%A7%80"


def test_pages_allow_only_their_own_scripts_and_cannot_be_framed(site):
    tab = Tab(site)
    for path in ("/", "/problems/tiny", "/nowhere"):
        response = tab.get(path)
        policy = response.headers["Content-Security-Policy"]
        assert "script-src 'self';" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Cache-Control"] == "no-store"
        assert not response.page.select("[src*='//'], [href*='//'], [style], script:not([src])")


def test_errors_are_pages_except_in_the_api(site):
    tab = Tab(site)
    assert text_of(tab.get("/nowhere"), "h1") == "Nothing here"
    assert tab.get("/sign-out").headers["Allow"] == "OPTIONS, POST"
    for path in ("/api/v1/nowhere", "/api/problems", "/metrics"):
        assert tab.get(path).mimetype == "application/problem+json"


def test_a_failure_of_ours_shows_its_request_id_and_not_its_cause(site, monkeypatch):
    monkeypatch.setattr(searching, "list_problems", lambda *_, **__: {}["a secret"])
    response = Tab(site).get("/")
    assert response.status_code == 500
    assert response.headers["X-Request-Id"] in text_of(response)
    assert "a secret" not in response.text


def test_users_text_stays_text(site, learner):
    attack = '"></textarea></code><xss>'
    source = f"# {attack}\nimport sys\nprint('{attack}')\nsys.exit('{attack}')\n"
    tab = Tab(site, learner)
    tab.post("/problems/tiny", {"source": source})
    run = tab.post("/problems/tiny", {"source": source, "stdin": attack, "action": "input"})
    site.work()
    asked = ("/?search=", "/submissions?user=", "/submissions?problem=", "/submissions?verdict=")
    shown = ("/submissions/1", "/problems/tiny?edit=1", run.location)
    for path in (*shown, *(start + attack for start in asked)):
        response = tab.get(path)
        assert "xss" in response.text, path
        assert "<xss" not in response.text, path
