"""Write a certificate that a grid has no fill."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from xwsat import files, process
from xwsat.compiler import compile_problem
from xwsat.encode.dimacs import write_dimacs
from xwsat.errors import InputError
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.problem import Problem
from xwsat.search.hall import shortage
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.search.settings import Settings
from xwsat.solvers.session import Stats
from xwsat.tasks.fill import fill
from xwsat.tasks.prove import certificate
from xwsat.tasks.prove.leaves import SOLVERS
from xwsat.tasks.prove.pigeonhole import MAX_KEYS
from xwsat.tasks.prove.refutation import Refutation
from xwsat.tasks.result import Result, timed, verified
from xwsat.watch import Progress, Watch


@dataclass(frozen=True)
class Proof:
    result: Result
    certificate: Path | None = None
    why_none: str | None = None  # for a grid that is unfillable, and yet has no certificate


def prove(
    problem: Problem, path: files.PathLike, settings: Settings | None = None, watch: Watch | None = None
) -> Proof:
    """Writes the folder `path` if the problem has no fill. Otherwise `path` stays as it was."""
    settings, watch = settings or Settings(), watch or Watch()
    if settings.backend not in ("auto", "sat") or settings.encoding:
        raise InputError("a certificate has one SAT encoding: leave out --backend and --encoding")
    if settings.solver not in (None, *SOLVERS):
        raise InputError(f"{settings.solver} cannot write a certificate: choose from {', '.join(SOLVERS)}")
    certificate.require_replaceable(path)
    if counted := _past_counting_limit(problem):
        why = f"its counting argument is over more than {MAX_KEYS} words"
        return Proof(Result(status="unfillable", reason=counted), why_none=why)
    # The search that writes a proof has no shortlist, and could take for ever to meet a fill that exists.
    look = fill(problem, settings, watch.within(watch.remaining / 2))
    if look.fills:
        return Proof(look)
    stats, found, whole = dict(look.stats), None, False
    with timed(stats, "prove"), certificate.drafting(path) as draft:
        try:
            with closing(process.run(partial(_write, problem, settings, draft), watch)) as items:
                for item in items:
                    if isinstance(item, Progress):
                        watch.report(*item)
                    elif isinstance(item, Grid):
                        found = verified(problem, item)
                    else:
                        stats.update(item)
                        whole = True
        finally:
            if not whole:  # the worker may have finished just as time ran out
                (draft / certificate.MANIFEST).unlink(missing_ok=True)
    if found:
        return Proof(Result(status="filled", fills=(found,), stats=stats))
    if whole:
        return Proof(replace(look, status="unfillable", stats=stats), Path(path))
    why_none = "time ran out before its proof was written" if look.status == "unfillable" else None
    return Proof(replace(look, stats=stats), why_none=why_none)


def _past_counting_limit(problem: Problem) -> str | None:
    model = compile_problem(problem).model
    domains = arc_consistent(model, model.domains())
    short = None if wiped_out(domains) else shortage(model, domains)
    if short is None or len(short.keys) <= MAX_KEYS:
        return None
    what = "words" if short.distinct.origin.kind == "no repeats" else "runs of letters"
    return f"by counting, {len(short.variables)} entries have only {len(short.keys)} {what} between them"


def _write(problem: Problem, settings: Settings, folder: Path) -> Iterator[Progress | Grid | Stats]:
    """Progress, and then a filled grid or the certificate's sizes."""
    try:
        yield Progress("writing the CNF")
        compilation, formula = certificate.derive(certificate.write_inputs(problem, folder))
        with files.replacing(folder / certificate.CNF) as file:
            write_dimacs(formula.cnf, file)
        yield Progress("writing the proof")
        with (folder / certificate.PROOF).open("wb") as file:
            refutation, shown = Refutation(formula, settings, file), -1.0
            for share in refutation.write():
                if share > shown + 1e-4:
                    yield Progress("writing the proof", shown := share)
            file.flush()
            os.fsync(file.fileno())
        if refutation.solution is not None:
            yield compilation.decode(refutation.solution)
            return
        sizes: Stats = {
            "variables": formula.cnf.variables,
            "clauses": formula.cnf.clauses,
            "lemmas": refutation.lemmas,
        }
        certificate.write_manifest(folder, sizes)
        yield sizes
    except OSError as error:
        raise InputError(f"cannot write in {folder.parent}: {error.strerror}") from None
