"""Tests recipes, and shrinks a problem on which one is wrong.

Whole problems are small, so that the oracle can list their fills. Faults of size are sought in single
constraints, whose solutions are known without a search.
"""

import math
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from xwsat import process
from xwsat.compiler import compile_problem
from xwsat.compiler.compilation import Compilation
from xwsat.encode.recipe import Recipe, default_recipe, encodings, load_recipe, recipe_names
from xwsat.errors import InputError
from xwsat.model.constraints import Distinct, Ints, Table
from xwsat.puzzle.problem import Problem
from xwsat.solvers.abilities import abilities
from xwsat.tasks.crosscheck.distinct_check import distinct_fault
from xwsat.tasks.crosscheck.fills_check import fills_fault, oracle_fills
from xwsat.tasks.crosscheck.large_problems import SHAPES, large_problem
from xwsat.tasks.crosscheck.part import ModelPart
from xwsat.tasks.crosscheck.random_problems import random_problem
from xwsat.tasks.crosscheck.shrink import shrinking
from xwsat.tasks.crosscheck.strength import Strength, strength_of
from xwsat.tasks.crosscheck.table_check import is_exact, table_fault
from xwsat.watch import Progress, Watch

RUNS = 50
MOST_FILLS = 100  # of the user's problem
MOST_RANDOM_FILLS = 20  # CP-SAT starts again for each
MOST_ROWS = 100_000  # in all the tables of a constraint that is tested alone
MOST_CPSAT_ROWS = 10_000  # one solve takes CP-SAT minutes on a table of 70,000
SHRINK_SECONDS = 10.0  # of CPU, for a large problem, which may have no small form


class Disagreement(NamedTuple):
    recipe: str
    fault: str
    problem: Problem  # as small as there was time to make it


class Covered(NamedTuple):
    """A constraint that every recipe encoded rightly."""

    slots: int  # 1 for a table; more for a rule against repeats
    words: int
    length: int
    letters: int
    exact: bool  # every solution was compared, and not a sample
    cnf_only: bool = False  # it is too large for the CP-SAT recipes


@dataclass
class Crosscheck:
    problems: int = 0  # on which every recipe agreed with the oracle
    partial: int = 0  # of those, the ones with too many fills for the whole sets to be compared
    covered: list[Covered] = field(default_factory=list)
    strengths: dict[str, Strength] = field(default_factory=dict)  # of the CNF recipes, by name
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
    runs: int = RUNS,
    seed: int = 0,
    most_fills: int | None = None,
    most_rows: int = MOST_ROWS,
) -> Crosscheck:
    """On the problem and its constraints; or else on `runs` small random problems, and large constraints.

    Beyond `most_fills`, fills are only verified. A constraint of more than `most_rows` is not tested alone.
    """
    for recipe in recipes:
        abilities(recipe)
    most_fills = most_fills or (MOST_FILLS if problem else MOST_RANDOM_FILLS)
    checker = _Checker(recipes, seed, most_fills, most_rows)
    job = partial(checker.check_given, problem) if problem else partial(checker.check_random, runs)
    return process.last(job, watch or Watch()) or Crosscheck()


Findings = Generator[Crosscheck | Progress, None, None]
Judge = Callable[[Problem], str]  # one recipe's fault on a problem, if it has one


