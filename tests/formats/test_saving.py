"""A puzzle that is saved in its own format keeps all that was not edited, or is not saved."""

import io
import json
import random
import sys
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import puz
import pytest

from xwsat import formats
from xwsat.errors import ErrorKind, InputError, InputWarning
from xwsat.formats import parse_puzzle, read_puzzle, render_puzzle, write_puzzle
from xwsat.formats.grid_text import grid_rows, parse_grid
from xwsat.puzzle.grid import BLOCK, Cell, Grid
from xwsat.puzzle.puzzle import Puzzle

pytestmark = pytest.mark.filterwarnings("ignore::xwsat.errors.InputWarning")

# Every file has the grid ZEBRA / Q#O#X / JUMPY. The first clue has markup and a note: "why".
IPUZ = {
    "version": "http://ipuz.org/v2",
    "kind": ["http://ipuz.org/crossword#1"],
    "dimensions": {"width": 5, "height": 3},
    "title": "T",
    "editor": "Ed",
    "date": "01/02/2026",
    "uniqueid": "id7",
    "intro": "An <b>intro</b>",
    "notes": "Notes",
    "com.example:private": {"k": 1},
    "styles": {"red": {"color": "FF0000", "colortext": "0000FF"}},
    "puzzle": [
        [{"cell": 1, "value": "Z"}, {"cell": 0, "style": "red"}, 2, {"style": {"mark": {"TR": "*"}}}, 3],
        [0, "#", 0, "#", 0],
        [4, 0, 0, {"cell": 0, "style": {"shapebg": "diamond"}}, 0],
    ],
    "solution": [list("ZEBRA"), list("Q#O#X"), list("JUMPY")],
    "clues": {
        "Across:Horizontal": [
            {"number": 1, "clue": "Striped <i>one</i>", "enumeration": "5", "explanation": "why"},
            {"number": 4, "clue": "Nervous", "references": [{"direction": "Down", "number": 3}]},
        ],
        "Down": [[1, "d1"], [2, "d2"], [3, "d3"]],
    },
}
JPZ = """<?xml version="1.0" encoding="UTF-8"?>
<!-- a comment -->
<crossword-compiler-applet xmlns="http://crossword.info/xml/crossword-compiler-applet">
<applet-settings cursor-color="#00B100"><completion>Well done</completion></applet-settings>
<r:rectangular-puzzle xmlns:r="http://crossword.info/xml/rectangular-puzzle">
<r:metadata><r:title>T</r:title><r:editor>Ed</r:editor></r:metadata>
<r:instructions>An <b>intro</b></r:instructions>
<r:crossword><r:grid width="5" height="3">
<r:cell x="1" y="1" solution="Z" number="1" hint="true" solve-state="Z"/><r:cell x="2" y="1" solution="E"/>
<r:cell x="3" y="1" solution="B" number="2"/><r:cell x="4" y="1" solution="R" top-right-number="*"/>
<r:cell x="5" y="1" solution="A" number="3"/><r:cell x="1" y="2" solution="Q"/>
<r:cell x="2" y="2" type="block"/><r:cell x="3" y="2" solution="O"/><r:cell x="4" y="2" type="block"/>
<r:cell x="5" y="2" solution="X"/><r:cell x="1" y="3" solution="J" number="4"/>
<r:cell x="2" y="3" solution="U"/><r:cell x="3" y="3" solution="M"/><r:cell x="4" y="3" solution="P"/>
<r:cell x="5" y="3" solution="Y"/></r:grid>
<r:word id="1" x="1-5" y="1"/><r:word id="2" x="1-5" y="3"/><r:word id="3" x="1" y="1-3"/>
<r:word id="4" x="3" y="1-3"/><r:word id="5" x="5" y="1-3"/>
<r:clues><r:title><b>Across</b></r:title>
<r:clue word="1" number="1" format="5" citation="why">Striped <i>one</i></r:clue>
<r:clue word="2" number="4">Nervous</r:clue></r:clues>
<r:clues><r:title>Down</r:title><r:clue word="3" number="1">d1</r:clue>
<r:clue word="4" number="2">d2</r:clue><r:clue word="5" number="3">d3</r:clue></r:clues>
</r:crossword></r:rectangular-puzzle></crossword-compiler-applet>"""
CFP = """<?xml version="1.0" encoding="utf-8" standalone="no"?>
<CROSSFIRE>
<VERSION>1</VERSION>
<TITLE>T</TITLE>
<EDITOR>Ed</EDITOR>
<GRID width="5" symmetry="none">
ZEBRA
Q.O.X
JUMPY
</GRID>
<WORDS>
<WORD dir="ACROSS" id="0" isTheme="true" num="1" note="why">Striped &lt;i&gt;one&lt;/i&gt;</WORD>
<WORD dir="ACROSS" id="1" isTheme="false" num="4">Nervous</WORD>
<WORD dir="DOWN" id="2" isTheme="false" num="1">d1</WORD>
<WORD dir="DOWN" id="3" isTheme="false" num="2">d2</WORD>
<WORD dir="DOWN" id="4" isTheme="false" num="3">d3</WORD>
</WORDS>
</CROSSFIRE>"""
XD = """## Metadata

Title: T
Editor: Ed
Special: circle

<!-- a comment -->

## Grid

ZeBRA
Q#O#X
JUMPY

## Clues

A1. Striped {/one/} ~ ZEBRA
A1 ^Hint: why
A4. Nervous ~ JUMPY
A4 ^Refs: D3

D1. d1 ~ ZQJ
D2. d2 ~ BOM
D3. d3 ~ AXY

## Start

Z....
"""
EXOLVE = """exolve-begin
  exolve-id: id7
  exolve-title: T
  exolve-credits: Ed
  exolve-width: 5
  exolve-height: 3
  exolve-grid:
    Z!EBRA  # a comment
    Q.O.X
    JUMPY
  exolve-colour: pink 3d
  exolve-nina: a1 c1
  exolve-across:
    1 Striped <i>one</i> (5) why
      Hint: a horse
    4 Nervous
  exolve-down:
    1 d1
    2 d2
    3 d3
exolve-end
"""


