"""Write a certificate that a grid has no fill, or none that is better than a given one."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from xwsat import files, process, values
from xwsat.compiler import compile_problem
from xwsat.diagnosis.conflicts import by_counting
from xwsat.encode.dimacs import write_dimacs
from xwsat.errors import ErrorKind, InputError, SolverError
from xwsat.oracle.objectives import merit, value
from xwsat.oracle.verifier import verify
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.objective import Objective, Weights
from xwsat.puzzle.problem import Problem
from xwsat.search.graph import is_lattice
from xwsat.settings import Settings
from xwsat.solvers.session import Stats
from xwsat.tasks.best import best_fill
from xwsat.tasks.fill import fill
from xwsat.tasks.prove import certificate
from xwsat.tasks.prove.derivations import DERIVATIONS, NUMBERS, Claim, derive, propagates
from xwsat.tasks.prove.leaves import SOLVERS
from xwsat.tasks.prove.pigeonhole import MAX_KEYS
from xwsat.tasks.prove.refutation import Refutation
from xwsat.tasks.result import Result, arguments, objective_of, timed, verified
from xwsat.watch import Progress, Watch

TOO_LATE = "time ran out before its proof was written"


@dataclass(frozen=True)
class Proof:
    result: Result
    certificate: Path | None = None
    why_none: str | None = None  # for an unfillable grid or a best fill that has no certificate
    encoding: str | None = None  # the recipe of the certificate's CNF


class _Attempt(NamedTuple):
    found: Grid | Stats  # a solution of the CNF, or the sizes of the certificate
    decided_by: str


def prove(
    problem: Problem,
    path: files.PathLike,
    settings: Settings | None = None,
    watch: Watch | None = None,
    *,
    by: str | None = None,
    near: Grid | None = None,
    weights: Weights | None = None,
) -> Proof:
    """Writes the folder `path` if the problem has no fill. Without a certificate, `path` stays as it was.

    With `by`, `near` or `weights`, as for `best_fill`, a problem with fills gets a certificate of the best.
    `settings.encoding` names the recipe of the CNF.
    """
    settings, watch = arguments(settings, watch)
    values.instance(problem, "problem", Problem)
    aim = objective_of(problem, by, near, weights)
    derivation = _derivation(problem, aim, settings)
    certificate.require_replaceable(path)
    if counted := _past_counting_limit(problem):
        why = f"its counting argument is over more than {MAX_KEYS} words"
        return Proof(Result(status="unfillable", reason=counted, decided_by="presolve"), why_none=why)
    result = _search_first(problem, aim, settings, watch)
    if settings.encoding:  # as elsewhere, a named recipe gets the whole problem unless told otherwise
        settings = replace(settings, split=bool(settings.split))
    stats = dict(result.stats)
    # Each round either proves the claim, or finds a fill that refutes it and so leads to a weaker claim.
    while aim or not result.fill:
        best = (aim, result.fill.grid) if aim and result.fill else None
        claim = Claim(problem, derivation, best)
        with timed(stats, "prove"):
            attempt = _attempt(claim, path, settings, watch)
        if attempt is None:
            known = result.fill or result.status == "unfillable"
            return Proof(replace(result, stats=stats), why_none=TOO_LATE if known else None)
        found, decided_by = attempt
        if not isinstance(found, Grid):
            result = _certified(replace(result, stats=stats | found), decided_by)
            return Proof(result, Path(path), encoding=DERIVATIONS[derivation].name)
        if problem.is_blocked_out(found):
            return Proof(replace(result, stats=stats), why_none="its CNF admits a grid of blocks alone")
        if derivation == NUMBERS["lattice"] and verify(problem, found):  # the repeats that it allows matter
            derivation = NUMBERS["prefix"]
            continue
        result = replace(_improved(claim, aim, result, found), decided_by=decided_by)
        if aim:
            watch.found(result)
    result = replace(result, stats=stats)
    watch.found(result)
    return Proof(result)


def _search_first(problem: Problem, aim: Objective | None, settings: Settings, watch: Watch) -> Result:
    """The usual search, for half of the time: the one that writes a proof may never meet a fill."""
    usual = replace(settings, encoding=None)
    first_half = watch.within(watch.remaining / 2, watch.found if aim else None)
    if aim:
        return best_fill(problem, usual, first_half, by=aim.by, near=aim.near, weights=aim.weights)
    any_fill = replace(problem.requirements, allow_dupes=not problem.requirements.no_dupes)
    return fill(replace(problem, requirements=any_fill), usual, first_half)


def _certified(result: Result, decided_by: str) -> Result:
    """The result once its certificate is written. A first search that settled it keeps the credit."""
    if result.optimal or result.status == "unfillable":
        decided_by = result.decided_by or decided_by
    if result.fill:
        return replace(result, bound=result.objective, optimal=True, decided_by=decided_by)
    return replace(result, status="unfillable", decided_by=decided_by)


def _derivation(problem: Problem, aim: Objective | None, settings: Settings) -> int:
    if settings.backend not in ("auto", "sat"):
        raise InputError("a certificate's proof comes from a SAT solver: leave out --backend")
    if settings.solver not in (None, *SOLVERS):
        raise InputError(f"{settings.solver} cannot write a certificate: choose from {', '.join(SOLVERS)}")
    if settings.encoding is None:
        loose = is_lattice(slot.cells for slot in problem.grid.slots)
        lattice = loose and aim and aim.by == "theme" and not settings.split
        return NUMBERS["lattice" if lattice else "words-eager"]
    if settings.encoding not in NUMBERS:
        raise InputError(
            f"a certificate takes one of xwsat's own CNF recipes: choose from {', '.join(NUMBERS)}"
        )
    if settings.split and not propagates(DERIVATIONS[NUMBERS[settings.encoding]]):
        able = " or ".join(recipe.name for recipe in DERIVATIONS.values() if propagates(recipe))
        raise InputError(f"a split tree is no proof for {settings.encoding}: --split needs --encoding {able}")
    return NUMBERS[settings.encoding]


def _past_counting_limit(problem: Problem) -> str | None:
    short = by_counting(compile_problem(problem).model)
    if short is None or len(short.keys) <= MAX_KEYS:
        return None
    what = {"no repeats": "words", "no dupes": "stems"}.get(short.distinct.origin.kind, "runs of letters")
    return f"by counting, {len(short.variables)} entries have only {len(short.keys)} {what} between them"


def _improved(claim: Claim, aim: Objective | None, before: Result, found: Grid) -> Result:
    """The result once a fill has shown the claim to be false."""
    problem, fills = claim.problem, (verified(claim.problem, found),)
    if aim is None:
        return Result(status="filled", fills=fills)
    if claim.best and merit(problem, aim, found) <= merit(problem, *claim.best):
        raise SolverError("the oracle finds a better fill no better, which is a fault in xwsat")
    # A bound on the total score holds only for as many weak entries.
    bound = None if aim.by == "score" else before.bound
    return Result(
        status="filled", fills=fills, objective=value(problem, aim, found), bound=bound, optimal=False
    )


def _attempt(claim: Claim, path: files.PathLike, settings: Settings, watch: Watch) -> _Attempt | None:
    """Puts the certificate at `path`, if the claim is true. None at the time limit."""
    with certificate.drafting(path) as draft:
        attempt = process.last(partial(_write, claim, settings, draft), watch)
        if attempt is None:  # the worker may have finished just as time ran out
            (draft / certificate.MANIFEST).unlink(missing_ok=True)
    return attempt


def _write(claim: Claim, settings: Settings, folder: Path) -> Iterator[Progress | _Attempt]:
    try:
        yield Progress("writing the CNF")
        claim = certificate.write_claim(claim, folder)
        compilation, formula = derive(claim)
        with files.replacing(folder / certificate.CNF) as file:
            write_dimacs(formula.cnf, file)
        yield Progress("writing the proof")
        with (folder / certificate.PROOF).open("wb") as file:
            refutation = Refutation(formula, settings, file)
            shown = -1.0
            for share in refutation.write():
                if share > shown + 1e-4:
                    shown = share
                    yield Progress("writing the proof", share)
            file.flush()
            os.fsync(file.fileno())
        if refutation.solution is not None:
            yield _Attempt(compilation.decode(refutation.solution), refutation.decided_by)
            return
        sizes: Stats = {
            "variables": formula.cnf.variables,
            "clauses": formula.cnf.clauses,
            "lemmas": refutation.lemmas,
            "proof_bytes": (folder / certificate.PROOF).stat().st_size,
        }
        certificate.write_audit(folder, claim, compilation, formula)
        certificate.write_manifest(folder, claim, sizes)
        yield _Attempt(sizes, refutation.decided_by)
    except OSError as error:
        raise InputError(f"cannot write in {folder.parent}: {error.strerror}", ErrorKind.FILE) from None
