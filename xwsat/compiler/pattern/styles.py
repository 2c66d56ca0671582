"""What makes a legal pattern of each style look like a published one."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import product

from xwsat.compiler.pattern.drawing import Cells
from xwsat.compiler.pattern.model import ALWAYS, Fact, runs, windows
from xwsat.compiler.pattern.rules import PatternRules
from xwsat.compiler.pattern.tiers import DAILY, LAST, Tiers
from xwsat.puzzle.message import rim
from xwsat.puzzle.style import usual_words

# For each tier, the white rectangles to avoid, unless the limit on words is under this share of the usual.
_OPEN_AREAS = ((0.95, ((3, 9), (4, 7), (5, 6))), (0.85, ((4, 9), (5, 7), (6, 6))))
_LONG = 7  # the letters of a themeless's long entry
_MARQUEE = 9  # and of those in its best stacks
_STACKABLE = 11  # a longer seed leaves no room in its row for another entry, and seldom lies three deep
# For each tier, the depth and the length of the stack that a seed lies in; and the same for a longer seed.
_SEED_STACKS = (((3, _MARQUEE), (3, _LONG), (2, _LONG)), ((2, _MARQUEE), (2, _LONG)))


def american(tiers: Tiers) -> None:
    rules = tiers.rules
    if tiers.small:
        tiers.few("blocks", _blocks(rules), (40, 48, 56), least=4)
        return
    words, usual = _words(rules), usual_words(rules.height, rules.width)
    for tier, (share, shapes) in enumerate(_OPEN_AREAS):
        if words >= share * usual:
            _avoid_open(tiers, tier, shapes)
    # Left to itself, a solver gives few words, which are long and hard to fill.
    tiers.many("words", rules.entries(2, or_more=True), [share * words for share in (0.975, 0.94, 0.88)])
    tiers.few("cheaters", _cheaters(rules), (2, 6, 12), least=2)
    tiers.few("threes", rules.entries(3), (20, 24, 30), least=16)
    tiers.few("blocks", _blocks(rules), (38, 42, 48))
    _avoid_walls(tiers, (3, 4, 5))
    if lengths := [*map(len, rules.theme), *map(len, rules.start.entries)]:
        for r in range(rules.height):  # no other across entry should pass for one of the theme
            row = [rules.block(r, c) for c in range(-1, rules.width + 1)]
            for run in runs(row, max(9, *lengths) + 1, or_more=True):
                tiers.avoid("upstaging", 0, run)


def themeless(tiers: Tiers) -> None:
    """The last tier holds the ranges of eight in ten Friday and Saturday grids."""
    rules = tiers.rules
    if tiers.small:
        tiers.few("blocks", _blocks(rules), (32, 40, 56), least=2)
        return
    area = len(rules.cells) / DAILY
    _avoid_open(tiers, 0, ((4, 9), (5, 7), (6, 6)))
    tiers.many("words", rules.entries(2, or_more=True), [_words(rules) - n * area for n in (4, 4, 8)])
    tiers.few("cheaters", _cheaters(rules), (2, 4, 8), least=2)
    tiers.few("threes", rules.entries(3), (12, 14, 16), least=8)
    tiers.few("blocks", _blocks(rules), (32, 34, 36))
    longs = rules.entries(_LONG, or_more=True)
    tiers.many("long", longs, [n * area for n in (16, 14, 14)])
    # A grid that is more open still is a stunt, and its fill pays for it.
    tiers.at_most("stunt", longs, [round(26 * area)], LAST)
    tiers.many("stunt", _blocks(rules), [26 * area], LAST)
    tiers.many("stunt", rules.entries(3), [5 * area], LAST)
    _avoid_walls(tiers, (3, 4, 5))
    white = cache(partial(_white, rules))
    for tier, shapes in enumerate(([(3, _MARQUEE), (_MARQUEE, 3)], [(3, _LONG)], [(_LONG, 3)])):
        stacks = (white(*at, *shape) for shape in shapes for at in rules.cells)
        tiers.avoid("stacks", min(tier + 1, LAST), (-stack for stack in stacks))
    seeds = [*rules.placing.places.values(), *({cells: ALWAYS} for cells in rules.start.entries)]
    for number, places in enumerate(seeds):
        for cells, there in places.items():
            for tier, (deep, long) in enumerate(_SEED_STACKS[len(cells) > _STACKABLE]):
                if len(cells) >= _LONG:
                    stacks = (white(*each) for each in _stacks(cells, deep, min(long, len(cells))))
                    tiers.avoid(f"seed {number}", tier, [there, *(-stack for stack in stacks)])


def british(tiers: Tiers) -> None:
    rules = tiers.rules
    if not (rules.height % 2 and rules.width % 2):
        seam = [
            rules.all_of(fact for cell in pair for fact in cell)
            for line in rules.checking()
            for pair in windows(line, 2)
        ]
        side = max(rules.height, rules.width)
        tiers.at_most("seam", seam, (side // 2, side, 2 * side))
    # The lattice's own blocks stand alone. One that ends an entry lies between two of them, or the edge.
    block = rules.block
    stops = [
        rules.any_of(
            rules.all_of(block(r + n * y, c + n * x) for n in (-1, 0, 1)) for y, x in ((0, 1), (1, 0))
        )
        for r, c in rules.cells
    ]
    shut = _message_rim(tiers)
    tiers.few("stops", stops, [most + shut for most in (24, 30, 40)], least=4)
    if tiers.small:
        return
    tiers.many(
        "words", rules.entries(2, or_more=True), [n * (len(rules.cells) / DAILY) ** 0.85 for n in (27, 26)]
    )
    tiers.few("cheaters", _cheaters(rules), [most + 3 * shut for most in (8, 14, 24)], least=4)
    tiers.few("threes", rules.entries(3), (0, 2, 6))
    tiers.few("fours", rules.entries(4), (8, 10, 12) if rules.message else (4, 8, 12), least=4)
    tiers.few("long", rules.entries(11, or_more=True), (4, 6, 8), least=2)
    _avoid_walls(tiers, (3, 5, 7))


def rim_is_unchecked(rules: PatternRules) -> bool:
    """Whether a lattice should keep its entries off the edge, which then has room for the whole message."""
    message = rules.message
    return bool(
        message and message.along == "perimeter" and len(message.text) <= rules.height + rules.width - 2
    )


def _message_rim(tiers: Tiers) -> int:
    """A message that nearly goes all round should do so. Gives the number of cells that this blocks."""
    rules = tiers.rules
    if not (rules.message and rim_is_unchecked(rules)):
        return 0
    whites = [rules.white(at) for at in rim(rules.height, rules.width)]
    for pair in windows([*whites, whites[0]], 2):
        tiers.avoid("unchecked rim", 1, pair)
    for (
        line,
        _,
    ) in rules.rows_and_columns():  # few words have two given ends, and fewer still cross each other
        tiers.avoid("rim to rim", 1, map(rules.white, line))
    shut = (rules.height + rules.width - 2 - len(rules.message.text)) // 2 * 2
    if not 0 < shut <= len(whites) // 8:
        return 0
    tiers.at_most("whole rim", whites, [rules.height + rules.width - 2 - shut])
    return shut


def barred(tiers: Tiers) -> None:
    """A plain 12x12 has 36 entries, none of three letters, and each with an unchecked letter."""
    rules = tiers.rules
    for ends, _, long, unchecked in rules.entry_ends():
        for tier, length, least in ((1, 4, 1), (0, 8, 2)):
            if length < len(long):
                tiers.avoid("unchecked", tier, [ends, long[length], -unchecked[least]])
        if len(long) > 9:
            tiers.avoid("three in eight", 0, [ends, unchecked[3], -long[9]])
    if tiers.small:
        return
    words, usual = rules.entries(2, or_more=True), len(rules.cells) / 4
    tiers.many("words", words, [min(usual, rules.style.max_words or usual) - 1])
    tiers.few("few words", words, (57, 63, 69))
    for run in rules.runs(3):
        tiers.avoid("threes", 1, run)
    tiers.few("fours", rules.entries(4), (12, 16, 22), least=4)
    tiers.many("long", rules.entries(9, or_more=True), [len(rules.cells) // 36])
    _avoid_walls(tiers, (4, 5, 6))  # which make a row of unchecked letters


STYLE_LOOKS = {"american": american, "themeless": themeless, "british": british, "barred": barred}


def _words(rules: PatternRules) -> int:
    """The most that an American grid can have and not be unusual."""
    usual = usual_words(rules.height, rules.width)
    return min(usual, rules.style.word_limit(rules.height, rules.width) or usual)


def _blocks(rules: PatternRules) -> list[Fact]:
    return [rules.block(*at) for at, cell in rules.start.grid.cells() if not cell.void]


def _cheaters(rules: PatternRules) -> list[Fact]:
    """A cheater is a block whose removal would leave the word count as it is."""
    block = rules.block
    return [
        rules.all_of(
            [
                block(r, c),
                rules.any_of([block(r, c - 1), block(r, c + 1)]),
                rules.any_of([block(r - 1, c), block(r + 1, c)]),
            ]
        )
        for (r, c), cell in rules.start.grid.cells()
        if not cell.void
    ]


def _white(rules: PatternRules, top: int, left: int, height: int, width: int) -> Fact:
    return rules.all_of(-rules.block(top + r, left + c) for r in range(height) for c in range(width))


def _stacks(cells: Cells, deep: int, long: int) -> Iterator[tuple[int, int, int, int]]:
    """The top, left, height and width of each rectangle that lies along the slot and over it."""
    across = cells[0][0] == cells[1][0]
    for (r, c), back in product(cells[: len(cells) - long + 1], range(deep)):
        yield (r - back, c, deep, long) if across else (r, c - back, long, deep)


def _avoid_open(tiers: Tiers, tier: int, shapes: Sequence[tuple[int, int]]) -> None:
    for height, width in (*shapes, *(shape[::-1] for shape in shapes)):
        for rectangle in tiers.rules.rectangles(height, width):
            tiers.avoid("open area", tier, (-cell for cell in rectangle))


def _avoid_walls(tiers: Tiers, longest: Sequence[int]) -> None:
    for line in tiers.rules.lines():
        for tier, most in enumerate(longest):
            for wall in windows(line[1:-1], most + 1):
                tiers.avoid("wall", tier, wall)