@dataclass
class _Checker:
    """It runs in a worker, and yields its report whenever that has grown."""

    recipes: Sequence[Recipe]
    seed: int
    most_fills: int
    most_rows: int
    report: Crosscheck = field(default_factory=Crosscheck)

    def check_given(self, problem: Problem) -> Findings:
        sys.setrecursionlimit(sys.getrecursionlimit() + len(problem.region))  # the oracle's, a frame a cell
        yield from self._until_a_fault([self._check_fills(problem, None), self._check_parts(problem)])

    def check_random(self, runs: int) -> Findings:
        yield from self._until_a_fault(self._random_checks(runs))

    def _random_checks(self, runs: int) -> Iterator[Findings]:
        random = Random(self.seed)
        for run in range(runs):
            yield self._check_fills(random_problem(random), run / runs)
        for shape in SHAPES:
            if shape.words * shape.slots <= self.most_rows:
                yield self._check_parts(large_problem(shape, random))
        yield self._measure_strengths()

    def _until_a_fault(self, checks: Iterable[Findings]) -> Findings:
        for check in checks:
            yield from check
            if self.report.disagreement:
                return
        self.report.finished = True
        yield self.report

    def _check_fills(self, problem: Problem, share: float | None) -> Findings:
        yield Progress("the oracle is searching", share)
        expected = oracle_fills(problem, self.most_fills)
        compilation = compile_problem(problem)
        for recipe in self.recipes:
            yield Progress(f"checking {recipe.name}", share)
            if fault := _caught(fills_fault, compilation, recipe, expected, self.most_fills, self.seed):
                yield from self._shrink(recipe, fault, problem, partial(self._judge_fills, recipe), math.inf)
                return
        self.report.problems += 1
        self.report.partial += len(expected) > self.most_fills
        yield self.report

    def _judge_fills(self, recipe: Recipe, problem: Problem) -> str:
        expected = oracle_fills(problem, self.most_fills)
        return _caught(fills_fault, compile_problem(problem), recipe, expected, self.most_fills, self.seed)

    def _check_parts(self, problem: Problem) -> Findings:
        compilation = compile_problem(problem)
        for part in self._parts(compilation):
            size = _size(part)
            recipes = [recipe for recipe in self.recipes if _can_take(recipe, part)]
            for recipe in recipes:
                yield Progress(f"checking {recipe.name} on {size.words:,} words of {size.length} letters")
                if fault := self._part_fault(compilation, part, recipe):
                    judge = partial(self._judge_parts, recipe)
                    yield from self._shrink(recipe, fault, problem, judge, SHRINK_SECONDS)
                    return
            if recipes:
                self.report.covered.append(size._replace(cnf_only=len(recipes) < len(self.recipes)))
                yield self.report

    def _judge_parts(self, recipe: Recipe, problem: Problem) -> str:
        compilation = compile_problem(problem)
        parts = (part for part in self._parts(compilation) if _can_take(recipe, part))
        faults = (self._part_fault(compilation, part, recipe) for part in parts)
        return next(filter(None, faults), "")

    def _parts(self, compilation: Compilation) -> Iterator[ModelPart]:
        """One table of each length, and each rule against repeats."""
        model = compilation.model
        domains = model.domains()
        constraints: list[Table | Distinct] = [*{id(x.rows): x for x in model.tables}.values()]
        for constraint in constraints + model.distincts:
            part = ModelPart.cut_out(model, domains, constraint)
            if part.rows <= self.most_rows and all(len(domain) for domain in part.domains):
                yield part

    def _part_fault(self, compilation: Compilation, part: ModelPart, recipe: Recipe) -> str:
        def spell(letters: Ints) -> str:
            return "".join(compilation.words.alphabet[letter] for letter in letters)

        check = distinct_fault if part.model.distincts else table_fault
        return _caught(check, part, recipe, spell, np.random.default_rng(self.seed))

    def _measure_strengths(self) -> Findings:
        for recipe in self.recipes:
            if recipe.backend == "sat":
                yield Progress(f"measuring unit propagation on {recipe.name}")
                self.report.strengths[recipe.name] = strength_of(recipe, np.random.default_rng(self.seed))

    def _shrink(self, recipe: Recipe, fault: str, problem: Problem, judge: Judge, seconds: float) -> Findings:
        deadline = time.process_time() + seconds

        def still_wrong(smaller: Problem) -> bool:
            nonlocal fault
            found = judge(smaller)
            fault = found or fault
            return bool(found)

        self.report.disagreement = Disagreement(recipe.name, fault, problem)
        yield self.report
        for smaller in shrinking(problem, still_wrong, lambda: time.process_time() > deadline):
            self.report.disagreement = Disagreement(recipe.name, fault, smaller)
            yield self.report
            yield Progress(f"{recipe.name} disagrees; shrunk to {len(smaller.words):,} words")


def _can_take(recipe: Recipe, part: ModelPart) -> bool:
    return recipe.backend == "sat" or part.rows <= MOST_CPSAT_ROWS


def _size(part: ModelPart) -> Covered:
    table = part.tables[0]
    exact = not part.model.distincts and is_exact(part)
    return Covered(
        len(part.tables), len(table.rows), len(table.scope), part.model.sizes[table.scope[0]], exact
    )


def _caught(check: Callable[..., str], *arguments: object) -> str:
    """An encoder under test may fail in any way, and that too is worth shrinking."""
    try:
        return check(*arguments)
    except (InputError, MemoryError):
        raise
    except Exception as error:
        return f"it fails with {type(error).__name__}: {error}"
