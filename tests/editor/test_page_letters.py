"""The page to play folds typed letters as the grid does, in any language."""

import json
from unicodedata import category, is_normalized

import pytest
from playwright.sync_api import expect

from tests.editor.server import document_of
from tests.editor.solving_page import cursor, host, letters, press, spelt
from xwsat import Problem, Settings, WordList, fill, read_puzzle, write_clues, write_problem, write_puzzle
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.language import PLAIN
from xwsat.puzzle.letters import fold
from xwsat.puzzle.puzzle import Puzzle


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


@pytest.mark.parametrize(
    ("language", "kept"), [("en", ""), ("de", ""), ("de", "ß"), ("tr", ""), ("da", "É&"), ("el", "Ά")]
)
def test_every_character_folds_as_in_the_grid(page, play, language, kept):
    folding = PLAIN.amended(kept, language)
    play(Puzzle(Grid.open(1, 2), folding=folding))
    characters = map(chr, [*range(0x2C6), *range(0x2C8, 0xD800), *range(0xFB00, 0x10000)])
    wanted = {each: fold(each, folding) for each in characters if is_normalized("NFC", each)}
    wanted = {each: letters for each, letters in wanted.items() if letters is not None}
    folded = page.evaluate("(text) => JSON.stringify([...text].map(fold))", "".join(wanted))
    # The browser's Unicode may be newer than Python's, and know a capital that Python does not.
    got = dict(zip(wanted, json.loads(folded), strict=True))
    known = {each: letters for each, letters in got.items() if "Cn" not in map(category, letters)}
    assert [each for each in known if known[each] != wanted[each]] == []


@pytest.mark.parametrize(
    ("solution", "typed"),
    [("OEUF", "œuf"), ("BAR", "Bär"), ("שלום", "שלומ"), ("מים", "םימ"), ("שלומ", "שָׁלוֹם"), ("R2&Й", "r2&й")],
)
def test_a_word_is_typed_as_it_is_spelt(page, play, solution, typed):
    play(spelt(solution))
    page.keyboard.insert_text(typed)
    expect(page.locator("#status")).to_contain_text("Solved")


def assert_german(page, path):
    host(page, path.read_bytes())
    page.keyboard.insert_text("Bär")
    page.evaluate("localStorage.clear()")
    assert letters(page).replace(".", "") == "BAER"


@pytest.mark.parametrize(
    "command",
    [
        "convert full.txt --language de",
        "convert full.txt --language de --blank",
        "convert de.toml",
        "clue full.txt words.txt --language de",
        "fill 1x4 words.txt --language de --jobs 1",
        "fill de.toml --jobs 1",
        "design --style freeform --theme words.txt --language de --jobs 1",
    ],
)
def test_the_language_reaches_the_page_from_a_command(page, run, tmp_path, command):
    files = {"full.txt": "BAER", "words.txt": "Bär\nBürste"}
    write_problem(Problem(Grid.open(1, 4), WordList.of(["Bär"], language="de")), tmp_path / "de.toml")
    result = run(*command.split(), "-o", "de.html", files=files)
    assert result.exit_code == 0, result.output
    assert_german(page, tmp_path / "de.html")


@pytest.mark.filterwarnings("ignore::xwsat.errors.InputWarning")
def test_the_language_reaches_the_page_from_the_api(page, tmp_path):
    (tmp_path / "full.txt").write_text("BAER")
    found = fill(Problem(Grid.open(1, 4), WordList.of(["Bär"], language="de")), Settings(jobs=1)).fill
    for puzzle in (
        read_puzzle(tmp_path / "full.txt", language="de"),
        write_clues(spelt("BAER"), language="de").puzzle,
        Puzzle(found.grid, folding=found.folding),
    ):
        write_puzzle(puzzle, tmp_path / "de.html")
        assert_german(page, tmp_path / "de.html")


def test_the_language_reaches_the_page_from_the_editor(page, serve, tmp_path):
    server = serve("1x4", "words.txt", "--language=de")
    reply = server.client.post("/api/export", params={"extension": ".html"}, json=document_of("BAER"))
    (tmp_path / "de.html").write_bytes(reply.content)
    assert_german(page, tmp_path / "de.html")
