import json
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import pytest

import xwsat
from tests.rule_strategies import random_problem
from tests.strategies import problem_of
from xwsat import InputError, Problem, Settings, WordList, parse_grid, revise
from xwsat.formats.grid_text import grid_rows
from xwsat.oracle.backtracker import fills
from xwsat.oracle.pattern import pattern_faults
from xwsat.puzzle.dupes import dupes
from xwsat.puzzle.grid import BLOCK
from xwsat.puzzle.style import Style
from xwsat.search.plan import STRATEGIES
from xwsat.tasks.revise.areas import area_of
from xwsat.tasks.revise.blocks import with_other_blocks
from xwsat.tasks.revise.brief import Brief

SETTINGS = Settings(jobs=1)
KINDS = ("plain", "square", "barred", "rebus", "void", "wrap")
RULES = (
    *("min_score", "allow_repeats", "theme", "required", "min_theme", "symmetric_theme", "max_below"),
    *("max_shared", "apart", "pangram", "patterns", "slot_floors", "no_dupes", "message"),
)


def rows(grid):
    return "/".join(grid_rows(grid))


def revised(grid, words, *, rules=None, **asked):
    return revise(problem_of(grid, words, **rules or {}), SETTINGS, **asked)


# Against the oracle.


def random_draft(random):
    """A filled grid with one entry banned, under rules that it was not filled by; and its open grid."""
    while True:
        problem = random_problem(
            random, random.choice(KINDS), set(random.sample(RULES, random.randint(0, 2)))
        )
        some = list(islice(fills(Problem(problem.grid, problem.words)), 20))
        if not some:
            continue
        grid = random.choice(some)
        entries = {grid.typed(slot) for slot in grid.slots}
        rules = problem.requirements
        theme_cells = {
            at for slot in grid.slots if grid.typed(slot) in rules.theme_words for at in slot.cells
        }
        loose = {at for at, cell in grid.cells() if len(cell.letters) == 1} - theme_cells
        held_whole = {grid.typed(slot) for slot in grid.slots if loose.isdisjoint(slot.cells)}
        banned = random.choice(sorted(entries))
        if banned in held_whole or not all(word in problem.words for word in entries):
            continue
        stems = (f"{word} {word} {random.choice('QRSTUVWXYZ')}\n" for word, _ in problem.words.items())
        rules = replace(rules, banned={banned}, stems=rules.stems or "".join(stems))
        return Problem(grid, problem.words, rules), grid.with_letters(dict.fromkeys(loose, ""))


def is_clean(draft, opened, grid):
    words, rules = draft.words, draft.requirements
    new = [grid.typed(slot) for slot in grid.slots if grid.typed(slot) != draft.grid.typed(slot)]
    has_scale = any(score >= 50 for _, score in words.items())
    if has_scale and any(word not in rules.theme_words and words.score(word) < 50 for word in new):
        return False

    def pairs(of, typed=None):
        return {frozenset((each.first.word, each.second.word)) for each in dupes(of, words, rules, typed)}

    return pairs(grid, opened) <= pairs(draft.grid)


@pytest.mark.parametrize("seed", range(4))
def test_verdicts_and_cleanness_are_the_oracles(seed):
    random = Random(seed)
    for _ in range(25):
        draft, opened = random_draft(random)
        every = list(fills(replace(draft, grid=opened)))
        clean = [grid for grid in every if is_clean(draft, opened, grid)]
        result = revise(draft, SETTINGS, move_blocks=False)
        assert result.status == ("filled" if every else "unfillable"), draft
        assert result.no_clean_fill == (not clean), draft
        if every:
            assert rows(result.fill.grid) in set(map(rows, clean or every)), draft
            assert result.options[0].clean == bool(clean), draft


@pytest.mark.parametrize("seed", range(2))
def test_the_options_of_an_area_are_all_that_the_oracle_lists(seed):
    random = Random(100 + seed)
    for _ in range(15):
        draft, opened = random_draft(random)
        every = list(fills(replace(draft, grid=opened)))
        wanted = [grid for grid in every if is_clean(draft, opened, grid)] or every
        cells = [at for at, cell in opened.cells() if not cell.block]
        result = revise(draft, SETTINGS, area=cells, n=4, move_blocks=False)
        found = [rows(fill.grid) for fill in result.fills]
        assert len(set(found)) == len(found) == min(4, len(wanted)), draft
        assert set(found) <= set(map(rows, wanted)), draft
        assert result.complete == (len(wanted) <= 4), draft


