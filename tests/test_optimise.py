"""Every optimum equals the oracle's, by each method alone and by all together."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rule_strategies import LETTERS, rich_problems
from xwsat import Settings, WordList
from xwsat.compiler import compile_problem, objective
from xwsat.oracle import objectives
from xwsat.oracle.backtracker import fills
from xwsat.puzzle.grid import BLOCK, EMPTY, Cell
from xwsat.puzzle.objective import MEASURES, Objective
from xwsat.search.optimise import branch
from xwsat.search.optimise.methods import Methods
from xwsat.search.optimise.neighbourhood import neighbourhoods
from xwsat.search.optimise.state import State
from xwsat.tasks.best import best_fill, different_fills


@st.composite
def aims(draw, by):
    """A problem, with decimal scores now and then, and an objective for it."""
    problem = draw(rich_problems(always=["theme"] if by == "theme" else []))
    random = Random(draw(st.integers(0, 2**32)))
    if random.random() < 0.3:
        scored = {
            word: score and score + random.choice([0, 0.1, 0.25]) for word, score in problem.words.items()
        }
        problem = replace(problem, words=WordList.of(scored))
    if by != "near":
        return problem, Objective(by)
    cells = [*(Cell(letters=letter) for letter in LETTERS * 3), Cell(letters="Z"), EMPTY, BLOCK]
    grid = problem.frame.grid
    return problem, Objective(by, grid.with_cells({at: random.choice(cells) for at, _ in grid.cells()}))


def merits(problem, aim, grids):
    return sorted((objectives.merit(problem, aim, grid) for grid in grids), reverse=True)


@pytest.mark.parametrize(
    "search",
    [
        Settings(jobs=2),
        Settings(backend="sat", split=False, shortlist=False, jobs=1),
        Settings(backend="cpsat", split=False, jobs=1),
        Settings(backend="reference"),
    ],
    ids=["auto", "sat", "cpsat", "reference"],
)
@settings(max_examples=10)
@given(st.sampled_from(MEASURES), st.data())
def test_the_best_fills_are_the_oracles(search, by, data):
    problem, aim = data.draw(aims(by))
    expected, seen = merits(problem, aim, fills(problem)), []
    result = best_fill(problem, search, by=by, near=aim.near, on_fill=seen.append, n=2)
    assert [objectives.merit(problem, aim, fill.grid) for fill in result.fills] == expected[:2]
    assert result.status == ("filled" if expected else "unfillable")
    if expected:
        assert result.optimal
        assert result.objective == result.bound == abs(expected[0][-1])
        steps = [objectives.merit(problem, aim, each.fill.grid) for each in seen]
        assert steps == sorted(set(steps)) and steps[-1] == expected[0]
        sign = -1 if by == "near" else 1
        assert all(each.bound is None or sign * each.bound >= sign * result.objective for each in seen)


def fresh_state(problem, aim, search):
    compilation = compile_problem(problem)
    objective.state(compilation, aim)
    terms = compilation.model.objective
    least = sum(int(term.weights.min(initial=0)) for term in terms)
    most = sum(int(term.weights.max(initial=0)) for term in terms)
    return compilation, State(compilation.model, search, least, most)


@pytest.mark.parametrize("by", MEASURES)
@pytest.mark.parametrize(
    ("backend", "split", "solver_rows"),
    [("sat", True, 0), ("sat", True, branch.SOLVER_ROWS), ("sat", False, 0), ("cpsat", False, 0)],
    ids=["cubes alone", "cubes and solver", "sat alone", "cpsat alone"],
)
@settings(max_examples=20)
@given(st.data())
def test_a_proof_from_nothing_finds_the_optimum_and_never_passes_it(by, backend, split, solver_rows, data):
    problem, aim = data.draw(aims(by))
    compilation, state = fresh_state(problem, aim, Settings(backend=backend, split=split, shortlist=False))
    methods, news = Methods(state, 0), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(branch, "SOLVER_ROWS", solver_rows)
        while not state.settled:
            news += methods.turn(state.goal, state.bound, state.best)
    found = [] if state.best is None else [compilation.decode(state.best)]
    assert merits(problem, aim, found) == merits(problem, aim, fills(problem))[:1]
    if found:
        assert all(bound >= state.value(state.best) for bound in news if isinstance(bound, int))


@pytest.mark.parametrize("by", ["score", "scrabble", "theme", "near"])
@settings(max_examples=10)
@given(st.data())
def test_a_neighbourhood_gives_only_fills(by, data):
    problem, aim = data.draw(aims(by))
    every = set(fills(problem))
    compilation, state = fresh_state(problem, aim, Settings())
    if every and state.model.tables:
        steps = neighbourhoods(state, state.model.domains(), np.random.default_rng(0), counting=by == "theme")
        for _ in range(8):
            next(steps)
        assert state.news and all(compilation.decode(solution) in every for solution in state.news)


@pytest.mark.parametrize("backend", ["sat", "cpsat", "reference"])
@settings(max_examples=8)
@given(rich_problems(), st.integers(1, 4))
def test_fills_differ_until_no_other_does(backend, problem, least):
    every = list(fills(problem))
    result = different_fills(problem, Settings(backend=backend, jobs=1), n=3, differ=least)
    found = [fill.grid for fill in result.fills]
    assert result.status == ("filled" if every else "unfillable")
    assert all(grid in every and objectives.differs(grid, found[:i], least) for i, grid in enumerate(found))
    assert len(found) == 3 or not any(objectives.differs(grid, found, least) for grid in every)
