"""What makes a legal pattern look like a published one: its style's looks, the theme's, and the lazy ones."""

from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from xwsat.compiler.pattern.drawing import Blocks, areas
from xwsat.compiler.pattern.rules import PatternRules
from xwsat.compiler.pattern.styles import STYLE_LOOKS
from xwsat.compiler.pattern.tiers import LAST, Tiers
from xwsat.model.constraints import Clause

# For each tier, the most blocks in a group that share edges, and in a chain that share corners too.
_GROUPS = {
    "american": {"group": (4, 5, 7), "chain": (6, 8, 12)},
    "themeless": {"group": (4, 5, 7), "chain": (7, 9, 12)},
    "british": {"group": (6, 9, 13), "chain": (9, 13, 18)},
    "barred": {},
}


class Looks:
    def __init__(self, rules: PatternRules) -> None:
        self._rules, self._tiers = rules, (tiers := Tiers(rules))
        self.tiers = tiers.origins
        if rules.message:
            tiers.avoid("message forwards", 0, [rules.message.backwards])
        # Within a tier these go first: a style's own looks can all be met, so these are likelier in the way.
        if rules.style.name != "themeless":
            self._theme()
        STYLE_LOOKS[rules.style.name](tiers)
        self._groups = [
            (tiers.look(name, tier), most, name == "chain")
            for name, limits in _GROUPS[rules.style.name].items()
            for tier, most in enumerate(limits)
        ]
        self._flow = tiers.look("flow", LAST)
        self._voids = np.array([[cell.void for cell in row] for row in rules.start.grid.rows])

    def _theme(self) -> None:
        """Theme entries are paired and spread out, in the order given if their lengths mirror each other."""
        rules, tiers, american = self._rules, self._tiers, self._rules.style.name == "american"
        theme, height = rules.theme, rules.height
        lines = {word: rules.placing.lines_of(word) for word in theme}
        if rules.placing.lone:
            typed = list(rules.start.entries.values())
            lone = set(rules.style.unpaired([*typed, *theme], height, rules.width)).intersection(theme)
            tiers.at_most("pairs", rules.placing.lone, [len(lone), len(lone) + 1], first=int(american))
        for word in theme if american and not tiers.small else ():
            for line in (0, 1, height - 2, height - 1, height, height + 1, -2, -1):
                tiers.avoid("theme inside", 1, [lines[word][line]])
        lengths = [len(word) for word in theme]
        for upper, lower in pairwise(theme if lengths == lengths[::-1] else ()):
            for high, low in combinations(range(height), 2):
                tiers.avoid("theme order", 1, [lines[lower][high], lines[upper][low]])
        for one, other in combinations(theme, 2):
            for parallel in (range(height), range(height, height + rules.width)):
                for line in parallel:
                    for near in range(line - 2, line + 3) if american or rules.message else [line]:
                        if near in parallel:
                            tier = (1, 2, 0)[abs(near - line)]
                            tiers.avoid("theme apart", tier, [lines[one][line], lines[other][near]])

    def cuts(self, blocks: Blocks) -> Iterator[Clause]:
        """The lazy preferences that a connected pattern breaks."""
        rules = self._rules
        if not self._groups:
            return
        groups = {
            diagonally: areas(blocks & ~self._voids, diagonally=diagonally) for diagonally in (False, True)
        }
        for origin, most, diagonally in self._groups:
            for group in groups[diagonally]:
                if len(group) > most:  # every prefix of a group is connected
                    yield rules.nogood(rules.as_drawn(blocks, group[: most + 1]), origin)
        if rules.style.all_checked and not self._tiers.small:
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
