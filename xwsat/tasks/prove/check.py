"""Check a certificate. The CNF is derived again from its inputs, and others' code judges the proof."""

import hashlib
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from xwsat import files, process
from xwsat.encode.cnf import Cnf
from xwsat.encode.dimacs import write_dimacs
from xwsat.errors import InputError
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.problem import Problem
from xwsat.settings import Settings
from xwsat.tasks.prove import certificate, checkers, parts
from xwsat.tasks.prove.certificate import CNF, FILL, PROOF
from xwsat.tasks.prove.derivations import Claim, derive
from xwsat.tasks.prove.parts import Part
from xwsat.tasks.result import arguments
from xwsat.watch import Progress, Watch

_CLAUSES = "clauses.npz"


@dataclass(frozen=True)
class Check:
    checker: str
    sound: bool | None = None  # None if time ran out
    fault: str | None = None
    problem: Problem | None = None  # what the certificate is about, if its inputs could be read
    seconds: float = 0
    # The certificate of an optimum says that no fill is better than this one, whose value is `objective`.
    fill: Fill | None = None
    by: str | None = None
    objective: float | None = None
    near: Grid | None = None


def check(
    path: files.PathLike,
    watch: Watch | None = None,
    *,
    checker: str = "auto",
    settings: Settings | None = None,
) -> Check:
    """Whether the folder proves that the problem stored in it has no fill, or none better than its own.

    Of the `settings`, only `jobs` counts.
    """
    settings, watch = arguments(settings, watch)
    start, cores = time.perf_counter(), settings.cores
    folder, found = Path(path).absolute(), Check(checkers.choose(checker))
    if not folder.is_dir():
        raise InputError(f"{path}: no such folder")
    with tempfile.TemporaryDirectory(prefix="xwsat-") as scratch:
        prepare = partial(_prepare, found, folder, Path(scratch), cores)
        found, pieces = process.last(prepare, watch) or (found, [])
        if pieces:
            found = _judge(found, Path(scratch, _CLAUSES), pieces, cores, watch)
    return replace(found, seconds=time.perf_counter() - start)


def _prepare(
    found: Check, folder: Path, scratch: Path, cores: int
) -> Iterator[Progress | tuple[Check, list[Part]]]:
    """What is known so far; and last a fault, or all the parts of the proof."""
    try:
        claim = certificate.read_claim(folder)
        found = replace(found, problem=claim.problem)
        if claim.best:
            aim, fill = claim.best[0], Fill.of(claim.best[1], claim.problem.words)
            found = replace(found, fill=fill, by=aim.by, objective=claim.value, near=aim.near)
        yield found, []
        yield Progress("deriving the CNF")
        cnf = _derived(folder, claim)
        yield Progress("reading the proof")
        checkers.store(cnf, scratch / _CLAUSES)
        size = parts.lemmas_per_part(folder / PROOF, cores)
        yield found, list(parts.cut(folder / PROOF, cnf.variables, size, scratch))
    except InputError as error:
        yield replace(found, sound=False, fault=str(error)), []
    except OSError as error:
        if not Path(error.filename or scratch).is_relative_to(folder):  # no fault of the certificate's
            raise InputError(f"cannot write in {scratch.parent}: {error.strerror}") from None
        yield replace(found, sound=False, fault=f"{error.filename}: {error.strerror}"), []


def _judge(found: Check, cnf: Path, pieces: list[Part], cores: int, watch: Watch) -> Check:
    """Sound only once every part has been accepted."""
    jobs = [partial(_verdicts, found.checker, cnf, part) for part in pieces]
    accepted: set[int] = set()
    with closing(process.share_out(jobs, cores, watch)) as verdicts:
        for heard in verdicts:
            for index, verdict in heard:
                if not verdict.accepted:
                    fault = f"{found.checker} does not accept the proof: {verdict.reason}"
                    return replace(found, sound=False, fault=fault)
                accepted.add(index)
            text = f"{found.checker} has checked {len(accepted)} of {len(pieces)} parts"
            watch.report(text, len(accepted) / len(pieces))
    return replace(found, sound=len(accepted) == len(pieces) or None)


def _verdicts(checker: str, cnf: Path, part: Part) -> Iterator[checkers.Verdict]:
    try:
        yield checkers.verdict(checker, cnf, part)
    except OSError as error:
        raise InputError(f"cannot write in {cnf.parent.parent}: {error.strerror}") from None


def _derived(folder: Path, claim: Claim) -> Cnf:
    cnf, derived = derive(claim)[1].cnf, hashlib.sha256()
    write_dimacs(cnf, SimpleNamespace(write=derived.update))
    if derived.hexdigest() != certificate.digest(folder / CNF):
        better = f", with a better fill than {FILL}" if claim.best else ""
        raise InputError(f"{CNF} is not the CNF of the certificate's grid, words and rules{better}")
    return cnf
