"""Each kind of misreading, in every format that can have it."""

import json
from dataclasses import replace
from pathlib import Path

import puz
import pytest

from tests.formats.test_other_programs_files import JPZ, read_ipuz, read_puz, read_xd, rows
from tests.puzzles import clued, styled
from xwsat import InputError, InputWarning, Puzzle, read_puzzle
from xwsat.formats import parse_puzzle, render_puzzle
from xwsat.puzzle.language import Folding

pytestmark = pytest.mark.filterwarnings("error::xwsat.InputWarning")

MINI = clued("AT/NO")


def read(text, name, **options):
    return parse_puzzle(text.encode(), name, **options)


def edited(extension, old, new, puzzle=MINI, **options):
    text = render_puzzle(puzzle, extension).decode()
    assert old in text
    return read(text.replace(old, new), f"p{extension}", **options)


def across_text(grid="AT\nNO", across="a\nb", down="c\nd", rest=""):
    sections = f"<SIZE>\n2x2\n<GRID>\n{grid}\n{rest}<ACROSS>\n{across}\n<DOWN>\n{down}\n"
    return read(f"<ACROSS PUZZLE V2>\n{sections}", "p.txt")


@pytest.mark.parametrize("header", ["1=CAT,2=DOG", "1=CAT, 2=DOG,", "1=cat;2=dog", "1=CAT\t2=DOG"])
def test_xd_rebuses_however_they_are_parted(header):
    assert rows(read_xd(f"Rebus: {header} 3=, 4=/\n\n\n12\n34")) == rows(
        Puzzle(styled(styled(clued("(CAT)(DOG)/AA"), (1, 0), letters=","), (1, 1), letters="/").grid)
    )


@pytest.mark.parametrize(
    "opened",
    [
        *(
            lambda header=header: read_xd(f"Rebus: {header}\n\n\n1T\nNO\n\n\nA1. c ~ AT ~ IT\nD1. d ~ A/IN")
            for header in ("1=A 1=I", "1=A|I", "1=A/I")
        ),
        *(
            lambda cell=cell: read_ipuz(solution=[[cell, "T"], ["N", "O"]], clues={"Across": [[1, "c"]]})
            for cell in (["A", "I"], {"value": ["A", "I"]}, {"Across": "A", "Down": "I"}, "A/I")
        ),
        lambda: edited(".jpz", 'solution="A"', 'solution="A|I"'),
        lambda: read_puz(extensions={b"GRBS": b"\1\0\0\0", b"RTBL": b" 0:A/I;"}, helpers={}),
        lambda: across_text("1T\nNO", rest="<REBUS>\n1:A:A\n1:I:I\n"),
        lambda: edited(".cfp", 'letters="ai"', 'letters="a/i"', clued("(AI)T/NO")),
        lambda: edited(".exolve", "exolve-end", "exolve-alternatives: a2:I\nexolve-end"),
    ],
)
def test_a_cell_with_two_answers_keeps_the_first(opened):
    with pytest.warns(InputWarning, match="its first .A or I at row 1, column 1") as caught:
        puzzle = opened()
    assert (rows(puzzle), len(caught)) == ("AT/NO", 1)
    assert puzzle.clues["1A"] in ("a", "c", "Clue for 1A")


def test_a_slash_that_parts_no_answers():
    assert edited(".ipuz", '"A"', '"1/2"').grid[0, 0].letters == "1/2"
    assert edited(".ipuz", '"A"', '"AC/DC"', folding=Folding("/")).grid[0, 0].letters == "AC/DC"


def test_empty_cells():
    assert rows(read_ipuz(solution=[["0", 0], [" ", "O"]])) == "../.O"
    assert rows(read_ipuz(solution=[["0", "_"], [0, "O"]], empty="_")) == "0./.O"
    assert rows(read_xd("## Grid\nA?.\n??#\n## Clues\nA1. c ~ A?")) == "A.#/..#"
    assert rows(across_text("A-\n?O")) == rows(edited(".cfp", "AT\nNO", "A \n-O")) == "A./.O"
    assert rows(edited(".exolve", "A T", "0 ?")) == "../NO"
    with pytest.warns(InputWarning, match='if it is a digit, set "empty"'):
        assert rows(read_ipuz(solution=[["0", "1"], ["2", "3"]])) == ".1/23"
    with pytest.warns(InputWarning, match="every letter is X"):
        assert parse_puzzle(render_puzzle(clued("XXX/XXX/XXX"), ".puz"), "p.puz") == clued(".../.../...")


