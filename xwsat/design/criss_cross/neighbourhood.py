"""Which words a step lifts out of a layout, and the box in which they may be put down again."""

from random import Random
from typing import NamedTuple

from xwsat.design.criss_cross.layout import Box, Layout, PlacedWord
from xwsat.design.criss_cross.specification import CrissCrossSpecification, MaxSize, cost

LIFTED = (3, 8)  # the least and the most words
NEAR_SHARE = 0.6  # of the lifted words lie together; the others are loose ends from anywhere
ADDED = 3  # of the words that are not yet placed
SHRINK_CHANCE = 0.4
GROW_CHANCE = 0.3
MAKE_ROOM_CHANCE = 0.5  # while a word is not yet placed
CELLS_PER_LOST_WORD = 4  # so much more room makes up for one more word that a crop drops


class Neighbourhood(NamedTuple):
    box: Box
    lifted: list[PlacedWord]
    added: list[str]  # words that the layout lacks, and that may be placed too
    most_placed: int | None = None


def choose(specification: CrissCrossSpecification, layout: Layout, random: Random) -> Neighbourhood:
    missing = [word for word in specification.words if word not in layout.words]
    added = random.sample(missing, min(len(missing), ADDED))
    if added and random.random() < MAKE_ROOM_CHANCE:
        most_growth = random.randint(1, max(map(len, added)))
        height = layout.box.height + random.randint(0, most_growth)
        width = layout.box.width + random.randint(0, most_growth)
        box = widened(layout.box, specification.limits.capped(height, width), random)
    else:
        box = _varied(layout.box, specification.limits, random)
    return Neighbourhood(box, _lifted(layout, box, random.randint(*LIFTED), random), added)


class Crop(NamedTuple):
    kept: Layout
    room: MaxSize  # a little cheaper than the box that was cropped


def cropped(layout: Layout, limits: MaxSize, random: Random) -> Crop | None:
    """The layout without one of its outer rows or columns: whichever seems the easiest to do without."""
    crops = [crop for box in layout.box.shrunk() if (crop := _crop(layout, box, limits))]
    random.shuffle(crops)

    def ease(crop: Crop) -> float:
        return len(crop.kept.words) + crop.room.height * crop.room.width / CELLS_PER_LOST_WORD

    return max(crops, key=ease, default=None)


def _crop(layout: Layout, box: Box, limits: MaxSize) -> Crop | None:
    """What stays joined in the box. Its room gains a line the other way, if that is cheaper even so."""
    inside = Layout(each for each in layout.placements if box.contains(each.box))
    joined = max(inside.components(), key=len, default=[])
    kept = Layout(joined)
    if len(joined) < 2 or kept.has_accidental_entry:
        return None
    if box.height < layout.box.height:
        stretched = limits.capped(box.height, box.width + 1)
    else:
        stretched = limits.capped(box.height + 1, box.width)
    for room in (stretched, MaxSize(box.height, box.width)):
        if cost(room) < cost(layout.box):
            return Crop(kept, room)
    return None


def widened(box: Box, limits: MaxSize, random: Random) -> Box:
    """The box, with rows and columns added on random sides until it reaches the limits."""
    rows, columns = max(0, limits.height - box.height), max(0, limits.width - box.width)
    above, before = random.randint(0, rows), random.randint(0, columns)
    return Box(box.top - above, box.left - before, box.bottom + rows - above, box.right + columns - before)


def _varied(box: Box, limits: MaxSize, random: Random) -> Box:
    """The box, perhaps with one side drawn in and one let out."""
    sides = list(box)
    inwards = (1, 1, -1, -1)
    if random.random() < SHRINK_CHANCE:
        side = random.randrange(4)
        sides[side] += inwards[side]
    if random.random() < GROW_CHANCE:
        side = random.randrange(4)
        sides[side] -= inwards[side]
    changed = Box(*sides)
    return changed if limits.allow(changed) else box


def _lifted(layout: Layout, box: Box, count: int, random: Random) -> list[PlacedWord]:
    """All that stick out of the box, and others up to `count` in all."""
    chosen = [placement for placement in layout.placements if not box.contains(placement.box)]
    count = min(count, len(layout.placements) - 1)
    near = _by_distance(layout, random)
    _lift(layout, chosen, near, enough=round(NEAR_SHARE * count), most=count)
    loose = sorted(layout.placements, key=lambda each: len(layout.crossers[each]) + 1.5 * random.random())
    _lift(layout, chosen, loose, enough=count, most=count)
    return chosen


def _by_distance(layout: Layout, random: Random) -> list[PlacedWord]:
    """The placements, from the nearest to a random cell outwards."""
    row = random.uniform(layout.box.top, layout.box.bottom)
    column = random.uniform(layout.box.left, layout.box.right)

    def distance(placement: PlacedWord) -> float:
        top, left, bottom, right = placement.box
        return max(top - row, 0, row - bottom) + max(left - column, 0, column - right) + 2 * random.random()

    return sorted(layout.placements, key=distance)


def _lift(layout: Layout, chosen: list[PlacedWord], order: list[PlacedWord], enough: int, most: int) -> None:
    """Adds to `chosen` until it has enough. A word takes with it whatever it alone holds to the rest."""
    for placement in order:
        if len(chosen) >= enough:
            return
        if placement in chosen:
            continue
        components = layout.components(without=[*chosen, placement])
        cut_off = components[1:]  # from the largest
        together = [placement, *(each for component in cut_off for each in component)]
        if len(chosen) + len(together) <= most:
            chosen += together
