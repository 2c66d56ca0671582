"""Fixtures for tests in a headless browser. Import `browser` and `page` into a test module to use them.

The browser is Chromium, or with XWSAT_BROWSER=firefox a stock Firefox, driven through WebDriver BiDi.
"""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
# Playwright's profile turns off updates and telemetry. With these, Firefox looks up no name either.
PREFERENCES = {"network.dns.disabled": True, "network.captive-portal-service.enabled": False}
FIREFOX = os.environ.get("XWSAT_BROWSER") == "firefox"
chromium_only = pytest.mark.skipif(FIREFOX, reason="only Chromium can be told to compose text")


@pytest.fixture(scope="module")
def browser():
    """The browser that XWSAT_CHROMIUM names, or the one on PATH, or else Playwright's own."""
    path = os.environ.get("XWSAT_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        if FIREFOX:
            launched = playwright.firefox.launch(
                channel="moz-firefox", executable_path=shutil.which("firefox"), firefox_user_prefs=PREFERENCES
            )
        else:
            launched = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def page(browser, request):
    """A new page, at desktop size unless parametrised with PHONE. A script error fails the test."""
    context = browser.new_context(**getattr(request, "param", DESKTOP))
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors
