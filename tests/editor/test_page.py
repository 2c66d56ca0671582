import random
import re
import subprocess
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.editor.editor_page import DESKTOP, PHONE
from xwsat.formats.grid_text import parse_grid
from xwsat.formats.library import library_grids
from xwsat.formats.page import render
from xwsat.puzzle.grid import VOID, Cell, Grid
from xwsat.puzzle.puzzle import Puzzle

CLUES = {"1A": "Feline", "4A": "Exist", "5A": "Marry", "1D": "Crow's cry", "2D": "Live", "3D": "Bear"}
MINI = Puzzle(parse_grid("CAT\nARE\nWED"), title="Mini", clues=CLUES)


def show(page, puzzle, folder):
    (folder / "puzzle.html").write_bytes(render(puzzle))
    page.goto((folder / "puzzle.html").as_uri())


@pytest.fixture
def play(page, tmp_path):
    page.on("dialog", accept := lambda dialog: dialog.accept())
    yield lambda puzzle=MINI: show(page, puzzle, tmp_path)
    page.remove_listener("dialog", accept)
    page.evaluate("localStorage.clear()")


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
    press(page, "Backspace d")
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


def test_it_plays_without_storage(fresh_page, tmp_path):
    page = fresh_page
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error() }})")
    show(page, MINI, tmp_path)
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


@pytest.mark.parametrize(
    ("grid", "words", "paper", "sheets"),
    [("15", 5, "A4", 1), ("15", 7, "Letter", 1), ("15", 22, "Letter", 2), ("21", 5, "A4", 2)],
)
def test_every_clue_is_printed_under_its_heading(page, play, grid, words, paper, sheets):
    play(puzzle := clued(library_grids()["american-01"] if grid == "15" else sunday(), words))
    text = subprocess.run(
        ["pdftotext", "-", "-"], input=page.pdf(format=paper), capture_output=True, check=True
    )
    printed = text.stdout.decode().split("\f")[:-1]
    assert len(printed) == sheets
    assert sorted(re.findall(r"=(\d+[AD])", "".join(printed))) == sorted(puzzle.clues)
    for sheet in printed:
        assert all(name in sheet for name in ("Across", "Down") if re.search(rf"=\d+{name[0]}", sheet))


@pytest.mark.parametrize("page", [DESKTOP, PHONE], indirect=True)
def test_a_large_grid_is_legible_and_keeps_its_place_and_its_verdict_in_view(page, play):
    play(clued(sunday(), 4))
    assert page.locator(".number").first.evaluate("e => parseFloat(getComputedStyle(e).fontSize)") >= 9
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.locator(".cell").nth(439).click()
    press(page, "Space")
    clue = page.text_content("#clue")
    page.reload()
    assert (cursor(page), page.text_content("#clue")) == (439, clue)
    assert in_view(page, ".cursor")
    choose(page, "Reveal", "puzzle")
    expect(page.locator("#status")).to_contain_text("Finished")
    assert in_view(page, "#status")


def test_typing_reaches_the_lit_cell_wherever_the_last_click_was_and_stops_at_the_end(page, play):
    play(Puzzle(parse_grid("CATS\n#A#O"), title="Mini"))
    for selectors, key in [([".block"], "c"), (["h1"], "a"), (["#check summary"] * 2, "t")]:
        for selector in selectors:
            page.locator(selector).first.click()
        press(page, key)
    press(page, "s x y")
    assert letters(page) == "CATS.."
    press(page, "Backspace z")
    assert letters(page) == "CATZ.."


@pytest.mark.parametrize(
    ("stages", "letter"), [(["ㅎ", "하", "한"], "한"), (["ˆ", "ê"], "E"), (["^", "ê"], "E")]
)
def test_a_composed_letter_takes_one_cell(page, play, stages, letter):
    play(spelt(f"{letter}BC"))
    press(page, "ArrowRight b Home")
    session = page.context.new_cdp_session(page)
    for text in stages:
        session.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
    session.send("Input.insertText", {"text": stages[-1]})
    assert (letters(page), cursor(page)) == (f"{letter}B.", 1)


def test_letters_are_written_as_the_solution_has_them(page, play):
    for solution, typed in [("İKI", "ikı"), ("FUẞ", "fuß"), ("FUSS", "fuß"), ("שלומ", "שלום")]:
        play(spelt(solution))
        page.keyboard.insert_text(typed)
        expect(page.locator("#status")).to_contain_text("Solved")


def test_hebrew_runs_right_to_left(page, play):
    play(spelt("אב", "גד"))
    first, second = (page.locator(".cell").nth(index).bounding_box() for index in (0, 1))
    assert first["x"] > second["x"]
    press(page, "ArrowLeft")
    assert cursor(page) == 1
