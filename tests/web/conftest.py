from contextlib import ExitStack

import pytest

from pansa_service.web.templating import asset
from tests.support.browser import launch_chromium, opened_page, serving


@pytest.fixture(scope="module")
def chromium():
    """Not for the session: Playwright keeps an event loop running in this thread meanwhile."""
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def open_page(chromium, site):
    """`open_page(**options)` is a page on `site`; the options are a Playwright context's."""
    with serving(site) as address, ExitStack() as pages:
        yield lambda **options: pages.enter_context(opened_page(chromium, address, **options))


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def editor(page):
    if asset("codemirror.js") is None:
        pytest.skip("Install Node.js with npm, then the package again, to build the editor.")
    return page.locator(".cm-content")
