"""The suite that every encoding shares. A new file in encode/ is picked up by being there."""

import os
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from tests.random_models import enumerate_session, random_constraint, random_model, solutions
from xwsat.encode.recipe import default_recipe, encodings
from xwsat.model.constraints import Clause, Literal, Origin
from xwsat.solvers import open_session

N = int(os.environ.get("N", 10))
RECIPES = [
    replace(
        default_recipe(backend),
        name=f"{tables}+{unique}" + "+cut" * cut,
        tables=tables,
        unique=unique,
        crossed_only=cut,
    )
    for backend in ("sat", "cpsat")
    for tables in encodings(backend, "tables")
    for unique in encodings(backend, "unique")
    for cut in ([False, True] if backend == "sat" else [False])
]
every_encoding = pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.name)


def seeds(recipe):
    """Each combination gets models of its own, so that together they cover more."""
    return Random(recipe.name).sample(range(10**6), N if recipe.backend == "sat" else N // 3)


@every_encoding
def test_it_has_the_solutions_of_the_model(recipe):
    for seed in seeds(recipe):
        model, domains = random_model(seed)
        session = open_session(model, domains, recipe, seed=seed % 2)
        assert enumerate_session(session, model) == sorted(solutions(model, domains)), seed


@every_encoding
def test_it_takes_constraints_between_solves(recipe):
    """Solutions are excluded by their rows, so that a table that is cut down stays so."""
    for seed in seeds(recipe):
        random, (model, domains) = Random(seed), random_model(seed)
        session, rows = open_session(model, domains, recipe), [table.row for table in model.tables]
        left = set(solutions(model, domains))
        for _ in range(12):
            assert session.solve() == bool(left), seed
            if not left:
                break
            assert tuple(session.solution.tolist()) in left, seed
            added = Clause(tuple(~Literal(row, session.solution[[row]]) for row in rows), Origin("another"))
            if random.random() < 0.2:
                added = random_constraint(random, model, Origin("later"))
            session.add(added)
            left = {each for each in left if added.holds(np.array(each))}


@every_encoding
def test_guards_switch_constraints_off_and_cores_are_unsatisfiable(recipe):
    for seed in seeds(recipe):
        random, (model, domains) = Random(seed), random_model(seed)
        origins = [constraint.origin for constraint in model.constraints]
        session = open_session(model, domains, recipe, guarded=origins)
        for off in ([], random.sample(origins, 1), [each for each in origins if each.kind == "rule"]):
            rest = model.without(off)
            if not session.solve(off=off):
                assert not set(session.core) & set(off), seed
                blamed = model.without(set(origins) - set(session.core))
                assert next(solutions(blamed, domains), None) is None, seed
                continue
            rowless = {table.row for table in model.tables if table.origin in off}
            assert set(np.flatnonzero(session.solution < 0)) == rowless, seed
            binding = [each for each in rest.constraints if not rowless & set(each.variables)]
            assert all(each.holds(session.solution) for each in binding), seed
