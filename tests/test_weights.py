"""An objective of the user's own: a plain sum of weights by word and by letter."""

import json
import tempfile
from itertools import islice
from random import Random

import pytest
from hypothesis import assume, given
from hypothesis.strategies import integers, sampled_from
from pysat.solvers import Solver

from tests.examples import examples
from tests.inline import inline_jobs
from tests.judges import sign
from tests.rule_strategies import rich_problems
from tests.strategies import problem_of
from xwsat import InputError, Settings, best_fill, check, parse_grid, prove
from xwsat.oracle.backtracker import fills
from xwsat.oracle.objectives import value
from xwsat.puzzle.objective import Objective
from xwsat.tasks.best.finders import PASSED_OVER
from xwsat.tasks.prove.certificate import WEIGHTS
from xwsat.tasks.prove.derivations import NUMBERS, Claim, derive

RING = problem_of(".../.#./...", {"CAT": 60, "COW": 10, "WED": 55, "TAD": 70, "CUT": 80, "TOD": 52})
FILES = {"g.txt": "...\n.#.\n...\n", "w.txt": "CAT;60\nCOW;10\nWED;55\nTAD;70\nCUT;80\nTOD;52\n"}
ONE_CORE = Settings(jobs=1)


def random_weights(problem, every, seed):
    random = Random(seed)
    entries = {grid.typed(slot) for grid in every for slot in grid.slots} - {None}
    keys = sorted({*entries, *"ABC", *(word for word, _ in problem.words.items())})
    choices = random.choice([[0, 1], [-3, -1, 2, 49, 50], [-0.25, 0.5, 1.125], [0]])
    return {key: random.choice(choices) for key in keys if random.random() < 0.6}


def some_fills(problem):
    every = list(islice(fills(problem), 200))
    assume(0 < len(every) < 200)
    return every


def test_the_value_is_a_plain_sum():
    weights = {"CAT": 49, "COW": -2, "A": 0.5, "DOG": 7}
    assert value(RING, Objective("weights", weights=weights), parse_grid("CAT\nO#A\nWED")) == 49 - 2 + 2 * 0.5


@examples(30)
@given(rich_problems(), integers(0, 1 << 30), sampled_from(["auto", "sat", "reference"]))
def test_the_best_fill_is_the_oracles(problem, seed, backend):
    every = some_fills(problem)
    shown = [grid for grid in every if grid.slots]  # a grid of blocks alone is no puzzle
    assume(len(shown) == len(every))
    weights = random_weights(problem, every, seed)
    result = best_fill(problem, Settings(jobs=1, backend=backend), weights=weights)
    best = max(value(problem, Objective("weights", weights=weights), grid) for grid in every)
    if problem.grid.has_optional_cells and result.reason == PASSED_OVER:  # to keep the grid's style
        assert result.objective < best <= result.bound
        assert result.optimal is False
    else:
        assert (result.objective, result.bound, result.optimal) == (best, best, True)


@examples(60)
@given(rich_problems(), integers(0, 1 << 30), sampled_from(sorted(set(NUMBERS) - {"lattice"})))
def test_the_cnf_is_satisfiable_just_when_a_heavier_fill_exists(problem, seed, encoding):
    every = some_fills(problem)
    aim = Objective("weights", weights=random_weights(problem, every, seed))
    by_value = {value(problem, aim, grid): grid for grid in every}
    for worth in sorted(by_value)[-2:]:
        cnf = derive(Claim(problem, NUMBERS[encoding], (aim, by_value[worth])))[1].cnf
        with Solver(bootstrap_with=[list(each) for chunk in cnf.stream() for each in chunk]) as solver:
            assert solver.solve() == (worth < max(by_value))


@examples(8)
@given(rich_problems(), integers(0, 1 << 30))
@inline_jobs()
def test_the_best_weight_is_certified(problem, seed):
    every = some_fills(problem)
    weights = random_weights(problem, every, seed)
    with tempfile.TemporaryDirectory() as folder:
        found = check(prove(problem, folder, ONE_CORE, weights=weights).certificate)
    best = max(value(problem, Objective("weights", weights=weights), grid) for grid in every)
    assert (found.sound, found.by, found.objective, found.weights) == (True, "weights", best, weights)


def test_a_weak_entry_costs_nothing():
    words = {"AB": 49, "AC": 200, "BD": 200, "CD": 200, "EF": 50, "EG": 50, "FH": 50, "GH": 50}
    assert best_fill(problem_of("../..", words), ONE_CORE).objective == 200
    assert best_fill(problem_of("../..", words), ONE_CORE, weights=words).objective == 649


def test_words_are_folded_as_the_list_was():
    assert best_fill(RING, ONE_CORE, weights={"cüt": 3, "t-o d": 2, "e": 0.5}).objective == 5.5


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (["CAT"], "a dict, or a list of pairs"),
        ({"CAT": "3"}, "the weight of CAT"),
        ({"CAT": float("nan")}, "the weight of CAT"),
        ({3: 1}, "is text"),
        ({"": 1}, "cannot be written"),
        ({"CAT": 1, "cat": 2}, "two weights"),
        ({"CAT": 1e9, "COW": 1e-6}, "too many decimal places"),
    ],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(InputError, match=message):
        best_fill(RING, ONE_CORE, weights=weights)


@inline_jobs()
def test_the_commands_read_weights_from_a_file(run, tmp_path):
    files = FILES | {"mine.csv": "word,weight\ncut,3\nTAD,-1\ne,0.5\nDOG,9\nTotal,11.5\n"}
    result = run("fill", "g.txt", "w.txt", "--weights", "mine.csv", "--json", "--jobs", 1, files=files)
    assert json.loads(result.stdout)["objective"] == 3.5
    assert "never placed: DOG\n" in result.stderr
    assert "skipped the last row, TOTAL" in result.stderr
    assert run("prove", "g.txt", "w.txt", "--weights", "mine.csv", "-o", "out", "--jobs", 1).exit_code == 0
    assert "beats this one (total weight 3.5)" in run("check", "out").stdout
    assert run("encode", "g.txt", "w.txt", "--weights", "mine.csv", "-o", "f.wcnf").exit_code == 0
    assert "two objectives" in run("fill", "g.txt", "w.txt", "--weights", "mine.csv", "--best").stderr
    stored = tmp_path / "out" / WEIGHTS
    for text, fault in ((stored.read_text().replace("-1", "1"), "is not the CNF"), ("[", "cannot be read")):
        stored.write_text(text)
        sign(stored.parent)
        assert fault in check(stored.parent).fault


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("CAT;1\nCOW\n", "x.txt:2: COW has no weight"),
        ("CAT;1\nWED;2\nCOW;much\n", "x.txt:3: 'much' is no weight"),
        ("CAT;1\ncat;2\n", "x.txt:2: CAT already has the weight 1"),
        ("CAT;1\nR2D2;2\n", "x.txt:2: 'R2D2' cannot be written"),
        ("\n", "holds no weights"),
    ],
)
def test_a_row_that_cannot_be_read_is_an_error(run, text, message):
    result = run("fill", "g.txt", "w.txt", "--weights", "x.txt", files=FILES | {"x.txt": text})
    assert result.exit_code == 2
    assert message in result.stderr
