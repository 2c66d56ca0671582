"""What a formula file says of itself, so that an answer can be read back with nothing else at hand.

The header is lines of `KEY VALUE`: comments in a text format, and the model's name in a binary one.
docs/formulas.md describes the keys.
"""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from xwsat import files
from xwsat.errors import ErrorKind, InputError
from xwsat.formats.problem import MAX_BYTES, write_problem
from xwsat.puzzle.grid import Position
from xwsat.puzzle.problem import Problem
from xwsat.words.problem_file import read_problem

FIRST_LINE = "xwsat formula 1"
EXTENSIONS = {
    ".cnf": "cnf",
    ".dimacs": "cnf",
    ".wcnf": "wcnf",
    ".pbtxt": "pbtxt",
    ".pb.txt": "pbtxt",
    ".pb": "pb",
    ".icnf": "icnf",
    ".opb": "opb",
    ".mzn": "mzn",
    ".xml": "xml",
}
_LITERALS = ("sat", "opb")  # the backends whose letters are literals
_BACKENDS = (*_LITERALS, "cpsat", "minizinc", "xcsp3")
_MAX_VARIABLES = 2**31 - 1
_MAX_BINARY_BYTES = 2 << 30  # a protocol buffer's own limit


class Letter(NamedTuple):
    """One letter of a cell, and for each symbol what says that it is taken.

    In CNF and OPB that is literals which all hold; otherwise, a variable's index and its value.
    """

    position: Position
    symbols: dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class FormulaHeader:
    backend: str
    variables: int
    letters: list[Letter]
    problem: Problem

    def lines(self, notes: dict[str, str]) -> Iterator[str]:
        yield FIRST_LINE
        yield from (f"{key} {' '.join(note.splitlines())}" for key, note in notes.items())
        yield f"backend {self.backend}"
        yield f"variables {self.variables}"
        for (row, column), symbols in self.letters:
            pairs = (f"{symbol}={','.join(map(str, numbers))}" for symbol, numbers in symbols.items())
            yield f"cell {row + 1} {column + 1} {' '.join(pairs)}"
        yield from (f"problem {line}" for line in problem_text(self.problem).splitlines())
        yield "end"


def problem_text(problem: Problem, title: str = "") -> str:
    with files.scratch_folder("header") as folder:
        write_problem(problem, path := Path(folder, "problem.toml"), title=title)
        return path.read_text("utf-8")


def format_of(path: files.PathLike) -> str | None:
    name = Path(path).name.lower().removesuffix(".gz")
    return next((kind for extension, kind in EXTENSIONS.items() if name.endswith(extension)), None)


def gzipped(path: files.PathLike) -> bool:
    return Path(path).suffix.lower() == ".gz"


def _checked_lines(path: files.PathLike) -> list[str]:
    """The header's lines before `end`, if it is whole and of this version."""
    files.protect(path)
    try:
        lines = _lines(path)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}", ErrorKind.FILE) from None
    if not lines or not lines[0].startswith("xwsat formula "):
        raise InputError(f"{path}: not a formula that `xwsat encode` wrote, or its header has been taken off")
    if lines[0] != FIRST_LINE:
        raise InputError(f"{path}: its header is {lines[0][:40]!r}, and this xwsat reads {FIRST_LINE!r}")
    if "end" not in lines:
        raise InputError(f"{path}: the header is cut short")
    return lines[: lines.index("end")]


def read_header(path: files.PathLike) -> FormulaHeader:
    backend, variables = "sat", 0
    letters: list[Letter] = []
    text = []
    for number, line in enumerate(_checked_lines(path), 1):
        key, _, value = line.partition(" ")
        try:
            if key == "problem":
                text.append(value)
            elif key == "backend":
                backend = value
                if letters or backend not in _BACKENDS:  # the cells so far were checked against another
                    raise ValueError
            elif key == "variables":
                variables = int(value)
                if letters or not 0 <= variables <= _MAX_VARIABLES:
                    raise ValueError
            elif key == "cell":
                letters.append(_letter(value, backend, variables))
        except ValueError:
            raise InputError(f"{path}:{number}: this line of the header is damaged") from None
    problem = _problem("\n".join(text), path)
    cells = {position for position, _ in problem.frame.grid.cells()}
    if not problem.frame.margin <= {letter.position for letter in letters} <= cells:
        raise InputError(f"{path}: the header's cells do not match its grid")
    return FormulaHeader(backend, variables, letters, problem)


def _lines(path: files.PathLike) -> list[str]:
    with gzip.open(path) if gzipped(path) else Path(path).open("rb") as file:
        if format_of(path) == "pb":
            from google.protobuf.message import DecodeError
            from ortools.sat.cp_model_pb2 import CpModelProto

            try:
                return str(CpModelProto.FromString(file.read(_MAX_BINARY_BYTES)).name).splitlines()
            except DecodeError:
                return []
        lines, left = [], MAX_BYTES
        line = file.readline(left)
        if (xml := line.startswith(b"<!--")) or line.startswith(b"* #variable="):
            line = file.readline(left)
        while line[:1] in (b"c", b"#", b"*", b"%"):
            left -= len(line)
            lines.append(line[2:].decode(errors="replace").rstrip())
            line = file.readline(left)
        return list(map(unquote, lines)) if xml else lines


def _letter(text: str, backend: str, variables: int) -> Letter:
    row, column, *pairs = text.split()
    symbols = {pair[0]: tuple(map(int, pair[2:].split(","))) for pair in pairs}
    for numbers in symbols.values():
        if backend not in _LITERALS:
            sound = len(numbers) == 2 and 0 <= numbers[0] < variables
        else:
            sound = all(0 < abs(literal) <= variables for literal in numbers)
        if not sound:
            raise ValueError
    return Letter((int(row) - 1, int(column) - 1), symbols)


def _problem(text: str, source: files.PathLike) -> Problem:
    with files.scratch_folder("header") as folder:
        (path := Path(folder, "problem.toml")).write_text(text, "utf-8")
        try:
            return read_problem(path).problem
        except InputError as error:
            raise InputError(str(error).replace(str(path), f"{source}: the problem in its header")) from None
