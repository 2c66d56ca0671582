"""The hidden message lies in one of its placings. A variable says which, and so fixes the letters.

Most placings fail at once, on a typed letter or on a slot that no word would fit. Those are ruled out here,
each under the origin that it fails on. The variable has one more value, for nowhere, so that no fill is ruled
out once the message is given up.
"""

from functools import cache

import numpy as np

from xwsat.compiler.compilation import Compilation
from xwsat.compiler.shape import cell_origin
from xwsat.model.constraints import Clause, Ints, Literal, Origin
from xwsat.puzzle.message import Placing, placings
from xwsat.puzzle.wordlist import Words

MESSAGE = Origin("message")


def state(compilation: Compilation) -> None:
    model, problem = compilation.model, compilation.problem
    if not (message := problem.requirements.message):
        return
    ways = placings(problem.grid, message, problem.requirements.along)
    placing = model.variable(len(ways) + 1, "message")
    model.require(~Literal.of(placing, [len(ways)]), MESSAGE)
    # The same again as a demand, which a search meets before it turns to the words.
    model.add(Clause(tuple(Literal.of(placing, [way]) for way in range(len(ways))), MESSAGE))
    codes = [_codes(compilation, cells) for cells in ways]
    putting: dict[tuple[int, int], list[int]] = {}
    for way, letters in enumerate(codes):
        for pair in letters.items():
            putting.setdefault(pair, []).append(way)
    for (variable, code), those in putting.items():
        model.add(Clause((~Literal.of(placing, those), Literal.of(variable, [code])), MESSAGE))
    for origin, those in (_against_cells(compilation, ways) | _against_slots(compilation, codes)).items():
        model.require(~Literal.of(placing, those), origin)


def _codes(compilation: Compilation, cells: Placing) -> dict[int, int]:
    """The value that the placing gives each letter's variable."""
    return {
        variable: compilation.words.alphabet.index(letter)
        for at, letters in cells.items()
        for variable, letter in zip(compilation.letters[at], letters, strict=True)
    }


def _against_cells(compilation: Compilation, ways: list[Placing]) -> dict[Origin, list[int]]:
    failing: dict[Origin, list[int]] = {}
    for way, cells in enumerate(ways):
        for at, letters in cells.items():
            cell = compilation.problem.grid[at]
            if cell.letters not in ("", letters) or (
                cell.choices and not cell.letters and letters not in cell.choices
            ):
                failing.setdefault(cell_origin(at), []).append(way)
    return failing


def _against_slots(compilation: Compilation, ways: list[dict[int, int]]) -> dict[Origin, list[int]]:
    @cache
    def rows_with(words: Words, letters: tuple[tuple[int, int], ...]) -> Ints:
        *before, (column, code) = letters
        if not before:
            return np.flatnonzero(words.rows[:, column] == code)
        rows = rows_with(words, tuple(before))
        return np.compress(words.rows[rows, column] == code, rows)

    failing: dict[Origin, list[int]] = {}
    for slot in compilation.slots:
        for way, codes in enumerate(ways):
            letters = tuple(
                (column, codes[each]) for column, each in enumerate(slot.table.scope) if each in codes
            )
            if letters and not len(rows_with(slot.words, letters)):
                failing.setdefault(slot.table.origin, []).append(way)
    return failing