# The objective.

SQUARE = "CAT/ORE/WED"
SQUARE_WORDS = dict.fromkeys(["CAT", "ORE", "WED", "COW", "ARE", "TED"], 60)
OTHER_SQUARE = dict.fromkeys(["BIG", "USE", "SUM", "BUS", "ISU", "GEM"], 60)


def test_a_ban_changes_little():
    words = SQUARE_WORDS | OTHER_SQUARE | {"BAT": 50, "BOW": 50}
    [option] = revised(SQUARE, words, rules={"banned": ["cat"]}).options
    assert [(each.entry.slot.id, each.old, each.entry.word) for each in option.changes] == [
        ("1A", ("CAT",), "BAT"),
        ("1D", ("COW",), "BOW"),
    ]


def test_no_weak_entry_comes_before_few_changes():
    words = SQUARE_WORDS | OTHER_SQUARE | {"BAT": 49, "BOW": 90}
    result = revised(SQUARE, words, rules={"banned": ["cat"]})
    assert set(grid_rows(result.fill.grid)) <= set(OTHER_SQUARE)


def test_a_weak_entry_that_must_come_in_is_named():
    result = revised(SQUARE, SQUARE_WORDS | {"BAT": 20, "BOW": 90}, rules={"banned": ["cat"]})
    assert [entry.word for entry in result.options[0].weak] == ["BAT"]
    assert result.no_clean_fill


@pytest.mark.parametrize(
    ("tempting", "why"), [("PINS", "a dupe"), ("ESSE", "crosswordese"), ("SHIT", "an obscenity")]
)
def test_a_better_score_does_not_bring_in(tempting, why):
    words = {"CATS": 60, "PIN": 60, "LAMP": 50, tempting: 90}
    result = revised("CATS/####/PIN#", words, redo=["1A"])
    assert rows(result.fill.grid) == "LAMP/####/PIN#", why


def test_old_flaws_and_unlisted_entries_stay_where_they_are():
    words = {"CAT": 60, "DOG": 50, "PIN": 10, "PINS": 60, "HEN": 10}
    result = revised("CAT#/####/PIN#/####/PINS/####/QXZ#", words, redo=["1A"])
    assert rows(result.fill.grid) == "DOG#/####/PIN#/####/PINS/####/QXZ#"
    assert result.options[0].clean


def test_an_unlisted_entry_is_not_moved_to_another_slot():
    assert revised("CAT/###/QXZ", "CAT DOG", redo=["1A", "2A"]).fill.grid == parse_grid("DOG\n###\nCAT")


def test_a_floor_takes_out_what_is_under_it():
    result = revised("CAT/###/PIN", {"CAT": 40, "PIN": 55, "DOG": 90}, rules={"min_score": 50})
    assert rows(result.fill.grid) == "DOG/###/PIN"


def test_a_list_on_another_scale_has_no_weak_words():
    assert (
        revised("CAT", {"CAT": 5, "DOG": 2, "HEN": 9}, redo=["1A"]).options[0].fill.entries[0].word == "HEN"
    )


# What stays, and what goes in.


@pytest.mark.parametrize(
    "asked", [{"keep": ["1D"]}, {"rules": {"theme": ["cow"]}}, {"area": "r1c2:r3c3"}], ids=str
)
def test_what_must_stay_can_leave_no_fill(asked):
    result = revised(SQUARE, SQUARE_WORDS | {"BAT": 60, "BOW": 60}, redo=["1A"], **asked)
    assert result.status == "unfillable"
    assert "CAT (1A)" in result.reason


def test_a_circled_letter_stays():
    problem = problem_of("CAT", {"CAT": 60, "DOG": 90, "CUB": 50})
    circled = problem.grid.with_cells({(0, 0): replace(problem.grid[0, 0], circled=True)})
    result = revise(replace(problem, grid=circled), SETTINGS, redo=["1A"])
    assert result.fill.grid.typed("1A") == "CUB"
    assert result.fill.grid[0, 0].circled


def test_an_entry_is_put_in_and_its_crossings_are_mended():
    result = revised(SQUARE, SQUARE_WORDS | {"BOW": 60}, entries={"1A": "bat"})
    assert rows(result.fill.grid) == "BAT/ORE/WED"
    assert result.options[0].clean


