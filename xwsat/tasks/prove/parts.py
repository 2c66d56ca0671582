"""Cuts a proof into parts that are checked apart, each as a refutation of its own.

A part may take as axioms the lemmas that earlier parts have claimed. It claims those of its own lemmas that
are not deleted by its end: in a split tree, the cubes that it has closed. To do so it refutes the statement
that one of them is false. The last part derives the empty clause, and so shows that the claims cover
everything. That holds wherever the cuts are, so a certificate has no say in them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TextIO

from xwsat.tasks.prove.steps import Kind, SortedClause, read_steps

# Each part loads the CNF again, which takes a checker as long as 200 to 400 steps of a split tree.
LEAST_LEMMAS = 400


@dataclass(frozen=True)
class ProofPart:
    axioms: Path  # clauses that go with the CNF, one a line
    proof: Path  # of the empty clause from both, by unit propagation alone
    variables: int


def lemmas_per_part(proof: Path, cores: int) -> int:
    """Each core gets as many parts as the others. More parts show more progress, and cost more loading."""
    with proof.open("rb") as file:
        lemmas = sum(not line.startswith(b"d") for line in file)
    most = max(1, lemmas // LEAST_LEMMAS)
    rounds = ((most // cores).bit_length() + 1) // 2  # one more for four times the lemmas
    parts = cores * rounds if rounds else most
    return lemmas // parts + 1


def cut(proof: Path, variables: int, size: int, folder: Path) -> Iterator[ProofPart]:
    """Writes parts that each add `size` clauses. Together they show that the CNF is unsatisfiable."""
    steps = read_steps(proof, variables)
    held: dict[SortedClause, int] = {}  # the clauses that are not deleted, and how often each is there
    for number in count():
        path = folder / f"{number}.drat"
        axioms = list(held)
        claims: dict[SortedClause, None] = {}  # an ordered set
        added = 0
        with path.open("w", encoding="ascii") as file:
            for kind, clause in steps:
                if kind is Kind.DELETION:
                    # Deleting one of the CNF's clauses, or a unit, is of no use to a proof without RAT.
                    if clause in held and len(clause) > 1:
                        held[clause] -= 1
                        if not held[clause]:
                            del held[clause]
                            claims.pop(clause, None)
                            _write(file, [clause], "d ")
                    continue
                variables = max(variables, -clause[0], clause[-1])
                if clause not in held:
                    if kind is Kind.DEFINITION:
                        axioms.append(clause)
                    else:
                        claims[clause] = None
                        _write(file, [clause])
                held[clause] = held.get(clause, 0) + 1
                added += 1
                if added >= size and claims:
                    break
            else:  # the last part claims only the empty clause
                claims.clear()
            # A selector says that its claim is false. One of them is true, and yet each is refuted.
            selectors = range(variables + 1, variables + 1 + len(claims))
            for selector, claim in zip(selectors, claims, strict=True):
                axioms += [(-selector, -literal) for literal in claim]
            if claims:
                axioms.append(tuple(selectors))
            _write(file, [*((-selector,) for selector in selectors), ()])
        with path.with_suffix(".cnf").open("w", encoding="ascii") as file:
            _write(file, axioms)
        yield ProofPart(path.with_suffix(".cnf"), path, variables + len(claims))
        if not claims:
            return


def _write(file: TextIO, clauses: Iterable[SortedClause], mark: str = "") -> None:
    file.writelines(mark + " ".join(map(str, [*clause, "0\n"])) for clause in clauses)
