"""Hidden messages, and refilling round the entries to keep."""

import json

import pytest

from tests.strategies import problem_of
from xwsat import InputError, count, explain, fill, parse_grid, read_puzzle, verify
from xwsat.puzzle.message import hiding_place


@pytest.mark.parametrize(
    ("rows", "along", "held", "missing"),
    [
        ("ABC/H#D/GFE", "perimeter", "ABCDEFGH GHAB BAHG FEDCBAHG", "AC ABCDEFGHA"),
        ("#BC/HID/GF#", "perimeter", "BCDFGH HBC", "HI"),
        ("ABCD", "perimeter", "BCD DC", "DA"),
        ("A(BC)/ED", "perimeter", "ABCD DBCA", "AB CD DCBA"),
        ("ABC/DEF/GHI", "diagonal", "AEI IE GEC", "BF IA"),
        ("ABC/D#F/GHI", "diagonal", "AI GC", "AC"),
        ("ABC/DEF", "diagonal", "AE BF CE DB", "AF"),
        ("ABC/D#F/GHI", "unchecked", "BDFH FD", "HB AB"),
    ],
)
def test_where_a_message_can_lie(rows, along, held, missing):
    for message in [*held.split(), *missing.split()]:
        problem = problem_of(rows, "", message=message.lower(), along=along)
        expected = message in held.split()
        assert (not verify(problem, problem.grid)) == expected
        assert count(problem).count == expected
        cells = hiding_place(problem.grid, message, along)
        assert "".join(problem.grid[at].letters for at in cells) == message * expected


@pytest.mark.parametrize(
    ("grid", "rules"), [("..[.#]", {}), ("...", {"only": ["1A"]}), ("...", {"along": "edge"})]
)
def test_a_message_needs_a_fixed_path(grid, rules):
    with pytest.raises(InputError):
        problem_of(grid, "CAT", message="AT", **rules)


def test_explain_blames_the_message():
    found = explain(problem_of(".../.#./...", "CAT COW WED TAD", message="dog"))
    assert found.conflict.rules == ("the message DOG round the perimeter",)
    assert found.conflict.minimal
    assert "give up the message DOG round the perimeter" in [repair.text for repair in found.repairs]


def test_a_message_that_no_words_can_spell_is_blamed_on_the_edge():
    problem = problem_of(".../.../...", "BAT ORE WED BOW ARE TED", message="dab")
    assert set(fill(problem).conflict) <= {"1A", "5A", "1D", "3D"}


FILES = {"ring.txt": "...\n.#.\n...\n", "words.txt": "cat\ncow\nwed\ntad\nbat\nbow\n", "theme.txt": "wed\n"}


@pytest.mark.parametrize(
    "command", [("fill", "ring.txt", "words.txt"), ("theme", "theme.txt", "words.txt", "--grid", "ring.txt")]
)
def test_the_message_is_placed_reported_and_marked(run, tmp_path, command):
    done = run(*command, "--message", "a cow", "--mark", "circles", "-o", "a.ipuz", "--json", files=FILES)
    assert "the message runs round the perimeter from row" in done.stderr
    cells = [(each["row"] - 1, each["column"] - 1) for each in json.loads(done.stdout)["message"]["cells"]]
    grid = read_puzzle(tmp_path / "a.ipuz").grid
    assert "".join(grid[at].letters for at in cells) == "ACOW"
    assert {at for at, cell in grid.cells() if cell.circled} == set(cells)
    assert run(*command, "--message", "dog").exit_code == 20
    assert "--message" in run(*command, "--along", "diagonal").stderr


def test_keep_clears_all_but_the_listed_entries(run):
    files = FILES | {"full.txt": "COW\nA#E\nTAD\n", "keep.txt": "# Theme\nWed\nemu\n"}
    assert "--keep FILE" in run("fill", "full.txt", "words.txt", files=files).stderr
    done = run("fill", "full.txt", "words.txt", "--keep", "keep.txt", "--ban", "cow")
    assert parse_grid(done.stdout) == parse_grid("BOW\nA#E\nTAD")
    assert "not kept: EMU" in done.stderr
    assert "grid is full" not in done.stderr
    assert run("count", "full.txt", "words.txt", "--keep", "keep.txt").stdout.split()[0] == "2"
    assert run("fill", "ring.txt", "words.txt", "--keep", "keep.txt").exit_code == 2
    assert "--keep FILE" in run("fill", "full.txt", "words.txt", "--clear", "--theme", "theme.txt").stderr
