"""Solving on the page to play: moving, typing, checking and the progress that is kept."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.editor.editor_page import PHONE
from tests.editor.solving_page import CLUES, FANCY, MINI, choose, cursor, letters, press, show
from xwsat.formats.grid_text import parse_grid
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.language import PLAIN
from xwsat.puzzle.puzzle import Puzzle


def test_it_is_played_to_the_end_by_keyboard_and_asks_for_nothing_else(fresh_page, tmp_path):
    page = fresh_page
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    show(page, MINI, tmp_path)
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
    play(Puzzle(FANCY))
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


def test_typing_goes_on_after_a_check_at_an_entrys_end_and_after_clear(page, play):
    play()
    for scope in ("letter", "word", "puzzle"):
        press(page, "Home c a x y")
        expect(page.locator("#status")).to_contain_text("No room for Y")
        choose(page, "Check", scope)
        expect(page.locator(".wrong .letters")).to_have_text(["X"])
        press(page, "t")
        assert letters(page) == "CAT......"
    page.click("#clear")
    press(page, "c a")
    assert letters(page) == "CA......."


def test_check_letter_takes_the_letter_just_typed(page, play):
    play()
    press(page, "c")
    choose(page, "Check", "letter")
    expect(page.locator("#status")).to_have_text("No mistakes there.")
    press(page, "a t Home ArrowRight x")  # the cursor moves on to a letter that is right
    choose(page, "Check", "letter")
    expect(page.locator("#status")).to_have_text("1 wrong letter.")
    press(page, "a")
    assert letters(page) == "CAT......"


def test_a_rebus_replaces_the_letter_that_is_there(page, play):
    play(Puzzle(parse_grid("(HEART)S")))
    press(page, "h s Home")
    page.click("#rebus")
    press(page, "h e a r Enter")
    assert letters(page) == "HEARS"
    press(page, "Home Insert Backspace r t Enter")
    expect(page.locator("#status")).to_contain_text("Solved")


def test_a_whole_word_is_typed_over_its_crossing_letters(page, play):
    play()
    press(page, "c a t")
    page.locator("li", has_text="Crow's cry").click()
    press(page, "c a w Tab a r e")
    assert letters(page) == "CATAR.WE."


def test_linked_entries_are_labelled_lit_and_typed_through(page, play):
    play(Puzzle(MINI.grid, clues={"5A": "Three in one", "4A": "Exist"}, links=[("5A", "1A", "3D")]))
    expect(page.locator("#across b")).to_have_text(["1", "4", "5, 1, 3 Down"])
    page.locator("li", has_text="Three in one").click()
    expect(page.locator(".in-word")).to_have_count(7)
    expect(page.locator("li.current")).to_have_count(3)
    press(page, "w e d c a t t e")  # the last two entries share a cell
    expect(page.locator("#clue")).to_have_text("5 Across, 1 Across, 3 Down Three in one")
    assert letters(page) == "CAT..EWED"
    press(page, "Home End ArrowUp ArrowUp Backspace Backspace Backspace Backspace Backspace")
    assert letters(page) == ".....EWE."
    choose(page, "Reveal", "word")
    assert letters(page) == "CAT..EWED"
    press(page, "Shift+Tab")
    expect(page.locator("#clue")).to_have_text("4 Across Exist")
    press(page, "Shift+Tab")
    expect(page.locator("#clue b")).to_have_text("2 Down")


def keep(page, puzzle_id, *typed, cells):
    """Stores progress as a page of xwsat 0.1.0 did."""
    progress = [*typed, *[["", ""]] * (cells - len(typed))]
    items = {f"xwsat:1:{puzzle_id}": json.dumps(progress), f"xwsat:1:{puzzle_id}:place": '[2,"A"]'}
    page.evaluate("(items) => Object.assign(localStorage, items) && null", items)


@pytest.mark.parametrize(
    ("puzzle", "puzzle_id", "cells"),
    [
        (
            replace(MINI, links=[("1A", "3D")], folding=PLAIN.amended(language="de")),
            "7650ac340de81419d2ae",
            9,
        ),
        (MINI.unsolved(), "283aba41721cd533c8aa", 9),
        (Puzzle(FANCY), "50864b9fb6fc046538d3", 5),
    ],
)
def test_progress_from_an_earlier_release_is_found(page, play, puzzle, puzzle_id, cells):
    play(puzzle)
    keep(page, puzzle_id, ["C", ""], ["X", "wrong"], cells=cells)
    page.reload()
    assert letters(page) == "CX".ljust(cells, ".")
    expect(page.locator(".wrong .letters")).to_have_text(["X"])
    assert page.locator(".cell:not(.block)").nth(2).get_attribute("class").count("cursor") == 1


def test_a_blank_page_is_played_to_the_end_and_can_restore_the_letters_of_an_earlier_page(page, play):
    play(MINI.unsolved())
    keep(page, "0" * 20, ["Z", ""], cells=25)
    page.reload()
    expect(page.locator("#tools > :visible")).to_have_text(["Rebus", "Clear"])
    keep(page, "7650ac340de81419d2ae", ["C", ""], ["A", "revealed"], cells=9)
    page.reload()
    page.click("#restore")
    expect(page.locator("#restore")).to_be_hidden()
    press(page, "End t Tab a r e Tab w e d")
    assert letters(page) == "CATAREWED"
    expect(page.locator("#status")).to_have_text("The grid is full.")
    press(page, "Escape")
    expect(page.locator("#rebus")).to_be_focused()
