"""The soft constraints of each style: what makes a legal pattern look like a published one.

Where a limit is a list, it has one number for each tier.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import product

from xwsat.design.model.circuit import TRUE, Lit
from xwsat.design.model.geometry import runs_in, windows
from xwsat.design.model.rules import PatternModel, all_checked
from xwsat.design.model.soft import COMMON, DAILY_AREA, TOLERABLE, USUAL, SoftConstraints
from xwsat.puzzle.message import rim
from xwsat.puzzle.start import Cells
from xwsat.puzzle.style import ROMANIAN_BLOCK_SHARE, usual_words

_LONG = 7  # the letters of a themeless's long entry
_MARQUEE = 9  # the letters of an entry in its best stacks
_STACKABLE = 11  # a longer seed leaves no room in its row for another entry, and seldom lies three deep
# For each tier, the depth and the length of the stack that a seed lies in.
_SEED_STACKS = ((3, _MARQUEE), (3, _LONG), (2, _LONG))
_LONG_SEED_STACKS = ((2, _MARQUEE), (2, _LONG))


def american(soft: SoftConstraints) -> None:
    rules = soft.rules
    if soft.small_grid:
        soft.few("blocks", _blocks(rules), (40, 48, 56), floor=4)
        return
    words = _most_usual_words(rules)
    # A low limit on words asks for open areas.
    usual = usual_words(rules.height, rules.width)
    if words >= 0.95 * usual:
        _avoid_open_areas(soft, USUAL, ((3, 9), (4, 7), (5, 6)))
    if words >= 0.85 * usual:
        _avoid_open_areas(soft, COMMON, ((4, 9), (5, 7), (6, 6)))
    # Left to itself, a solver gives few words, which are long and hard to fill.
    soft.at_least("words", rules.all_entries(), [share * words for share in (0.975, 0.94, 0.88)])
    soft.few("cheaters", _cheaters(rules), (2, 6, 12), floor=2)
    soft.few("threes", rules.entries(3), (20, 24, 30), floor=16)
    soft.few("blocks", _blocks(rules), (38, 42, 48))
    _avoid_walls(soft, (3, 4, 5))
    _avoid_upstaging(soft)


def _avoid_upstaging(soft: SoftConstraints) -> None:
    """No other across entry is so long that it would pass for one of the theme."""
    rules = soft.rules
    theme_lengths = [len(entry) for entry in (*rules.theme, *rules.start.entries)]
    if not theme_lengths:
        return
    too_long = max(9, *theme_lengths) + 1
    for r in range(rules.height):
        row = [rules.block(r, c) for c in range(-1, rules.width + 1)]
        for run in runs_in(row, too_long, or_more=True):
            soft.avoid("upstaging", USUAL, run)


def themeless(soft: SoftConstraints) -> None:
    """The last tier holds the ranges of eight in ten Friday and Saturday grids."""
    rules = soft.rules
    if soft.small_grid:
        soft.few("blocks", _blocks(rules), (32, 40, 56), floor=2)
        return
    scale = len(rules.cells) / DAILY_AREA
    words = _most_usual_words(rules)
    _avoid_open_areas(soft, USUAL, ((4, 9), (5, 7), (6, 6)))
    soft.at_least("words", rules.all_entries(), [words - fewer * scale for fewer in (4, 4, 8)])
    soft.few("cheaters", _cheaters(rules), (2, 4, 8), floor=2)
    soft.few("threes", rules.entries(3), (12, 14, 16), floor=8)
    soft.few("blocks", _blocks(rules), (32, 34, 36))
    long_entries = rules.entries(_LONG, or_more=True)
    soft.at_least("long", long_entries, [least * scale for least in (16, 14, 14)])
    # A grid that is more open still is a stunt, and its fill pays for it.
    soft.at_most("stunt", long_entries, [round(26 * scale)], TOLERABLE)
    soft.at_least("stunt", _blocks(rules), [26 * scale], TOLERABLE)
    soft.at_least("stunt", rules.entries(3), [5 * scale], TOLERABLE)
    _avoid_walls(soft, (3, 4, 5))
    _prefer_stacks(soft)


def _prefer_stacks(soft: SoftConstraints) -> None:
    """There are triple stacks both ways, and each long seed lies in a stack."""
    rules = soft.rules
    is_open = cache(partial(_is_open, rules))

    def prefer_somewhere(tier: int, *shapes: tuple[int, int]) -> None:
        soft.avoid("stacks", tier, [-is_open(*at, *shape) for shape in shapes for at in rules.cells])

    prefer_somewhere(COMMON, (3, _MARQUEE), (_MARQUEE, 3))
    prefer_somewhere(TOLERABLE, (3, _LONG))
    prefer_somewhere(TOLERABLE, (_LONG, 3))

    typed = [{cells: TRUE} for cells in rules.start.entries]
    seeds = [rules.placement.places[word] for word in rules.theme]
    for number, places in enumerate([*seeds, *typed]):
        for cells, there in places.items():
            for tier, (depth, length) in enumerate(_seed_stacks(len(cells))):
                stacks = _rectangles_over(cells, depth, min(length, len(cells)))
                soft.avoid(f"seed {number}", tier, [there, *(-is_open(*stack) for stack in stacks)])


def _seed_stacks(length: int) -> Sequence[tuple[int, int]]:
    if length < _LONG:
        return ()
    return _LONG_SEED_STACKS if length > _STACKABLE else _SEED_STACKS


def _rectangles_over(cells: Cells, depth: int, length: int) -> Iterator[tuple[int, int, int, int]]:
    """The top, left, height and width of each rectangle that lies along the slot and over it."""
    across = cells[0][0] == cells[1][0]
    for (r, c), back in product(cells[: len(cells) - length + 1], range(depth)):
        yield (r - back, c, depth, length) if across else (r, c - back, length, depth)


def british(soft: SoftConstraints) -> None:
    rules = soft.rules
    if rules.height % 2 == 0 or rules.width % 2 == 0:
        _limit_seam(soft)
    stops = _stops(rules)
    rim_blocks = _prefer_message_rim(soft)
    soft.few("stops", stops, [most + rim_blocks for most in (24, 30, 40)], floor=4)
    if soft.small_grid:
        return
    scale = (len(rules.cells) / DAILY_AREA) ** 0.85  # a larger lattice has longer entries too
    soft.at_least("words", rules.all_entries(), [least * scale for least in (27, 26)])
    soft.few("cheaters", _cheaters(rules), [most + 3 * rim_blocks for most in (8, 14, 24)], floor=4)
    soft.few("threes", rules.entries(3), (0, 2, 6))
    soft.few("fours", rules.entries(4), (8, 10, 12) if rules.message else (4, 8, 12), floor=4)
    soft.few("long", rules.entries(11, or_more=True), (4, 6, 8), floor=2)
    _avoid_walls(soft, (3, 5, 7))


def _limit_seam(soft: SoftConstraints) -> None:
    """Few checked letters meet."""
    rules = soft.rules
    seam = [rules.all_of(all_checked(pair)) for line in rules.line_cells() for pair in windows(line, 2)]
    side = max(rules.height, rules.width)
    soft.at_most("seam", seam, (side // 2, side, 2 * side))


def _stops(rules: PatternModel) -> list[Lit]:
    """The blocks that end an entry. Each lies between two of the lattice's own, which stand alone."""
    stops = []
    for r, c in rules.cells:
        in_row = rules.all_of(rules.block(r, c + step) for step in (-1, 0, 1))
        in_column = rules.all_of(rules.block(r + step, c) for step in (-1, 0, 1))
        stops.append(rules.any_of([in_row, in_column]))
    return stops