def across_lite(key=None):
    file = puz.Puzzle()
    file.width, file.height, file.title, file.preamble = 5, 3, "T", b"preamble"
    file.solution, file.fill = "ZEBRAQ.O.XJUMPY", "ZE----.-.------"
    file.clues = ["Striped one", "d1", "d2", "d3", "Nervous"]
    file.extensions = {b"LTIM": b"42,1", b"MINE": b"private"}
    file.markup().set_markup_squares(0, puz.GridMarkup.Revealed)
    if key:
        file.lock_solution(key)
    return file.tobytes()


# Each file, what no edit takes from it, and what goes with its first entry.
FILES = {
    "p.ipuz": (
        json.dumps(IPUZ, indent=1).encode(),
        [b'"Ed"', b"01/02/2026", b"id7", b"com.example:private", b"0000FF", b'"TR"', b"Across:Horizontal"],
        [b"<i>one</i>", b"why"],
    ),
    "p.jpz": (
        JPZ.encode(),
        [b"a comment", b"Well done", b"<r:editor>Ed", b"top-right-number", b"#00B100"],
        [b"<i>one</i>", b"why"],
    ),
    "p.cfp": (
        CFP.encode(),
        [b"<EDITOR>Ed", b'symmetry="none"'],
        [b"&lt;i&gt;one", b"why", b'isTheme="true"'],
    ),
    "p.xd": (XD.encode(), [b"Editor: Ed", b"a comment", b"## Start"], [b"{/one/}", b"why"]),
    "p.exolve": (EXOLVE.encode(), [b"id7", b"credits: Ed", b"a comment", b"nina"], [b"<i>one</i>", b"why"]),
    "p.html": (f"<html><script>\n{EXOLVE}</script>".encode(), [b"<html><script>"], [b"why", b"a horse"]),
    "p.puz": (across_lite(), [b"preamble", b"42,1", b"private"], []),
    "p.txt": (b"// a comment\r\nZ E B R A\r\nQ # O # X\r\nJ U M P Y\r\n", [b"// a comment\r\n"], []),
    "p.csv": (b"// a comment\nZ;E;B;R;A\nQ;#;O;#;X\nJ;U;M;P;Y\n", [b"// a comment\n", b";"], []),
}
WITH_CLUES = [name for name in FILES if name not in ("p.txt", "p.csv")]


@pytest.fixture
def opened(tmp_path):
    def write_and_read(name, data=None, **options):
        path = tmp_path / name
        path.write_bytes(data or FILES[name][0])
        return path, read_puzzle(path, **options)

    return write_and_read


