"""One browser and one launcher of servers, for all the tests of the editor and of the page to play."""

import json
import os
import shutil
import sys
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from subprocess import PIPE, Popen

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.editor.editor_page import DESKTOP, Editor
from tests.editor.server import PATIENCE, WORDS, Server, document_of
from tests.editor.solving_page import MINI, host
from xwsat.formats.page import render

CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the first takes far less CPU
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
    *("--in-process-gpu", "--disable-software-rasterizer"),
]


@pytest.fixture(scope="package")
def browser():
    """The browser that XWSAT_CHROMIUM names, or one on PATH, or else Playwright's own."""
    path = os.environ.get("XWSAT_CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUMS)), None)
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield launched
        launched.close()


@contextmanager
def _window(browser, screen):
    with browser.new_context(**screen, reduced_motion="reduce") as context:
        context.set_default_timeout(1000 * PATIENCE)
        yield context.new_page()


@contextmanager
def _without_script_errors(page):
    errors = []
    page.context.on("weberror", note := lambda error: errors.append(error.error))
    yield page
    page.context.remove_listener("weberror", note)
    assert not errors


@pytest.fixture
def fresh_page(browser):
    """A tab with nothing in its storage, which the test may close."""
    with _window(browser, DESKTOP) as page, _without_script_errors(page):
        yield page


@pytest.fixture(scope="module")
def tabs(browser):
    """One for each screen, since a new tab costs more than most tests do."""
    with ExitStack() as stack:
        yield cache(lambda screen: stack.enter_context(_window(browser, json.loads(screen))))


@pytest.fixture
def page(tabs, request):
    """The module's tab, at desktop size unless parametrised."""
    with _without_script_errors(tabs(json.dumps(getattr(request, "param", DESKTOP)))) as page:
        yield page
        page.unroute_all()


@pytest.fixture(scope="package")
def launch():
    command, root = [sys.executable, "-m", "tests.editor.launcher"], Path(__file__).parents[2]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with Popen(command, cwd=root, env=environment, stdin=PIPE, stdout=PIPE, text=True) as child:

        def ask(request):
            print(json.dumps(request), file=child.stdin, flush=True)
            return json.loads(child.stdout.readline())

        yield ask


@pytest.fixture
def serve(launch, tmp_path):
    """Starts servers in `tmp_path`, which has a words.txt, and kills them afterwards."""
    (tmp_path / "words.txt").write_text(WORDS)
    started = []

    def start(*args, **options):
        started.append(Server(launch, tmp_path, *args, **options))
        return started[-1]

    yield start
    for server in started:
        server.kill()


@pytest.fixture(scope="module")
def server(launch, request, tmp_path_factory):
    """One for all of a module's tests, with its WORDS."""
    folder = tmp_path_factory.mktemp("editor")
    (folder / "words.txt").write_text(getattr(request.module, "WORDS", WORDS))
    started = Server(launch, folder, "3x3", "words.txt")
    yield started
    started.kill()


@pytest.fixture
def edit(page, server):
    """Shows a new puzzle, given as rows with pencil in lower case."""

    def start(rows, **fields):
        document = document_of(rows, **fields)
        for cells, row in zip(document["cells"], rows.split("/"), strict=True):
            for cell, letter in zip(cells, row, strict=True):
                cell |= {"pencil": True} if letter.islower() else {}
        editor = Editor(page, server)
        editor.start(document)
        return editor

    return start


@pytest.fixture
def play(page):
    """Shows a puzzle on the page to play."""
    page.on("dialog", accept := lambda dialog: dialog.accept())
    yield lambda puzzle=MINI: host(page, render(puzzle))
    page.remove_listener("dialog", accept)
    page.evaluate("localStorage.clear()")
