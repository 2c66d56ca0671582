"""Tiny patterns by brute force, judged by the oracle."""

from contextlib import suppress
from dataclasses import replace
from itertools import permutations, product

from hypothesis import strategies as st

from xwsat import Grid, InputError
from xwsat.oracle.pattern import pattern_faults
from xwsat.puzzle.grid import BLOCK, VOID, Cell
from xwsat.puzzle.message import PATHS, placings
from xwsat.puzzle.start import Start
from xwsat.puzzle.style import STYLES, SYMMETRIES, Style

MOST_ORBITS = 9


def orbits(height, width, style):
    """The cells that the symmetry ties or, at twice the scale, the places for bars."""
    if style.name == "barred":
        height, width = 2 * height - 1, 2 * width - 1
    sites = [at for at in product(range(height), range(width)) if style.name != "barred" or sum(at) % 2]
    return sorted({tuple(sorted(style.images(at, height, width))) for at in sites})


def drawn(grid, style, sites):
    """The grid with a block or bar at these sites alone."""
    if style.name != "barred":
        cleared = {at: Cell() for at, cell in grid.cells() if cell.block}
        return grid.with_cells(cleared | {at: grid[at] if grid[at].void else BLOCK for at in sites})
    return grid.with_cells(
        {
            (r, c): replace(
                cell, bar_right=(2 * r, 2 * c + 1) in sites, bar_below=(2 * r + 1, 2 * c) in sites
            )
            for (r, c), cell in grid.cells()
        }
    )


@st.composite
def shapes(draw):
    """A grid to start from and a style, with few enough patterns to try them all."""
    random = draw(st.randoms(use_true_random=True))
    name = random.choice(STYLES)
    style = Style(
        name,
        random.choice([each for each in SYMMETRIES if (name, each) != ("barred", "none")]),
        min_length=random.choice([2, 2, 3]),
        max_words=random.choice([None, None, 5, 8, 20]),
        max_blocks=random.choice([None, None, None, 2, 6]),
        allow_clumps=random.random() < 0.3,
        down=random.choice([None, None, True, False]),
    )
    sizes = [size for size in product(range(3, 8), repeat=2) if style.fits(*size)]
    height, width = random.choice([size for size in sizes if len(orbits(*size, style)) <= MOST_ORBITS])
    grid = Grid.open(height, width)
    if random.random() < 0.4:
        marks = [Cell(letters="A"), Cell(choices="BC"), Cell(circled=True), Cell(choices="A", optional=True)]
        marks += [Cell(bar_right=True)] * 3 if name == "barred" else [BLOCK, VOID]
        grid = grid.with_cells(
            {(random.randrange(height), random.randrange(width - 1)): random.choice(marks)}
        )
        if random.random() < 0.5:
            column = random.randrange(width)
            cells = [(r, column) for r in range(3) if not grid[r, column].block]
            grid = grid.with_letters(dict(zip(cells, "CBA", strict=False)))
    return grid, style


def legal_patterns(grid, style, theme=(), message="", along=""):
    """Each legal pattern, once for each way to type the theme entries and the message in."""
    for typed in _themed_patterns(grid, style, theme):
        for letters in placings(typed, message, along) if message else [{}]:
            if all(
                letter in (typed[at].letters or typed[at].choices or letter) for at, letter in letters.items()
            ):
                yield typed.with_letters(letters)


def messages():
    """Often none."""
    return st.tuples(
        st.sampled_from(["", "", "", "A", "AB", "CAB", "ABCAB", "AABBCCAB"]), st.sampled_from(list(PATHS))
    )


def _themed_patterns(grid, style, theme):
    start, groups = Start(grid, style.min_length), orbits(grid.height, grid.width, style)
    fixed = grid.with_cells({at: replace(cell, optional=False) for at, cell in grid.cells()})
    for chosen in product([False, True], repeat=len(groups)):
        sites = {at for group, block in zip(groups, chosen, strict=True) if block for at in group}
        pattern = drawn(fixed, style, sites)
        # Most have a short slot, which is quicker to see than all their faults.
        short = any(len(slot.cells) < style.min_length for slot in pattern.slots)
        if short or pattern_faults(pattern, style, (), start):
            continue
        usable = [slot for slot in pattern.slots if style.allows_down or slot.direction == "A"]
        for slots in permutations(usable, len(theme)):
            with suppress(InputError):  # an entry does not fit
                typed = pattern
                for slot, word in zip(slots, theme, strict=True):
                    typed = typed.with_entry(slot, word)
                if not pattern_faults(typed, style, theme, start):
                    yield typed
