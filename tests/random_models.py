"""Random small models with every kind of constraint, and their solutions by brute force."""

from itertools import product
from random import Random

import numpy as np

from xwsat.model.constraints import Clause, Distinct, Linear, Literal, Origin, Table, Term
from xwsat.model.model import Model


def random_model(seed):
    """The model, and domains that leave out some values without being arc consistent."""
    random, model = Random(seed), Model()
    size, length = random.choice([2, 3, 3]), random.choice([2, 2, 3])
    model.outputs = [model.variable(size, f"x{index}") for index in range(random.randint(3, 5))]
    rows = _rows(random, size, length)
    for index in range(random.randint(1, 3)):
        if random.random() < 0.2:
            rows = _rows(random, size, random.randint(1, 3))
        scope = tuple(random.sample(model.outputs, rows.shape[1]))
        model.add(Table(row := model.variable(len(rows), "row"), scope, rows, Origin("table", str(index))))
        model.priors[row] = np.array([random.random() for _ in rows])
    for index in range(random.randint(0, 3)):
        model.add(random_constraint(random, model, Origin("rule", str(index))))
    random.shuffle(model.constraints)
    domains = [
        domain[np.array([random.random() < 0.8 for _ in domain], bool)] if random.random() < 0.3 else domain
        for domain in model.domains()
    ]
    return model, domains


def _rows(random, size, length):
    every = list(product(range(size), repeat=length))
    return np.array(random.sample(every, random.randint(len(every) // 3 + 1, len(every))), np.uint8)


def random_constraint(random, model, origin):
    rows = [table.row for table in model.tables]
    some = random.sample(range(len(model.sizes)), random.randint(1, 3))
    variables = tuple(rows if random.random() < 0.7 else some)
    sizes = [model.sizes[variable] for variable in variables]
    kind = random.choice(["distinct", "distinct", "keys", "clause", "clause", "count", "sum"])
    if kind == "distinct":
        return Distinct(variables, origin)
    if kind == "keys":
        keys = [[random.sample([-1, -1, *range(6)], 2) for _ in range(size)] for size in sizes]
        return Distinct(variables, origin, tuple(map(np.array, keys)))
    if kind == "clause":
        sets = [random.sample(range(size), random.randint(0, size)) for size in sizes]
        literals = map(Literal.of, variables, sets)
        return Clause(tuple(each if random.random() < 0.5 else ~each for each in literals), origin)
    steps = [0, 1] if kind == "count" else [-2, 0, 0, 1, 3]
    terms = map(Term, variables, (np.array(random.choices(steps, k=size)) for size in sizes))
    return Linear(tuple(terms), random.choice([None, 0, 1, 2]), random.choice([None, 1, 2, 4]), origin)


def solutions(model, domains):
    """Every solution. A row variable whose table is gone is free; if nothing names it, it gets one value."""
    tables = {table.row: table for table in model.tables}
    free = [variable for variable in range(len(domains)) if variable not in tables]
    named = {*model.outputs, *(variable for each in model.constraints for variable in each.variables)}
    for values in product(*(domains[each][: None if each in named else 1].tolist() for each in free)):
        solution = np.zeros(len(domains), np.intp)
        solution[free] = values
        for row, table in tables.items():
            spelt = (table.rows[domains[row]] == solution[list(table.scope)]).all(axis=1)
            if not spelt.any():
                break
            solution[row] = domains[row][spelt][0]
        else:
            if all(constraint.holds(solution) for constraint in model.constraints):
                yield tuple(solution.tolist())


def enumerate_session(session, model):
    found = []
    while session.solve():
        found.append(tuple(session.solution.tolist()))
        assert len(set(found)) == len(found)
        session.add(model.exclusion(session.solution))
    return sorted(found)
