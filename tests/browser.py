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
        yield Windows(launched)
        launched.close()


class Windows:
    """One window for each kind of screen. A window costs seconds of CPU, and a tab in it far less."""

    def __init__(self, launched):
        self._launched, self._contexts = launched, {}

    def get(self, screen):
        if (name := repr(screen)) not in self._contexts:
            self._contexts[name] = self._launched.new_context(**screen, reduced_motion="reduce")
            self._contexts[name].new_page()  # keeps the window open
        return self._contexts[name]


@pytest.fixture
def page(browser, request):
    """A new tab, at desktop size unless parametrised with PHONE. A script error fails the test."""
    context, errors = browser.get(getattr(request, "param", DESKTOP)), []

    def note(error):
        errors.append(error.error)

    context.on("weberror", note)
    yield context.new_page()
    context.remove_listener("weberror", note)
    for tab in context.pages[1:]:
        tab.evaluate("try { localStorage.clear() } catch {}")
        tab.close()
    assert not errors
