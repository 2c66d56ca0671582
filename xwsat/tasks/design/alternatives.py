"""What a constructor tries when a theme's lengths do not pair: a mirror, entries down, another column."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from xwsat.puzzle.grid import MAX_SIDE, Grid
from xwsat.tasks.design.commission import Commission

ADAPTATIONS = ("symmetry", "down", "size")
_MOST = 3  # of those that pair more entries


class Alternative(NamedTuple):
    commission: Commission
    changes: dict[str, str]  # for each adaptation that it makes, the option that asks for it

    @property
    def options(self) -> str:
        return " ".join(self.changes.values())

    @property
    def burden(self) -> int:
        """The letters of the long ordinary entries that it needs."""
        return sum(map(len, self.commission.unpaired))


def alternatives(asked: Commission, adapt: Collection[str]) -> list[Alternative]:
    """The best first. A grid with no symmetry is the last resort."""
    possible = not any(asked.objections())
    if not asked.theme or (possible and not (asked.wants_pairs and asked.unpaired)):
        return []
    every = [each for each in _variants(asked, adapt) if _has_room(each.commission)]
    better = [
        each
        for each in every
        if not any(len(other.changes) < len(each.changes) and other.burden <= each.burden for other in every)
    ]
    chosen = sorted(
        (each for each in better if each.changes), key=lambda each: (each.burden, len(each.changes))
    )
    # With as many left unpaired, entries down still leave more room for the fill.
    down = [each for each in every if list(each.changes) == ["down"] and each not in chosen[:_MOST]]
    free = replace(asked, style=replace(asked.style, symmetry="none"))
    last = [Alternative(free, {"symmetry": "--symmetry none"})] if possible and "symmetry" in adapt else []
    # A lattice's setter would sooner do that than give up the half turn.
    ordered = [*chosen[:_MOST], *down] if asked.style.all_checked else [*down, *chosen[:_MOST]]
    return [*ordered, *last]


def advice(asked: Commission) -> str:
    """What would help with the theme entries that are unpaired; nothing if none is."""
    if not (asked.wants_pairs and (lone := asked.unpaired)):
        return ""
    ways = ["a partner for " + ", ".join(f"{entry} ({len(entry)} letters)" for entry in lone)]
    for other in alternatives(asked, ADAPTATIONS):
        if other.commission.style.symmetry != "none" and len(left := other.commission.unpaired) < len(lone):
            outcome = f"leaves only {', '.join(left)} unpaired" if left else "leaves none unpaired"
            ways.append(f"`{other.options}`, which {outcome}")
    return f"what would help: {'; or '.join(ways)}"


def _variants(asked: Commission, adapt: Collection[str]) -> Iterator[Alternative]:
    style, grid = asked.style, asked.grid
    mirrors = [
        name for name in ("left-right", "top-bottom") if name != style.symmetry and "symmetry" in adapt
    ]
    for mirror, down, wider in product(
        [None, *mirrors],
        [False, *[True] * ("down" in adapt and not style.allows_down)],
        [False, *[True] * ("size" in adapt and asked.start.blank and grid.width < MAX_SIDE)],
    ):
        if mirror == "top-bottom" and down and grid.height == grid.width + wider:
            continue  # the other mirror, turned so that more of the theme runs down
        changes = {
            **({"size": f"--size {grid.height}x{grid.width + 1}"} if wider else {}),
            **({"symmetry": f"--symmetry {mirror}"} if mirror else {}),
            **({"down": "--down"} if down else {}),
        }
        changed = replace(
            asked,
            grid=Grid.open(grid.height, grid.width + 1) if wider else grid,
            style=replace(style, symmetry=mirror or style.symmetry, down=down or style.down),
        )
        yield Alternative(changed, changes)


def _has_room(commission: Commission) -> bool:
    """Under a left-right mirror, a long across entry that is off the centre would overlap its own image."""
    style, width = commission.style, commission.grid.width
    mirrored = style.symmetry == "left-right" and not style.allows_down
    overlaps = mirrored and any(2 * len(entry) >= width for entry in commission.unpaired)
    return not overlaps and not any(commission.objections())
