"""Entries that share one clue."""

import json
from dataclasses import replace

import pytest

from xwsat.errors import InputError, InputWarning
from xwsat.formats import parse_puzzle, render_puzzle
from xwsat.formats.grid_text import parse_grid
from xwsat.formats.pictures.layout import single_page
from xwsat.formats.pictures.manuscript import manuscript_pages
from xwsat.puzzle.grid import BLOCK
from xwsat.puzzle.puzzle import Puzzle

RING = parse_grid("CAT\nO#A\nWED")
CLUES = {"1A": "Pet married a bit (3,3,3)", "1D": "Milker (3)"}
LINKED = Puzzle(RING, clues=CLUES, links=[("1A", "3A", "2D")])


def back(puzzle, extension):
    return parse_puzzle(render_puzzle(puzzle, extension), f"p{extension}")


def ipuz(across, down=()):
    document = json.loads(render_puzzle(Puzzle(RING), ".ipuz"))
    document["clues"] = {"Across": across, "Down": list(down)}
    return parse_puzzle(json.dumps(document).encode(), "p.ipuz")


@pytest.mark.parametrize("extension", [".ipuz", ".jpz", ".exolve"])
@pytest.mark.parametrize("link", [("1A", "3A", "2D"), ("1A", "1D"), ("2D", "1A")])
def test_a_format_that_has_links_keeps_them(extension, link):
    puzzle = Puzzle(RING, clues={link[0]: "Clue"}, links=[link])
    assert back(puzzle, extension) == puzzle


@pytest.mark.parametrize("extension", [".puz", ".xd", ".cfp"])
def test_any_other_has_them_in_words(extension):
    puzzle = back(LINKED, extension)
    assert puzzle.clues["1A"] == "With 3-Across and 2-Down: Pet married a bit (3,3,3)"
    assert (puzzle.clues["2D"], puzzle.links) == ("See 1-Across", LINKED.links)
    assert back(replace(puzzle, original=None), extension) == puzzle
    pair = Puzzle(RING, clues={"1A": "Pet married (3,3)"}, links=[("1A", "3A")])
    assert back(pair, extension) == pair


@pytest.mark.parametrize("extension", [".puz", ".xd", ".cfp"])
def test_a_link_with_no_clue_to_word_it_is_named_as_lost(extension):
    with pytest.warns(InputWarning, match=r"links from entries that have no clue \(1A\)"):
        render_puzzle(Puzzle(RING, links=[("1A", "3A")]), extension)


@pytest.mark.parametrize(
    ("across", "down", "links"),
    [
        ([["1,3", "c"], [3, "See 1"]], [], [("1A", "3A")]),
        ([{"numbers": [1, 2], "clue": "c"}], [], [("1A", "2D")]),
        ([["3 & 1", "c"], [1, "Its own"]], [[1, "See 3"]], [("3A", "1D")]),
        (
            [{"number": 3, "clue": "c", "continued": [{"direction": "Down", "number": "1"}]}],
            [],
            [("3A", "1D")],
        ),
        ([[1, "With 2- and 1-Down, c"]], [[1, "See 1-Across"], [2, "See 1-Across"]], [("1A", "2D", "1D")]),
        ([[1, "c (3,3)"], [3, "See 1"]], [], [("1A", "3A")]),
        ([[1, "c (3)"], [3, "See 1"]], [], []),
        ([[1, "c"], [3, "See 1-Across"]], [], []),
    ],
)
def test_links_as_programs_write_them(across, down, links):
    assert list(ipuz(across, down).links) == links


def test_a_link_to_no_entry_is_named():
    with pytest.warns(InputWarning, match=r"links to an entry that is missing.*\(1,9-Across\)"):
        assert ipuz([["1,9", "c"]]).clues == {"1A": "c"}


def test_a_link_is_renumbered_and_goes_whole_when_a_part_is_refilled():
    puzzle = Puzzle(parse_grid("AB#CD#EF"), clues={"2A": "c"}, links=[("2A", "3A")])
    moved = puzzle.with_grid(puzzle.grid.with_cells({(0, 0): BLOCK}))
    assert (moved.links, moved.clues) == ((("1A", "2A"),), {"1A": "c", "2A": "See 1-Across"})
    refilled = puzzle.with_grid(puzzle.grid.with_letters({(0, 7): "X"}))
    assert (refilled.links, refilled.clues) == ((), {})


@pytest.mark.parametrize("links", [[("1A", "9D")], [("1A",)], [("1A", "3A"), ("3A", "2D")], ["1A"]])
def test_a_link_that_cannot_be_is_refused(links):
    with pytest.raises(InputError):
        Puzzle(RING, links=links)


def test_pictures_label_a_linked_clue():
    for pages in ([single_page(LINKED)], manuscript_pages(LINKED, [])):
        texts = {getattr(shape, "text", "") for page in pages for shape in page.shapes}
        assert {"1, 3, 2 Down", "See 1-Across"} <= texts


@pytest.mark.parametrize("clue", ["Down Under pet (3,3)", "Down, but not out", "AC 12 officer"])
def test_an_exolve_clue_may_start_with_the_name_of_a_direction(clue):
    puzzle = Puzzle(RING, clues={"1A": clue}, links=[("1A", "3A")])
    assert back(puzzle, ".exolve") == puzzle
