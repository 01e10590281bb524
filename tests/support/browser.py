"""The system's Chromium on a `Site` that waitress serves over plain HTTP, as to a class."""

import shutil
import threading
from contextlib import closing, contextmanager

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect, sync_playwright
from waitress import wasyncore
from waitress.server import create_server

from pansa_service.server.serving import listen
from pansa_worker.slot import Slot
from tests.support.pages import Tab
from tests.support.site import PASSWORD

# Not localhost, which browsers trust as they do HTTPS.
HOST_NAME = "classroom.test"
PATIENCE_MS = 60_000
# The first is the same engine without a browser's windows, and costs far less.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# No page depends on these. Chromium otherwise keeps a renderer busy for its own toolbar.
_COSTLY_FEATURES = (
    *("RenderDocument", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "InitialWebUI"),
    *("WebUIReloadButton", "PaintHolding", "Translate", "OptimizationHints", "HttpsUpgrades"),
    *("MediaRouter", "AutofillServerCommunication"),
)
# A statement's own tables may be of any width, and scroll.
_FIND_CUT = """() => {
  const isCut = (element) => {
    const box = element.getBoundingClientRect();
    if (!box.width || element.closest(".statement")) return false;
    if (element.matches(".button") && element.scrollWidth > element.clientWidth + 1) return true;
    for (let holder = element.parentElement; holder; holder = holder.parentElement) {
      const clips = getComputedStyle(holder).overflowX !== "visible";
      const holds = clips || holder.matches("body, .card");
      const room = holder.getBoundingClientRect();
      if (holds && (box.left < room.left - 1 || box.right > room.right + 1)) return true;
    }
    return false;
  };
  const watched = "table, th, td, button, .button, select, nav a, svg text";
  const cut = [...document.querySelectorAll(watched)].filter(isCut);
  return cut.map((element) => element.outerHTML.slice(0, 150));
}"""
# A finding has its rule's impact, so the lesser rules could only find what is passed over.
_RUN_AXE = """async () => {
  const lesser = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
  const rules = Object.fromEntries(lesser.map((rule) => [rule.id, {enabled: false}]));
  return (await axe.run({rules, preload: false, resultTypes: ["violations"]})).violations;
}"""


@contextmanager
def launch_chromium():
    path = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if path is None:
        pytest.skip("Install Chromium (the package chromium) to run the browser tests.")
    expect.set_options(timeout=PATIENCE_MS)
    rules = f"--host-resolver-rules=MAP {HOST_NAME} 127.0.0.1"
    args = [rules, "--no-proxy-server", f"--disable-features={','.join(_COSTLY_FEATURES)}"]
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=path, args=args)) as browser,
    ):
        yield browser


@contextmanager
def serving(site):
    """Gives the site's address. No job is done until `site.work()`, or within `working(site)`."""
    listener, channels = listen("127.0.0.1", 0), {}
    server = create_server(site.app, map=channels, sockets=[listener], threads=8)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield f"http://{HOST_NAME}:{listener.getsockname()[1]}"
    finally:
        site.service.wakeups.close()
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        thread.join()


@contextmanager
def working(site):
    """Jobs are done as they come, in the real sandbox."""
    over = threading.Event()

    def work():
        with closing(Slot(site.service, site.sandbox, "test", 1)) as slot:
            while not over.wait(0.1):
                slot.work()

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


@contextmanager
def opened_page(chromium, address, **options):
    """A page in a new profile. Its `errors` are the console's, and must be none at the end."""
    with closing(chromium.new_context(base_url=address, **options)) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.errors = errors = []
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
        assert errors == [], errors


def sign_in(page, name, password=PASSWORD, then="/"):
    page.goto(f"/sign-in?next={then}")
    page.fill("#name", name)
    page.fill("#password", password)
    with page.expect_navigation():
        page.press("#password", "Enter")


def enter_as(page, caller):
    """Sign in with no password."""
    cookie = Tab(caller.site, caller).client.get_cookie("pansa_session")
    where = {"domain": HOST_NAME, "path": "/"}
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, **where}])


def write(editor, source):
    editor.press("Control+a")
    editor.page.keyboard.insert_text(source)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def assert_nothing_cut(page):
    """No table, control or plot label reaches past the screen's side, or past what holds it."""
    cut = page.evaluate(_FIND_CUT)
    assert cut == [], (page.url, page.viewport_size, cut)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def assert_accessible(page):
    """No serious or critical finding of axe-core, and no sideways scrolling."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    violations = page.evaluate(_RUN_AXE)
    serious = [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert serious == [], serious
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