def random_edit(puzzle, rng):
    grid = puzzle.grid
    at = rng.randrange(grid.height), rng.randrange(grid.width)
    cell, slot = grid[at], rng.choice(grid.slots)
    text = rng.choice(["", "New", "R&D <b> #1 (3)", "Zoë’s", "Жук", "Two\n\nparts"])
    match rng.randrange(9):
        case 0:
            return replace(puzzle, **{rng.choice(["title", "author", "copyright"]): text.split("\n")[0]})
        case 1:
            return replace(puzzle, notes=rng.choice([text, f"{puzzle.notes}\n\n{text}".strip()]))
        case 2:
            return replace(puzzle, clues={**puzzle.clues, slot.id: text.split("\n")[0]})
        case 3:
            other = rng.choice(grid.slots)
            return replace(puzzle, links=[(slot.id, other.id)] if other != slot else [])
        case 4:
            cell = Cell(letters="K") if cell.block else BLOCK
        case 5 if not cell.block:
            cell = replace(cell, **{rng.choice(["circled", "bar_right", "bar_below"]): rng.random() < 0.7})
        case 6 if not cell.block:
            cell = replace(cell, shade=rng.choice(["", "#C0FFEE"]))
        case _ if not cell.block:
            cell = replace(cell, letters=rng.choice(["", "K", "CAT"]))
    return puzzle.with_grid(grid.with_cells({at: cell}))


def as_written_afresh(puzzle, name):
    extension = ".exolve" if name.endswith(".html") else name[name.index(".") :]
    return parse_puzzle(render_puzzle(replace(puzzle, original=None), extension), f"p{extension}")


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_was_not_edited_stays_as_it_is(opened, name):
    path, puzzle = opened(name)
    write_puzzle(puzzle, path)
    assert path.read_bytes() == FILES[name][0]


@pytest.mark.parametrize("name", FILES)
def test_random_edits_are_saved_and_nothing_else_goes(opened, name):
    for seed in range(40):
        rng = random.Random(seed)
        path, puzzle = opened(name)
        for _ in range(rng.randint(1, 4)):
            puzzle = random_edit(puzzle, rng)
        write_puzzle(puzzle, path)
        assert read_puzzle(path) == as_written_afresh(puzzle, name), seed
        assert all(mark in path.read_bytes() for mark in FILES[name][1]), seed


@pytest.mark.parametrize("name", WITH_CLUES)
def test_an_entry_keeps_its_markup_and_notes_until_it_is_refilled(opened, name):
    path, puzzle = opened(name)
    renumbered = puzzle.with_grid(puzzle.grid.with_cells({(1, 0): BLOCK, (1, 1): Cell(letters="K")}))
    write_puzzle(replace(renumbered, title="New"), path)
    assert all(mark in path.read_bytes() for mark in FILES[name][2])
    assert read_puzzle(path).clues["5A" if "5A" in renumbered.clues else "6A"] == "Nervous"
    write_puzzle(puzzle.with_grid(puzzle.grid.with_letters({(0, 3): "K"})), path)
    assert not any(mark in path.read_bytes() for mark in FILES[name][2])


@pytest.mark.parametrize("name", ["p.ipuz", "p.jpz", "p.xd", "p.exolve"])
def test_a_reworded_clue_keeps_its_explanation(opened, name):
    path, puzzle = opened(name)
    write_puzzle(replace(puzzle, clues={**puzzle.clues, "1A": "Crossing (5)"}), path)
    assert b"why" in path.read_bytes()
    assert read_puzzle(path).clues["1A"] == "Crossing (5)"


def test_convert_changes_only_the_title(run, tmp_path):
    files = {"p.ipuz": FILES["p.ipuz"][0]}
    for target in ("copy.ipuz", "p.ipuz"):
        assert run("convert", "p.ipuz", "-o", target, "--title", "New", files=files).exit_code == 0
        assert json.loads((tmp_path / target).read_text()) == IPUZ | {"title": "New"}


def test_a_fill_in_place_changes_only_the_solution(run, tmp_path):
    unfilled = IPUZ | {"solution": [list("ZEBRA"), list("Q#O#X"), ["J", 0, "M", 0, "Y"]]}
    files = {"p.ipuz": json.dumps(unfilled), "w.txt": "jumpy\n"}
    assert run("fill", "p.ipuz", "w.txt", "-o", "p.ipuz", "--jobs", 1, files=files).exit_code == 0
    saved = json.loads((tmp_path / "p.ipuz").read_text())
    assert saved | {"clues": None} == IPUZ | {"clues": None}
    assert saved["clues"]["Across:Horizontal"][0] == IPUZ["clues"]["Across:Horizontal"][0]