def test_empty_cells_stay_empty_and_keep_a_word():
    words = {"CAT": 60, "BAT": 90, "HAT": 50, "HERO": 60}
    assert rows(revised("CAT/.##/.##/.##", words, redo=["1A"]).fill.grid) == "HAT/.##/.##/.##"


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"rules": {"theme": ["cat"], "banned": ["cat"]}}, "theme entry"),
        ({"rules": {"banned": ["cat"]}, "area": "r3c1:r3c3"}, "outside the area"),
        ({"area": "r1c1:r9c9"}, "no row 9"),
        ({"area": "top left"}, "two corners"),
        ({"redo": ["9A"]}, "no slot"),
        ({"entries": {"1A": "bat"}, "keep": ["1D"]}, "holds C"),
        ({"n": 0}, "n "),
    ],
)
def test_what_cannot_be_done_is_refused(asked, message):
    with pytest.raises(InputError, match=message):
        revised(SQUARE, SQUARE_WORDS, **asked)


@pytest.mark.parametrize("written", ["r1c2:r2c3", "R2C3-R1C2", "1,2:2,3", " r2c2 .. r1c3 "])
def test_corners_are_read_as_people_type_them(written):
    assert area_of(parse_grid("...\n..#"), written) == {(0, 1), (0, 2), (1, 1)}


# Options and offers.


def test_one_way_round_a_weak_crossing_is_not_called_the_only_one():
    # BAT makes the weak BOW, and either BID or BUD does without it.
    words = SQUARE_WORDS | dict.fromkeys(["BAT", "BID", "IRE", "BUD", "URE", "DED"], 60) | {"BOW": 20}
    result = revised(SQUARE, words, entries={"1A": "BAT"}, n=3, move_blocks=False)
    assert result.fill.grid.typed("1D") in ("BID", "BUD")
    assert len(result.options) == 2 or not result.complete


def test_options_differ_as_much_as_they_can():
    words = SQUARE_WORDS | OTHER_SQUARE | dict.fromkeys(["BAT", "BOW", "HAT", "HOW"], 60)
    result = revised(SQUARE, words, redo=["1A"], n=3)
    assert len({fill.grid.typed("1A") for fill in result.fills}) == 3
    assert not result.complete


def test_an_option_that_shares_no_new_entry_comes_before_a_better_variant():
    words = {"CAT": 60, "PIN": 60, "DOG": 90, "HEN": 90, "COW": 90, "ELK": 50}
    first, second = revised("CAT/###/PIN", words, area="r1c1:r3c3", n=2).options
    assert {(each.entry.slot, each.entry.word) for each in first.changes}.isdisjoint(
        (each.entry.slot, each.entry.word) for each in second.changes
    )


def test_an_area_with_no_other_fill_is_unfillable():
    result = revised("CAT", "CAT", area="1A")
    assert (result.status, result.reason) == ("unfillable", "the area has no other fill")


BLOCKED = "ABCD/EFGH/IJKL/MNOP"
BLOCKED_WORDS = "ABCD EFGH IJKL MNOP AEIM BFJN CGKO DHLP BCD EIM MNO DHL"


def test_a_cheater_is_offered_where_there_is_no_fill():
    result = revised(BLOCKED, BLOCKED_WORDS, rules={"banned": ["abcd"]})
    assert result.status == "unfillable"
    assert rows(result.offers[0].fill.grid) == "#BCD/EFGH/IJKL/MNO#"
    assert result.offers[0].blocks_added == ((0, 0), (3, 3))
    assert not revised(BLOCKED, BLOCKED_WORDS, rules={"banned": ["abcd"]}, move_blocks=False).offers


def test_no_offer_cuts_a_theme_entry():
    assert not revised(BLOCKED, BLOCKED_WORDS, rules={"banned": ["abcd"], "theme": ["mnop"]}).offers


