"""The DIMACS CNF format, iCNF with its cubes, and the WCNF of the MaxSAT Evaluations since 2022."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

import numpy as np

from xwsat.encode.cnf import Cnf
from xwsat.model.constraints import Ints

_BATCH = 1 << 15  # literals turned into text at a time


class Sink(Protocol):
    def write(self, data: bytes, /) -> object: ...


def write_dimacs(cnf: Cnf, file: Sink, comments: Iterable[str] = (), show: Sequence[int] = ()) -> None:
    """Writes a formula that has not been drained, and leaves it as it is.

    `show` has the variables that a model counter should project on.
    """
    file.write(comment_text(comments, "c"))
    file.write(f"p cnf {cnf.variables} {cnf.clauses}\n".encode())
    if show:
        file.write(f"c t pmc\nc p show {' '.join(map(str, show))} 0\n".encode())
    for literals in _batches(cnf):
        file.write(clause_text(literals))


def write_icnf(cnf: Cnf, cubes: Iterable[Sequence[int]], file: Sink, comments: Iterable[str] = ()) -> None:
    file.write(comment_text(comments, "c") + b"p inccnf\n")
    for literals in _batches(cnf):
        file.write(clause_text(literals))
    file.write("".join(" ".join(map(str, ["a", *cube, "0\n"])) for cube in cubes).encode())


def write_wcnf(cnf: Cnf, soft: Iterable[tuple[int, int]], file: Sink, comments: Iterable[str] = ()) -> None:
    """The clauses are hard. `soft` has pairs: a cost, and the literal that avoids it."""
    file.write(comment_text(comments, "c"))
    for literals in _batches(cnf):
        file.write(b"h " + clause_text(literals)[:-1].replace(b"\n", b"\nh ") + b"\n")
    file.write("".join(f"{cost} {literal} 0\n" for cost, literal in soft).encode())


def comment_text(comments: Iterable[str], mark: str) -> bytes:
    """Every line of the comments, after the mark."""
    lines = (line for comment in comments for line in comment.splitlines() or [""])
    return "".join(f"{mark} {line}".rstrip() + "\n" for line in lines).encode(errors="backslashreplace")


def _batches(cnf: Cnf) -> Iterator[Ints]:
    """Whole clauses, each ended by 0, in runs long enough for numpy to pay."""
    runs: list[Ints] = []
    size = clauses = 0
    for run in cnf.terminated():
        runs.append(run)
        size += len(run)
        clauses += len(run) - int(np.count_nonzero(run))
        if size >= _BATCH:
            yield np.concatenate(runs)
            runs, size = [], 0
    if size:
        yield np.concatenate(runs)
    if clauses != cnf.clauses:
        raise ValueError("part of the formula has already been drained")


def clause_text(literals: Ints) -> bytes:
    """The literals in decimal, with a line for each clause. A 0 ends a clause."""
    rest = np.abs(literals).astype(np.uint32)
    digits = len(str(rest.max(initial=0)))
    # One column of characters a literal, with zero bytes as padding.
    text = np.zeros((digits + 2, len(literals)), np.uint8)
    text[0] = (literals < 0) * np.uint8(ord("-"))
    text[-1] = np.where(literals == 0, ord("\n"), ord(" "))
    for place in range(digits, 0, -1):
        higher = rest // 10
        text[place] = (rest - higher * 10 + ord("0")) * ((rest > 0) | (place == digits))
        rest = higher
    return text.T.tobytes().translate(None, b"\0")
