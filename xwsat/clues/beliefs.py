"""What all the clues together say of each letter and each entry, by damped belief propagation.

A published puzzle has entries that no list has, and one word forced into such a slot spoils its crossings. So
each slot keeps a share of its weight for an unlisted entry: any string, as likely as the list's pairs of
letters make it. `search.beliefs` ranks rows for a solver, and has no place for a string that is no row.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np

from xwsat.compiler.compilation import Compilation, OpenSlot
from xwsat.model.constraints import Floats, Solution
from xwsat.model.model import Domains
from xwsat.search.graph import Graph, fitting
from xwsat.watch import Watch

SWEEPS = 20
DAMPING = 0.5
FLOOR = 1e-9  # of a message, so that it can be divided out again
# The share kept for an unlisted entry, from this length up to that: long entries are mostly phrases.
# These were counted on the puzzles that the weights in `evidence` are fitted to.
UNLISTED_LENGTHS, UNLISTED_SHARES = (3, 7, 11), (0.1, 0.25, 0.8)


@dataclass(frozen=True)
class ClueBeliefs:
    letters: dict[int, Floats]  # for each letter variable, a share for each letter
    words: dict[str, Floats]  # for each open slot, a share for each row; what is left is an unlisted entry's

    def worth(self, slot: OpenSlot) -> Floats:
        """For each row, how many of its letters are expected to be right, and one more if all are."""
        cells = zip(slot.table.scope, slot.table.rows.T, strict=True)
        return np.asarray(
            sum((self.letters[each][letters] for each, letters in cells), self.words[slot.slot.id])
        )

    def confidence(self, slot: OpenSlot, solution: Solution) -> float:
        """The share of the entry that the solution's letters spell; if it is unlisted, theirs multiplied."""
        scope = list(slot.table.scope)
        if len(rows := np.flatnonzero((slot.table.rows == solution[scope]).all(axis=1))):
            return float(self.words[slot.slot.id][rows[0]])
        return float(np.prod([self.letters[variable][solution[variable]] for variable in scope]))


def propagate(compilation: Compilation, weights: Mapping[str, Floats], watch: Watch) -> ClueBeliefs | None:
    """`weights` are logs, by slot id and row. None if there is no time for one sweep."""
    graph, domains = Graph(compilation.model), compilation.model.domains()
    pairs = _letter_pairs(compilation)
    slots = {
        graph.of_row[slot.table.row]: _Slot(compilation, slot, weights[slot.slot.id], domains, pairs)
        for slot in compilation.slots
    }

    def heard(variable: int, but: int | None = None) -> Floats:
        said = [slots[other].said[column] for other, column in graph.on[variable] if other != but]
        return np.asarray(np.prod([np.ones(len(pairs) - 1), *said], axis=0))

    for sweep in range(SWEEPS):
        if watch.expired:
            if not sweep:
                return None
            break
        damping = DAMPING if sweep else 0.0  # the first sweep has no earlier messages to keep
        for index, slot in slots.items():
            slot.update(np.array([heard(each, index) for each in slot.table.scope]), damping)
        watch.report("weighing the crossings", sweep / SWEEPS)
    return ClueBeliefs(
        {variable: _shares(heard(variable)) for variable in graph.on},
        {slot.name: slot.shares() for slot in slots.values()},
    )


class _Slot:
    def __init__(
        self, compilation: Compilation, slot: OpenSlot, weights: Floats, domains: Domains, pairs: Floats
    ) -> None:
        self.name, self.table, self._pairs = slot.slot.id, slot.table, pairs
        self._allowed = _allowed(compilation, slot, domains)
        self._live = fitting(slot.table, domains, compilation.model.sizes)
        self._columns = np.ascontiguousarray(slot.table.rows[self._live].T, np.intp)
        unlisted = np.interp(len(self._columns), UNLISTED_LENGTHS, UNLISTED_SHARES)
        # Both kinds are scaled before typed letters narrow them, since those may fit one kind better.
        odds = np.exp(weights - weights.max(initial=-np.inf))
        self._prior = self._weights = (1 - unlisted) * _shares(odds)[self._live]
        self._unlisted = unlisted / _spellings(np.ones_like(self._allowed), pairs)[0].sum()
        self._total = 1.0
        self.said = np.ones_like(self._allowed)  # to each of its cells

    def update(self, heard: Floats, damping: float) -> None:
        heard = heard / heard.max(axis=1, keepdims=True) + FLOOR
        self._weights = self._prior.copy()
        for column, letters in zip(heard, self._columns, strict=True):
            self._weights *= column.take(letters)
        sums = self._unlisted * _spellings(heard * self._allowed, self._pairs)
        sums += [np.bincount(letters, self._weights, heard.shape[1]) for letters in self._columns]
        self._total = max(sums[0].sum(), np.finfo(float).tiny)
        fresh = _shares(sums / heard) + FLOOR * (self._allowed + FLOOR)
        self.said = damping * self.said + (1 - damping) * fresh

    def shares(self) -> Floats:
        shares = np.zeros(len(self.table.rows))
        shares[self._live] = self._weights / self._total
        return shares


def _shares(weights: Floats) -> Floats:
    return np.asarray(weights / np.maximum(weights.sum(axis=-1, keepdims=True), np.finfo(float).tiny))


def _letter_pairs(compilation: Compilation) -> Floats:
    """For each letter, the chance of each next one. The last row and column stand for a word's ends."""
    size = len(compilation.words.alphabet) + 1
    counts = np.ones(size * size)
    for words in {slot.words.rows.shape[1]: slot.words for slot in compilation.slots}.values():
        rows = np.pad(words.rows.astype(np.intp), ((0, 0), (1, 1)), constant_values=size - 1)
        counts += np.bincount((rows[:, :-1] * size + rows[:, 1:]).ravel(), minlength=size * size)
    return _shares(counts.reshape(size, size))


def _spellings(heard: Floats, pairs: Floats) -> Floats:
    """For each cell and letter, the summed weight of all the strings that have it there: forward-backward."""
    step = pairs[:-1, :-1]
    before, after = [pairs[-1, :-1]], [pairs[:-1, -1]]
    for first, last in zip(heard[:-1], heard[:0:-1], strict=True):
        before.append((before[-1] * first) @ step)
        after.append(step @ (after[-1] * last))
    return np.asarray(heard * before * after[::-1])


def _allowed(compilation: Compilation, slot: OpenSlot, domains: Domains) -> Floats:
    """1 for each letter that a cell may have. Of a pattern, what lies between two stars fixes no cell."""
    alphabet, scope = compilation.words.alphabet, slot.table.scope
    allowed = np.array([np.isin(np.arange(len(alphabet)), domains[variable]) for variable in scope], float)
    for name, pattern in compilation.problem.requirements.patterns:
        if name == slot.slot.id:
            runs = [re.findall(r"\[[^\]]*\]|.", run) for run in pattern.split("*")]
            for cells, tokens in ((allowed, runs[0]), (allowed[::-1], runs[-1][::-1])):
                for cell, token in zip(cells, tokens, strict=False):
                    cell *= [fnmatchcase(letter, token) for letter in alphabet]
    return allowed
