"""One neighbourhood as a formula: a variable for each candidate, and counters of what is to be maximised.

A search solves hundreds of these, each in a few milliseconds, so they are written straight into a solver that
counts natively. Connectivity is lazy.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from pysat.solvers import Gluecard4

from xwsat.design.criss_cross.candidates import Board, CandidatePlace
from xwsat.design.criss_cross.layout import Layout, PlacedWord

_CUT_ROUNDS = 10  # solutions in pieces that one call may reject


class Counts(NamedTuple):
    """What a choice of candidates achieves, the most important first. The held words count for nothing."""

    required: int
    words: int
    crossings: int


class StepFormula:
    def __init__(
        self,
        board: Board,
        held: Layout,
        candidates: Mapping[str, Sequence[CandidatePlace]],
        required: Collection[str],
        conflicts: int,
    ) -> None:
        self._board = board
        self._held = held
        self._required = required
        self._budget = conflicts
        self._solver = Gluecard4()
        self._variables = count(1)
        self._chosen = {candidate: self._new() for each in candidates.values() for candidate in each}
        self._variable_of = {candidate.placement: variable for candidate, variable in self._chosen.items()}
        # For across and for down, and for each cell and letter, the candidates that put it there.
        self._writers: dict[bool, dict[tuple[int, str], list[CandidatePlace]]] = {
            False: defaultdict(list),
            True: defaultdict(list),
        }
        for candidate in self._chosen:
            for written in zip(candidate.cells, candidate.placement.word, strict=True):
                self._writers[candidate.placement.down][written].append(candidate)

        occupied = self._agree_on_letters()
        self._end_words(occupied)
        self._forbid_accidental_entries(occupied)
        self._placed = {word: self._at_most_one_place(each) for word, each in candidates.items()}
        crossings = [level for each in candidates.values() for level in self._held_crossings(each)]
        crossings += self._mutual_crossings()
        self._counters = [  # in the order of `Counts`
            self._counter([placed for word, placed in self._placed.items() if word in required]),
            self._counter(list(self._placed.values())),
            self._counter(crossings),
        ]

    @property
    def size(self) -> int:
        return len(self._chosen)

    @property
    def conflicts(self) -> int:
        return int(self._solver.accum_stats()["conflicts"])

    def _new(self) -> int:
        return next(self._variables)

    def _agree_on_letters(self) -> dict[int, int]:
        """A cell has at most one letter.

        Returns, for each empty cell that a candidate covers, a literal that holds if it gets a letter.
        """
        writers: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for by_cell in self._writers.values():
            for (cell, letter), candidates in by_cell.items():
                if cell not in self._board.letters:
                    writers[cell][letter] += [self._chosen[candidate] for candidate in candidates]
        occupied = {}
        for cell, by_letter in writers.items():
            occupied[cell] = self._new()
            letters = [self._implied_by(variables) for variables in by_letter.values()]
            self._solver.add_atmost([*letters, -occupied[cell]], 1)  # one letter, or else unoccupied
        return occupied

    def _implied_by(self, variables: list[int]) -> int:
        """A literal that holds if any of these does."""
        if len(variables) == 1:
            return variables[0]
        implied = self._new()
        for variable in variables:
            self._solver.add_clause([-variable, implied])
        return implied

    def _end_words(self, occupied: dict[int, int]) -> None:
        """The cell beyond each end of a chosen candidate is empty."""
        for (_, cells, _), chosen in self._chosen.items():
            for beyond in (cells[0] - cells.step, cells[-1] + cells.step):
                if beyond in occupied:
                    self._solver.add_clause([-chosen, -occupied[beyond]])

    def _forbid_accidental_entries(self, occupied: dict[int, int]) -> None:
        """Two letters lie side by side only where they follow each other in a word."""
        board = self._board
        joiners: dict[tuple[int, int], list[int]] = defaultdict(list)
        for (_, cells, _), chosen in self._chosen.items():
            for cell in cells[:-1]:
                joiners[cell, cell + cells.step].append(chosen)
        for cell in (*occupied, *board.letters):
            for after in (cell + 1, cell + board.stride):
                pair = cell, after
                if (after in occupied or after in board.letters) and pair not in board.joined:
                    either_empty = [-occupied[each] for each in pair if each in occupied]
                    self._solver.add_clause(either_empty + joiners.get(pair, []))

    def _at_most_one_place(self, candidates: Sequence[CandidatePlace]) -> int:
        """Gives the literal that the word is placed."""
        placed = self._new()
        choices = [*(self._chosen[candidate] for candidate in candidates), -placed]
        self._solver.add_clause(choices)
        self._solver.add_atmost(choices, 1)
        return placed

    def _held_crossings(self, candidates: Sequence[CandidatePlace]) -> list[int]:
        """For each n from 1 up, that the word crosses n or more held words."""
        levels = []
        most = max((candidate.held_crossings for candidate in candidates), default=0)
        for least in range(1, most + 1):
            reached = self._new()
            enough = [
                self._chosen[candidate] for candidate in candidates if candidate.held_crossings >= least
            ]
            self._solver.add_clause([-reached, *enough])
            levels.append(reached)
        return levels

    def _mutual_crossings(self) -> list[int]:
        """For each two words that can cross each other, that they do. A floating word must cross some."""
        # For two words, and each candidate of the first, the candidates of the second that cross it.
        partners: dict[tuple[str, str], dict[int, list[int]]] = defaultdict(dict)
        for candidate, chosen in self._chosen.items():
            word = candidate.placement.word
            crossers = self._crossers(candidate.placement, candidate.cells)
            if not candidate.held_crossings:
                self._solver.add_clause([-chosen, *(self._chosen[other] for other in crossers)])
            for other in crossers:
                partners[word, other.placement.word].setdefault(chosen, []).append(self._chosen[other])
        crosses: dict[frozenset[str], int] = defaultdict(self._new)
        for pair, by_candidate in partners.items():
            cross = crosses[frozenset(pair)]
            self._solver.add_clause([-cross, *by_candidate])
            for chosen, others in by_candidate.items():
                self._solver.add_clause([-cross, -chosen, *others])
        return list(crosses.values())

    def _crossers(self, placement: PlacedWord, cells: range) -> list[CandidatePlace]:
        """The candidates of other words that cross this one."""
        writers = self._writers[not placement.down]
        return [
            other
            for written in zip(cells, placement.word, strict=True)
            for other in writers.get(written, ())
            if other.placement.word != placement.word
        ]

    def _counter(self, literals: list[int]) -> list[int]:
        """Switches, of which each that is on demands one more of the literals."""
        switches = [self._new() for _ in literals]
        if literals:
            self._solver.add_atmost([*(-literal for literal in literals), *switches], len(literals))
        return switches

    def counts(self, layout: Layout) -> Counts:
        words = layout.words - self._held.words
        required = words.intersection(self._required)
        return Counts(len(required), len(words), layout.crossings - self._held.crossings)

    def limit_words(self, words: int) -> None:
        """At most this many are placed."""
        self._solver.add_atmost(list(self._placed.values()), words)

    def keep(self, words: Iterable[str]) -> None:
        """These are placed."""
        for word in words:
            self._solver.add_clause([self._placed[word]])

    def exclude(self, placements: Sequence[PlacedWord]) -> None:
        """Rules out this choice, if all of it is on offer."""
        if placements and all(placement in self._variable_of for placement in placements):
            self._solver.add_clause([-self._variable_of[placement] for placement in placements])

    def solve(self, least: Counts, placing: Iterable[str] = ()) -> Layout | None:
        """A connected layout that reaches the counts; None if there is none, or the budget is spent."""
        assumptions = [self._placed[word] for word in placing]
        for switches, number in zip(self._counters, least, strict=True):
            if number > len(switches):
                return None
            assumptions += switches[: max(0, number)]
        for _ in range(_CUT_ROUNDS):
            if self.conflicts >= self._budget:
                break
            self._solver.conf_budget(self._budget - self.conflicts)
            if not self._solver.solve_limited(assumptions):
                return None
            values = self._solver.get_model()
            chosen = [
                placement for placement, variable in self._variable_of.items() if values[variable - 1] > 0
            ]
            layout = Layout([*self._held.placements, *chosen])
            components = layout.components()
            if len(components) == 1:
                return layout
            for component in components[1:]:
                self._connect(component, components[0])
        return None

    def _connect(self, component: list[PlacedWord], largest: list[PlacedWord]) -> None:
        """If the component and a word of the largest both stay, then a further word crosses the component."""
        members = [self._variable_of[each] for each in component if each in self._variable_of]
        has_held_word = any(each not in self._variable_of for each in largest)  # which always stays
        anchor = [] if has_held_word else [self._variable_of[largest[0]]]
        bridges = {
            self._chosen[other]
            for placement in component
            for other in self._crossers(placement, self._board.cells(placement))
        }
        stays = [*members, *anchor]
        self._solver.add_clause([*(-variable for variable in stays), *sorted(bridges.difference(members))])