@pytest.mark.parametrize(
    ("blocks", "symmetry"),
    [
        ([(0, 3), (8, 5)], "half-turn"),
        ([(3, 0), (3, 8)], "left-right"),
        ([(0, 3), (3, 8), (8, 5), (5, 0)], "quarter-turn"),
    ],
)
def test_other_blocks_keep_the_symmetry_and_style(blocks, symmetry):
    empty = xwsat.Grid.open(9, 9).with_cells(dict.fromkeys(blocks, BLOCK))
    grid = empty.with_letters({at: "A" for at, cell in empty.cells() if not cell.block})
    brief = Brief(grid, Problem(grid, WordList.of(["A" * length for length in range(3, 10)])))
    grids = [each.start.grid for each in with_other_blocks(brief, grid, frozenset(grid.slots[0].cells))]
    assert not any(pattern_faults(each, Style(symmetry=symmetry)) for each in grids)
    counts = {sum(cell.block for _, cell in each.cells()) for each in grids}
    assert {len(blocks), 2 * len(blocks)} <= counts  # moved ones, and added ones


# The command.


@pytest.fixture
def files(run):
    Path("words.txt").write_text("CAT\nORE\nWED\nCOW\nARE\nTED\nBAT\nBOW\nHAT\nHOW\n")
    grid = parse_grid(SQUARE.replace("/", "\n"))
    clues = {slot.id: f"Clue {slot.id}" for slot in grid.slots} | {"5A": "Like 1-Across"}
    xwsat.write_puzzle(xwsat.Puzzle(grid, title="Mine", clues=clues), "p.ipuz")


@pytest.mark.filterwarnings("ignore::xwsat.InputWarning")
def test_writing_over_the_puzzle_keeps_all_but_the_changed_clues(run, files):
    stored = json.loads(Path("p.ipuz").read_text()) | {"editor": "Somebody"}
    Path("p.ipuz").write_text(json.dumps(stored))
    result = run("revise", "p.ipuz", "words.txt", "--ban", "cat", "--ban", "hat", "-o", "p.ipuz")
    assert (result.exit_code, result.stdout) == (0, "BAT\nORE\nWED\n")
    assert "needs clues for 1A BAT, 1D BOW" in result.stderr
    assert "check the clues of 5A" in result.stderr
    assert json.loads(Path("p.ipuz").read_text())["editor"] == "Somebody"
    puzzle = xwsat.read_puzzle("p.ipuz")
    assert (puzzle.title, {key for key, clue in puzzle.clues.items() if clue}) == (
        "Mine",
        {"4A", "5A", "2D", "3D"},
    )


def test_options_stand_side_by_side_and_one_is_picked(run, files):
    command = ("revise", "p.ipuz", "words.txt", "--redo", "1A", "-n", "9")
    shown = run(*command)
    assert "Option 2" in shown.stdout.splitlines()[0]
    assert "all the clean options" in shown.stderr
    listed = json.loads(run(*command, "--json").stdout)
    assert listed["complete"]
    assert run(*command, "--pick", "2", "-o", "two.txt").exit_code == 0
    assert Path("two.txt").read_text().split() == listed["options"][1]["grid"]
    assert run(*command, "--pick", "20").exit_code == 2


def test_an_offer_is_written_only_when_it_is_picked(run):
    Path("grid.txt").write_text(BLOCKED.replace("/", "\n"))
    Path("words.txt").write_text(BLOCKED_WORDS.replace(" ", "\n"))
    command = ("revise", "grid.txt", "words.txt", "--ban", "abcd", "-o", "out.txt")
    offered = run(*command)
    assert (offered.exit_code, Path("out.txt").exists()) == (20, False)
    assert "add a block at row 4, column 4" in offered.stderr
    assert run(*command, "--pick", "1").exit_code == 0
    assert Path("out.txt").read_text().split() == ["#BCD", "EFGH", "IJKL", "MNO#"]


def test_the_puzzle_may_come_from_stdin(run):
    files = {"words.txt": "CAT\nCOT\nCOW\nWED\nTAD\n"}
    result = run("revise", "-", "words.txt", "--ban", "cat", files=files, stdin="CAT\nO#A\nWED\n")
    assert (result.exit_code, result.stdout) == (0, "COT\nO#A\nWED\n")


def test_a_revision_says_what_settled_it(run):
    files = {"grid.txt": "CAT\nO#A\nWED\n", "words.txt": "CAT\nCOT\nCOW\nWED\nTAD\n"}
    for banned, status in (("CAT", "filled"), ("WED", "unfillable")):
        printed = json.loads(run("revise", *files, "--ban", banned, "--json", files=files).stdout)
        assert printed["status"] == status and printed["decided_by"] in STRATEGIES
