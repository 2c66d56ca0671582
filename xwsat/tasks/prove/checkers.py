"""Runs a DRAT checker that is no part of xwsat. Neither can be interrupted, so both belong in a worker."""

import re
import shutil
import subprocess
from importlib import import_module
from pathlib import Path

from xwsat.errors import InputError, SolverError

CHECKERS = ("auto", "drat-trim", "dratify")
_STEP = re.compile(rb"(?:d )?(?:-?[1-9][0-9]{0,8} )*+0\n")


def choose(checker: str) -> str:
    if checker not in CHECKERS:
        raise InputError(f"unknown checker {checker!r}: choose from {', '.join(CHECKERS)}")
    installed = shutil.which("drat-trim")
    if checker == "drat-trim" and not installed:
        raise InputError("drat-trim is not on PATH")
    return "drat-trim" if installed and checker != "dratify" else "dratify"


def malformed(proof: Path, variables: int) -> str | None:
    """What keeps the file from being a whole proof in plain DRAT text, for a CNF of so many variables.

    Checkers differ on all else. drat-trim skips a line that it cannot read, takes 010 for 8, guesses that a
    file is binary, sizes its arrays by the largest variable, and needs no empty clause.
    """
    most, line = variables + proof.stat().st_size, b""
    with proof.open("rb") as file:
        for number, line in enumerate(file, 1):
            if not _STEP.fullmatch(line):
                return f"{proof.name}:{number}: not a DRAT step"
            if max(map(int, line.translate(None, b"d-").split())) > most:
                return f"{proof.name}:{number}: a variable is out of range"
    return None if line == b"0\n" else f"{proof.name} does not end with the empty clause"


def objection(checker: str, cnf: Path, proof: Path) -> str | None:
    """Why the checker does not accept the proof; None if it does."""
    return _drat_trim(cnf, proof) if checker == "drat-trim" else _dratify(cnf, proof)


def _drat_trim(cnf: Path, proof: Path) -> str | None:
    # Absolute paths, which cannot be taken for options; and no time limit but the watch's.
    command = ["drat-trim", str(cnf.absolute()), str(proof.absolute()), "-w", "-t", str(2**31 - 1)]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError as error:
        raise SolverError(f"cannot run drat-trim: {error.strerror}") from None
    # It exits with 0 after some errors, and begins its lines with a carriage return.
    lines = done.stdout.decode(errors="replace").splitlines()
    if done.returncode == 0 and "s VERIFIED" in lines:
        return None
    causes = [line[2:] for line in lines if re.search("ERROR|MEMOUT|failed at|claimed", line)]
    return causes[-1] if causes else f"it gave no verdict of VERIFIED, and exit code {done.returncode}"


def _dratify(cnf: Path, proof: Path) -> str | None:
    import dratify

    import_module("cdclkit.native")  # gives dratify its Rust engine
    result = dratify.check_proof(dratify.parse_dimacs_file(str(cnf)), proof.read_text("ascii"))
    return None if result.ok and result.reached_empty else str(result.reason)
