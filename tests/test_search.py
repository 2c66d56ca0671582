"""The methods of the portfolio, each against brute force, and the portfolio with every one in play."""

from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rule_strategies import rich_problems
from tests.strategies import brute_force, problem_of, problems, rows_of
from xwsat import Grid, Problem, Settings, Watch, count, fill, read_words, verify
from xwsat.compiler import compile_problem
from xwsat.oracle.backtracker import fills
from xwsat.search import plan
from xwsat.search.hall import shortage
from xwsat.search.searcher import Searcher
from xwsat.search.shortlist import shortlists
from xwsat.search.split import conquer
from xwsat.search.turn import Turn


@pytest.fixture(scope="module")
def never_small():
    """Tiny problems take the path of real ones. Forked workers inherit this."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "SMALL_CELLS", 0)
        patch.setattr(conquer, "ROWS_PER_TABLE", 0)
        patch.setattr(conquer, "ROWS_WITH_SIDE_CONSTRAINTS", 2)
        yield


@given(rich_problems(), st.sampled_from([1, 2]))
def test_split_and_unsplit_counts_equal_the_oracles(never_small, problem, jobs):
    expected = sum(1 for _ in fills(problem))
    assert count(problem, Settings(jobs=jobs)).count == expected
    assert count(problem, Settings(jobs=jobs, split=False)).count == expected
    assert fill(problem, Settings(jobs=jobs)).status == ("filled" if expected else "unfillable")


@given(
    st.sets(st.sampled_from(["".join(each) for each in product("ABC", repeat=3)]), min_size=8, max_size=16),
    st.booleans(),
)
def test_a_square_and_its_transpose_are_both_counted(never_small, words, allow_repeats):
    problem = problem_of(".../.../...", sorted(words), allow_repeats=allow_repeats)
    assert compile_problem(problem).model.symmetry
    assert count(problem, Settings(jobs=1)).count == sum(1 for _ in fills(problem))


@given(problems())
def test_dives_find_only_fills_and_give_no_verdict(problem):
    compilation, expected = compile_problem(problem), brute_force(problem)
    if compilation.model.tables:
        report = Searcher(compilation.model, Settings(), 1).take(Turn("dive", 0.02))
        assert not report.exhausted
        assert {rows_of(compilation.decode(each)) for each in report.solutions} <= expected
        assert bool(report.solutions) == bool(expected)


@pytest.mark.parametrize("backend", ["sat", "cpsat"])
@given(problems())
def test_shortlists_find_only_fills_and_give_no_verdict(backend, problem):
    compilation, expected = compile_problem(problem), brute_force(problem)
    model, recipe = compilation.model, Settings(backend=backend).recipe
    for report in islice(shortlists(model, model.domains(), recipe, np.random.default_rng(0)), 2):
        assert not report.exhausted
        assert {rows_of(compilation.decode(each)) for each in report.solutions} <= expected


@given(problems())
def test_a_shortage_is_claimed_only_where_there_is_no_fill(problem):
    model = compile_problem(problem).model
    if short := shortage(model, model.domains()):
        assert len(short.keys) < len(short.variables)
        assert not brute_force(problem)


@pytest.mark.parametrize("backend", ["auto", "sat", "cpsat"])
def test_thirteen_slots_do_not_take_twelve_words(backend):
    words = [f"A{letter}" for letter in "ABCDEFGHIJKL"]
    result = fill(problem_of("#".join([".."] * 13), words), Settings(backend=backend))
    assert result.status == "unfillable"
    assert "12 words" in result.reason


def test_a_region_with_no_fill_refutes_the_whole(never_small):
    """The left part has far too many fills to go through; the square on the right needs repeats."""
    words = ["".join(each) for each in product("JKLMNOPQ", repeat=2)]
    words += ["ADC", "BAC", "BBB", "BBC", "BCB", "CBC", "CCC", "DBB"]
    problem = problem_of("..#..#..#..#.../..#..#..#..#.../############...", words)
    assert count(problem, Settings(jobs=1), Watch(120)).count == 0


@pytest.mark.parametrize("backend", ["auto", "sat"])
def test_a_seed_gives_its_own_fill_every_time(backend):
    problem = Problem(Grid.open(4, 5), read_words())
    grids = [fill(problem, Settings(backend=backend, jobs=1, seed=seed)).fill.grid for seed in (1, 1, 2)]
    assert grids[0] == grids[1] != grids[2]
    assert not verify(problem, grids[2])


def test_high_scores_are_preferred():
    words = {"".join(letters): 10 for letters in product("ABCDEFGHIJKLMN", repeat=4)} | {
        "GLEN": 90,
        "MILK": 90,
    }
    for backend in ("auto", "sat"):
        result = fill(problem_of("....#....", words), Settings(backend=backend, jobs=1))
        assert {entry.word for entry in result.fill.entries} == {"GLEN", "MILK"}


def test_an_alphabet_too_large_for_the_splitter_goes_to_the_solver(never_small):
    letters = [chr(0x4E00 + index) for index in range(300)]
    problem = problem_of(
        "../..", [a + b for a, b in zip(letters, letters[1:] + letters[:1], strict=True)], allow_repeats=True
    )
    assert count(problem).count == 300
    assert fill(problem).status == "filled"
