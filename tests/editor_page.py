"""The editor's page, as the browser tests drive it."""

import os
import time

import pytest
from playwright.sync_api import expect

from tests.editor_server import PATIENCE, Server, document_of

WAIT_MS = 1000 * float(os.environ.get("XWSAT_PATIENCE", PATIENCE))
WORDS = "cat;60\ncot;50\nwed;50\ncow;50\ntad;50\n"


class Editor:
    def __init__(self, page, server):
        self.page, self.keys, self.server = page, page.keyboard, server
        expect.set_options(timeout=WAIT_MS)
        page.set_default_timeout(WAIT_MS)
        page.goto(server.address)
        self.ready()

    def ready(self):
        expect(self.page.locator("body.ready")).to_be_visible()

    def reload(self):
        self.page.reload()
        self.ready()

    def new(self, height, width):
        self.click("New…")
        self.page.get_by_label("Rows").fill(str(height))
        self.page.get_by_label("Columns").fill(str(width))
        self.click("Empty grid")
        expect(self.page.locator("#new-dialog")).to_be_hidden()

    def open(self, name, content):
        self.page.locator("#file").set_input_files({"name": name, "mimeType": "", "buffer": content})
        expect(self.page.locator("#toasts")).to_contain_text(f"Opened {name}")

    def shows(self, rows):
        deadline = time.monotonic() + WAIT_MS / 1000
        while self.rows != rows and time.monotonic() < deadline:
            self.page.wait_for_timeout(30)
        assert self.rows == rows

    def word(self, word):
        return self.page.locator("#candidates:not(.stale) .candidate", has_text=word)

    def cell(self, row, column):
        return self.page.locator(f'[data-at="{row},{column}"]')

    def press(self, *keys):
        for key in keys:
            self.keys.press(key)

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def wait(self, part, state):
        expect(self.page.locator(f"#{part}")).to_have_attribute("data-state", state)

    def state(self, expression):
        return self.page.evaluate(f"import('./js/store.js').then(({{ store }}) => {expression})")

    @property
    def rows(self):
        """The grid as it is drawn, with pencil in lower case."""
        text = self.page.locator(".cell").evaluate_all(
            """(cells) => cells.map((cell) => (cell.dataset.at.endsWith(",0") ? "/" : "") + (
                cell.matches(".block") ? "#" : cell.matches(".hint") ? "."
                : cell.matches(".pencil") ? cell.textContent.toLowerCase() : cell.textContent || "."
            )).join("")"""
        )
        return text[1:]


@pytest.fixture(scope="module")
def shared_server(request, tmp_path_factory):
    """One for all of a module's tests, with its WORDS."""
    folder = tmp_path_factory.mktemp("editor")
    (folder / "words.txt").write_text(getattr(request.module, "WORDS", WORDS))
    server = Server(folder, "3x3", "words.txt")
    yield server
    server.kill()


@pytest.fixture
def edit(page, shared_server):
    """Opens the page on a new puzzle, given as rows with pencil in lower case."""

    def start(rows, **fields):
        document = document_of(rows, **fields)
        for cells, row in zip(document["cells"], rows.split("/"), strict=True):
            for cell, letter in zip(cells, row, strict=True):
                cell |= {"pencil": True} if letter.islower() else {}
        shared_server.client.post("/api/puzzles", json=document).raise_for_status()
        return Editor(page, shared_server)

    return start