def test_references_and_given_letters_follow_an_edit(opened):
    path, puzzle = opened("p.ipuz")
    grid = puzzle.grid.with_cells({(1, 2): BLOCK}).with_letters({(0, 0): "D"})
    write_puzzle(puzzle.with_grid(grid), path)
    saved = json.loads(path.read_text())
    assert saved["puzzle"][0][0] == {"cell": 1, "value": "D"}
    assert saved["clues"]["Across:Horizontal"][1]["references"] == [{"direction": "Down", "number": 2}]


def test_notes_that_are_added_leave_the_introduction_alone(opened):
    for name in ("p.ipuz", "p.jpz"):
        path, puzzle = opened(name)
        write_puzzle(replace(puzzle, notes=f"{puzzle.notes}\n\nMore"), path)
        assert b"An <b>intro</b>" in path.read_bytes()


def test_a_zipped_jpz_stays_zipped_with_its_other_files(opened):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("p.xml", JPZ)
        archive.writestr("logo.png", "picture")
    path, puzzle = opened("p.jpz", data.getvalue())
    write_puzzle(replace(puzzle, title="New"), path)
    with zipfile.ZipFile(path) as archive:
        assert archive.read("logo.png") == b"picture"
    assert read_puzzle(path).title == "New"


def test_grid_text_keeps_its_comments_in_place_but_not_in_a_copy(run, tmp_path):
    files = {"g.txt": "// Monday\n1 3\nc . .\n", "w.txt": "cat\n"}
    for target, expected in (("copy.txt", "CAT\n"), ("g.txt", "// Monday\n1 3\nc A T\n")):
        assert run("fill", "g.txt", "w.txt", "-o", target, "--jobs", 1, files=files).exit_code == 0
        assert (tmp_path / target).read_text() == expected


def test_grid_text_can_be_resized_or_put_in_the_standard_notation(opened):
    path, puzzle = opened("p.txt", b"// Monday\n1 2\n..\n")
    write_puzzle(puzzle.with_grid(parse_grid("AB\nCD")), path)
    assert path.read_text() == "// Monday\n2 2\nAB\nCD\n"
    path, puzzle = opened("p.txt", b"// Monday\nA-.\n", block=".")
    write_puzzle(puzzle, path)
    assert path.read_text() == "// Monday\nA.#\n"


def test_a_locked_puz_never_loses_its_answers(opened):
    path, puzzle = opened("p.puz", across_lite(key=1234))
    write_puzzle(replace(puzzle, title="New", clues={**puzzle.clues, "1A": "Horse"}), path)
    saved = path.read_bytes()
    unlocked = read_puzzle(path, key=1234)
    assert (unlocked.title, unlocked.clues["1A"], unlocked.grid.typed("1A")) == ("New", "Horse", "ZEBRA")
    for edited in (puzzle.with_grid(puzzle.grid.with_letters({(0, 0): "A"})), puzzle.cleared()):
        with pytest.raises(InputError, match="would lose its locked answers"):
            write_puzzle(edited, path, force=True)
    assert path.read_bytes() == saved
    write_puzzle(unlocked, path)
    assert read_puzzle(path).grid.typed("1A") == "ZEBRA"


def test_what_cannot_be_kept_is_named_and_takes_force(opened, tmp_path):
    path, puzzle = opened("p.ipuz")
    resized = puzzle.with_grid(Grid.open(4, 4))
    with pytest.raises(InputError, match=r"would lose .*editor; date.*another size") as refusal:
        write_puzzle(resized, path)
    assert (refusal.value.kind, path.read_bytes()) == (ErrorKind.WOULD_LOSE, FILES["p.ipuz"][0])
    with pytest.warns(InputWarning, match="this copy leaves out .*editor"):
        write_puzzle(resized, tmp_path / "copy.ipuz")
    write_puzzle(resized, path, force=True)
    assert read_puzzle(path).grid == resized.grid
    # The file now holds nothing but the puzzle.
    write_puzzle(read_puzzle(path).with_grid(Grid.open(2, 2)), path)


