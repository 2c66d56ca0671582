import json
import sys
from dataclasses import replace
from itertools import pairwise, product
from unittest.mock import patch

import pytest
from hypothesis import given

from tests.inline import inline_jobs
from tests.rule_strategies import rich_problems
from tests.strategies import problem_of, problems
from xwsat import Grid, Problem, Requirements, Settings, verify
from xwsat.compiler import compile_problem, stretch
from xwsat.diagnosis import conflicts
from xwsat.diagnosis.conflicts import Finding
from xwsat.oracle.backtracker import fills
from xwsat.puzzle.grid import BLOCK, EMPTY, Cell
from xwsat.puzzle.requirements import ThemeWord
from xwsat.tasks.explain import explain, explanations
from xwsat.tasks.explain.reasons import cheap_reason
from xwsat.tasks.explain.repairs import repairs
from xwsat.watch import Watch

ONE_CORE = Settings(jobs=1)


def fillable(problem):
    return next(fills(problem), None) is not None


def only_these(problem, entries, letters, origins):
    """A problem of its own that asks no more than these do: bars break up every other slot."""
    grid, rules = problem.grid, problem.requirements
    slots = [grid.slot(each) for each in entries]
    joined = {pair for slot in slots for pair in pairwise(slot.cells)}
    rows = [[BLOCK] * grid.width for _ in grid.rows]
    for r, c in (at for slot in slots for at in slot.cells):
        rows[r][c] = replace(
            grid[r, c] if (r, c) in letters else EMPTY,
            bar_right=((r, c), (r, c + 1)) not in joined,
            bar_below=((r, c), (r + 1, c)) not in joined,
        )
    # The given entries still count for repeats, so each gets a row of its own.
    rows += [[Cell(letters=x, bar_below=True) for x in grid.typed(slot) or ""] for slot in grid.slots]
    width = max(map(len, rows))
    part = Grid(tuple(tuple(row + [BLOCK] * (width - len(row))) for row in rows))
    kinds = {origin.kind for origin in origins}
    kept = Requirements(
        min_score=rules.min_score if "floor" in kinds else 0,
        banned=frozenset(origin.subject for origin in origins if origin.kind == "ban"),
        allow_repeats="no repeats" not in kinds,
        max_below=rules.max_below if "max below" in kinds else (),
        max_shared=rules.max_shared if "max shared" in kinds else None,
        apart=tuple(frozenset(origin.subject.split()) for origin in origins if origin.kind == "apart"),
    )
    return Problem(part, problem.words, kept)


NARROWING = ("min_score", "banned", "allow_repeats", "max_below", "max_shared", "apart")


@given(problems() | rich_problems(("plain", "square", "barred", "void"), NARROWING))
@inline_jobs()
def test_every_conflict_is_minimal_by_the_oracle(problem):
    with patch.object(sys.modules[explain.__module__], "repairs", return_value=()):  # the next test has those
        found = explain(problem, ONE_CORE)
    assert found.complete
    assert (found.status == "filled") == fillable(problem)
    if conflict := found.conflict:
        assert conflict.minimal
        parts = [set(conflict.entries), set(conflict.letters), set(conflict.origins)]
        assert not fillable(only_these(problem, *parts))
        for member in set().union(*parts):
            assert fillable(only_these(problem, *(part - {member} for part in parts)))
        # The entries are minimal by themselves too, with every letter and rule in force.
        cells = {at for at, _ in problem.grid.cells()}
        origins = {each.origin for each in compile_problem(problem).model.constraints}
        for entry in conflict.entries:
            assert fillable(only_these(problem, parts[0] - {entry}, cells, origins))


@given(rich_problems() | rich_problems(always=("no_dupes",)) | rich_problems(always=("message",)))
@inline_jobs()
def test_under_every_rule_the_verdict_is_right_and_each_repair_works(problem):
    found = explain(problem, ONE_CORE)
    assert (found.status == "filled") == fillable(problem)
    assert found.fill or found.conflict.minimal
    for repair in found.repairs:
        assert not verify(repair.problem, repair.fill.grid)
    if cheap_reason(compile_problem(problem), Watch()):
        assert found.conflict


SCORED = {"CAT": 60, "DOG": 40, "EMU": 30, "GNU": 20}
THEME = (ThemeWord("OWL"), ThemeWord("HORSE"))


