"""Read a solver's answer to a formula back as a fill."""

from collections.abc import Callable
from typing import NamedTuple

from xwsat import files
from xwsat.encode.cnf import truth
from xwsat.errors import InputError, SolverError
from xwsat.oracle.verifier import verify
from xwsat.puzzle.grid import Position, describe
from xwsat.solvers.answer import parse_answer
from xwsat.tasks.formulas.header import Header, format_of, read_header
from xwsat.tasks.result import Result, verified

MAX_ANSWER_BYTES = 1 << 30
CLAIM = "so the solver says; xwsat has not checked this, and `xwsat prove` would give a certificate"


class _Claim(NamedTuple):
    satisfiable: bool | None
    holds: Callable[[tuple[int, ...]], bool]  # of a symbol's numbers in the variable map


def decode(formula: files.PathLike, answer: files.PathLike) -> Result:
    """The verified fill that the answer spells. "Unfillable" is only the solver's claim."""
    header = read_header(formula)
    read = _cpsat_claim if header.backend == "cpsat" else _sat_claim
    claim = read(files.read_bytes(answer, MAX_ANSWER_BYTES), header, str(answer))
    if claim.satisfiable is None:
        return Result(status="unknown")
    if not claim.satisfiable:
        return Result(status="unfillable", reason=CLAIM)
    wrong = f"{answer} is not a solution of {formula}"
    letters: dict[Position, str] = {}
    for position, symbols in header.letters:
        taken = [symbol for symbol, numbers in symbols.items() if claim.holds(numbers)]
        if len(taken) != 1:
            raise SolverError(f"{wrong}: it gives {len(taken)} letters to the cell at {describe(position)}")
        letters[position] = letters.get(position, "") + taken[0]
    filled = header.problem.frame.filled(letters)
    if faults := verify(header.problem, filled):
        raise SolverError(f"{wrong}: {'; '.join(faults[:5])}")
    return Result(status="filled", fills=(verified(header.problem, filled),))


def _sat_claim(output: bytes, header: Header, source: str) -> _Claim:
    answer = parse_answer(output, header.variables, source)
    true = truth(answer.assignment, header.variables)
    return _Claim(answer.satisfiable, lambda literals: bool(true[list(literals)].all()))


def _cpsat_claim(output: bytes, header: Header, source: str) -> _Claim:
    from google.protobuf import message, text_format
    from ortools.sat import cp_model_pb2 as pb

    response = pb.CpSolverResponse()
    try:
        if format_of(source) == "pb":
            response.ParseFromString(output)
        else:
            text_format.Parse(output.decode("utf-8-sig"), response)
    except (message.DecodeError, text_format.ParseError, UnicodeDecodeError) as error:
        raise InputError(f"{source}: not a CpSolverResponse: {str(error)[:200]}") from None
    if not response.ByteSize():
        raise InputError(f"{source}: there is no response in it")
    if response.status == pb.MODEL_INVALID:
        raise SolverError(f"{source}: CP-SAT calls the model invalid")
    values = list(response.solution)
    satisfiable = {pb.OPTIMAL: True, pb.FEASIBLE: True, pb.INFEASIBLE: False}.get(response.status)
    if satisfiable and len(values) != header.variables:
        raise InputError(f"{source}: has {len(values)} values, and the model {header.variables} variables")
    return _Claim(satisfiable, lambda pair: values[pair[0]] == pair[1])
