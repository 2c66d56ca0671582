from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser import DESKTOP, PHONE, browser, page  # noqa: F401
from xwsat.formats.grid_text import parse_grid
from xwsat.formats.page import render
from xwsat.puzzle.grid import VOID, Cell, Grid
from xwsat.puzzle.puzzle import Puzzle

# ruff: noqa: F811  (fixtures are imported, and then named as arguments)

CLUES = {"1A": "Feline", "4A": "Exist", "5A": "Marry", "1D": "Crow's cry", "2D": "Live", "3D": "Bear"}
MINI = Puzzle(parse_grid("CAT\nARE\nWED"), title="Mini", clues=CLUES)


@pytest.fixture
def play(page, tmp_path):
    def open_puzzle(puzzle=MINI):
        (tmp_path / "puzzle.html").write_bytes(render(puzzle))
        page.goto((tmp_path / "puzzle.html").as_uri())

    page.on("dialog", lambda dialog: dialog.accept())
    return open_puzzle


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


def test_it_is_played_to_the_end_by_keyboard_and_asks_for_nothing_else(page, play):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    play()
    assert letters(page) == "." * 9
    press(page, "c a t Tab a r e Enter w e x")
    expect(page.locator("#status")).to_contain_text("not all of it is right")
    press(page, "d")
    expect(page.locator("#status")).to_have_text("Solved. Well done!")
    assert letters(page) == "CATAREWED"
    assert len(requests) == 1


def test_a_click_shows_the_clue_and_another_the_crossing_clue(page, play):
    play()
    for cell, clue in [
        (0, "1 Across Feline"),
        (0, "1 Down Crow's cry"),
        (4, "2 Down Live"),
        (4, "4 Across Exist"),
    ]:
        page.locator(".cell").nth(cell).click()
        expect(page.locator("#clue")).to_have_text(clue)
    page.locator("li", has_text="Bear").click()
    press(page, "t e d")
    assert letters(page) == "..T..E..D"


def test_keys_move_and_erase(page, play):
    play(Puzzle(parse_grid("AB#C\nDEFG")))
    steps = [*["ArrowRight"] * 3, "ArrowDown", "Space", "Home", "End", "Shift+Tab", "Shift+Tab"]
    for key, expected in zip(steps, [1, 3, 3, 7, 7, 4, 7, 0, 3], strict=True):
        press(page, key)
        assert cursor(page) == expected, key
    press(page, "Tab Tab a b c Backspace Backspace Control+x ? Backspace z ArrowLeft Delete")
    assert letters(page) == "......."
    page.keyboard.insert_text("éß")
    assert letters(page) == "...ESS."


def test_check_marks_mistakes_and_reveal_mends_them(page, play):
    play()
    press(page, "c o t Tab x")
    choose(page, "Check", "word")
    expect(page.locator(".wrong")).to_have_text(["4X"])
    choose(page, "Check", "puzzle")
    expect(page.locator("#status")).to_have_text("2 wrong letters.")
    choose(page, "Reveal", "letter")
    press(page, "q")
    assert letters(page) == "COTXR...."
    choose(page, "Reveal", "puzzle")
    expect(page.locator("#status")).to_contain_text("revealed")
    assert letters(page) == "CATAREWED"
    expect(page.locator(".wrong")).to_have_count(0)


def test_the_buttons_are_reached_and_left_by_keyboard(page, play):
    play()
    press(page, "Escape Tab Enter Tab Tab Enter")
    assert letters(page) == "CAT......"
    press(page, "Escape Escape Tab a")
    assert letters(page) == "CATA....."


def test_progress_is_kept_for_each_puzzle_until_cleared(page, play):
    play()
    press(page, "c a")
    play(Puzzle(parse_grid("BAT\nARE\nRED"), title="Mini", clues=CLUES))
    assert letters(page) == "." * 9
    play(replace(MINI, clues=CLUES | {"1A": "Mouser"}))
    assert letters(page) == "CA......."
    page.click("#clear")
    page.reload()
    assert letters(page) == "." * 9


def test_it_plays_without_storage(page, play):
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})")
    play()
    press(page, "c")
    assert letters(page) == "C........"
    expect(page.locator("#status")).to_contain_text("not keeping")


def test_the_puzzles_text_stays_text(page, play):
    text = '</script></title><!--<b id="x">$style &amp; "quoted"'
    play(replace(MINI, title=text, author=text, notes=text, clues={"1A": text}))
    assert page.title() == text
    for selector in ("h1", "#byline", "#notes", "#clue span"):
        assert page.text_content(selector) == text
    expect(page.locator("#x")).to_have_count(0)


def test_bars_voids_circles_shading_and_a_rebus(page, play):
    top = (VOID, Cell(letters="HEART", circled=True), Cell(letters="Ö", shade="#FF0000"))
    bottom = (Cell(letters="A", bar_right=True), Cell(letters="B"), Cell(letters="C"))
    play(Puzzle(Grid((top, bottom))))
    cells = page.locator(".cell")
    style = "(cell, [part, name]) => getComputedStyle(cell, part)[name]"
    expect(cells.nth(0)).to_be_hidden()
    assert cells.nth(1).evaluate(style, ["::before", "borderRadius"]) == "50%"
    assert cells.nth(3).evaluate(style, ["::after", "borderRightWidth"]) == "4px"
    press(page, "Insert h e a r t x Backspace Enter")
    page.keyboard.insert_text("ö")
    press(page, "Tab b c")
    expect(cells.nth(2)).to_have_css("background-color", "rgb(255, 0, 0)")
    cells.nth(3).click()  # the bar leaves it in no entry
    press(page, "a")
    expect(page.locator("#status")).to_contain_text("Solved")


def test_a_puzzle_without_a_solution_has_nothing_to_check(page, play):
    play(Puzzle(Grid.open(1, 2)))
    expect(page.locator("#check")).to_be_hidden()
    press(page, "a b")
    expect(page.locator("#status")).to_have_text("The grid is full.")


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_it_is_played_on_a_phone(page, play):
    play()
    page.locator(".cell").first.tap()
    expect(page.locator("#keys")).to_be_focused()
    session = page.context.new_cdp_session(page)
    # Android's keyboards compose a word, and name no keys.
    for text in ("c", "co", "c", "ca", "cat"):
        session.send("Input.imeSetComposition", {"text": text, "selectionStart": 3, "selectionEnd": 3})
    session.send("Input.insertText", {"text": "cat"})
    for word in ("are", "wed"):
        page.tap("#next")
        page.keyboard.insert_text(word)
    expect(page.locator("#status")).to_contain_text("Solved")


@pytest.mark.parametrize("page", [DESKTOP, PHONE], indirect=True)
def test_a_full_size_grid_fits_the_screen_and_stays_put(page, play):
    play(
        Puzzle(parse_grid("\n".join(["A" * 15] * 15)), title="A long title " * 3, clues={"1D": "word " * 60})
    )
    box, screen = page.locator("#grid").bounding_box(), page.viewport_size
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
    assert 340 < box["width"] <= screen["width"]
    assert box["y"] + box["height"] <= screen["height"]
    page.click("#clue")
    expect(page.locator("#clue")).to_contain_text("1 Down")
    assert page.locator("#grid").bounding_box() == box