@pytest.mark.parametrize(
    ("grid", "words", "rules", "blamed", "repair"),
    [
        ("...#...", SCORED, {"min_score": 50}, "the score floor of 50", "lower the floor to 40"),
        ("...", "CAT", {"banned": frozenset(["CAT", "DOG"])}, "the ban on CAT", "unban CAT"),
        (
            "...",
            "CAT",
            {"banned": frozenset(["CAT", *map("".join, product("AB", repeat=7))])},
            "ban on",
            "unban CAT",
        ),
        ("...#...", "CAT", {}, "the rule against repeats", "allow a repeat (of CAT)"),
        ("CAT#...", "CAT", {}, "the rule against repeats", "allow a repeat (of CAT)"),
        (
            "D..",
            SCORED,
            {"slot_floors": (("1A", 50),)},
            "50 for 1-Across",
            "lower the floor of 1-Across to 40",
        ),
        ("...", SCORED, {"patterns": (("1A", "Z*"),)}, "pattern Z*", "give up the pattern Z* for 1-Across"),
        ("...#...#...", SCORED, {"max_below": ((50, 1),)}, "limit of 1", "allow 2 entries under 50"),
        (
            "...#...",
            "CAT BAT",
            {"max_shared": 1},
            "run of letters",
            "let two entries share a run of 2 letters",
        ),
        (
            "...#...",
            "CAT DOG",
            {"apart": (frozenset(["CAT", "DOG"]),)},
            "apart",
            "give up the rule that keeps CAT, DOG apart",
        ),
        ("...", SCORED, {"pangram": "CD"}, "pangram", "give up the pangram"),
        ("...", SCORED, {"theme": (ThemeWord("HORSE", required=True),)}, "HORSE", "stop requiring HORSE"),
        (
            "...#...",
            SCORED,
            {"theme": THEME, "min_theme": 2},
            "minimum of 2",
            "lower the minimum of theme words to 1",
        ),
        (
            "O..#...",
            SCORED,
            {"theme": THEME, "symmetric_theme": True},
            "opposite",
            "give up the rule that theme words lie opposite each other",
        ),
    ],
)
@inline_jobs()
def test_each_rule_can_be_blamed_and_loosened(grid, words, rules, blamed, repair):
    found = explain(problem_of(grid, words, **rules), ONE_CORE)
    assert blamed in found.conflict.reason
    assert repair in [each.text for each in found.repairs]


@pytest.mark.parametrize(
    ("grid", "words", "reason"),
    [
        ("QXZ.", "QUIZ", "no word fits 1-Across, QXZ_"),
        ("....", "CAT", "no word fits 1-Across: the list has none of 4 letters"),
        ("..T/##./##.", "CAT DOG", "no word fits 2-Down, T__"),
        ("C../##./##G", "CAT DOG", "1-Across (C__) and 2-Down (__G) cannot be filled together"),
        (
            "...#...#...",
            "CAT DOG",
            "the 3 entries 1-Across, 2-Across and 3-Across have only 2 words between them, "
            "given the rule against repeats",
        ),
    ],
)
@inline_jobs()
def test_reasons_are_in_a_constructors_words(grid, words, reason):
    problem = problem_of(grid, words)
    assert explain(problem, ONE_CORE).conflict.reason == reason
    if "together" not in reason:
        assert cheap_reason(compile_problem(problem), Watch())[1] == reason


def test_a_cheap_reason_needs_no_search_and_no_time():
    only_by_repeats = problem_of(".../.../...", "ADC BAC BBB BBC BCB CBC CCC DBB")
    assert cheap_reason(compile_problem(only_by_repeats), Watch()) is None
    assert cheap_reason(compile_problem(problem_of("Q..", "CAT")), Watch(0)) is None


def test_a_repair_mends_every_conflict_and_clears_no_more_than_it_must():
    found = explain(problem_of("CQ.#.XG", "CAT DOG"), ONE_CORE)
    assert len(found.conflict.entries) == 1
    assert found.repairs[0].text == "clear the Q at row 1, column 2 and the X at row 1, column 6"


def test_a_given_entry_once_opened_must_be_a_word():
    found = explain(problem_of("XYZ/##./##.", "CAT TOP"), ONE_CORE)
    assert [repair.text for repair in found.repairs] == ["clear 1-Across, XYZ"]


def test_a_change_that_makes_the_problem_too_large_is_passed_over(monkeypatch):
    problem = problem_of("QZ/..", "AT CAT COW")
    problem = replace(problem, grid=replace(problem.grid, overhang=1))
    conflict = explain(problem, ONE_CORE).conflict
    assert conflict.letters
    monkeypatch.setattr(stretch, "MAX_TABLE_CELLS", 0)
    assert not list(repairs(problem, conflict, ONE_CORE))


