"""Slots whose entries have no fixed ends: those with optional cells, and those that overhang.

Each place where an entry can start has one table, with the words of every length that fits, each between the
blocks that bound it. An overhanging slot has one table for all its starts, and blocks on the rest of its
margin. Where a row says nothing of a cell, or only that it is a letter, it holds a wildcard. Such a column is
a variable of the table's own, joined to the cell by a small table that says what the wildcards stand for.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import accumulate, groupby

import numpy as np

from xwsat.compiler.compilation import Compilation, Given, OpenSlot, Part
from xwsat.errors import InputError
from xwsat.model.constraints import Ints, Literal, Origin, Table
from xwsat.puzzle.grid import NO_LETTER, Slot
from xwsat.puzzle.wordlist import DEFAULT_SCORE, Words

MAX_TABLE_CELLS = 200_000_000  # in all the padded tables of a problem

# In a template, each letter of a word of the list is `_WORD`. The wildcards' codes follow the alphabet's.
_WORD, _SOME_LETTER, _ANYTHING = -3, -2, -1
Template = tuple[int, ...]


class Stretches:
    def __init__(self, compilation: Compilation, of_length: Callable[[int], Words]) -> None:
        self.compilation, self.of_length = compilation, of_length
        self.alphabet = compilation.words.alphabet
        self.block = self.alphabet.find(NO_LETTER)
        self.padded: dict[tuple[Template, ...], Words] = {}
        self.table_cells = 0

    def state(self, slot: Slot) -> None:
        frame = self.compilation.problem.frame
        for _, spans in groupby(frame.spans(slot), lambda span: 0 if frame.margin else span[0]):
            self._table(slot, list(spans))

    def _table(self, slot: Slot, spans: list[tuple[int, int]]) -> None:
        compilation, frame = self.compilation, self.compilation.problem.frame
        cells, model, origin = frame.reach[slot], compilation.model, Origin("entry", slot.id)
        variables = [variable for at in cells for variable in compilation.letters[at]]
        columns = [0, *accumulate(len(compilation.letters[at]) for at in cells)]

        def template(start: int, inner: list[int], *, ended: bool = True) -> Template:
            """`inner` from the cell `start` on, after a block and, if it has ended, before one."""
            outside = [self.block if frame.margin else _ANYTHING] * len(variables)
            bounded = [*outside[: columns[start]], self.block][1:] + inner + [self.block] * ended + outside
            return tuple(bounded[: len(variables)])

        typed = {(a, b): frame.grid.typed(Slot(0, slot.direction, cells[a:b])) for a, b in spans}
        free = [span for span, word in typed.items() if not word]
        given = [(span, word) for span, word in typed.items() if word]
        templates = [template(a, [_WORD] * (columns[b] - columns[a])) for a, b in free]
        # The cells hold the letters that are typed in, so the table need not.
        others = [template(a, [_SOME_LETTER] * len(word)) for (a, _), word in given]
        if not frame.margin:
            # The three ways in which no entry starts here.
            start = spans[0][0]
            if start:
                before = [_ANYTHING] * len(variables)
                before[columns[start - 1]] = _SOME_LETTER
                others.append(tuple(before))
            if frame.grid[cells[start]].optional:
                others.append(template(start, []))
            if frame.grid[cells[start + 1]].optional:
                others.append(template(start, [_SOME_LETTER] * (columns[start + 1] - columns[start])))

        # Columns of which no row says anything are left out.
        every = np.array(templates + others)
        kept = np.flatnonzero((every != _ANYTHING).any(axis=0))
        words = self._pad(tuple(map(tuple, every[:, kept].tolist())))
        wild = [bool({_ANYTHING, _SOME_LETTER} & set(column)) for column in every.T.tolist()]
        scope = tuple(self._proxy(variables[i], origin) if wild[i] else variables[i] for i in kept.tolist())
        model.add(table := Table(model.variable(len(words.rows), slot.id), scope, words.rows, origin))

        parts, row = [], 0
        for a, b in free:
            parts.append(Part(cells[a:b], self.of_length(columns[b] - columns[a]), row))
            row += len(parts[-1].words.rows)
        compilation.slots.append(OpenSlot(slot, table, words, tuple(parts)))
        for index, ((a, b), word) in enumerate(given, row):
            compilation.given.append(Given(slot, cells[a:b], word, (~Literal.of(table.row, [index]),)))

    def _pad(self, templates: tuple[Template, ...]) -> Words:
        if templates not in self.padded:
            lists = [self.of_length(size) if (size := each.count(_WORD)) else None for each in templates]
            self.table_cells += len(templates[0]) * sum(len(words.rows) for words in lists if words)
            if self.table_cells > MAX_TABLE_CELLS:
                raise InputError(
                    "the entries can lie in too many ways for a word list this long: "
                    "use fewer [.#] cells, a shorter overhang or a shorter list"
                )
            # A row that has no word scores as well as any, so that no floor rules it out.
            best = max((words.scores.max(initial=0) for words in lists if words), default=DEFAULT_SCORE)
            size = len(self.alphabet) + 2
            rows, scores = [], []
            for template, words in zip(templates, lists, strict=True):
                codes = (np.array(template) % size).astype(np.min_scalar_type(size))
                rows.append(np.tile(codes, (len(words.rows) if words else 1, 1)))
                scores.append(words.scores if words else np.array([best], float))
                if words:
                    rows[-1][:, np.array(template) == _WORD] = words.rows
            self.padded[templates] = Words(np.concatenate(rows), np.concatenate(scores))
        return self.padded[templates]

    def _proxy(self, variable: int, origin: Origin) -> int:
        """A variable that equals this one, or is a wildcard that covers it."""
        model, name = self.compilation.model, f"{origin.subject}.{self.compilation.model.names[variable]}"
        proxy = model.variable(len(self.alphabet) + 2, name)
        model.add(
            Table(model.variable(len(self._links), f"{name}.link"), (proxy, variable), self._links, origin)
        )
        return proxy

    @cached_property
    def _links(self) -> Ints:
        size = len(self.alphabet) + 2
        codes = range(len(self.alphabet))
        pairs = [(code, code) for code in codes]
        pairs += [(_SOME_LETTER % size, code) for code in codes if code != self.block]
        pairs += [(_ANYTHING % size, code) for code in codes]
        return np.array(pairs, np.min_scalar_type(size))
