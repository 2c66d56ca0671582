"""What a grid can still take: the words of a slot after propagation, and the letters left in each cell."""

from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xwsat.compiler import compile_problem
from xwsat.model.constraints import Floats, Ints, Table
from xwsat.model.model import Domains, Model
from xwsat.puzzle.grid import Position, Slot
from xwsat.puzzle.problem import Problem
from xwsat.search.exact.splitter import Splitter
from xwsat.search.graph import fitting
from xwsat.search.kernels import loader
from xwsat.search.kernels.memory import fits_kernels
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.words.screen import screened_words


class CandidateWord(NamedTuple):
    word: str
    score: float | None  # None for a theme word that is in no list
    theme: bool
    dead: bool  # propagation has ruled it out
    screened: bool = False  # it may be a slur or an obscenity


class CandidateList(NamedTuple):
    candidates: list[CandidateWord]
    fitting: int  # words that fit the slot's own letters
    alive: int  # of those, the ones that propagation leaves


class Outlook:
    """A problem after arc consistency. Its grid has no optional cells, and no overhang."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self.compilation = problem, compile_problem(problem)
        self._model = self.compilation.model
        self._typed = self._model.domains()
        self._domains = _propagated(self._model, self._typed)
        self._tables = {each.slot.id: each.table for each in self.compilation.slots}

    def letters_left(self) -> dict[Position, str]:
        """For each empty cell, the letters that it may take. Nothing, if propagation refutes the grid."""
        if self._domains is None:
            return {}
        alphabet = self.compilation.words.alphabet
        return {
            at: "".join(sorted(alphabet[code] for code in self._domains[variables[0]].tolist()))
            for at, variables in self.compilation.letters.items()
            if not self._problem.grid[at].letters
        }

    def living_words(self, slot: Slot) -> list[str]:
        """Those that propagation leaves for the slot."""
        if (table := self._tables.get(slot.id)) is None or self._domains is None:
            return []
        return [
            self.compilation.words.word(len(table.scope), row) for row in self._domains[table.row].tolist()
        ]

    def listing(
        self, slot: Slot, limit: int, pattern: str | None = None, preferred: Collection[str] = ()
    ) -> CandidateList:
        """The first words that fit the slot and an `fnmatch` pattern.

        Theme words lead, and then `preferred` ones. Dead words trail, and screened ones come last of all.
        Otherwise the score decides, and then the room left for crossings.
        """
        if (table := self._tables.get(slot.id)) is None:
            return CandidateList([], 0, 0)
        words, length = self.compilation.words, len(table.scope)
        rows = fitting(table, self._typed, self._model.sizes)
        if pattern:
            matches = np.array([fnmatchcase(word, pattern) for word, _ in words.items(length)], bool)
            rows = rows[matches[rows]]
        listed = words.of_length(length)

        def among(chosen: Collection[str]) -> NDArray[np.bool_]:
            return np.isin(rows, self.compilation.rows_of(chosen)(listed))

        themed = among(self._problem.requirements.theme_words)
        screened = among(screened_words(self._problem.words)) & ~themed
        dead = ~np.isin(rows, self._domains[table.row] if self._domains else [])
        by_priority = (
            screened,
            ~themed,
            dead,
            ~among(preferred),
            -listed.scores[rows],
            -self._room(table, rows),
        )
        candidates = []
        for index in np.lexsort(by_priority[::-1])[:limit]:
            word = words.word(length, int(rows[index]))
            score = self._problem.words.score(word)
            candidates.append(
                CandidateWord(word, score, bool(themed[index]), bool(dead[index]), bool(screened[index]))
            )
        return CandidateList(candidates, len(rows), int(np.count_nonzero(~dead)))

    def _room(self, table: Table, rows: Ints) -> Floats:
        """For each row, the log of the number of ways to choose the words that cross it."""
        room = np.zeros(len(rows))
        if self._domains is None:
            return room
        for other in self._model.tables:
            if other is table:
                continue
            for variable in set(table.scope).intersection(other.scope):
                letters = other.rows[self._domains[other.row], other.scope.index(variable)]
                counts = np.bincount(letters, minlength=self._model.sizes[variable])
                room += np.log1p(counts)[table.rows[rows, table.scope.index(variable)]]
        return room


def _propagated(model: Model, domains: Domains) -> Domains | None:
    """None if a domain is wiped out."""
    if wiped_out(domains):
        return None
    if fits_kernels(model) and loader.ready():
        splitter = Splitter(model, domains)
        return splitter.domains() if splitter.consistent else None
    domains = arc_consistent(model, domains)
    return None if wiped_out(domains) else domains