@pytest.mark.parametrize("mark", "?-")
@pytest.mark.parametrize(
    ("extension", "old", "new"), [(".jpz", '"A"', '"{}"'), (".ipuz", '"A"', '"{}"'), (".xd", "AT", "{}T")]
)
def test_a_placeholder_is_no_letter(extension, old, new, mark, recwarn):
    text = render_puzzle(Puzzle(MINI.grid), extension).decode().replace("xwsat", "another")
    text = text.replace(old, new.format(mark)).replace("~ -T", "")
    assert rows(read(text, f"p{extension}")) == ".T/NO"
    if (extension, mark) != (".xd", "?"):  # which the format defines
        assert f"--keep-letters='{mark}'" in str(recwarn[0].message)
        assert (
            read(text.replace("~ AN", ""), f"p{extension}", folding=Folding(mark)).grid[0, 0].letters == mark
        )


def test_the_digit_zero_in_ipuz():
    document = json.loads(render_puzzle(clued("A0/B."), ".ipuz"))
    assert (document["empty"], document["solution"]) == ("_", [["A", "0"], ["B", "_"]])
    assert rows(read_puzzle(Path(__file__).with_name("release1") / "zero.ipuz")) == "A0/B#"


def test_across_lite_text_keeps_every_clue():
    puzzle = across_text(across="\t<Meow!>\n\t<DOWN>", down="\t\n\t<i>d</i>", rest="<REBUS>\nMARK;\n")
    assert puzzle.clues == {"1A": "<Meow!>", "3A": "<DOWN>", "2D": "<i>d</i>"}
    assert across_text("aT\nNO", rest="<REBUS>\nMARK;\n").grid == styled(MINI, (0, 0), circled=True).grid


@pytest.mark.parametrize(
    ("extension", "marked"),
    [
        *(
            (each, "10<sup>3</sup> H<sub>2</sub>O e<sup><i>x</i>+y</sup>")
            for each in (".ipuz", ".jpz", ".exolve")
        ),
        (".cfp", "10&lt;sup>3&lt;/sup> H&lt;sub>2&lt;/sub>O e&lt;sup>x+y&lt;/sup>"),
        (".xd", "10{^3^} H{~2~}O e{^{/x/}+y^}"),
    ],
)
def test_raised_and_lowered_text_stays_so_and_its_clue_is_named(extension, marked):
    with pytest.warns(InputWarning, match=r"markup \(2-Down\)$"):
        assert edited(extension, "Clue for 2D", marked).clues["2D"] == "10³ H₂O e^(x+y)"


def test_other_changes_to_text_are_named():
    assert edited(".ipuz", "Clue for 2D", "<Meow!> <a sigh>").clues["2D"] == "<Meow!> <a sigh>"
    assert edited(".xd", "Clue for 2D", r"a {\~\} b\c {\{/\}").clues["2D"] == r"a ~ b\c {/"
    for extension, marked, plain, lost in [
        (".ipuz", "<img src='u' alt='A cat'>", "A cat", "images"),
        (".ipuz", "a\\u0007b", "ab", "control characters"),
        (".xd", "{!A cat | src: u!}{![u|, asleep]!}", "A cat, asleep", "markup"),
        (".xd", "a\\b", "a\nb", "line breaks"),
        (".exolve", "a (2) Hidden in b", "a (2)", "explanations of clues"),
    ]:
        with pytest.warns(InputWarning, match=rf"{lost} \(2-Down\)$"):
            assert edited(extension, "Clue for 2D", marked).clues["2D"] == plain


def column(clues, **keys):
    """Five across slots, one above another."""
    grid = {"dimensions": {"width": 2, "height": 5}, "puzzle": [[1, 2], [3, 0], [4, 0], [5, 0], [6, 0]]}
    return read_ipuz(**grid, solution=None, clues={"Across": clues}, **keys)


def dummies(texts, number="•"):
    return [{"number": number, "clue": x, "cells": [[1, y], [2, y]]} for y, x in enumerate(texts, 1)]


