"""All the soft constraints on a pattern: the theme's, the style's conventions, and the lazy ones."""

from collections.abc import Iterator
from itertools import combinations, pairwise, product
from typing import NamedTuple

import numpy as np

from xwsat.design.model.circuit import Lit
from xwsat.design.model.conventions import CONVENTIONS
from xwsat.design.model.rules import PatternModel
from xwsat.design.model.soft import COMMON, TOLERABLE, USUAL, SoftConstraints
from xwsat.design.pattern import Blocks, areas, areas_cut_off
from xwsat.model.constraints import Clause, Origin

# For each tier, the most blocks in a group that share edges, and in a chain that share corners too.
_GROUP_LIMITS = {
    "american": {"group": (4, 5, 7), "chain": (6, 8, 12)},
    "themeless": {"group": (4, 5, 7), "chain": (7, 9, 12)},
    "british": {"group": (6, 9, 13), "chain": (9, 13, 18)},
    "barred": {},
    "romanian": {},
}
# By the distance between their lines, the tier in which two theme entries avoid lying so near.
_APART_TIERS = {0: COMMON, 1: TOLERABLE, 2: USUAL}

_Lines = dict[str, list[Lit]]  # for each theme entry, `Placement.lines_of`


class _GroupLimit(NamedTuple):
    most: int
    diagonally: bool
    origin: Origin


class Appearance:
    def __init__(self, rules: PatternModel) -> None:
        self._rules = rules
        self._soft = soft = SoftConstraints(rules)
        self._voids = np.array([[cell.void for cell in row] for row in rules.start.grid.rows])
        # Within a tier, what is stated first is given up first. A style's conventions can all be met
        # together, so the message and the theme are likelier to be in the way.
        if rules.message:
            soft.avoid("message forwards", USUAL, [rules.message.backwards])
        if rules.style.name != "themeless":
            _arrange_theme(soft)
        CONVENTIONS[rules.style.name](soft)
        self._group_limits = [
            _GroupLimit(most, name == "chain", soft.origin(name, tier))
            for name, limits in _GROUP_LIMITS[rules.style.name].items()
            for tier, most in enumerate(limits)
        ]
        self._flow = soft.origin("flow", TOLERABLE)

    @property
    def tiers(self) -> list[list[Origin]]:
        return self._soft.tiers

    def cuts(self, blocks: Blocks) -> Iterator[Clause]:
        """The lazy soft constraints that a connected pattern breaks."""
        if self._group_limits:
            yield from self._against_large_groups(blocks)
        if self._rules.style.all_checked and not self._soft.small_grid:
            yield from self._against_necks(blocks)

    def _against_large_groups(self, blocks: Blocks) -> Iterator[Clause]:
        solid = blocks & ~self._voids
        groups = {diagonally: areas(solid, diagonally=diagonally) for diagonally in (False, True)}
        for limit in self._group_limits:
            for group in groups[limit.diagonally]:
                if len(group) > limit.most:
                    one_too_many = group[: limit.most + 1]
                    yield self._rules.nogood(self._rules.as_drawn(blocks, one_too_many), limit.origin)

    def _against_necks(self, blocks: Blocks) -> Iterator[Clause]:
        """No area hangs on the rest by a single cell. Such a cell has blocks at opposite corners."""
        padded = np.pad(blocks, 1)
        on_diagonal = padded[:-2, :-2] & padded[2:, 2:]
        on_antidiagonal = padded[:-2, 2:] & padded[2:, :-2]
        pinched = ~blocks & (on_diagonal | on_antidiagonal)
        for area, beyond in areas_cut_off(blocks, necks=pinched):
            yield self._rules.against_wall(blocks, area, beyond, self._flow)


def _arrange_theme(soft: SoftConstraints) -> None:
    rules = soft.rules
    lines = {word: rules.placement.lines_of(word) for word in rules.theme}
    if rules.placement.unpaired:
        _prefer_pairs(soft)
    if rules.style.name == "american" and not soft.small_grid:
        _avoid_outer_lines(soft, lines)
    _prefer_given_order(soft, lines)
    _keep_apart(soft, lines)


def _prefer_pairs(soft: SoftConstraints) -> None:
    rules = soft.rules
    entries = [*rules.start.entries.values(), *rules.theme]
    unavoidable = len(set(rules.style.unpaired(entries, rules.height, rules.width)) & set(rules.theme))
    first_tier = COMMON if rules.style.name == "american" else USUAL
    soft.at_most("pairs", rules.placement.unpaired, [unavoidable, unavoidable + 1], first_tier)


def _avoid_outer_lines(soft: SoftConstraints, lines: _Lines) -> None:
    height = soft.rules.height
    for along in lines.values():
        rows, columns = along[:height], along[height:]
        for outer in (*rows[:2], *rows[-2:], *columns[:2], *columns[-2:]):
            soft.avoid("theme inside", COMMON, [outer])


def _prefer_given_order(soft: SoftConstraints, lines: _Lines) -> None:
    """If the lengths read the same from both ends, the entries run down the grid in the order given."""
    theme = soft.rules.theme
    lengths = [len(word) for word in theme]
    if lengths != lengths[::-1]:
        return
    for earlier, later in pairwise(theme):
        for upper, lower in combinations(range(soft.rules.height), 2):
            soft.avoid("theme order", COMMON, [lines[later][upper], lines[earlier][lower]])


def _keep_apart(soft: SoftConstraints, lines: _Lines) -> None:
    """Theme entries share no line. Where many letters are checked or given, they have two lines between."""
    rules = soft.rules
    reach = 2 if rules.style.name == "american" or rules.message else 0
    rows = range(rules.height)
    columns = range(rules.height, rules.height + rules.width)
    near = [
        (line, other)
        for parallel in (rows, columns)
        for line, other in product(parallel, repeat=2)
        if abs(line - other) <= reach
    ]
    for first, second in combinations(rules.theme, 2):
        for line, other in near:
            tier = _APART_TIERS[abs(line - other)]
            soft.avoid("theme apart", tier, [lines[first][line], lines[second][other]])