def test_blocks_come_in_symmetric_pairs_and_keep_rules_on_their_slots():
    words = "CAT DOG EMU GNU HORSE"
    problem = problem_of("......./#######/#.....#/#######/.......", words, patterns=(("2A", "H*"),))
    tidy, repair = explain(problem, ONE_CORE).repairs
    assert [len(slot.cells) for slot in tidy.problem.grid.slots] == [3, 5, 3]
    assert repair.cells == ((0, 3), (4, 3))
    assert repair.problem.requirements.patterns == (("3A", "H*"),)


def test_blocks_can_shorten_an_entry_twice_from_its_end():
    problem = problem_of("...../.####/.####/#####/####./####./.....", "CAT COW BED RED")
    repair = explain(problem, ONE_CORE).repairs[0]
    assert repair.cells == ((0, 3), (0, 4), (6, 0), (6, 1))


def test_blocks_do_not_turn_stray_letters_into_an_entry():
    found = explain(problem_of("QXZ....", "CAT"), ONE_CORE)
    assert found.conflict
    assert not found.repairs


def test_a_small_area_is_blamed_though_many_entries_elsewhere_are_tighter():
    initials = "GHIJKLMNOPQRSTUVWXYZ"
    rows = ["..#", "..#", *(row for letter in initials for row in ("###", f"{letter}.."))]
    # Each square of these repeats its words, which neither propagation nor counting sees.
    words = ["AB", "BA", "CD", "DC", "EF", "FE", *(f"{letter}AA" for letter in initials)]
    problem = problem_of("/".join(rows), " ".join(words))
    suspects = conflicts.locate(compile_problem(problem).model, ONE_CORE, [1.0]).suspects
    assert {"1A", "3A", "1D", "2D"} <= {slot.id for slot in suspects.slots(problem.grid)}
    assert len(suspects.entries) <= min(conflicts.NEIGHBOURHOOD_SIZES)


def test_a_conflict_with_questions_still_open_is_not_called_minimal(monkeypatch):
    decide = conflicts.search
    monkeypatch.setattr(conflicts, "search", lambda *args: Finding(decide(*args).refuted or None))
    for found in explanations(problem_of("...#...", "CAT"), ONE_CORE, Watch()):
        if found.repairs:
            break
    assert found.conflict.entries == ("1A", "2A")
    assert not found.conflict.minimal
    assert not found.complete


FILES = {"grid.txt": "QA.#...\n", "words.txt": "CAT\nDOG\n"}


def test_the_command_draws_the_conflict_and_lists_repairs(run):
    result = run("explain", "grid.txt", "words.txt", "--fills", files=FILES)
    assert result.exit_code == 20
    assert result.stdout.startswith("unfillable: no word fits 1-Across, QA_\n\n<Q>[A][.] #  .  .  .\n")
    assert "1. clear the Q at row 1, column 1\n     CAT#DOG\n" in result.stdout


def test_the_command_prints_json(run):
    keys = json.loads(run("explain", "grid.txt", "words.txt", "--json", files=FILES).stdout)
    assert (keys["status"], keys["conflict"], keys["minimal"]) == ("unfillable", ["1A"], True)
    assert keys["letters"] == [{"row": 1, "column": 1}]
    assert (keys["repairs"][0]["repaired"], keys["repairs"][0]["grid"]) == ([".A.#..."], ["CAT#DOG"])


def test_the_command_prints_a_fill_or_runs_out_of_time(run):
    files = FILES | {"grid.txt": "C..#...\n"}
    result = run("explain", "grid.txt", "words.txt", files=files)
    assert (result.exit_code, result.stdout) == (0, "CAT#DOG\n")
    assert run("explain", "grid.txt", "words.txt", "--timeout", 0).exit_code == 3


def test_a_fill_that_explain_meets_is_passed_on():
    seen = []
    found = explain(problem_of(".../.#./...", "CAT COW WED TAD"), watch=Watch(on_fill=seen.append))
    assert found.complete
    assert found.decided_by
    assert [each.fill for each in seen] == [found.fill]


def test_a_cell_whose_choices_are_cleared_may_still_become_a_block():
    grid = Grid.open(1, 4).with_cells({(0, 0): Cell(choices="XY", optional=True), (0, 1): Cell(letters="A")})
    problem = replace(problem_of("....", "CART"), grid=grid)
    cleared = {repair.cells: repair.problem.grid for repair in explain(problem).repairs}
    assert cleared[(0, 0),][0, 0] == Cell(optional=True)