SORTED, MIXED = ["Ant", '"Bee"', "cow", "Doe", "Eel"], ["Eel", "Ant", "Doe", "cow", '"Bee"']


@pytest.mark.parametrize(
    ("opened", "why"),
    [
        (lambda: column(SORTED), "alphabetical"),
        (lambda: column(dummies(SORTED)), "alphabetical"),
        (lambda: column(dummies(MIXED), fakecluegroups=["Across"]), "alphabetical"),
        (lambda: column([["", each] for each in MIXED], fakeclues="True"), "alphabetical"),
        (lambda: column(MIXED[:4]), "4 of them, for 5 slots"),
        (lambda: column([f"{each} (3)" for each in MIXED]), "lengths in another order"),
        (lambda: column([[n, each] for n, each in enumerate(MIXED, 5)]), "not numbered as the grid is"),
        (
            lambda: read(JPZ.replace("<clues>", '<clues fake="true">').replace("Not", "Ant"), "p.jpz"),
            "alphab",
        ),
        (lambda: read_ipuz(clues={"Diagonal": [[1, "Ant"]]}), "match no slot.*1-Diagonal 'Ant'"),
        (lambda: read_ipuz(clues={"Down": [{"clue": "Ant", "cells": [[7, 7], [7, 8]]}]}), "match no slot"),
        (lambda: read_xd("## Grid\nAT\n## Clues\nD9. Ant"), "match no slot.*9-Down 'Ant'"),
    ],
)
def test_clues_that_cannot_be_placed_go_to_the_notes(opened, why):
    with pytest.warns(InputWarning, match=why) as caught:
        puzzle = opened()
    assert (puzzle.clues, len(caught)) == ({}, 1)
    assert "Ant" in puzzle.notes


def test_clues_that_can_be_placed():
    slots = ["1A", "3A", "4A", "5A", "6A"]
    for clues in (MIXED, [{"clue": each} for each in MIXED], [[each] for each in MIXED]):
        with pytest.warns(InputWarning, match="no numbers, and are given to the slots in order"):
            assert column(clues).clues == dict(zip(slots, MIXED, strict=True))
    numbered = {slot[0]: text for slot, text in zip(slots, SORTED, strict=True)}
    for clues in (numbered, list(numbered.items()), [f"{n}. {text}" for n, text in numbered.items()]):
        assert column(clues).clues == dict(zip(slots, SORTED, strict=True))
    with pytest.warns(InputWarning, match="renumbered"):  # a jigsaw that gives each clue's true cells
        jigsaw = sorted(dummies(MIXED), key=lambda clue: SORTED.index(clue["clue"]))
        assert column(jigsaw).clues == dict(zip(slots, MIXED, strict=True))
    with pytest.warns(InputWarning) as caught:
        assert column([[1, "a"], [1, "b"], [3, 1984], [9, "c"]]).clues == {"1A": "a", "3A": "1984"}
    assert ["1-Across 'b'" in str(caught[0].message), "9-Across 'c'" in str(caught[1].message)] == [True] * 2
    assert read_ipuz(clues={"Senkrecht": [[1, "a"], [2, "b"]]}).clues == {"1D": "a", "2D": "b"}
    assert read_ipuz(puzzle=[[0, 0], [0, 0]], clues={"across": [[3, "a"]]}).clues == {"3A": "a"}


def test_a_diagramless_ipuz_numbered_as_if_it_had_no_blocks():
    puzzle = read_ipuz(solution=[["#", "T"], ["N", "O"]], clues={"Across": [[2, "a"]], "Down": [[1, "b"]]})
    assert (rows(puzzle), puzzle.clues) == ("#T/NO", {"2A": "a", "1D": "b"})


def test_puz_is_version_2_only_where_it_must_be():
    curly = replace(MINI, title="“Café” — Œ…", clues={"1A": "It’s €5"})
    data = render_puzzle(curly, ".puz")
    assert (puz.load(data).version, "“Café” — Œ…".encode("cp1252") in data) == (b"1.3", True)
    assert parse_puzzle(data, "p.puz") == curly
    with pytest.warns(InputWarning, match="version 2.0, which older programs cannot open.* α$"):
        assert puz.load(render_puzzle(replace(curly, notes="α"), ".puz")).version == b"2.0"


