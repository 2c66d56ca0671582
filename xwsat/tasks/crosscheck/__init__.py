"""Compare each recipe's set of fills with the oracle's, and shrink a problem on which they differ."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from xwsat import process
from xwsat.compiler import compile_problem
from xwsat.compiler.compilation import Compilation
from xwsat.encode.recipe import Recipe, default_recipe, encodings, load_recipe, recipe_names
from xwsat.errors import InputError
from xwsat.formats.grid_text import grid_rows
from xwsat.oracle.backtracker import fills
from xwsat.oracle.verifier import verify
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.problem import Problem
from xwsat.solvers import open_session
from xwsat.solvers.abilities import abilities
from xwsat.tasks.crosscheck.random_problems import random_problem
from xwsat.tasks.crosscheck.shrink import shrinking
from xwsat.watch import Progress, Watch

MOST_FILLS = 100  # of the user's problem
MOST_RANDOM_FILLS = 20  # CP-SAT starts again for each


class Disagreement(NamedTuple):
    recipe: str
    fault: str
    problem: Problem  # as small as there was time to make it


@dataclass
class Crosscheck:
    problems: int = 0  # on which every recipe agreed with the oracle
    partial: int = 0  # of those, the ones with too many fills for the whole sets to be compared
    finished: bool = False
    disagreement: Disagreement | None = None


def every_recipe() -> list[Recipe]:
    """The named recipes, and one for each encoding that none of them uses."""
    recipes = [load_recipe(name) for name in recipe_names()]
    for backend in ("sat", "cpsat"):
        base, named = default_recipe(backend), [each for each in recipes if each.backend == backend]
        for name in sorted(set(encodings(backend, "tables")) - {each.tables for each in named}):
            recipes.append(replace(base, name=f"{base.name}, tables={name}", tables=name))
        for name in sorted(set(encodings(backend, "unique")) - {each.unique for each in named}):
            recipes.append(replace(base, name=f"{base.name}, unique={name}", unique=name))
    return recipes


def crosscheck(
    problem: Problem | None,
    recipes: Sequence[Recipe],
    watch: Watch | None = None,
    *,
    runs: int = 50,
    seed: int = 0,
    most_fills: int | None = None,
) -> Crosscheck:
    """On the problem, or else on `runs` random ones. Beyond `most_fills`, fills are only verified."""
    for recipe in recipes:
        abilities(recipe)
    most = most_fills or (MOST_FILLS if problem else MOST_RANDOM_FILLS)
    job = partial(_check, problem, recipes, runs, seed, most)
    return process.last(job, watch or Watch()) or Crosscheck()


def _check(
    given: Problem | None, recipes: Sequence[Recipe], runs: int, seed: int, most: int
) -> Iterator[Crosscheck | Progress]:
    random, report = Random(seed), Crosscheck()
    problems: Iterable[Problem] = [given] if given else (random_problem(random) for _ in range(runs))
    sys.setrecursionlimit(sys.getrecursionlimit() + (len(given.region) if given else 0))
    for problem in problems:
        yield Progress("the oracle is searching", share := None if given else report.problems / runs)
        expected, compilation = _oracle(problem, most), compile_problem(problem)
        for recipe in recipes:
            yield Progress(f"checking {recipe.name}", share)
            if fault := _fault(compilation, recipe, expected, most, seed):
                judge = partial(_judge, recipe, most, seed)
                for small in chain([problem], shrinking(problem, judge)):
                    found = Disagreement(recipe.name, fault if small is problem else judge(small), small)
                    yield replace(report, disagreement=found)
                    yield Progress(f"{recipe.name} disagrees; shrunk to {len(small.words):,} words")
                return
        report.problems += 1
        report.partial += len(expected) > most
        yield report
    yield replace(report, finished=True)


def _judge(recipe: Recipe, most: int, seed: int, problem: Problem) -> str:
    return _fault(compile_problem(problem), recipe, _oracle(problem, most), most, seed)


def _oracle(problem: Problem, most: int) -> set[str]:
    return set(map(_text, islice(fills(problem), most + 1)))


def _text(grid: Grid) -> str:
    return "/".join(grid_rows(grid))


def _fault(compilation: Compilation, recipe: Recipe, expected: set[str], most: int, seed: int) -> str:
    """How the recipe differs from the oracle, if it does. The solver gets the model as compiled."""
    model, found = compilation.model, set[str]()
    try:
        session = open_session(model, model.domains(), recipe, seed=seed)
        while len(found) <= most and session.solve():
            text = _text(filled := compilation.decode(session.solution))
            if faults := verify(compilation.problem, filled):
                return f"it gives {text}, which is no fill: {faults[0]}"
            if text in found:
                return f"it gives {text} twice"
            if len(expected) <= most and text not in expected:
                return f"it gives {text}, which the verifier accepts and the oracle's search misses"
            found.add(text)
            session.add(model.exclusion(session.solution))
    except (InputError, MemoryError):
        raise
    except Exception as error:  # an encoder under test may fail in any way, and that too is worth shrinking
        return f"it fails with {type(error).__name__}: {error}"
    if len(found) <= most and (missed := expected - found):
        return f"it misses the fill {min(missed)}"
    return ""
