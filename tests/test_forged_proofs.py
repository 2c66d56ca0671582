"""No proof of a satisfiable CNF may pass, whichever engine checks it and wherever it is cut."""

import sys
from itertools import product, tee
from random import Random

import dratify
import pytest
from pysat.solvers import Solver

from tests.judges import JUDGES, forge
from tests.strategies import problem_of
from xwsat import Settings, check
from xwsat.encode.cnf import Cnf
from xwsat.tasks.prove import checkers, parts
from xwsat.tasks.prove.derivations import Claim
from xwsat.tasks.prove.steps import Kind, read_steps

# drat-trim takes a twentieth of a second to start, and so gets fewer.
TRIALS = {"dratify in Rust": 2000, "dratify in Python": 2000, "drat-trim": 100}
WHOLE = 10**6
ENGINES = [engine for engine in TRIALS if engine.split()[0] in JUDGES]


@pytest.fixture
def choose(monkeypatch):
    """Makes an engine the one in use, and gives its checker's name."""
    monkeypatch.setitem(sys.modules, "dratify_native", None)  # or dratify looks for it at each call
    rust = dratify.native_implementation()
    assert rust is not None

    def checker(engine):
        dratify.register_native(None if engine.endswith("Python") else rust)
        return engine.split()[0]

    yield checker
    dratify.register_native(rust)


def cnf_of(clauses, variables):
    cnf = Cnf()
    cnf.new(variables - 1)
    cnf.add_lists([list(clause) for clause in clauses])
    return cnf


def line(literals, mark=""):
    return mark + " ".join(map(str, [*literals, 0]))


def random_clause(random, variables, size):
    return [random.choice([-1, 1]) * random.randint(1, variables) for _ in range(size)]


def near_miss(random, variables):
    """Satisfiable clauses, one more that makes them unsatisfiable, and a solver's proof of that."""
    clauses = [[1]]
    with Solver(name="glucose4", bootstrap_with=clauses) as solver:
        while solver.solve():
            clauses.append(random_clause(random, variables, random.choice([2, 3, 3, 3, 3, 4])))
            solver.add_clause(clauses[-1])
    with Solver(name="glucose4", with_proof=True) as solver:
        solver.append_formula(clauses)
        solver.solve()
        return clauses[:-1], clauses[-1], [step for step in solver.get_proof() if step.strip() != "0"]


def forgery(random, clauses, missing, honest, variables):
    """The proof of the unsatisfiable neighbour, or none, with steps that seek to smuggle a clause in."""
    steps = [step for step in honest if random.random() < 0.9] if random.random() < 0.6 else []
    for _ in range(random.randint(0, 6)):
        new, newer = (random.choice([-1, 1]) * (variables + random.randint(1, 3)) for _ in range(2))
        some, old = random_clause(random, variables + 3, random.randint(1, 3)), random.choice(clauses)
        tricks = [
            [line(some)],
            [line(missing)],
            [line([new, *some])],
            [line(old, "d ")],
            [line(some[:1], "d ")],
            [line(old, "d "), line([-old[0]])],
            [line([new, *missing]), line([-new])],
            [line([new, *some]), line([new, *some], "d "), line([-new])],
            [line([new]), line([newer, -new]), line([newer, -new], "d "), line([-newer])],
            [line([new, newer]), line([-new, -newer]), line([newer, -new]), line([-newer, new])],
            [line([new, some[0]]), line([-new, -some[0]]), line([new, new])],
        ]
        at = random.choice([0, random.randint(0, len(steps))])
        steps[at:at] = random.choice(tricks)
    return steps


def test_no_random_or_mutated_proof_of_a_satisfiable_cnf_passes(choose, tmp_path):
    random, proof = Random(0), tmp_path / "proof.drat"

    def accepted_by(engines, stored, steps, size):
        proof.write_text("\n".join([*steps, "0\n"]))
        cuts = tee(parts.cut(proof, variables, size, tmp_path), len(engines))
        return [
            engine
            for engine, pieces in zip(engines, cuts, strict=True)
            if all(checkers.verdict(choose(engine), stored, part).accepted for part in pieces)
        ]

    for done in range(0, max(TRIALS.values()), 20):
        engines, variables = [each for each in ENGINES if done < TRIALS[each]], random.randint(3, 14)
        clauses, missing, honest = near_miss(random, variables)
        checkers.store(cnf_of([*clauses, missing], variables), unsatisfiable := tmp_path / f"no{done}.npz")
        assert accepted_by(engines, unsatisfiable, honest, random.choice([2, WHOLE])) == engines
        checkers.store(cnf_of(clauses, variables), satisfiable := tmp_path / f"yes{done}.npz")
        for _ in range(20):
            steps = forgery(random, clauses, missing, honest, variables)
            size = random.choice([1, 2, 5, WHOLE, WHOLE])
            assert not accepted_by(engines, satisfiable, steps, size), (clauses, steps)


def test_what_passes_for_a_definition_rules_out_no_assignment(tmp_path):
    random, proof, admitted = Random(0), tmp_path / "proof.drat", 0
    for _ in range(300):
        steps = [line(random_clause(random, 6, random.randint(1, 3))) for _ in range(40)]
        proof.write_text("\n".join([*steps, "0\n"]))
        definitions = [clause for kind, clause in read_steps(proof, 3) if kind is Kind.DEFINITION]
        admitted += len(definitions)
        with Solver(name="glucose4", bootstrap_with=definitions) as solver:
            assert all(solver.solve(values) for values in product([1, -1], [2, -2], [3, -3]))
    assert admitted > 1000


@pytest.mark.parametrize("least", [1, parts.LEAST_LEMMAS], ids=["in parts", "whole"])
@pytest.mark.parametrize("engine", ENGINES)
def test_a_deleted_reason_does_not_let_the_opposite_unit_in(engine, choose, least, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "LEAST_LEMMAS", least)
    proof = "34 0\n35 -34 0\nd 35 -34 0\n-35 0\n0\n"
    assert forge(tmp_path, Claim(problem_of("../..", "AB AC BD CD")), proof).variables == 33
    found = check(tmp_path, checker=choose(engine), settings=Settings(jobs=1))
    assert found.sound is False
    assert "does not accept" in found.fault
