"""Each format as other programs write it."""

import io
import json
import zipfile

import puz
import pytest

from tests.puzzles import PLAIN, clued
from xwsat import InputError, InputWarning, Puzzle
from xwsat.formats import MAX_PUZZLE_BYTES, parse_puzzle, render_puzzle
from xwsat.formats.grid_text import grid_rows

pytestmark = pytest.mark.filterwarnings("error::xwsat.InputWarning")


def rows(puzzle):
    return "/".join(grid_rows(puzzle.grid))


def read_puz(**fields):
    file = puz.load(render_puzzle(clued("AT/NO"), ".puz"))
    vars(file).update(fields)
    return parse_puzzle(file.tobytes(), "p.puz")


def test_puz():
    assert read_puz(title="\x93Hi\x94 \x97").title == "“Hi” —"
    assert read_puz(clues=list("abcd")).clues == {"1A": "a", "1D": "b", "2D": "c", "3A": "d"}
    assert rows(read_puz(solution_state=puz.SolutionState.NotProvided)) == "../.."
    with pytest.warns(InputWarning, match="3 of them, for 4 slots"):
        assert read_puz(clues=list("abc")) == Puzzle(clued("AT/NO").grid, notes="Clues:\na\nb\nc")
    with pytest.raises(InputError, match="damaged"):
        read_puz(extensions={b"GRBS": b"\5\0\0\0"})


def test_across_lite_text():
    text = "<ACROSS PUZZLE>\n<TITLE>\n\tHi\n<SIZE>\n\t3x2\n<GRID>\n\tCAT\n\t..O\n"
    text += "<ACROSS>\n\tPet\n<DOWN>\n\tUntil\n"
    puzzle = parse_puzzle(text.encode(), "p.txt")
    assert (rows(puzzle), puzzle.title, puzzle.clues) == ("CAT/##O", "Hi", {"1A": "Pet", "2D": "Until"})
    with pytest.warns(InputWarning, match="2 of them, for 1 slots.*'Until', 'More'"):
        assert parse_puzzle(f"{text}\tMore\n".encode(), "p.txt").clues == {"1A": "Pet"}


def read_ipuz(**keys):
    document = {
        "kind": ["http://ipuz.org/crossword#1"],
        "dimensions": {"width": 2, "height": 2},
        "puzzle": [[1, 2], [3, 0]],
        "solution": [["a", {"value": "T"}], ["N", "O"]],
    }
    return parse_puzzle(f"ipuz({json.dumps(document | keys)})".encode(), "p.ipuz")


def test_ipuz():
    styled = [[1, {"cell": 0, "style": "s"}], [2, 0]]
    puzzle = read_ipuz(
        puzzle=styled,
        styles={"s": {"barred": "B", "highlight": True}},
        clues={"Across:Along": [{"number": 2, "clue": "1 < 2 &amp; R&D", "enumeration": "2"}]},
    )
    assert (rows(puzzle), puzzle.clues) == ("AT=/NO", {"2A": "1 < 2 & R&D (2)"})
    assert puzzle.grid[0, 1].shade
    with pytest.warns(InputWarning, match="not kept: bold, italics and other markup .the title.; editor"):
        assert read_ipuz(title="<i>Hi</i>", editor="E").title == "Hi"


@pytest.mark.parametrize("cells", [[[2, 1], [2, 2]], [[1, 0], [1, 1]]])
def test_ipuz_cells_count_from_one_or_zero(cells):
    assert read_ipuz(clues={"Down": [{"number": "2", "clue": "c", "cells": cells}]}).clues == {"2D": "c"}


def test_other_numbering_is_followed_and_reported():
    with pytest.warns(InputWarning, match="1-Across is now 3-Across"):
        assert read_ipuz(puzzle=[[3, 2], [1, 0]], clues={"Across": [[1, "c"]]}).clues == {"3A": "c"}


def test_a_linked_entry_keeps_its_clue():
    cells = [[1, 1], [2, 1], [1, 2], [2, 2]]
    puzzle = read_ipuz(clues={"Across": [{"number": "1/3", "clue": "c", "cells": cells}]})
    assert (puzzle.clues, puzzle.links) == ({"1A": "c", "3A": "See 1-Across"}, (("1A", "3A"),))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"kind": ["http://ipuz.org/sudoku#1"]}, "not a crossword: its kind is 'sudoku'"),
        ({"dimensions": {"width": 10**9, "height": 2}}, "1 to 100 rows"),
        ({"puzzle": [[1, 2]]}, "puzzle does not have"),
        ({"puzzle": [[1, 2], [0, 0]]}, "across from row 2, column 1 is not an entry"),
        ({"puzzle": [[1, 2], [3, "#"]]}, "block at row 2, column 2 has a letter"),
        ({"clues": {"Down": [{"number": 1, "cells": [[1, 1], [2, 2]]}]}}, "not a straight run"),
    ],
)
def test_ipuz_refusals(keys, message):
    with pytest.raises(InputError, match=message):
        read_ipuz(**keys)


