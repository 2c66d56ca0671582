"""What goes to an editor: credits, the warning of unclued entries, and the manuscript."""

from dataclasses import replace

import pytest

from tests.puzzles import clued
from xwsat import read_puzzle
from xwsat.formats import render_puzzle
from xwsat.formats.pictures.font import text_width
from xwsat.formats.pictures.manuscript import manuscript_pages
from xwsat.formats.pictures.shapes import Label

MINI = clued("CAT/O#A/WED", title="Old", author="Me")
FILES = {"p.xd": render_puzzle(MINI, ".xd"), "w.txt": "cat\ncow\ntad\nwed\n"}


@pytest.mark.parametrize(
    "command", [["convert", "p.xd"], ["fill", "p.xd", "w.txt", "--backend", "reference"]]
)
def test_credits_replace_the_files_own(run, command):
    assert run(*command, "--title", "New", "--copyright", "© Me", "-o", "q.puz", files=FILES).exit_code == 0
    assert read_puzzle("q.puz") == replace(MINI, title="New", copyright="© Me")
    assert "--title goes into a file" in run(*command, "--title", "New").stderr
    assert "--blank is for a file" in run(*command, "--blank").stderr


@pytest.mark.parametrize("extension", [".html", ".pdf", ".svg"])
def test_unclued_entries_are_named(run, extension):
    files = FILES | {"q.xd": render_puzzle(replace(MINI, clues={"1A": "Pet", "1D": "Moo"}), ".xd")}
    assert run("convert", "p.xd", "-o", f"p{extension}", files=files).stderr == ""
    assert "no clue for 3A WED, 2D TAD. `xwsat clue" in run("convert", "q.xd", "-o", f"q{extension}").stderr
    bare = run("convert", "3x3", "-o", f"r{extension}").stderr
    assert ("no clue for any entry" in bare) == (extension != ".svg")


def test_each_answer_is_level_with_its_clue_and_right_of_every_clue():
    puzzle = clued("/".join(["ABCDEFGHIJKLMNO"] * 15), title="T", author="Me", notes="A note")
    puzzle = replace(puzzle, clues={slot: f"{text} " + "word " * 20 for slot, text in puzzle.clues.items()})
    pages = manuscript_pages(puzzle, ["1 High St\nTown"])
    cover, *rest = ([x for x in page.shapes if isinstance(x, Label)] for page in pages)
    assert [x.text for x in cover[:5]] == ["Me", "1 High St", "Town", "T", "15 × 15, 30 words, 0 blocks"]
    assert (rest[0][0].text, rest[0][1].text) == ("A note", "ACROSS")
    rows = []
    for labels in rest:
        clues = [x for x in labels if "word" in x.text]
        answers = {x.y: x for x in labels if len(x.text) == 15 and x.text.isupper()}
        assert clues[0].text.startswith("Clue") and "Me" not in [x.text for x in labels]
        assert max(x.x + text_width(x.text, x.size) for x in clues) < min(x.x for x in answers.values())
        assert clues[1].y - clues[0].y >= 2 * clues[0].size
        rows += [(x.text.split()[2], answers[x.y].text) for x in clues if x.text.startswith("Clue")]
    assert rows == [(slot.id, puzzle.grid.typed(slot)) for slot in puzzle.grid.slots]


def test_the_manuscript_command(run, tmp_path):
    done = run("convert", "p.xd", "--manuscript", "--contact", "me@example.org", "-o", "m.pdf", files=FILES)
    assert (done.stderr, (tmp_path / "m.pdf").read_bytes().count(b"/Type /Page\n")) == ("", 2)
    assert "add --contact" in run("convert", "p.xd", "--manuscript", "-o", "m.pdf").stderr
    for arguments, message in [
        (["p.xd", "--manuscript"], "needs -o"),
        (["p.xd", "--manuscript", "-o", "m.svg"], "a manuscript is a .pdf"),
        (["3x3", "--manuscript", "-o", "m.pdf"], "row 1, column 1 is empty"),
        (["p.xd", "--contact", "x", "-o", "m.pdf"], "goes with --manuscript"),
    ]:
        refused = run("convert", *arguments)
        assert refused.exit_code == 2 and message in refused.stderr
