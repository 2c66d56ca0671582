"""The page to play, as the browser tests drive it, and puzzles to show on it."""

import random

from xwsat.formats.grid_text import parse_grid
from xwsat.formats.page import render
from xwsat.puzzle.grid import VOID, Cell, Grid
from xwsat.puzzle.puzzle import Puzzle

SITE = "https://puzzle.test/"  # the browser answers it from a route
CLUES = {"1A": "Feline", "4A": "Exist", "5A": "Marry", "1D": "Crow's cry", "2D": "Live", "3D": "Bear"}


MINI = Puzzle(parse_grid("CAT\nARE\nWED"), title="Mini", clues=CLUES)


FANCY = Grid(
    (
        (VOID, Cell(letters="HEART", circled=True), Cell(letters="Ö", shade="#FF0000")),
        (Cell(letters="A", bar_right=True), Cell(letters="B"), Cell(letters="C")),
    )
)


def show(page, puzzle, folder):
    (folder / "puzzle.html").write_bytes(render(puzzle))
    page.goto((folder / "puzzle.html").as_uri())


def host(page, html):
    """As from a site. Under load, Chromium can lose a file's storage between two quick visits."""
    page.route(SITE, lambda route: route.fulfill(body=html, content_type="text/html"))
    page.goto(SITE)


def letters(page):
    return "".join(text or "." for text in page.locator(".letters").all_text_contents())


def cursor(page):
    return page.evaluate("[...grid.children].indexOf(document.querySelector('.cursor'))")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def choose(page, action, scope):
    page.click(f"#{action.lower()} summary")
    page.get_by_label(f"{action} {scope}").click()


def spelt(*rows):
    return Puzzle(Grid(tuple(tuple(Cell(letters=letter) for letter in row) for row in rows)))


def clued(grid, words):
    """With clues of about that many words, each of which ends in a mark of its own."""
    chance, prose = random.Random(0), ("the", "Italian", "of", "volcano", "home", "say", "Partner")
    filled = grid.with_letters({at: "A" for at, cell in grid.cells() if not cell.block})
    clues = {
        s.id: " ".join([*chance.choices(prose, k=chance.randint(1, 2 * words - 3)), f"={s.id}"])
        for s in grid.slots
    }
    return Puzzle(filled, title="To print", author="A. Setter", clues=clues)


def sunday():
    """A 21x21 with about as many entries as a published one."""
    rows = ("".join("#" if (c + 2 * r) % 7 == 5 else "." for c in range(21)) for r in range(21))
    return parse_grid("\n".join(rows))


def in_view(page, selector):
    box, screen = page.locator(selector).bounding_box(), page.viewport_size
    return all(0 <= box[at] <= screen[side] - box[side] for at, side in (("x", "width"), ("y", "height")))
