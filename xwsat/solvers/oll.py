"""Core-guided MaxSAT: OLL (Morgado, Dodaro and Marques-Silva, CP 2014), on the totalizers of PySAT's RC2.

RC2 itself takes no budget of conflicts, and has no solution to show before the optimum. Here the heavy soft
literals go first, and all the disjoint cores of a round are found before any is relaxed (Berg and Järvisalo,
CP 2017), so that each round ends in a solution.
"""

from collections.abc import Callable, Collection, Iterator

from pysat.card import ITotalizer

from xwsat.encode.cnf import Cnf

# Solves under these assumptions. The answer is True, a core, or None once the budget is spent.
Oracle = Callable[[list[int]], Collection[int] | bool | None]

STRATUM = 4  # soft literals are taken up together if their weights are within this factor


def rounds(cnf: Cnf, soft: dict[int, int], solve: Oracle) -> Iterator[tuple[bool, int]]:
    """After each call of the solver, whether it found a solution, and the weight that every one must lose.

    `soft` maps literals to weights, and is used up. It ends with an optimum, or when the solver gives none.
    """
    sums: dict[int, tuple[ITotalizer, int]] = {}  # a literal that says: no more than this many are true
    lost, level = 0, max(soft.values(), default=0) / STRATUM
    while True:
        relaxed: list[tuple[ITotalizer, int, int]] = []
        while (answer := solve([each for each, weight in soft.items() if weight > level])) is not True:
            if not answer or not (core := [each for each in answer if each in soft]):
                return
            lost += (least := min(soft[each] for each in core))
            for each in core:
                soft[each] -= least
                if not soft[each]:
                    del soft[each]
                if each in sums:
                    relaxed.append((sums[each][0], sums[each][1] + 1, least))
            if len(core) > 1:
                total = ITotalizer([-each for each in core], 1, cnf.variables)
                _take(cnf, total, len(total.cnf.clauses))
                relaxed.append((total, 1, least))
            else:
                cnf.add([-core[0]])
            yield False, lost
        yield True, lost
        for total, most, weight in relaxed:
            if most < len(total.lits):
                if most > total.ubound:
                    total.increase(most, cnf.variables)
                    _take(cnf, total, total.nof_new)
                sums[literal := -total.rhs[most]] = total, most
                soft[literal] = soft.get(literal, 0) + weight
        if not relaxed:
            if not (lighter := [weight for weight in soft.values() if weight <= level]):
                return
            level = max(lighter) / STRATUM


def _take(cnf: Cnf, total: ITotalizer, new: int) -> None:
    cnf.new(max(0, total.top_id - cnf.variables))
    cnf.add_lists(total.cnf.clauses[len(total.cnf.clauses) - new :])
