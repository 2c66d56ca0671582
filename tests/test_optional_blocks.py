"""A fill of a grid with [.#] cells keeps its style and takes few blocks. Counts and verdicts are as ever."""

from itertools import product

import pytest
from hypothesis import given

from tests.examples import examples
from tests.rule_strategies import rich_problems
from tests.strategies import rows_of
from xwsat import (
    Problem,
    Requirements,
    Settings,
    WordList,
    best_fill,
    count,
    explain,
    fill,
    fit_theme,
    parse_grid,
    prove,
)
from xwsat.compiler.optional_blocks import style_tiers
from xwsat.design.settling import settled_fills
from xwsat.oracle.backtracker import fills

ONE = Settings(jobs=1)
ANY = Requirements(allow_repeats=True, allow_dupes=True)


def grid_of(rows):
    return parse_grid(rows.replace("?", "[.#]").replace("/", "\n"))


def blocks_of(grid):
    return "/".join("".join("#" if cell.block else "." for cell in row) for row in grid.rows)


def only(*lengths):
    return WordList.of(["A" * length for length in lengths])


@pytest.mark.parametrize(
    ("rows", "lengths", "blocks"),
    [
        ("??..?/?..../...../....?/?..??", range(2, 6), "...../...../...../...../....."),
        # Whatever the first row needs, the last takes too.
        ("[B#]...?/...../...../...../?...?", range(2, 6), "#..../...../...../...../....#"),
        ("#...?/...../...../...../....?", range(2, 6), "#..../...../...../...../....#"),
        ("[B#]...?/...../...../...../.....", range(2, 6), "#...#/...../...../...../....."),
        # A block in the middle of the edge would do as well, and leave entries of two letters.
        ("?.?.?/...../...../...../?.?.?", (2, 3, 5), "...../...../...../...../....."),
        ("?.?.?/#...#/#...#/?.?.?", (2, 3, 4), "#...#/#...#/#...#/#...#"),
        # The style gives way where it leaves no fill.
        (".[B#]../..../..../....", range(2, 5), ".#../..../..../...."),
    ],
)
def test_a_fill_keeps_the_style_with_the_fewest_blocks(rows, lengths, blocks):
    result = fill(Problem(grid_of(rows), only(*lengths), ANY), ONE)
    assert blocks_of(result.fill.grid) == blocks


@pytest.mark.parametrize("settings", [Settings(jobs=1, shortlist=False), Settings(jobs=1, encoding="words")])
def test_the_whole_model_keeps_the_style_too(settings):
    problem = Problem(grid_of("[B#]...?/...../..?../...../?...?"), only(2, 3, 4, 5), ANY)
    assert blocks_of(fill(problem, settings).fill.grid) in (
        "#..../...../...../...../....#",
        "#...#/...../...../...../#...#",
    )


def test_every_fill_comes_once_and_the_count_is_the_oracles():
    words = WordList.of(["".join(each) for n in (2, 3) for each in product("AB", repeat=n)][::2])
    problem = Problem(grid_of("?../.../..?"), words, ANY)
    every = sorted(map(rows_of, fills(problem)))
    result = fill(problem, ONE, n=len(every) + 1)
    assert sorted(rows_of(each.grid) for each in result.fills) == every
    assert result.count == count(problem, ONE).count == len(every)


@examples(25)
@given(rich_problems(["optional"]))
def test_a_settled_fill_is_one_of_the_oracles_and_breaks_no_tier(problem):
    every = set(fills(problem))
    for grid, _ in settled_fills(problem, ONE, 5):
        assert grid in every
        for nogood in (nogood for tier in style_tiers(problem.grid) for nogood in tier):
            assert not all(grid[at].block for at in nogood.blocks) or any(
                grid[at].block for at in nogood.whites
            )


def test_no_task_shows_a_grid_without_entries():
    grid, theme = grid_of("???/???/???"), Requirements(theme=["ELEPHANT"])
    assert fit_theme(grid, WordList.of(["CAT"]), theme, ONE).fill.entries
    assert fill(Problem(grid, WordList.of(["CAT"])), ONE).fill.entries
    assert fit_theme(grid, WordList.of(["TIGER"]), theme, ONE).status == "unfillable"
    assert fill(Problem(grid, WordList.of(["TIGER"])), ONE).status == "unfillable"
    assert count(Problem(grid, WordList.of(["TIGER"])), ONE).count == 1


def test_any_number_of_fills_can_be_asked_for():
    problem = Problem(grid_of("...?..."), only(3, 7), ANY)
    assert fill(problem, ONE, n=10**30).count == 2


def test_every_task_that_shows_a_fill_passes_over_a_grid_of_blocks_alone(tmp_path):
    problem = Problem(grid_of("??"), WordList.of(["CAT"]))
    reference = Settings(backend="reference")
    assert count(problem, ONE).count == count(problem, reference).count == 1
    proof = prove(problem, tmp_path / "proof", ONE)
    results = [task(problem, settings) for task in (fill, best_fill) for settings in (ONE, reference)]
    results += [explain(problem, ONE).result, proof.result]
    assert {result.status for result in results} == {"unfillable"}
    assert proof.why_none == "its CNF admits a grid of blocks alone"
