"""Fixtures for tests in headless Chromium. Import `browser` and `page` into a test module to use them."""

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


@pytest.fixture(scope="module")
def browser():
    """The browser that XWSAT_CHROMIUM names, or the one on PATH, or else Playwright's own."""
    path = os.environ.get("XWSAT_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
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
