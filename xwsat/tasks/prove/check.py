"""Check a certificate. The CNF is derived again from its inputs, and others' code judges the proof."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from xwsat import files, process
from xwsat.encode.dimacs import write_dimacs
from xwsat.errors import InputError
from xwsat.puzzle.problem import Problem
from xwsat.tasks.prove import certificate, checkers
from xwsat.tasks.prove.certificate import CNF, DERIVATION, MANIFEST, PROOF, SIGNED, VERSION
from xwsat.watch import Progress, Watch


@dataclass(frozen=True)
class Check:
    checker: str
    sound: bool | None = None  # None if time ran out
    fault: str | None = None
    problem: Problem | None = None  # what the certificate is about, if its inputs could be read
    seconds: float = 0


def check(path: files.PathLike, watch: Watch | None = None, *, checker: str = "auto") -> Check:
    """Whether the folder proves that the problem stored in it has no fill."""
    watch, start = watch or Watch(), time.perf_counter()
    folder, found = Path(path).absolute(), Check(checkers.choose(checker))
    if not folder.is_dir():
        raise InputError(f"{path}: no such folder")
    with closing(process.run(partial(_judge, folder, found.checker), watch)) as items:
        for item in items:
            if isinstance(item, Progress):
                watch.report(*item)
            elif isinstance(item, Problem):
                found = replace(found, problem=item)
            else:
                found = replace(found, sound=item is None, fault=item)
    return replace(found, seconds=time.perf_counter() - start)


def _judge(folder: Path, checker: str) -> Iterator[Progress | Problem | str | None]:
    """Progress and the problem; and last the fault, or None for a sound certificate."""
    try:
        _check_manifest(folder)
        yield (problem := certificate.read_inputs(folder))
        yield Progress("deriving the CNF")
        variables = _check_cnf(folder, problem)
        if fault := checkers.malformed(folder / PROOF, variables):
            raise InputError(fault)
    except InputError as error:
        yield str(error)
    except OSError as error:
        yield f"{error.filename}: {error.strerror}"
    else:
        yield Progress(f"{checker} is checking the proof")
        objection = checkers.objection(checker, folder / CNF, folder / PROOF)
        yield None if objection is None else f"{checker} does not accept the proof: {objection}"


def _check_manifest(folder: Path) -> None:
    """The digests only catch accidents. The files' names are fixed, whatever the manifest says."""
    manifest = certificate.read_manifest(folder)
    for key, known in (("version", VERSION), ("derivation", DERIVATION)):
        if manifest.get(key) != known:
            raise InputError(
                f"{MANIFEST} has {key} {manifest.get(key)!r}, and this xwsat knows {key} {known}"
            )
    digests = manifest.get("sha256")
    if not isinstance(digests, dict) or digests.keys() != set(SIGNED):
        raise InputError(f"{MANIFEST} must list just {', '.join(SIGNED)}")
    for name in SIGNED:
        certificate.require_file(folder, name)
        if certificate.digest(folder / name) != digests[name]:
            raise InputError(f"{name} has changed since the certificate was written")


class _Digest:
    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self.write = self.hash.update


def _check_cnf(folder: Path, problem: Problem) -> int:
    """The number of variables."""
    cnf, derived = certificate.derive(problem)[1].cnf, _Digest()
    write_dimacs(cnf, derived)
    if derived.hash.hexdigest() != certificate.digest(folder / CNF):
        raise InputError(f"{CNF} is not the CNF of the certificate's grid, words and rules")
    return cnf.variables