def _prefer_message_rim(soft: SoftConstraints) -> int:
    """A perimeter message lies in unchecked letters, and goes all the way round if it nearly does.

    Returns the number of the rim's cells that become blocks so that it does.
    """
    rules = soft.rules
    if not (rules.message and rules.message.fits_unchecked_rim):
        return 0
    whites = [rules.white(at) for at in rim(rules.height, rules.width)]
    for pair in windows([*whites, whites[0]], 2):
        soft.avoid("unchecked rim", COMMON, pair)
    # Few words have two given ends, and fewer still cross each other.
    for line in rules.lines():
        soft.avoid("rim to rim", COMMON, map(rules.white, line.cells))
    room = rules.height + rules.width - 2  # every other cell of the rim
    spare = (room - len(rules.message.text)) // 2 * 2  # the symmetry places blocks in pairs
    if not 0 < spare <= len(whites) // 8:
        return 0
    soft.at_most("whole rim", whites, [room - spare])
    return spare


def barred(soft: SoftConstraints) -> None:
    """A plain 12x12 has 36 entries, none of three letters, and each with an unchecked letter."""
    rules = soft.rules
    _prefer_unchecked_letters(soft)
    if soft.small_grid:
        return
    entries = rules.all_entries()
    usual = len(rules.cells) / 4
    soft.at_least("words", entries, [min(usual, rules.style.max_words or usual) - 1])
    soft.few("few words", entries, (57, 63, 69))
    for run in rules.runs(3):
        soft.avoid("threes", COMMON, run)
    soft.few("fours", rules.entries(4), (12, 16, 22), floor=4)
    soft.at_least("long", rules.entries(9, or_more=True), [len(rules.cells) // 36])
    _avoid_walls(soft, (4, 5, 6))  # a wall of bars makes a row of unchecked letters


def _prefer_unchecked_letters(soft: SoftConstraints) -> None:
    """An entry has an unchecked letter from a length of four, two from eight, and three only from nine."""
    for run in soft.rules.runs_so_far():
        longest = len(run.lengths) - 1
        if longest >= 4:
            soft.avoid("unchecked", COMMON, [run.ends, run.lengths[4], -run.unchecked[1]])
        if longest >= 8:
            soft.avoid("unchecked", USUAL, [run.ends, run.lengths[8], -run.unchecked[2]])
        if longest >= 9:
            soft.avoid("three in eight", USUAL, [run.ends, run.unchecked[3], -run.lengths[9]])


def romanian(soft: SoftConstraints) -> None:
    """Setters use all the blocks that they may, and spread them evenly."""
    rules = soft.rules
    if soft.small_grid:
        return
    usual = ROMANIAN_BLOCK_SHARE * len(rules.cells)
    most = min(usual, rules.style.block_limit(rules.height, rules.width) or 0)
    soft.at_least("blocks", _blocks(rules), [share * most for share in (0.97, 0.93, 0.85)])
    _avoid_open_areas(soft, USUAL, ((3, 9), (4, 7), (5, 6)))
    _avoid_open_areas(soft, COMMON, ((4, 9), (5, 7), (6, 6)))
    soft.few("twos", rules.entries(2), (16, 22, 30), floor=8)


CONVENTIONS = {
    "american": american,
    "themeless": themeless,
    "british": british,
    "barred": barred,
    "romanian": romanian,
}


def _most_usual_words(rules: PatternModel) -> int:
    """The most that an American grid may have and not be unusual."""
    usual = usual_words(rules.height, rules.width)
    return min(usual, rules.style.word_limit(rules.height, rules.width) or usual)


def _cells_not_void(rules: PatternModel) -> Cells:
    return tuple(at for at, cell in rules.start.grid.cells() if not cell.void)


def _blocks(rules: PatternModel) -> list[Lit]:
    return [rules.block(*at) for at in _cells_not_void(rules)]


def _cheaters(rules: PatternModel) -> list[Lit]:
    """A cheater is a block whose removal would leave the word count as it is."""
    cheaters = []
    for r, c in _cells_not_void(rules):
        block_in_row = rules.any_of([rules.block(r, c - 1), rules.block(r, c + 1)])
        block_in_column = rules.any_of([rules.block(r - 1, c), rules.block(r + 1, c)])
        cheaters.append(rules.all_of([rules.block(r, c), block_in_row, block_in_column]))
    return cheaters


def _is_open(rules: PatternModel, top: int, left: int, height: int, width: int) -> Lit:
    """The rectangle has no block."""
    return rules.all_of(-rules.block(top + r, left + c) for r in range(height) for c in range(width))


def _avoid_open_areas(soft: SoftConstraints, tier: int, shapes: Sequence[tuple[int, int]]) -> None:
    """No white rectangle has one of these shapes, either way round."""
    turned = [(width, height) for height, width in shapes]
    for height, width in (*shapes, *turned):
        for rectangle in soft.rules.rectangles(height, width):
            soft.avoid("open area", tier, [-block for block in rectangle])


def _avoid_walls(soft: SoftConstraints, longest: Sequence[int]) -> None:
    """No straight run of blocks is longer than its tier's limit."""
    for line in soft.rules.blocks_by_line():
        inside = line[1:-1]
        for tier, most in enumerate(longest):
            for wall in windows(inside, most + 1):
                soft.avoid("wall", tier, wall)