def test_an_upload_is_known_by_its_content(opened):
    path, _ = opened("p.jpz")
    upload = parse_puzzle(path.read_bytes(), "p.jpz")
    with pytest.raises(InputError, match="would lose"):
        write_puzzle(upload.with_grid(Grid.open(4, 4)), path)


def test_a_format_that_is_only_read_is_not_replaced_by_grid_text(opened):
    text = b"<ACROSS PUZZLE>\n<SIZE>\n2x1\n<GRID>\nAT\n<ACROSS>\nPreposition\n<DOWN>\n"
    path, puzzle = opened("p.txt", text)
    with pytest.raises(InputError, match="would lose its clues"):
        write_puzzle(replace(puzzle, title="New"), path)


def test_a_new_format_is_safe_before_it_can_be_amended(opened, monkeypatch):
    module = SimpleNamespace(
        parse=lambda data, reading: parse_puzzle(data.partition(b"!")[0], "p.txt"),
        render=lambda puzzle: "\n".join(grid_rows(puzzle.grid)).encode(),
    )
    monkeypatch.setitem(sys.modules, "xwsat.formats.novel", module)
    for table in (formats._PUZZLES, formats._WRITERS):
        monkeypatch.setitem(table, ".novel", "novel")
    path, puzzle = opened("p.novel", b"A.")
    write_puzzle(puzzle.cleared(), path)
    assert path.read_bytes() == b".."
    path, puzzle = opened("p.novel", b"A.!a secret")
    with pytest.raises(InputError, match="would lose whatever else"):
        write_puzzle(puzzle.cleared(), path)


@pytest.mark.parametrize("extension", [each for each in formats.WRITABLE if each not in (".pdf", ".png")])
@pytest.mark.parametrize("source", ["p.ipuz", "p.exolve", "p.puz"])
def test_a_blank_file_does_not_depend_on_the_answers(opened, source, extension):
    _, puzzle = opened(source)
    white = [at for at, cell in puzzle.grid.cells() if not cell.block]
    blanks = set()
    for letters, theme in (("A", []), ("K", ["1A"])):
        grid = puzzle.grid.with_letters(dict.fromkeys(white, letters) | {(0, 0): letters * 3})
        blanks.add(render_puzzle(replace(puzzle, grid=grid, theme_slots=theme), extension, solved=False))
    (blank,) = blanks
    assert b"why" not in blank
    if extension in formats.READABLE and extension not in (".txt", ".grid", ".csv"):
        back = parse_puzzle(blank, f"p{extension}")
        assert (back.clues, grid_rows(back.grid)) == (puzzle.clues, [".....", ".#.#.", "....."])


def test_blank_does_not_erase_the_answers_of_its_own_file(run, tmp_path):
    refused = run("convert", "p.puz", "--blank", "-o", "p.puz", files={"p.puz": across_lite()})
    assert (refused.exit_code, (tmp_path / "p.puz").read_bytes()) == (2, across_lite())
    assert "would lose its answers" in refused.stderr
    assert run("convert", "p.puz", "--blank", "-o", "b.puz").exit_code == 0
    assert puz.read(tmp_path / "b.puz").solution_state == puz.SolutionState.NotProvided


def test_a_theme_entry_keeps_its_flag_while_it_is_filled(run, tmp_path):
    files = {"p.cfp": CFP.replace("ZEBRA", "Z-B-A"), "w.txt": "zebra\n"}
    assert run("fill", "p.cfp", "w.txt", "-o", "p.cfp", "--jobs", 1, files=files).exit_code == 0
    assert read_puzzle(tmp_path / "p.cfp").theme_slots == {"1A"}


def test_a_puz_whose_table_of_circles_stops_early_can_be_edited():
    file = puz.load(render_puzzle(Puzzle(parse_grid("CAT\nO#A\nWED")), ".puz"))
    file.helpers.clear()
    file.extensions[puz.Extensions.Markup] = bytes([puz.GridMarkup.Circled])
    puzzle = parse_puzzle(file.tobytes(), "p.puz")
    grid = puzzle.grid.with_cells({(2, 2): Cell(letters="D", circled=True)})
    saved = parse_puzzle(render_puzzle(puzzle.with_grid(grid), ".puz"), "p.puz")
    assert [at for at, cell in saved.grid.cells() if cell.circled] == [(0, 0), (2, 2)]