JPZ = """<crossword-compiler><rectangular-puzzle><crossword><grid width="2" height="2">
<cell x="1" y="1" solution="A" number="1"/><cell x="2" y="1" solution="T"/>
<cell x="1" y="2" solution="N" number="2"/><cell x="2" y="2" solution="O" top-bar="true"/></grid>
<word id="a" x="1-2" y="1"/><word id="b" x="1" y="2"><cells x="2" y="2"/></word><word id="c" x="1" y="1-2"/>
<clues><title><b>Waagerecht</b></title>
<clue word="b" number="2" format="2"><span>Not&nbsp;yes</span></clue></clues>
</crossword></rectangular-puzzle></crossword-compiler>"""


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_jpz():
    puzzle = parse_puzzle(JPZ.encode(), "p.jpz")
    assert (rows(puzzle), puzzle.clues) == ("AT=/NO", {"2A": "Not\xa0yes (2)"})
    assert parse_puzzle(zipped(puzzle=render_puzzle(PLAIN, ".jpz")), "p.jpz") == PLAIN


def test_jpz_cdata_has_no_entities():
    text = JPZ.replace("<span>Not&nbsp;yes</span>", "<![CDATA[HTML's &nbsp;]]>&nbsp;is")
    assert parse_puzzle(text.encode(), "p.jpz").clues == {"2A": "HTML's &nbsp;\xa0is (2)"}


def test_jpz_keeps_a_line_break_before_an_indent():
    puzzle = Puzzle(PLAIN.grid, notes="Roses\n  are red", clues={"1A": "One\n\ttwo"})
    read = parse_puzzle(render_puzzle(puzzle, ".jpz"), "p.jpz")
    assert (read.notes, read.clues) == ("Roses\nare red", {"1A": "One\ntwo"})


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: JPZ.replace("crossword>", "sudoku>").encode(), "not a crossword: its kind is 'sudoku'"),
        (
            lambda: JPZ.replace('<word id="c" x="1" y="1-2"/>', "").encode(),
            "down from row 1, column 1 is not",
        ),
        (
            lambda: JPZ.replace('<cell x="2" y="1" solution="T"/>', "").encode(),
            "no <cell> for row 1, column 2",
        ),
        (lambda: JPZ.replace('x="1-2" y="1"', 'x="1-999" y="1-999"').encode(), "spans more"),
        (lambda: f'<!DOCTYPE a [<!ENTITY e "ee">]>{JPZ}'.encode(), "entity declarations"),
        (lambda: JPZ[:-9].encode(), "not well-formed XML: .*line 7"),
        (lambda: zipped(a=b" " * (MAX_PUZZLE_BYTES + 1)), "unzips to more than"),
        (lambda: zipped(a=JPZ, b=JPZ), "one puzzle"),
        (lambda: zipped(a=JPZ)[:-30], "damaged"),
    ],
)
def test_jpz_refusals(make, message):
    with pytest.raises(InputError, match=message):
        parse_puzzle(make(), "p.jpz")


def read_xd(text, **options):
    return parse_puzzle(text.encode(), "p.xd", **options)


def test_xd_without_headings():
    puzzle = read_xd(
        "Title: Hi\nRebus: 1=CAT\nSpecial: circle\n\n\n  1s#\n  _O.\n\n\n"
        "A1. Pets ~ CATS\n\nD2. Thus{\\\\}far ~ SO\n\n\nA note"
    )
    assert (rows(puzzle), puzzle.title, puzzle.notes) == ("(CAT)S#/~O.", "Hi", "A note")
    assert puzzle.clues == {"1A": "Pets", "2D": "Thus\nfar"}
    assert [position for position, cell in puzzle.grid.cells() if cell.circled] == [(0, 1)]


def test_the_answers_say_what_a_dot_is_in_xd():
    assert rows(read_xd("## Grid\nAT\n.O\n## Clues\nA1. c ~ AT\nD2. c ~ TO")) == "AT/#O"
    assert rows(read_xd("## Grid\nAT\n.O\n## Clues\nA1. c ~ AT\nA3. c ~ NO")) == "AT/.O"
    assert rows(read_xd("## Grid\nAT\n.O", block=".")) == "AT/#O"
    with pytest.warns(InputWarning, match=r"add --block \."):
        assert rows(read_xd("## Grid\nAT\n.O")) == "AT/.O"


def test_xd_markup_and_a_slip_in_an_answer_are_reported():
    with pytest.warns(InputWarning) as caught:
        assert read_xd("## Grid\nAT\n## Clues\nA1. {*{/a/}*} {@b|url@} ~ IT").clues == {"1A": "a b"}
    assert "1-Across is AT in the grid, but 'IT'" in str(caught[0].message)
    assert "markup" in str(caught[1].message)
    with pytest.warns(InputWarning, match="a backslash or braces in the clue for 1A"):
        render_puzzle(Puzzle(clued("AT").grid, clues={"1A": "a\\b"}), ".xd")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title: x", "no grid"),
        ("## Grid\nAT\nN", "p.xd:3: each row"),
        ("## Grid\nAT\n## Clues\nwhat", "p.xd:4: a clue is written"),
        ("## Grid\nATNO\n## Clues\nA1. c ~ AT", "do not follow the grid's slots"),
        ("## Grid\nAT\n## Design\n<style></style>\n.Q", "no style 'Q'"),
        ("## Grid\nAT\n<!-- x\nNO", "p.xd:3: this comment is never closed"),
    ],
)
def test_xd_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read_xd(text)
