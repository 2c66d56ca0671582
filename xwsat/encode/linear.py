"""A weighted sum within limits.

- A count is one of PySAT's cardinality encodings.
- A sum with few partial sums is a generalized totalizer (Joshi, Martins and Manquinho, CP 2015), on which
  unit propagation is arc consistency. A variable takes one value at a time, so each leaf is a whole term.
- Any other is a network of binary adders (Warners, 1998): it propagates little, and is always small.
"""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from xwsat.encode.cnf import FALSE, TRUE, Cnf
from xwsat.model.constraints import Ints, Linear, Literal
from xwsat.model.model import Domains

MAX_TOTALIZER_CLAUSES = 200_000

Translate = Callable[[Literal], int]  # gives the CNF literal that is equivalent to the model's


@dataclass(frozen=True)
class _Costs:
    """A term, counted up from its least weight: the cost of each value in the variable's domain."""

    variable: int
    domain: Ints
    costs: Ints
    translate: Translate

    def among(self, chosen: NDArray[np.bool_]) -> int:
        """The literal for the chosen values, asked for by the shorter list: some encodings pay by the row."""
        if 2 * np.count_nonzero(chosen) > len(self.domain):
            return self.translate(~Literal(self.variable, self.domain[~chosen]))
        return self.translate(Literal(self.variable, self.domain[chosen]))


def encode(cnf: Cnf, domains: Domains, translate: Translate, constraint: Linear) -> None:
    for sign, bound in ((1, constraint.upper), (-1, constraint.lower)):
        if bound is None:
            continue
        terms, limit = [], sign * bound
        for each in constraint.terms:
            domain = domains[each.variable]
            if len(weights := sign * each.weights[domain].astype(np.int64)):
                limit -= int(weights.min())
                terms.append(_Costs(each.variable, domain, weights - weights.min(), translate))
        _at_most(cnf, terms, limit)


def _at_most(cnf: Cnf, terms: list[_Costs], limit: int) -> None:
    if limit < 0:
        cnf.add([])
        return
    for term in terms:
        if (excessive := term.costs > limit).any():
            cnf.add([-term.among(excessive)])
            term.costs[excessive] = 0
    terms = [term for term in terms if term.costs.any()]
    if sum(int(term.costs.max()) for term in terms) <= limit:
        return
    steps = [np.union1d(term.costs, [0]) for term in terms]
    if all(len(each) == 2 and each[1] == steps[0][1] for each in steps):
        _count(cnf, [term.among(term.costs > 0) for term in terms], limit // int(steps[0][1]))
    elif _few_sums(steps, limit):
        _totalizer(cnf, terms, steps, limit)
    else:
        _adders(cnf, terms, limit)


def _count(cnf: Cnf, literals: list[int], most: int) -> None:
    from pysat.card import CardEnc, EncType

    small = len(literals) ** 2 <= MAX_TOTALIZER_CLAUSES
    encoding = EncType.totalizer if small else EncType.kmtotalizer
    encoded = CardEnc.atmost(literals, most, top_id=cnf.variables, encoding=encoding)
    cnf.new(max(0, encoded.nv - cnf.variables))
    cnf.add_lists(encoded.clauses)


def _few_sums(steps: list[Ints], limit: int) -> bool:
    nodes, clauses = deque(steps), 0
    while len(nodes) > 1:
        left, right = nodes.popleft(), nodes.popleft()
        clauses += len(left) * len(right)
        if clauses > MAX_TOTALIZER_CLAUSES:
            return False
        sums = np.add.outer(left, right)
        nodes.append(np.unique(sums[sums <= limit]))
    return True


def _totalizer(cnf: Cnf, terms: list[_Costs], steps: list[Ints], limit: int) -> None:
    # A node has its sums, from 0 up, and for each a literal that holds if its terms reach that sum.
    nodes = deque(
        (sums, np.array([TRUE, *(term.among(term.costs == each) for each in sums[1:])]))
        for term, sums in zip(terms, steps, strict=True)
    )
    while len(nodes) > 1:
        (left, has_left), (right, has_right) = nodes.popleft(), nodes.popleft()
        pairs = np.add.outer(left, right).ravel()
        premises = -np.column_stack([has_left.repeat(len(right)), np.tile(has_right, len(left))])
        cnf.add_rows(premises[pairs > limit])
        if nodes:  # the root only forbids
            sums = np.unique(pairs[pairs <= limit])
            has = np.concatenate([[TRUE], cnf.new(len(sums) - 1)])
            inside = (pairs > 0) & (pairs <= limit)
            cnf.add_rows(np.column_stack([premises[inside], has[sums.searchsorted(pairs[inside])]]))
            nodes.append((sums, has))


def _adders(cnf: Cnf, terms: list[_Costs], limit: int) -> None:
    columns: defaultdict[int, deque[int]] = defaultdict(deque)  # the literals that are worth 2**place
    for term in terms:
        for place in range(int(term.costs.max()).bit_length()):
            if (worth := term.costs >> place & 1 == 1).any():
                columns[place].append(term.among(worth))
    digits: list[int] = []
    while (place := len(digits)) < limit.bit_length() or any(columns.values()):
        column = columns[place]
        while len(column) > 1:
            digit, carry = _add(cnf, [column.popleft() for _ in range(min(3, len(column)))])
            column.append(digit)
            columns[place + 1].append(carry)
        digits.append(column.pop() if column else FALSE)
    # The sum is too large if it has a 1 where the limit has a 0, and all the limit's higher 1s.
    for place, digit in enumerate(digits):
        if not limit >> place & 1:
            higher = [-digits[above] for above in range(place + 1, len(digits)) if limit >> above & 1]
            cnf.add([-digit, *higher])


def _add(cnf: Cnf, bits: list[int]) -> tuple[int, int]:
    """The digit and the carry of two or three bits."""
    digit, carry = cnf.new_one(), cnf.new_one()
    clauses = []
    for signs in product((1, -1), repeat=len(bits)):
        unless = [-sign * bit for sign, bit in zip(signs, bits, strict=True)]
        clauses.append([*unless, digit if signs.count(1) % 2 else -digit])
    for index, bit in enumerate(bits):
        if len(bits) == 2:
            clauses.append([bit, -carry])
        else:
            clauses.append([bit, bits[index - 1], -carry])
        if index or len(bits) == 3:
            clauses.append([-bit, -bits[index - 1], carry])
    cnf.add_lists(clauses)
    return digit, carry
