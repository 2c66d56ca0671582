import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.puzzles import clued
from xwsat import Puzzle, Style, parse_grid
from xwsat.formats import render_puzzle
from xwsat.puzzle.grid import BLOCK, EMPTY, Grid
from xwsat.tasks.stats import cheaters, style_of

WORDS = "cat;60\nwed;20\ncow;40\n"


def test_the_figures(run):
    puzzle = Puzzle(clued("CAT#/O#A./WED.").grid, clues={"1A": "Pet", "1D": " "})
    files = {"p.ipuz": render_puzzle(puzzle, ".ipuz"), "w.txt": WORDS}
    keys = json.loads(run("stats", "p.ipuz", "w.txt", "--json", "--style", "american", files=files).stdout)
    assert (keys["words"], keys["blocks"], keys["cheaters"], keys["open_cells"]) == (6, 2, [[0, 3]], 1)
    assert (keys["lengths"], keys["mean_score"]) == ({"2": 2, "3": 3, "4": 1}, 50)
    assert keys["mean_length"] == pytest.approx(17 / 6)
    assert keys["missing_letters"] == "BFGHIJKLMNPQRSUVXYZ"
    assert keys["weakest"] == [{"id": "1D", "word": "COW", "score": 40}]
    assert keys["unclued"] == ["3A", "5A", "1D", "2D", "4D"]
    messages = [each["message"] for each in keys["breaches"]]
    assert {"2-Down: TAD is not in the word list", "3-Across has fewer than 3 letters"} < set(messages)
    assert "the block at row 1, column 4 has no match at row 3, column 1" in messages


def test_the_report_and_its_options(run):
    files = {"g.txt": "CAT\nO#A\nWED\n", "w.txt": WORDS, "t.txt": "tad\n"}
    report = run("stats", "g.txt", "w.txt", "--theme", "t.txt", files=files).stdout
    lines = {line[:17].strip(): line[17:] for line in report.splitlines()}
    assert lines["Grid"] == "3x3, judged as british with half-turn symmetry"
    assert (lines["Weakest"], lines["Unclued"]) == ("3A WED 20, 1D COW 40", "all 4")
    assert lines["Broken rules"] == "none"
    strict = run("stats", "g.txt", "w.txt", "--min-score", 30, "--max-words", 3).stdout
    assert "WED scores 20, under the floor of 30" in strict
    assert "4 words are more than the limit of 3" in strict
    assert "4, 4 unfilled" in run("stats", "2x2", "w.txt").stdout
    assert run("stats", "1x1", "w.txt").exit_code == 0


@pytest.mark.parametrize(
    ("drawing", "expected"),
    [
        ("###.../##..../#...../....../......", [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 0)]),
        ("...##.../....#.../......../........", [(0, 3)]),  # the finger's own top block is needed
        ("~.../..../....", []),
        ("...../.#.#./.....", []),
    ],
)
def test_cheaters(drawing, expected):
    assert cheaters(parse_grid(drawing.replace("/", "\n"))) == expected


@given(st.lists(st.tuples(*[st.sampled_from([EMPTY, EMPTY, BLOCK])] * 6), min_size=3, max_size=6))
def test_opening_the_cheaters_changes_no_word_count(rows):
    grid = Grid(tuple(rows))
    opened = grid.with_cells(dict.fromkeys(cheaters(grid), EMPTY))
    assert (len(opened.slots), cheaters(opened)) == (len(grid.slots), [])


def test_dupes_are_named(run):
    files = {"g.txt": "TAXI#\n#####\nTAXIS\n", "w.txt": "taxi\ntaxis\n"}
    (dupe,) = json.loads(run("stats", "g.txt", "w.txt", "--json", files=files).stdout)["dupes"]
    assert (dupe["message"], len(dupe["cells"])) == ("TAXI (1A) and TAXIS (2A)", 9)
    assert "Dupes            TAXI (1A) and" in run("stats", "g.txt", "w.txt").stdout


def test_bars_decide_the_style_and_its_symmetry():
    assert style_of(parse_grid(".|..|.\n....\n....")) == Style("barred", "left-right")
