"""The splitter against brute force, with every size at which it would step aside turned down."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.strategies import brute_force, problem_of, problems, rows_of
from xwsat import Settings
from xwsat.compiler import compile_problem
from xwsat.search.frontier import Frontier
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.search.searcher import Searcher
from xwsat.search.split import conquer
from xwsat.search.split.splitter import Splitter
from xwsat.search.turn import Turn


def conquer_all(model, wanted, takers=1):
    """Pauses at every node, and halves the cubes as for that many workers."""
    frontier, searcher, solutions = Frontier(), Searcher(model, Settings(), wanted), []
    while not frontier.exhausted:
        cube = frontier.lend(takers)
        report = searcher.take(Turn("cubes", 1e-12, cube))
        frontier.record(cube, report)
        if cube and cube.region < 0:
            solutions += report.solutions
    return frontier, solutions


@given(problems(), st.sampled_from([0, 1, 3]), st.sampled_from([1, 4]))
def test_cubes_hold_each_fill_once(problem, rows_per_table, takers):
    compilation, expected = compile_problem(problem), brute_force(problem)
    if not compilation.model.tables:
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(conquer, "ROWS_PER_TABLE", rows_per_table)
        _, solutions = conquer_all(compilation.model, 10**6, takers)
        frontier, _ = conquer_all(compilation.model, None, takers)
    assert sorted(rows_of(compilation.decode(each)) for each in solutions) == sorted(expected)
    assert frontier.count == len(expected)
    assert not expected or frontier.done == pytest.approx(1)


@given(problems())
def test_bitsets_reach_the_same_fixpoint_as_numpy(problem):
    model = compile_problem(problem).model
    model = model.without({distinct.origin for distinct in model.distincts})
    if model.tables:
        expected, splitter = arc_consistent(model, model.domains()), Splitter(model, model.domains())
        assert splitter.consistent != wiped_out(expected)
        assert wiped_out(expected) or all(map(np.array_equal, splitter.domains(), expected))


def test_first_cubes_that_come_late_start_nothing_again():
    model = compile_problem(problem_of("...#...", "CAT DOG")).model
    frontier, searcher = Frontier(), Searcher(model, Settings(), None)
    late = frontier.lend(2)
    while not frontier.exhausted:
        cube = frontier.lend(2)
        frontier.record(cube, searcher.take(Turn("cubes", 1, cube)))
    frontier.record(late, searcher.take(Turn("cubes", 1, late)))
    assert frontier.exhausted
    assert frontier.count == 2


def test_the_counts_of_regions_do_not_multiply():
    assert conquer_all(compile_problem(problem_of("...#...", "CAT DOG")).model, None)[0].count == 2
