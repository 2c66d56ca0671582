"""Read a solver's answer to a formula back as a fill."""

from xwsat import files
from xwsat.errors import SolverError
from xwsat.oracle.verifier import verify
from xwsat.puzzle.grid import Grid, Position, describe
from xwsat.tasks.formulas.answers import Claim, read_claim
from xwsat.tasks.formulas.header import Header, read_header
from xwsat.tasks.result import Result, verified

MAX_ANSWER_BYTES = 1 << 30
CLAIM = "so the solver says; xwsat has not checked this, and `xwsat prove` would give a certificate"


def decode_answer(formula: files.PathLike, answer: files.PathLike | bytes) -> Result:
    """The verified fill that a solver's answer spells: a file, or the bytes that it printed.

    "Unfillable" is only the solver's claim.
    """
    header = read_header(formula)
    source = "the answer" if isinstance(answer, bytes) else str(answer)
    output = answer if isinstance(answer, bytes) else files.read_bytes(answer, MAX_ANSWER_BYTES)
    claim = read_claim(output, header, source)
    if claim.satisfiable is None:
        return Result(status="unknown")
    if not claim.satisfiable:
        return Result(status="unfillable", reason=CLAIM)
    wrong = f"{source} is not a solution of {formula}"
    filled = spelt_grid(header, claim, wrong)
    if faults := verify(header.problem, filled):
        raise SolverError(f"{wrong}: {'; '.join(faults[:5])}")
    return Result(status="filled", fills=(verified(header.problem, filled),))


def spelt_grid(header: Header, claim: Claim, wrong: str) -> Grid:
    """The grid that the claim spells, unverified. `wrong` opens the message if it spells none."""
    letters: dict[Position, str] = {}
    for position, symbols in header.letters:
        taken = [symbol for symbol, numbers in symbols.items() if claim.holds(numbers)]
        if len(taken) != 1:
            raise SolverError(f"{wrong}: it gives {len(taken)} letters to the cell at {describe(position)}")
        letters[position] = letters.get(position, "") + taken[0]
    return header.problem.frame.filled(letters)