def test_utf8_in_a_version_1_puz():
    file = puz.load(render_puzzle(MINI, ".puz"))
    file.title, file.copyright = "Café — α".encode().decode("latin-1"), "© Me"
    puzzle = parse_puzzle(file.tobytes(), "p.puz", charset="UTF8")
    assert (puzzle.title, puzzle.copyright) == ("Café — α", "© Me")
    assert parse_puzzle(file.tobytes(), "p.puz", charset="cp1252").title.startswith("CafÃ©")


def test_checksums():
    data = render_puzzle(MINI, ".puz")
    with pytest.warns(InputWarning, match="a checksum does not match"):
        assert parse_puzzle(data.replace(b"for 2D", b"for 9Z"), "p.puz").clues["2D"] == "Clue for 9Z"
    for damaged, message in (
        (data.replace(b"ATNO", b"ITNO"), "solution's checksum"),
        (data[:-20], "ends early"),
    ):
        with pytest.raises(InputError, match=message):
            parse_puzzle(damaged, "p.puz")


def test_a_locked_puz(run):
    puzzle = clued("CATS/A##O/RIBS/SO#.".replace(".", "O"))
    file = puz.load(render_puzzle(puzzle, ".puz"))
    file.lock_solution(4071)
    with pytest.warns(InputWarning, match="locked.*--key"):
        opened = parse_puzzle(file.tobytes(), "p.puz")
    assert opened == replace(puzzle.cleared(), clues=puzzle.clues)
    done = run("convert", "p.puz", "--key", 4071, files={"p.puz": file.tobytes()})
    assert (done.stdout.split(), done.stderr) == (rows(puzzle).split("/"), "")
    for key, message in (("4072", "does not unlock"), ("abcd", "four digits")):
        refused = run("convert", "p.puz", "--key", key)
        assert refused.exit_code == 2 and message in refused.stderr


@pytest.mark.parametrize("name", ["p.xml", "stdin"])
@pytest.mark.parametrize("start", ["", "<!-- a -->\n<!DOCTYPE x>"])
def test_xml_with_no_declaration(name, start):
    bare = JPZ.replace("<crossword-compiler>", "").replace("</crossword-compiler>", "")
    assert rows(read(start + JPZ, name)) == rows(read(start + bare, name)) == "AT=/NO"
    assert read(start + render_puzzle(MINI, ".cfp").decode().partition("\n")[2], name) == MINI


def test_a_jpz_that_leaves_out_its_void_cells():
    assert edited(".jpz", '<cell x="2" y="2" type="void" />', "", clued("AT/N~")) == clued("AT/N~")


def test_an_xd_design_with_no_style_tag():
    rules = "O, B { background: circle }\nB { bar-top: true; }\nS {\n background: shaded\n}"
    grid = read_xd(f"## Grid\nAT\nNO\n## Design\n{rules}\nOS\n.B").grid
    assert [(x.circled, bool(x.shade), x.bar_below) for _, x in grid.cells()] == [
        (True, False, False),
        (False, True, True),
        (False, False, False),
        (True, False, False),
    ]
    assert read_xd("## Grid\nAT\n## Design\n.O").grid[0, 1].circled
    with pytest.warns(InputWarning, match="cell styles"):
        assert read_xd("## Grid\nAT\n## Design\nO { background-image: url('a;}') }\n.O").grid.width == 2


@pytest.mark.parametrize("clue", ["Near", "Near (2)"])
@pytest.mark.parametrize("enumeration", ["2", "(2)"])
def test_an_ipuz_enumeration_joins_its_clue_once(clue, enumeration):
    across = [{"number": 1, "clue": clue, "enumeration": enumeration}]
    assert read_ipuz(clues={"Across": across}).clues == {"1A": "Near (2)"}


def test_a_word_that_starts_as_an_entity_does_is_text():
    assert read_ipuz(title="Pens&notes; &not; &#233;").title == "Pens&notes; ¬ é"


def test_a_language_that_is_asked_for_overrides_a_problem_files(tmp_path):
    path = tmp_path / "p.toml"
    path.write_text('version = 3\nlanguage = "es"\ngrid = ["..", ".."]\n')
    assert read_puzzle(path).folding.language == "es"
    assert read_puzzle(path, language="de").folding.language == "de"
