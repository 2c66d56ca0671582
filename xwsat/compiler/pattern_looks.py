"""What makes a legal pattern look like a published one.

These are preferences. Each has its own origin, so that the search can give it up, and none takes part in a
verdict. Most come in tiers: the first is what is usual, and the later ones are what is tolerable.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np

from xwsat.compiler.pattern import PatternRules, areas
from xwsat.compiler.pattern_model import Blocks, Fact, runs, windows
from xwsat.model.constraints import Clause, Linear, Literal, Origin, Term
from xwsat.puzzle.style import usual_words

_TIERS = 3
_DAILY = 15 * 15  # counts are stated for this area, and scale with it
_BAND = 530  # a count covers at most this many cells, because a solver labours over a long sum
_SMALL = 9  # a grid with a side under this has no room for an inside
# For each tier, the white rectangles to avoid, unless the limit on words is under this share of the usual.
_OPEN_AREAS = ((0.95, ((3, 9), (4, 7), (5, 6))), (0.85, ((4, 9), (5, 7), (6, 6))))


class Looks:
    def __init__(self, rules: PatternRules) -> None:
        self._rules = rules
        self.tiers: list[list[Origin]] = [[] for _ in range(_TIERS)]  # in the order in which to give them up
        self._small = min(rules.height, rules.width) < _SMALL
        american = rules.style.name == "american"
        if american:
            self._american()
        else:
            self._british()
        self._theme()
        # The most blocks in a group that share edges, and in one that share corners too.
        self._groups = [
            (self._look(name, tier), most, diagonally)
            for name, limits, diagonally in (
                ("group", (4, 5, 7) if american else (6, 9, 13), False),
                ("chain", (6, 8, 12) if american else (9, 13, 18), True),
            )
            for tier, most in enumerate(limits)
        ]
        self._flow = self._look("flow", _TIERS - 1)

    def _look(self, name: str, tier: int) -> Origin:
        origin = Origin("look", f"{name} {tier}")
        if origin not in self.tiers[tier]:
            self.tiers[tier].append(origin)
        return origin

    def _at_most(self, name: str, facts: Sequence[Fact], limits: Sequence[int]) -> None:
        """One limit a tier. The tiers share a sum, in which a variable takes up the slack."""
        model = self._rules.model
        slack = model.variable(len(limits), name)
        terms = (*self._rules.terms(facts), Term(slack, limits[0] - np.array(limits)))
        for tier in range(len(limits) - 1):
            for value in range(tier + 1, len(limits)):
                model.require(~Literal.of(slack, [value]), self._look(name, tier))
        model.add(Linear(terms, None, limits[0], self._look(name, len(limits) - 1)))

    def _count(self, name: str, facts: Sequence[Fact], daily: Sequence[float], least: int = 0) -> None:
        """Limits the facts as in a 15x15, band by band if the grid is large."""
        for band in self._bands(facts):
            scale = len(self._rules.cells) / _DAILY * len(band) / len(facts)
            self._at_most(
                name, band, [max(least + 2 * n, round(most * scale)) for n, most in enumerate(daily)]
            )

    def _bands(self, facts: Sequence[Fact]) -> list[Sequence[Fact]]:
        size = math.ceil(len(facts) / math.ceil(len(self._rules.cells) / _BAND))
        return [facts[start : start + size] for start in range(0, len(facts), size or 1)]

    def _cheaters(self) -> list[Fact]:
        """A cheater is a block whose removal would leave the word count as it is."""
        rules, block = self._rules, self._rules.block
        return [
            rules.all_of(
                [
                    block(r, c),
                    rules.any_of([block(r, c - 1), block(r, c + 1)]),
                    rules.any_of([block(r - 1, c), block(r + 1, c)]),
                ]
            )
            for r, c in rules.cells
        ]

    def _american(self) -> None:
        rules, block = self._rules, self._rules.block
        if self._small:
            self._count("blocks", [block(*at) for at in rules.cells], (40, 48, 56), least=4)
            return
        lines = list(rules.lines())
        usual = usual_words(rules.height, rules.width)
        words = min(usual, rules.style.word_limit(rules.height, rules.width) or usual)
        for tier, (share, shapes) in enumerate(_OPEN_AREAS):
            if words < share * usual:
                continue
            for height, width in (*shapes, *(shape[::-1] for shape in shapes)):
                for rectangle in rules.rectangles(height, width):
                    rules.forbid((-cell for cell in rectangle), self._look("open area", tier))
        self._words(0.975 * words)
        self._count("cheaters", self._cheaters(), (2, 6, 12), least=2)
        self._count("threes", rules.entries(lines, 3), (20, 24, 30), least=16)
        self._count("blocks", [block(*at) for at in rules.cells], (38, 42, 48))
        self._bars((3, 4, 5))
        if rules.theme:  # no other across entry should pass for one of the theme
            longest = max(9, *(len(word) for word in rules.theme))
            for r in range(rules.height):
                row = [block(r, c) for c in range(-1, rules.width + 1)]
                for run in runs(row, longest + 1, or_more=True):
                    rules.forbid(run, self._look("upstaging", 0))

    def _words(self, least: float) -> None:
        """Left to itself, a solver gives few words, which are long and hard to fill."""
        rules = self._rules
        starts = rules.entries(rules.lines(), 2, or_more=True)
        for band in self._bands(starts):
            most = len(band) - int(least * len(band) / len(starts))
            self._at_most("words", [-start for start in band], [most])

    def _british(self) -> None:
        rules = self._rules
        lines = list(rules.lines())
        if not (rules.height % 2 and rules.width % 2):
            seam = [
                rules.all_of(fact for cell in pair for fact in cell)
                for line in rules.checking()
                for pair in windows(line, 2)
            ]
            side = max(rules.height, rules.width)
            self._at_most("seam", seam, (side // 2, side, 2 * side))
        # The lattice's own blocks stand alone. One that ends an entry lies between two of them, or the edge.
        block = rules.block
        stops = [
            rules.any_of(
                rules.all_of(block(r + n * y, c + n * x) for n in (-1, 0, 1)) for y, x in ((0, 1), (1, 0))
            )
            for r, c in rules.cells
        ]
        self._count("stops", stops, (24, 30, 40), least=4)
        if self._small:
            return
        self._words(27 * (len(rules.cells) / _DAILY) ** 0.85)
        self._count("cheaters", self._cheaters(), (8, 14, 24), least=4)
        self._count("threes", rules.entries(lines, 3), (0, 2, 6))
        self._count("fours", rules.entries(lines, 4), (4, 8, 12), least=4)
        self._count("long", rules.entries(lines, 11, or_more=True), (4, 6, 8), least=2)
        self._bars((3, 5, 7))

    def _bars(self, longest: Sequence[int]) -> None:
        for line in self._rules.lines():
            for tier, most in enumerate(longest):
                for bar in windows(line[1:-1], most + 1):
                    self._rules.forbid(bar, self._look("bar", tier))

    def _theme(self) -> None:
        """Theme entries are spread down the grid, in the order given if their lengths mirror each other."""
        rules, american = self._rules, self._rules.style.name == "american"
        rows = {word: rules.rows_of(word) for word in rules.theme}
        for word in rules.theme if american and not self._small else ():
            for row in (0, 1, -2, -1):
                rules.forbid([rows[word][row]], self._look("theme inside", 1))
        lengths = [len(word) for word in rules.theme]
        for upper, lower in pairwise(rules.theme if lengths == lengths[::-1] else ()):
            for high, low in combinations(range(rules.height), 2):
                rules.forbid([rows[lower][high], rows[upper][low]], self._look("theme order", 1))
        for one, other in combinations(rules.theme, 2):
            for row in range(rules.height):
                for near in range(max(0, row - 2), min(rules.height, row + 3)):
                    tier = (1, 2, 0)[abs(near - row)]
                    if american or near == row:
                        rules.forbid([rows[one][row], rows[other][near]], self._look("theme apart", tier))

    def cuts(self, blocks: Blocks) -> Iterator[Clause]:
        """The lazy preferences that a connected pattern breaks."""
        rules = self._rules
        groups = {diagonally: areas(blocks, diagonally=diagonally) for diagonally in (False, True)}
        for origin, most, diagonally in self._groups:
            for group in groups[diagonally]:
                if len(group) > most:  # every prefix of a group is connected
                    yield rules.nogood(rules.as_drawn(blocks, group[: most + 1]), origin)
        if rules.style.name == "american" and not self._small:
            yield from self._necks(blocks)

    def _necks(self, blocks: Blocks) -> Iterator[Clause]:
        """No area hangs on the rest by a single cell. Such a cell has blocks at opposite corners."""
        rim = np.pad(blocks, 1)
        pinched = ~blocks & ((rim[:-2, :-2] & rim[2:, 2:]) | (rim[:-2, 2:] & rim[2:, :-2]))
        for r, c in np.argwhere(pinched).tolist():
            white = ~blocks
            white[r, c] = False
            largest, *others = areas(white)
            for area in others:
                yield self._rules.cut(blocks, area, largest, self._flow)
