"""Ways to solve a piece again. Each gives a solution of the piece, or none, and its effort."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from xwsat.model.constraints import Clause, Floats, Literal, Solution, total
from xwsat.model.model import Domains, Model
from xwsat.search.optimise.branch import dive
from xwsat.search.optimise.piece import HELD, Piece
from xwsat.search.optimise.state import State
from xwsat.search.portfolio import solve_here
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.search.settings import Settings

Move = Callable[[Piece, Settings, np.random.Generator], tuple[Solution | None, float]]

EFFORT_A_TABLE = 0.005
SHARPEST = 4.0
NOISE = 2.0
MOST_TRIED = 6  # rows that `plant` tries before it gives up


def improve(piece: Piece, settings: Settings, _: np.random.Generator) -> tuple[Solution | None, float]:
    """The best solution that branch and bound finds within its effort, if it is better."""
    model, spent = piece.model, 0.0
    state = State(model, settings, total(model.objective, piece.solution) + 1, bound=0)
    for step in dive(state, model.domains()):
        if (spent := spent + step) > 1.5 * EFFORT_A_TABLE * len(model.tables):
            break
    return state.best, spent


def redraw(piece: Piece, settings: Settings, random: np.random.Generator) -> tuple[Solution | None, float]:
    """A likely solution, under priors that are sharper by chance."""
    sharpness = SHARPEST ** random.random()
    piece.model.priors = {row: prior * sharpness for row, prior in piece.model.priors.items()}
    return _solve(piece.model, replace(settings, split=False), random)  # the shortlist heeds priors most


def level_up(piece: Piece, settings: Settings, random: np.random.Generator) -> tuple[Solution | None, float]:
    """A plain search that brings some light terms up to a middling one, and lets no other fall short."""
    model, domains = piece.model, piece.model.domains()
    now = [int(term.weights[piece.solution[term.variable]]) for term in model.objective]
    middle, raised = sorted(now or [0])[len(now) * 2 // 3], False
    for term, weight in zip(model.objective, now, strict=True):
        floor = min(middle, weight)
        if weight < middle and random.random() < 0.5:
            floor = min(middle, int(term.weights[domains[term.variable]].max()))
            raised |= floor > weight
        model.require(Literal(term.variable, np.flatnonzero(term.weights >= floor)), HELD)
    return _solve(model, settings, random) if raised else (None, 0)


def plant(piece: Piece, settings: Settings, random: np.random.Generator) -> tuple[Solution | None, float]:
    """For an objective that counts rare rows: keeps most of those in place, and fixes one or two more."""
    model, prized = piece.model, _prized(piece.model)
    taken = np.full(len(model.sizes), -1)
    placed = [(row, value) for row, value in prized if piece.solution[row] == value]
    if placed and random.random() < 0.4:  # moving one can make room for another
        del placed[random.integers(len(placed))]
    domains = model.domains()
    for row, value in placed:
        domains[row], taken[row] = np.array([value]), value
    domains, tried = arc_consistent(model, domains), 0
    wanted = len(placed) + int(random.integers(1, 3))
    fresh = [(row, value) for row, value in prized if value != piece.solution[row] and value in domains[row]]
    for row, value in _likeliest_first(model, domains, fresh, random):
        if len(placed) == wanted or tried == MOST_TRIED:
            break
        if taken[row] < 0 and value in domains[row]:
            trial = np.where(np.arange(len(taken)) == row, value, taken)
            if all(distinct.holds(trial) for distinct in model.distincts):
                tried += 1
                narrower = arc_consistent(model, [*domains[:row], np.array([value]), *domains[row + 1 :]])
                if not wiped_out(narrower):
                    domains, taken = narrower, trial
                    placed.append((row, value))
    spent = 0.5 * EFFORT_A_TABLE * len(model.tables)
    if all(piece.solution[row] == value for row, value in placed):
        return None, spent
    for table in model.tables:
        model.require(Literal(table.row, domains[table.row]), HELD)
    solution, effort = _solve(model, settings, random)
    return solution, spent + effort


def _prized(model: Model) -> list[tuple[int, int]]:
    """The rows that add to the objective, themselves or by satisfying a clause on one of its variables."""
    rows, weighed = {table.row for table in model.tables}, {term.variable for term in model.objective}
    literals = [
        Literal(term.variable, np.flatnonzero(term.weights > term.weights.min())) for term in model.objective
    ]
    for each in model.constraints:
        if isinstance(each, Clause) and not (weighed - rows).isdisjoint(each.variables):
            literals += [literal for literal in each.literals if literal.positive]
    pairs = ((each.variable, each.values.tolist()) for each in literals if each.variable in rows)
    return sorted({(row, value) for row, values in pairs for value in values})


def _likeliest_first(
    model: Model, domains: Domains, rows: list[tuple[int, int]], random: np.random.Generator
) -> list[tuple[int, int]]:
    """By how common their values are in the tables on those variables, and partly by chance."""
    tables = {table.row: table for table in model.tables}
    shares: dict[int, Floats] = {}
    for table in tables.values() if rows else ():
        for variable, column in zip(table.scope, table.rows[domains[table.row]].T, strict=True):
            counts = np.bincount(column, minlength=model.sizes[variable])
            shares[variable] = shares.get(variable, 0) + np.log((counts + 0.1) / (counts.max() + 0.1))
    odds = [
        sum(
            shares[variable][each]
            for variable, each in zip(tables[row].scope, tables[row].rows[value], strict=True)
        )
        for row, value in rows
    ]
    return [rows[index] for index in np.argsort(-(odds + NOISE * random.gumbel(size=len(rows))))]


def _solve(model: Model, settings: Settings, random: np.random.Generator) -> tuple[Solution | None, float]:
    effort = EFFORT_A_TABLE * len(model.tables)
    outcome = solve_here(model, replace(settings, seed=int(random.integers(2**31))), effort)
    if outcome.solutions:
        return outcome.solutions[0], effort / 2
    return None, effort * (0.3 if outcome.exhausted else 1.3)
