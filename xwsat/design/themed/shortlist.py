"""The best legal grid whose entries are all in a shortlist, blocks included.

A walk solves hundreds of these, so they are written straight into a solver that counts natively. Walls and
clashes are lazy. A shortlist that has no such grid says nothing about the whole problem.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import count, pairwise, product

import numpy as np
from pysat.solvers import Gluecard4

from xwsat.design.themed.frame import DraftFrame
from xwsat.design.themed.vocabulary import DraftGrid, LineEntry, Vocabulary, cells_of
from xwsat.design.themed.walls import Walls


class ShortlistFormula:
    """Cells are numbered row by row. It has a variable for each block, each letter and each offered entry."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        frame: DraftFrame,
        walls: Walls,
        offered: Collection[LineEntry],
        hint: DraftGrid,
    ) -> None:
        self._vocabulary = vocabulary
        self._walls = walls
        self._height, self._width = frame.shape
        self._solver = Gluecard4()
        self._variables = count(1)
        self._blocks = [self._new() for _ in range(hint.size)]
        self._letters: list[dict[int, int]] = [{} for _ in self._blocks]  # only those that an entry offers
        self._chosen = {entry: self._new() for entry in sorted(offered)}
        # For across and for down, and for each cell and letter, the entries that put it there.
        self._writers: list[dict[tuple[int, int], list[int]]] = [defaultdict(list), defaultdict(list)]
        self._write_entries()
        self._fill_cells()
        self._spell_entries()
        self._limit_uses()
        self._keep_frame(frame)
        self._off_theme = self._cells_off_theme()
        hinted = set(vocabulary.entries(hint))
        self._solver.set_phases([lit if entry in hinted else -lit for entry, lit in self._chosen.items()])

    def _new(self) -> int:
        return next(self._variables)

    def _letter(self, cell: int, letter: int) -> int:
        if letter not in self._letters[cell]:
            self._letters[cell][letter] = self._new()
        return self._letters[cell][letter]

    def _is_down(self, entry: LineEntry) -> bool:
        return entry.line >= self._height

    def _cells(self, entry: LineEntry) -> range:
        return cells_of(entry, self._height, self._width)

    def _write_entries(self) -> None:
        """An entry has its letters, and a block or the edge at each end."""
        add = self._solver.add_clause
        for entry, chosen in self._chosen.items():
            down = self._is_down(entry)
            cells = self._cells(entry)
            if entry.start:
                add([-chosen, self._blocks[cells[0] - cells.step]])
            if entry.start + len(cells) < (self._height if down else self._width):
                add([-chosen, self._blocks[cells[-1] + cells.step]])
            for cell, letter in zip(cells, entry.word, strict=True):
                add([-chosen, self._letter(cell, letter)])
                self._writers[down][cell, letter].append(chosen)

    def _fill_cells(self) -> None:
        for block, letters in zip(self._blocks, self._letters, strict=True):
            symbols = [block, *letters.values()]
            self._solver.add_clause(symbols)
            self._solver.add_atmost(symbols, 1)

    def _spell_entries(self) -> None:
        """No two blocks touch, and a letter beside another is in an entry that runs that way."""
        add = self._solver.add_clause
        numbers = np.arange(len(self._blocks)).reshape(self._height, self._width)
        for writers, lines in zip(self._writers, (numbers, numbers.T), strict=True):
            for line in lines.tolist():
                for first, second in pairwise(line):
                    add([-self._blocks[first], -self._blocks[second]])
                    for cell, beside in ((first, second), (second, first)):
                        for letter, present in self._letters[cell].items():
                            add([-present, self._blocks[beside], *writers[cell, letter]])

    def _limit_uses(self) -> None:
        """No word comes twice, and each that is required comes once."""
        places = defaultdict(list)
        for entry, chosen in self._chosen.items():
            places[entry.word].append(chosen)
        for rivals in places.values():
            if len(rivals) > 1:
                self._solver.add_atmost(rivals, 1)
        for word in sorted(self._vocabulary.required):
            self._solver.add_clause(places[word])

    def _keep_frame(self, frame: DraftFrame) -> None:
        add = self._solver.add_clause
        self._solver.add_atmost(self._blocks, frame.most_blocks)
        for block, first_image in zip(self._blocks, frame.orbits.tolist(), strict=True):
            if block != self._blocks[first_image]:
                add([block, -self._blocks[first_image]])
                add([-block, self._blocks[first_image]])
        allowed_by_cell = frame.allowed.reshape(len(self._blocks), -1).tolist()
        for block, letters, allowed in zip(self._blocks, self._letters, allowed_by_cell, strict=True):
            for symbol, present in (*letters.items(), (self._vocabulary.block, block)):
                if not allowed[symbol]:
                    add([-present])

    def _cells_off_theme(self) -> list[int]:
        """For each cell and direction, a literal that holds if no theme word runs through it that way.

        Counting these bounds the theme's letters more tightly than summing the lengths of entries would.
        """
        cells_and_directions = product(range(len(self._blocks)), (False, True))
        covers: dict[tuple[int, bool], list[int]] = {each: [] for each in cells_and_directions}
        for entry, chosen in self._chosen.items():
            if entry.word in self._vocabulary.weights:
                for cell in self._cells(entry):
                    covers[cell, self._is_down(entry)].append(chosen)
        off_theme = [self._new() for _ in covers]
        for is_off, cover in zip(off_theme, covers.values(), strict=True):
            self._solver.add_clause([is_off, *cover])
        return off_theme

    def grids(self, least: int, conflicts: int) -> Iterator[DraftGrid]:
        """Grids with ever more letters in theme words, from `least` up, until the conflicts are spent."""
        solver = self._solver
        vocabulary = self._vocabulary
        if least > len(self._off_theme):
            return
        self._demand_theme_letters(max(0, least))
        while (left := conflicts - solver.accum_stats()["conflicts"]) > 0:
            solver.conf_budget(left)
            if not solver.solve_limited():
                return
            draft = self._draft(solver.get_model())
            nogoods = self._nogoods(draft)
            if nogoods:
                solver.append_formula(nogoods)
                continue
            yield draft
            letters = vocabulary.theme_letters(vocabulary.entries(draft))
            if letters == len(self._off_theme):
                return
            self._demand_theme_letters(letters + 1)

    def _demand_theme_letters(self, least: int) -> None:
        self._solver.add_atmost(self._off_theme, len(self._off_theme) - least)

    def _nogoods(self, draft: DraftGrid) -> list[list[int]]:
        """Clauses against a wall of the draft, and against each two of its entries that clash."""
        chosen = {entry.word: self._chosen[entry] for entry in self._vocabulary.entries(draft)}
        clashing = self._vocabulary.clashing_pairs(chosen)
        nogoods = [[-chosen[first], -chosen[second]] for first, second in clashing]
        blocks = draft == self._vocabulary.block
        if self._walls.any_in(blocks):
            nogoods.append([-self._blocks[cell] for cell in self._walls.one_of(blocks)])
        return nogoods

    def _draft(self, model: list[int]) -> DraftGrid:
        draft = np.full(len(self._blocks), self._vocabulary.block, np.uint8)
        for cell, letters in enumerate(self._letters):
            for letter, present in letters.items():
                if model[present - 1] > 0:
                    draft[cell] = letter
        return draft.reshape(self._height, self._width)
